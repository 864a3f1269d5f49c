//! The state one generation later.

use schemars::JsonSchema;
use serde::Deserialize;

use super::reply::output::{Output, OutputOptions};
use super::reply::{Reply, array};
use super::request::Request;
use super::request::state_fields::StateFields;
use super::state::InitialState;
use crate::error::Result;

/// The fields of a request to `next`.
#[derive(Deserialize, JsonSchema)]
pub struct NextFields {
    reply: OutputOptions,
    state: StateFields,
}

/// Deserializes the board, validates that it is rectangular, runs the engine and returns JSON.
pub fn run(mut request: Request, reply: &mut dyn Reply) -> Result<()> {
    let fields: NextFields = request.deserialize()?;
    let initial = InitialState::validate(&fields.state, &mut request)?;
    let mut output = Output::validate(fields.reply, request, &initial)?;
    if output.is_npy() {
        return array::write_last_state(initial, &output, 1, reply);
    }
    let mut state = initial.into_state()?;
    output.snapshot_for_changes(&mut state)?;
    state.advance(1)?;
    output.write(&mut state, (), reply)
}
