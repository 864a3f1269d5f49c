//! The five operations, from the bytes of a request to the bytes of its reply.
//!
//! Each has a file with a `run` function, which every front end calls. They all take the same steps:
//! deserialize the [`Input`], validate the state, run the engine, and write to the [`Reply`].

pub mod analyze;
pub mod batch;
pub mod frames;
pub mod next;
pub mod patterns;
pub mod render;
pub mod simulate;

mod reply;
mod request;
mod schedule;
mod state;

use strum::{EnumIter, EnumMessage, IntoStaticStr};

pub use reply::{Encoding, Reply, WholeReply};
pub use request::declaration::{Declaration, Usage};
pub use request::input::{Delivery, Input, Limits, Options};

use request::Request;

use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, EnumMessage, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Operation {
    /// The state one generation later
    Next,
    /// The state many generations later
    Simulate,
    /// How a pattern ends, and the state in which it settles
    Analyze,
    /// The states of a run, one JSON line each
    Frames,
    /// A PNG of the last state, or a GIF of the run
    Render,
}

impl Operation {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn run(self, input: Input, reply: &mut dyn Reply) -> Result<()> {
        match self {
            Self::Next => next::run(input, reply),
            Self::Simulate => simulate::run(input, reply),
            Self::Analyze => analyze::run(input, reply),
            Self::Frames => frames::run(input, reply),
            Self::Render => render::run(input, reply),
        }
    }

    /// A batch needs a reply of one line for each request.
    pub fn has_batches(self) -> bool {
        matches!(self, Self::Next | Self::Simulate | Self::Analyze)
    }
}

#[cfg(test)]
mod tests;
