//! The state one generation later.

use schemars::JsonSchema;
use serde::Deserialize;

use super::reply::options::OutputOptions;
use super::reply::output::Output;
use super::reply::{Reply, array};
use super::request::Request;
use super::request::state_fields::StateFields;
use super::state::InitialState;
use crate::error::Result;

/// The fields of a request to `next`. Each member is a group of fields that other operations share.
/// The request itself is flat, as in `{"board": [[1]], "output": "rle"}`.
#[derive(Deserialize, JsonSchema)]
pub struct NextFields {
    output_group: OutputOptions,
    state: StateFields,
}

/// Deserializes the board, validates that it is rectangular, runs the engine and returns JSON.
/// The same steps serve any other source of cells, and any other form of reply.
pub fn run(mut request: Request, reply: &mut dyn Reply) -> Result<()> {
    let fields: NextFields = request.deserialize()?;
    let initial = InitialState::validate(&fields.state, &mut request)?;
    let mut output = Output::validate(fields.output_group, request, &initial)?;
    if output.is_npy() {
        return array::write_last_state(initial, &output, 1, reply);
    }
    let mut state = initial.into_state()?;
    output.snapshot_for_changes(&mut state)?;
    state.advance(1)?;
    output.write(&mut state, (), reply)
}
