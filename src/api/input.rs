//! A request as a front end hands it over.

use std::sync::Arc;

use bytes::Bytes;

use crate::budget::Budget;
use crate::error::Result;
use crate::format::{gzip, text};

/// Names and values that are given beside the body, and win over it.
pub type Options = Arc<[(String, String)]>;

#[derive(Clone)]
pub struct Input {
    /// JSON or a pattern file, maybe gzipped or in UTF-16.
    pub body: Bytes,
    pub options: Options,
    pub delivery: Delivery,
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

impl Input {
    /// Undoes gzip and UTF-16, and drops a byte order mark.
    pub(super) fn unwrap_body(&mut self) -> Result<()> {
        // A .gz file may be compressed once more for the journey.
        for _ in 0..2 {
            if gzip::has_signature(&self.body) {
                let plain = gzip::decompress(&self.body, self.limits.max_body, &self.budget)?;
                self.body = Bytes::from_owner(plain);
            }
        }
        if let Some(text) = text::from_utf16(&self.body, &self.budget)? {
            self.body = Bytes::from_owner(text);
        }
        self.body = self.body.slice_ref(text::without_bom(&self.body));
        Ok(())
    }
}
