//! The runs of all the boards in a stack, shared among the idle workers.
//!
//! An array has all frames of one board before any of the next. So the boards run in groups whose
//! frames fit in memory, and each group is handed over before the next begins. Within a group,
//! small boards go in [`Lockstep`], 64 at a time. Any other board gets a [`World`] of its own.

use std::sync::{Arc, Mutex};

use super::recording::{Consumer, Recording, words_to_hold};
use super::{World, skipping};
use crate::budget::{Budget, Buffer};
use crate::cost;
use crate::engine::dense::Lockstep;
use crate::engine::{Cpu, Kernel};
use crate::error::{Cause, Error, Result};
use crate::lock::lock;
use crate::pattern::{Grid, PackedCells, Stack, index_in};
use crate::rule::Rule;
use crate::surface::Surface;

/// The boards of a stack, with how to run them and which of their cells to record.
pub struct StackRun<'a, Steps> {
    pub boards: &'a Stack,
    pub rule: Rule,
    /// The surface, if each board is the whole of it.
    pub filled_surface: Option<Surface>,
    /// A function that places a board on its surface.
    pub world_of: &'a (dyn Fn(Grid) -> Result<World> + Sync),
    pub recording: Recording<Steps>,
}

/// An error, with the first board of the piece of work that had it.
struct FailedPiece {
    board: usize,
    error: Error,
}

/// How many threads a group of boards may use.
#[derive(Clone, Copy, PartialEq)]
enum Threads {
    One,
    AllIdle,
}

impl<Steps: Iterator<Item = u64> + Clone + Sync> StackRun<'_, Steps> {
    /// Gives `consumer` the frames of each board in turn.
    pub fn stream(&self, consumer: &mut Consumer, budget: &Budget) -> Result<()> {
        let count = self.boards.len();
        if count == 0 || self.recording.area.is_empty() {
            return Ok(());
        }
        let words_per_run = self.recording.words_per_run();
        let mut group_size = words_to_hold(budget) / words_per_run;
        if group_size.min(count) < 2 {
            for board in 0..count {
                self.recording.stream(self.world(board, budget)?, consumer)?;
            }
            return Ok(());
        }
        if group_size >= count {
            group_size = count;
        } else if group_size > Lockstep::BOARDS {
            group_size -= group_size % Lockstep::BOARDS;
        }

        let mut words = Buffer::filled(0, group_size * words_per_run, budget)?;
        for first in (0..count).step_by(group_size) {
            let words = &mut words[..group_size.min(count - first) * words_per_run];
            self.store_group(first, words, budget)?;
            consumer(PackedCells { words, per_line: self.recording.cells_per_frame() })?;
        }
        Ok(())
    }

    /// Fills `words` with the frames of the boards from `first` on.
    fn store_group(&self, first: usize, words: &mut [u64], budget: &Budget) -> Result<()> {
        match self.store_on_threads(first, words, Threads::AllIdle, budget) {
            // This job's other threads may have held the memory that was lacking.
            Err(error) if matches!(error.cause, Some(Cause::MemoryInUse)) => {
                self.store_on_threads(first, words, Threads::One, budget)
            }
            outcome => outcome,
        }
    }

    /// One attempt at [`Self::store_group`]. If several boards fail, the error is the first
    /// board's.
    fn store_on_threads(
        &self,
        first: usize,
        words: &mut [u64],
        threads: Threads,
        budget: &Budget,
    ) -> Result<()> {
        let words_per_run = self.recording.words_per_run();
        let surface = self.surface_for_lockstep(words.len() / words_per_run);
        let boards_per_piece = if surface.is_some() { Lockstep::BOARDS } else { 1 };
        let pieces = Mutex::new(words.chunks_mut(boards_per_piece * words_per_run).enumerate());
        let first_failure = Mutex::new(None::<FailedPiece>);
        let round = || {
            let budget = budget.dependant(Arc::new(budget.clone()));
            let mut lockstep = None;
            while budget.spent() < cost::batch::ROUND {
                if lock(&first_failure).is_some() {
                    return false;
                }
                let Some((piece, words)) = lock(&pieces).next() else { return false };
                let board = first + piece * boards_per_piece;
                let outcome = match surface {
                    Some(surface) => {
                        self.store_in_lockstep(board, surface, &mut lockstep, words, &budget)
                    }
                    None => self.store_alone(board, words, &budget),
                };
                if let Err(error) = outcome {
                    let mut failure = lock(&first_failure);
                    if failure.as_ref().is_none_or(|other| board < other.board) {
                        *failure = Some(FailedPiece { board, error });
                    }
                }
            }
            true
        };
        let wants_help = || threads == Threads::AllIdle && lock(&pieces).len() > 1;
        budget.share(wants_help, round);
        match lock(&first_failure).take() {
            Some(failure) => Err(failure.error),
            None => Ok(()),
        }
    }

    /// The surface, if a group of so many `boards` is best run in lockstep.
    fn surface_for_lockstep(&self, boards: usize) -> Option<Surface> {
        let surface = self.filled_surface?;
        let Recording { area, steps, .. } = &self.recording;
        // Only a world can skip ahead by finding its cycle.
        let has_short_steps = steps.clone().take(2).all(|step| step <= skipping::LONGEST_PLAIN_RUN);
        let suits = surface.area == *area && Lockstep::suits(*area, boards) && has_short_steps;
        suits.then_some(surface)
    }

    /// The world of one board. An error says which board it is about.
    fn world(&self, board: usize, budget: &Budget) -> Result<World> {
        budget.spend(cost::batch::REQUEST)?;
        let grid = self.boards.board(board, budget)?;
        (self.world_of)(grid).map_err(|error| {
            error.prefaced(&format!("Board {}:", index_in(&self.boards.axes, board)))
        })
    }

    /// Fills `words` with the frames of one board.
    fn store_alone(&self, board: usize, words: &mut [u64], budget: &Budget) -> Result<()> {
        self.recording.store(self.world(board, budget)?, words)
    }

    /// Fills `words` with the frames of up to 64 boards, from `first` on. The first call of a round
    /// makes `lockstep`, and the later ones reuse it.
    fn store_in_lockstep(
        &self,
        first: usize,
        surface: Surface,
        lockstep: &mut Option<Lockstep>,
        words: &mut [u64],
        budget: &Budget,
    ) -> Result<()> {
        let lockstep = match lockstep {
            Some(lockstep) => lockstep,
            None => {
                let kernel = Kernel::new(self.rule, Cpu::best());
                lockstep.insert(Lockstep::new(surface, kernel, budget)?)
            }
        };
        let words_per_board = self.boards.words_per_board();
        let words_per_run = self.recording.words_per_run();
        lockstep.load(&self.boards.words[first * words_per_board..]);
        for (frame, step) in self.recording.steps.clone().enumerate() {
            lockstep.advance(step)?;
            lockstep.store(&mut words[frame * words_per_board..], words_per_run);
        }
        Ok(())
    }
}
