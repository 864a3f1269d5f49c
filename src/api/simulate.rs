//! The state many generations later.

use schemars::JsonSchema;
use serde::Deserialize;

use super::reply::array;
use super::reply::output::Output;
use super::request::values::Generations;
use super::state::Start;
use super::{Input, Operation, Reply, Request};
use crate::error::Result;

#[derive(Deserialize, JsonSchema)]
pub(super) struct SimulateOptions {
    /// How many generations to run, such as 100 or 1e9. With 0, the state is only converted.
    generations: Generations,
}

pub fn run(input: Input, reply: &mut dyn Reply) -> Result<()> {
    let mut request = Request::deserialize(input, Operation::Simulate)?;
    let SimulateOptions { generations } = request.options()?;
    let start = Start::validate(&mut request)?;
    let mut output = Output::validate(request, &start)?;
    if output.is_npy() {
        return array::write_last_state(start, &output, generations.0, reply);
    }
    let mut state = start.into_state()?;
    output.snapshot_for_changes(&mut state)?;
    state.advance(generations.0)?;
    output.write(&mut state, (), reply)
}
