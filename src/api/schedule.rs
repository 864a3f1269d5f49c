//! Which states of a run are frames.

use super::Limits;
use super::request::values::{Generations, Interval};
use crate::error::{Cause, Code, Limit, Result};

/// The states after 0, `every`, twice `every`... generations, and always the last.
///
/// As an iterator it gives the steps between them.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub generations: u64,
    pub every: u64,
}

impl Schedule {
    pub fn new(generations: Generations, every: Interval, limits: Limits) -> Result<Self> {
        let (frames, most) = (generations.0.div_ceil(every.0), limits.max_frames);
        if frames > most {
            let detail =
                format!("That is {frames} frames after the first, and the most is {most}.");
            return Err(Code::TooLarge.because(detail).caused_by(Cause::Limit(Limit::Frames)));
        }
        Ok(Self { generations: generations.0, every: every.0 })
    }

    /// With the first.
    pub fn frames(self) -> u64 {
        self.generations.div_ceil(self.every) + 1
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
