//! A stream of states: the same job, pulled one line at a time.
//!
//! It is never compressed: decoders and proxies would hold its lines back.

use super::output::Output;
use super::schedule::Schedule;
use super::state::State;
use super::{Limits, Reply, encode};
use crate::budget::Buffer;
use crate::error::Result;

pub struct Frames {
    state: State,
    /// What is left of it.
    schedule: Schedule,
    output: Output,
    limits: Limits,
}

impl Frames {
    /// A reply that holds the first line.
    pub(super) fn start(
        state: State,
        schedule: Schedule,
        output: Output,
        limits: Limits,
    ) -> Result<Reply> {
        let mut frames = Box::new(Self { state, schedule, output, limits });
        let bytes = frames.line()?;
        let frames = (!frames.is_finished()).then_some(frames);
        Ok(Reply { media_type: "application/x-ndjson", is_gzipped: false, bytes, frames })
    }

    pub fn is_finished(&self) -> bool {
        self.schedule.generations == 0
    }

    pub fn next_line(&mut self) -> Result<Buffer<u8>> {
        self.state.world.advance(self.schedule.next().unwrap_or(0))?;
        self.line()
    }

    fn line(&mut self) -> Result<Buffer<u8>> {
        encode::encode(&mut self.state, self.output, None, self.limits)
    }
}
