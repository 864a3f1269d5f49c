//! A request as a front end hands it over.

use std::sync::Arc;

use bytes::Bytes;
use serde::de::DeserializeOwned;

use super::fields::Fields;
use super::{Limits, Operation, deserializer, source};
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
    /// Whether the body came in a way that drops line breaks.
    pub may_have_lost_line_breaks: bool,
    pub is_batch_line: bool,
    pub limits: Limits,
    pub budget: Budget,
}

impl Input {
    /// Returns the typed request, and the fields in which its cells wait to be validated.
    pub(super) fn deserialize<T: DeserializeOwned>(
        mut self,
        operation: Operation,
    ) -> Result<(T, Fields)> {
        self.unwrap_body()?;
        if self.options.is_empty() {
            source::check_not_empty(&self.body, &self.budget)?;
        }
        let fields = Fields::read(self, operation)?;
        Ok((deserializer::deserialize(&fields)?, fields))
    }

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
