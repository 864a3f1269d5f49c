//! A world and its generation counter.

use crate::error::{Code, Result};
use crate::simulation::World;

pub const MAX_COUNTER: u64 = 9_000_000_000_000_000_000;

pub struct State {
    pub world: World,
}

impl State {
    pub fn new(world: World, generation: u64) -> Result<Self> {
        Self::check_counter(generation, 0)?;
        Ok(Self { world: world.at_generation(generation) })
    }

    pub fn check_counter(generation: u64, more: u64) -> Result<()> {
        if generation.saturating_add(more) > MAX_COUNTER {
            return Err(
                Code::TooLarge.because("The counter would pass 9e18. Set `generation` to 0.")
            );
        }
        Ok(())
    }
}
