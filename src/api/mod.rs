//! The five operations, from the bytes of a request to the bytes of its reply.
//!
//! Each has a file with its request type and a `run` function, which every front end calls. They
//! all take the same steps: deserialize the [`Input`], validate the state, run, and write.

pub mod analyze;
pub mod frames;
pub mod next;
pub mod render;
pub mod simulate;

mod agreement;
mod batch;
mod declaration;
mod deserializer;
mod fields;
mod input;
mod output;
mod placement;
mod reply;
mod schedule;
mod source;
mod state;
mod stream;
mod surface_choice;
mod values;

use strum::{EnumIter, IntoStaticStr};

pub use batch::ErrorLine;
pub use declaration::{Declaration, Usage};
pub use input::{Input, Options};
pub use stream::{Outbox, Stream};

use crate::budget::Buffer;
use crate::error::Result;

#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Operation {
    Next,
    Simulate,
    Analyze,
    Frames,
    Render,
}

/// An operation's `run`.
pub type RunFn = fn(Input) -> Result<Reply>;
/// Its `run_batch`.
pub type BatchFn = fn(Input, ErrorLine) -> Result<Reply>;

impl Operation {
    pub fn name(self) -> &'static str {
        self.into()
    }

    pub fn run_fn(self) -> RunFn {
        match self {
            Self::Next => next::run,
            Self::Simulate => simulate::run,
            Self::Analyze => analyze::run,
            Self::Frames => frames::run,
            Self::Render => render::run,
        }
    }

    /// A batch needs a reply of one line for each request.
    pub fn batch_fn(self) -> Option<BatchFn> {
        match self {
            Self::Next => Some(next::run_batch),
            Self::Simulate => Some(simulate::run_batch),
            Self::Analyze => Some(analyze::run_batch),
            Self::Frames | Self::Render => None,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub max_body: usize,
    pub max_reply: usize,
    pub max_frames: u64,
}

pub struct Reply {
    pub encoding: Encoding,
    pub bytes: Buffer<u8>,
    /// The lines that are still to be computed, if the reply is a stream.
    pub rest: Option<Box<dyn Stream>>,
}

impl Reply {
    fn whole(encoding: Encoding, bytes: Buffer<u8>) -> Self {
        Self { encoding, bytes, rest: None }
    }
}

/// What the bytes of a reply are.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Encoding {
    Json,
    JsonLines,
    Text,
    Csv,
    Pbm,
    Png,
    Gif,
}

#[cfg(test)]
mod tests;
