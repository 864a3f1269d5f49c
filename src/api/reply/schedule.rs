//! Which states of a run are frames.

use crate::api::request::Limits;
use crate::api::request::values::{Generations, Interval};
use crate::error::{Cause, Code, Limit, Result};

/// The frames of a run: the states after 0, `every`, twice `every`... generations, and the last.
///
/// As an iterator, it gives the number of generations from each frame to the next.
#[derive(Clone, Copy)]
pub struct Schedule {
    /// The generations that are yet to be run.
    pub generations: u64,
    pub every: u64,
}

impl Schedule {
    pub fn new(generations: Generations, every: Interval, limits: Limits) -> Result<Self> {
        let frames = generations.0.div_ceil(every.0);
        let most = limits.max_frames;
        if frames > most {
            let detail =
                format!("That is {frames} frames after the first, and the most is {most}.");
            return Err(Code::TooLarge.because(detail).caused_by(Cause::Limit(Limit::Frames)));
        }
        Ok(Self { generations: generations.0, every: every.0 })
    }

    /// The number of frames, including the one at generation 0.
    pub fn frames(self) -> u64 {
        self.generations.div_ceil(self.every) + 1
    }

    /// The generations to run before each frame, starting with 0 for the first.
    pub fn steps(self) -> impl Iterator<Item = u64> + Clone {
        std::iter::once(0).chain(self)
    }
}

impl Iterator for Schedule {
    type Item = u64;

    fn next(&mut self) -> Option<u64> {
        let step = self.every.min(self.generations);
        self.generations -= step;
        (step > 0).then_some(step)
    }
}
