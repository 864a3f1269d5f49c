//! A run as a stream of states, which the front end pulls one line at a time.

use schemars::JsonSchema;
use serde::Deserialize;

use super::output::{Output, OutputOptions};
use super::schedule::Schedule;
use super::state::{State, StateFields};
use super::values::{Generations, Interval};
use super::{Encoding, Input, Operation, Reply};
use crate::budget::Buffer;
use crate::error::Result;

/// The states of a run, one JSON line each
#[derive(Deserialize, JsonSchema)]
pub(super) struct FramesRequest {
    /// How many generations to run.
    generations: Generations,
    /// Generations between frames. The last generation is always a frame.
    #[serde(default = "Interval::of::<1>")]
    every: Interval,
    #[schemars(flatten)]
    output: OutputOptions,
    #[schemars(flatten)]
    state: StateFields,
}

pub fn run(input: Input) -> Result<Reply> {
    let (request, fields) = input.deserialize::<FramesRequest>(Operation::Frames)?;
    let schedule = Schedule::new(request.generations, request.every, fields.limits)?;
    let mut state = request.state.validate(fields)?;
    let output = request.output.validate(&mut state)?;
    state.plan(schedule.generations)?;

    let bytes = output.json(&mut state)?;
    let rest =
        Some(Box::new(Frames { state, schedule, output })).filter(|rest| !rest.is_finished());
    Ok(Reply { encoding: Encoding::JsonLines, bytes, rest })
}

pub struct Frames {
    state: State,
    /// What is left of it.
    schedule: Schedule,
    output: Output,
}

impl Frames {
    pub fn is_finished(&self) -> bool {
        self.schedule.generations == 0
    }

    pub fn next_line(&mut self) -> Result<Buffer<u8>> {
        self.state.world.advance(self.schedule.next().unwrap_or(0))?;
        self.output.json(&mut self.state)
    }
}
