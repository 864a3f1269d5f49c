//! The state many generations later.

use schemars::JsonSchema;
use serde::Deserialize;

use super::batch::{self, ErrorLine};
use super::output::JsonOrFile;
use super::state::StateFields;
use super::values::Generations;
use super::{Input, Operation, Reply};
use crate::error::Result;

/// The state many generations later
#[derive(Deserialize, JsonSchema)]
pub(super) struct SimulateRequest {
    /// How many generations to run, such as 100 or 1e9. With 0, the state is only converted.
    generations: Generations,
    #[schemars(flatten)]
    output: JsonOrFile,
    #[schemars(flatten)]
    state: StateFields,
}

pub fn run(input: Input) -> Result<Reply> {
    let (request, fields) = input.deserialize::<SimulateRequest>(Operation::Simulate)?;
    let start = request.state.validate(fields)?;
    let mut output = request.output.validate(&start)?;
    let mut state = start.into_state()?;
    output.remember(&mut state)?;
    state.advance(request.generations.0)?;
    output.write(&mut state)
}

pub fn run_batch(input: Input, error_line: ErrorLine) -> Result<Reply> {
    batch::start::<SimulateRequest>(input, Operation::Simulate, error_line)
}
