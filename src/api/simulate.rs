//! The state many generations later.

use schemars::JsonSchema;
use serde::Deserialize;

use super::reply::options::OutputOptions;
use super::reply::output::Output;
use super::reply::{Reply, array};
use super::request::Request;
use super::request::state_fields::StateFields;
use super::request::values::Generations;
use super::state::InitialState;
use crate::error::Result;

/// The fields of a request to `simulate`.
#[derive(Deserialize, JsonSchema)]
pub struct SimulateFields {
    /// How many generations to run, such as 100 or 1e9. With 0, the state is only converted.
    generations: Generations,
    output_group: OutputOptions,
    state: StateFields,
}

pub fn run(mut request: Request, reply: &mut dyn Reply) -> Result<()> {
    let fields: SimulateFields = request.deserialize()?;
    let generations = fields.generations.0;
    let initial = InitialState::validate(&fields.state, &mut request)?;
    let mut output = Output::validate(fields.output_group, request, &initial)?;
    if output.is_npy() {
        return array::write_last_state(initial, &output, generations, reply);
    }
    let mut state = initial.into_state()?;
    output.snapshot_for_changes(&mut state)?;
    state.advance(generations)?;
    output.write(&mut state, (), reply)
}
