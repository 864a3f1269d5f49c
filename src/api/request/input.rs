//! A request as a front end hands it over.

use std::sync::Arc;

use bytes::Bytes;

use crate::budget::Budget;
use crate::pattern::Grid;

/// The names and values that are given beside the body: a query, or flags.
pub type Options = Arc<[(String, String)]>;

/// Everything that an operation is given.
pub struct Input {
    pub body: Body,
    pub options: Options,
    pub delivery: Delivery,
    /// Whether the reply may be a NumPy array. It is false where only JSON will do, as in a batch.
    pub may_reply_npy: bool,
    pub limits: Limits,
    pub budget: Budget,
}

/// The body of a request.
pub enum Body {
    /// JSON or a pattern file, which may be gzipped or in UTF-16.
    Bytes(Bytes),
    /// A board that has been read already, as each board of an array in a batch has.
    Board(Grid),
}

/// How a body was sent.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Delivery {
    /// Byte for byte.
    Intact,
    /// In a way that drops line breaks, as `curl -d @file` does.
    AsAForm,
    /// As one of the requests of a batch.
    InABatch,
}

/// The limits on a job, apart from those on memory and time, which its budget holds.
#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The most bytes in a body, after any decompression.
    pub max_body: usize,
    /// The most bytes in a reply, or in one line of a stream.
    pub max_reply: usize,
    /// The most frames after the first.
    pub max_frames: u64,
}
