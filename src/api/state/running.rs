//! The state that an operation advances.

use crate::api::request::Limits;
use crate::api::request::values::MAX_COUNTER;
use crate::error::{Code, Result};
use crate::simulation::World;

/// A world, and the limits of the job that runs it.
pub struct State {
    pub world: World,
    pub limits: Limits,
}

impl State {
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.plan(generations)?;
        self.world.advance(generations)
    }

    /// Announces a run of `generations` to whoever shows progress. Fails if the counter would pass
    /// its limit.
    pub fn plan(&self, generations: u64) -> Result<()> {
        self.plan_at_most(generations)?;
        self.check_counter(generations)
    }

    /// Announces a run that may end early, and so may stay within the counter's limit.
    pub fn plan_at_most(&self, generations: u64) -> Result<()> {
        self.check_counter(0)?;
        let start = self.world.generation();
        self.world.budget().progress().plan_generations(start..=start + generations);
        Ok(())
    }

    /// Fails if `more` generations would take the counter past its limit.
    pub fn check_counter(&self, more: u64) -> Result<()> {
        if self.world.generation().saturating_add(more) > MAX_COUNTER {
            let detail = "The counter would pass 9e18. Set `generation` to 0.";
            return Err(Code::TooLarge.because(detail));
        }
        Ok(())
    }
}
