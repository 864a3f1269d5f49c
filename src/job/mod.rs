//! From the bytes of a request to the bytes of its reply, synchronously.
//!
//! Every route takes the same path: [`decode`] the body and the query into [`fields`]; read those as
//! a [`task`], an [`output`] and the [`setup`] of a [`state`]; run; and [`encode`].

mod decode;
mod encode;
mod fields;
mod frames;
mod output;
mod picture;
mod schedule;
mod setup;
mod state;
mod task;
mod value;

use std::sync::Arc;

use bytesize::ByteSize;

pub use frames::Frames;

use crate::budget::{Budget, Buffer};
use crate::error::{Code, Error, Result};
use crate::format::gzip;
use crate::simulation;
use state::State;
use task::Task;

/// A shorter reply fits in one packet anyway.
const WORTH_COMPRESSING: usize = 1024;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Route {
    Next,
    Simulate,
    Analyze,
    Frames,
    Render,
}

impl Route {
    pub const ALL: [Self; 5] =
        [Self::Next, Self::Simulate, Self::Analyze, Self::Frames, Self::Render];

    pub fn path(self) -> &'static str {
        match self {
            Self::Next => "/next",
            Self::Simulate => "/simulate",
            Self::Analyze => "/analyze",
            Self::Frames => "/frames",
            Self::Render => "/render",
        }
    }
}

#[derive(Clone)]
pub struct Request {
    pub route: Route,
    pub query: String,
    /// Shared, so that a small job can start again in another lane.
    pub body: Arc<Buffer<u8>>,
    /// What the headers say.
    pub is_gzipped: bool,
    pub is_form: bool,
    pub accepts_gzip: bool,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub max_body: usize,
    pub max_reply: usize,
    pub max_frames: u64,
}

impl Limits {
    pub fn body_too_large(self) -> Error {
        Code::BodyTooLarge.because(format!(
            "The body is larger than {} (--max-body), after any decompression. Send the pattern \
             as RLE or macrocell, which are far shorter than a matrix.",
            ByteSize(self.max_body as u64)
        ))
    }
}

pub struct Reply {
    pub media_type: &'static str,
    pub is_gzipped: bool,
    pub bytes: Buffer<u8>,
    /// The rest of a stream.
    pub frames: Option<Box<Frames>>,
}

pub fn run(request: Request, limits: Limits, budget: &Budget) -> Result<Reply> {
    let accepts_gzip = request.accepts_gzip;
    // This frees the body, which may be as large as the reply will be.
    let (mut state, task, output) = decode::decode(request, limits, budget)?;
    let start = state.world.generation();
    let most = if let Task::Analyze { limit, .. } = task { limit } else { task.generations() };
    budget.progress().plan(start..=start + most);
    let mut bytes = match task {
        Task::Simulate { generations } => {
            state.world.advance(generations)?;
            encode::encode(&mut state, output, None, limits)?
        }
        Task::Analyze { limit, census } => {
            let mut analysis = simulation::analyze(state.world, limit)?;
            let objects = if census { analysis.census() } else { Ok(None) }.map_err(|error| {
                error.advising(
                    "The fate is proved, and `census=false` gives it without its objects.",
                )
            })?;
            State::check_counter(analysis.world.generation(), 0)?;
            let mut state = State { world: analysis.world };
            encode::encode(&mut state, output, Some((analysis.fate, objects)), limits)?
        }
        Task::Frames(schedule) => return Frames::start(state, schedule, output, limits),
        Task::Render(picture) => return picture.render(state.world, output.window, limits),
    };
    let is_gzipped = accepts_gzip && bytes.len() >= WORTH_COMPRESSING;
    if is_gzipped {
        bytes = gzip::compress(&bytes, budget)?;
    }
    Ok(Reply { media_type: "application/json", is_gzipped, bytes, frames: None })
}
