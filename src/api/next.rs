//! The state one generation later.

use super::reply::array;
use super::reply::output::Output;
use super::state::Start;
use super::{Input, Operation, Reply, Request};
use crate::error::Result;

/// Deserializes the board, validates that it is rectangular, runs the engine and returns JSON.
pub fn run(input: Input, reply: &mut dyn Reply) -> Result<()> {
    let mut request = Request::deserialize(input, Operation::Next)?;
    let start = Start::validate(&mut request)?;
    let mut output = Output::validate(request, &start)?;
    if output.is_npy() {
        return array::write_last_state(start, &output, 1, reply);
    }
    let mut state = start.into_state()?;
    output.snapshot_for_changes(&mut state)?;
    state.advance(1)?;
    output.write(&mut state, (), reply)
}
