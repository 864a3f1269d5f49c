//! Which states of a run are frames.

use super::Limits;
use crate::error::{Code, Result};

/// The states after 0, `every`, twice `every`... generations, and always the last.
///
/// As an iterator it gives the steps between them.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub generations: u64,
    pub every: u64,
}

impl Schedule {
    pub fn within(self, limits: Limits) -> Result<Self> {
        let frames = self.generations.div_ceil(self.every);
        if frames > limits.max_frames {
            return Err(Code::TooLarge.because(format!(
                "That is {frames} frames after the first, and the most is {} (--max-frames). Raise `every`, or \
                 lower `generations`.",
                limits.max_frames
            )));
        }
        Ok(self)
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
