//! The runs of all the boards in a stack, shared among the idle workers.
//!
//! Small boards go in [`Lockstep`], 64 at a time. Each of any others gets a [`World`].

use std::sync::{Arc, Mutex};

use super::{World, cycle};
use crate::budget::Budget;
use crate::cost;
use crate::engine::dense::Lockstep;
use crate::engine::{Cpu, Kernel};
use crate::error::{Cause, Error, Result};
use crate::geometry::Rect;
use crate::lock::lock;
use crate::pattern::{Grid, Pattern, Stack, index_in};
use crate::rule::Rule;
use crate::surface::Surface;

/// Stores the `area` of a world in each of `frames`, after each of `steps`.
pub fn record(
    mut world: World,
    steps: impl Iterator<Item = u64>,
    area: Rect,
    frames: &mut [u64],
) -> Result<()> {
    let words_per_frame = ((area.width() * area.height()) as usize).div_ceil(64);
    for (frame, step) in frames.chunks_mut(words_per_frame.max(1)).zip(steps) {
        world.advance(step)?;
        match world.pattern()? {
            Pattern::Grid(grid) if grid.area() == area => Stack::store(grid, frame)?,
            cells => Stack::store(&cells.crop(area)?.to_grid(area)?, frame)?,
        }
    }
    Ok(())
}

pub struct StackRun<'a, Steps> {
    pub boards: &'a Stack,
    pub rule: Rule,
    /// The surface, if each board is the whole of it.
    pub grid: Option<Surface>,
    /// Places a board on its surface.
    pub world_of: &'a (dyn Fn(Grid) -> Result<World> + Sync),
    /// The generations before each frame. None after the second is longer.
    pub steps: Steps,
}

impl<Steps: Iterator<Item = u64> + Clone + Sync> StackRun<'_, Steps> {
    /// Fills `frames` with those of each board in turn.
    pub fn record(&self, frames: &mut Stack) -> Result<()> {
        match self.record_on_threads(frames, true) {
            // The other threads may have held it.
            Err(error) if matches!(error.cause, Some(Cause::MemoryInUse)) => {
                self.record_on_threads(frames, false)
            }
            outcome => outcome,
        }
    }

    fn record_on_threads(&self, frames: &mut Stack, may_share: bool) -> Result<()> {
        if frames.words.is_empty() {
            return Ok(());
        }
        let (area, budget) = (frames.area, frames.words.budget().clone());
        let words_per_run = frames.words.len() / self.boards.len();
        // Only a world can skip ahead by finding its cycle.
        let grid = self.grid.filter(|grid| {
            grid.area == area
                && Lockstep::suits(area, self.boards.len())
                && self.steps.clone().take(2).all(|step| step <= cycle::LONGEST_PLAIN_RUN)
        });
        let boards_per_piece = if grid.is_some() { Lockstep::BOARDS } else { 1 };
        let pieces =
            Mutex::new(frames.words.chunks_mut(boards_per_piece * words_per_run).enumerate());
        let first_failure = Mutex::new(None::<(usize, Error)>);
        let round = || {
            let budget = budget.dependant(Arc::new(budget.clone()));
            let mut lockstep = None;
            while budget.spent() < cost::batch::ROUND {
                let piece = lock(&pieces).next().filter(|_| lock(&first_failure).is_none());
                let Some((at, frames)) = piece else { return false };
                let outcome = match grid {
                    Some(grid) => self.in_lockstep(
                        at * boards_per_piece,
                        grid,
                        &mut lockstep,
                        frames,
                        words_per_run,
                        &budget,
                    ),
                    None => self.alone(at, area, frames, &budget),
                };
                if let Err(error) = outcome {
                    let failure = &mut *lock(&first_failure);
                    failure.take_if(|other| other.0 > at);
                    failure.get_or_insert((at, error));
                }
            }
            true
        };
        budget.share(|| may_share && lock(&pieces).len() > 1, round);
        lock(&first_failure).take().map_or(Ok(()), |failure| Err(failure.1))
    }

    fn alone(&self, index: usize, area: Rect, frames: &mut [u64], budget: &Budget) -> Result<()> {
        budget.spend(cost::batch::REQUEST)?;
        let world = (self.world_of)(self.boards.board(index, budget)?).map_err(|error| {
            error.prefaced(&format!("Board {}:", index_in(&self.boards.axes, index)))
        })?;
        record(world, self.steps.clone(), area, frames)
    }

    fn in_lockstep(
        &self,
        first: usize,
        grid: Surface,
        lockstep: &mut Option<Lockstep>,
        frames: &mut [u64],
        words_per_run: usize,
        budget: &Budget,
    ) -> Result<()> {
        let lockstep = match lockstep {
            Some(lockstep) => lockstep,
            None => {
                lockstep.insert(Lockstep::new(grid, Kernel::new(self.rule, Cpu::best()), budget)?)
            }
        };
        let words_per_board = self.boards.words_per_board();
        lockstep.load(&self.boards.words[first * words_per_board..]);
        for (frame, step) in self.steps.clone().enumerate() {
            lockstep.advance(step)?;
            lockstep.store(&mut frames[frame * words_per_board..], words_per_run);
        }
        Ok(())
    }
}
