//! How a job ended.

use axum::response::Response;

use super::problem::Problem;
use crate::error::Error;

pub enum Outcome {
    /// The job succeeded.
    Done(Response),
    /// The job stopped with this error. If it had begun a stream, the error is the last line of that.
    Failed(Error),
    /// The job was given up at its time limit, and its thread still runs.
    Hung(Error),
}

impl Outcome {
    /// The response to a job that sent no stream.
    pub fn into_result(self) -> Result<Response, Problem> {
        match self {
            Self::Done(response) => Ok(response),
            Self::Failed(error) | Self::Hung(error) => Err(error.into()),
        }
    }
}
