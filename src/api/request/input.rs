//! A request as a front end hands it over.

use std::sync::Arc;

use bytes::Bytes;

use crate::budget::Budget;

/// Names and values that are given beside the body, and win over it.
pub type Options = Arc<[(String, String)]>;

#[derive(Clone)]
pub struct Input {
    /// JSON or a pattern file, maybe gzipped or in UTF-16.
    pub body: Bytes,
    pub options: Options,
    pub delivery: Delivery,
    /// False where only JSON will do, as in a batch.
    pub may_reply_npy: bool,
    pub limits: Limits,
    pub budget: Budget,
}

/// How a body came.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Delivery {
    Intact,
    /// In a way that drops line breaks, as `curl -d @file` does.
    AsAForm,
    InABatch,
}

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    pub max_body: usize,
    pub max_reply: usize,
    pub max_frames: u64,
}
