//! The state one generation later.

use schemars::JsonSchema;
use serde::Deserialize;

use super::batch::{self, ErrorLine};
use super::output::JsonOrFile;
use super::state::StateFields;
use super::{Input, Operation, Reply};
use crate::error::Result;

/// The state one generation later
#[derive(Deserialize, JsonSchema)]
pub(super) struct NextRequest {
    #[schemars(flatten)]
    output: JsonOrFile,
    #[schemars(flatten)]
    state: StateFields,
}

/// Deserializes the board, validates that it is rectangular, runs the engine and returns JSON.
pub fn run(input: Input) -> Result<Reply> {
    let (request, fields) = input.deserialize::<NextRequest>(Operation::Next)?;
    let start = request.state.validate(fields)?;
    let mut output = request.output.validate(&start)?;
    let mut state = start.into_state()?;
    output.remember(&mut state)?;
    state.advance(1)?;
    output.write(&mut state)
}

pub fn run_batch(input: Input, error_line: ErrorLine) -> Result<Reply> {
    batch::start::<NextRequest>(input, Operation::Next, error_line)
}
