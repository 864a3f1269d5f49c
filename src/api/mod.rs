//! The five operations, from the bytes of a request to the bytes of its reply.
//!
//! Each has a file with its request type and a `run` function, which every front end calls. They
//! all take the same steps: deserialize the [`Input`], validate the state, run, and write.

pub mod analyze;
pub mod frames;
pub mod next;
pub mod render;
pub mod simulate;

mod declaration;
mod deserializer;
mod fields;
mod input;
mod output;
mod placement;
mod schedule;
mod source;
mod state;
mod values;

use strum::{EnumIter, IntoStaticStr};

pub use declaration::{Declaration, Usage};
pub use frames::Frames;
pub use input::{Input, Options};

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
    /// The lines that follow the first, if the reply is a stream.
    pub rest: Option<Box<Frames>>,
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
    Png,
    Gif,
}

#[cfg(test)]
mod tests;
