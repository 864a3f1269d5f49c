//! A reply that is computed a piece at a time, as its front end has room for more.

use std::sync::{Arc, Mutex};

use bytes::Bytes;

use crate::budget::Buffer;
use crate::error::Result;
use crate::lock::lock;

pub trait Stream: Send {
    /// Posts the next lines to `outbox`, and says whether more are to come.
    fn compute(&mut self, outbox: &Outbox) -> Result<bool>;
}

/// Lines that are ready. A front end may take them while later ones are still being computed.
#[derive(Clone, Default)]
pub struct Outbox(Arc<Mutex<Pieces>>);

#[derive(Default)]
struct Pieces {
    closed: Vec<Bytes>,
    /// Short lines are gathered here, to be sent together.
    open: Vec<u8>,
}

impl Outbox {
    pub fn post(&self, line: Buffer<u8>) {
        const SHORT: usize = 4 << 10;
        if line.len() <= SHORT {
            return self.post_copy(&line);
        }
        // A long line keeps its reservation until the last of it is sent.
        let mut pieces = lock(&self.0);
        pieces.close();
        pieces.closed.push(Bytes::from_owner(line));
    }

    pub fn post_copy(&self, line: &[u8]) {
        lock(&self.0).open.extend_from_slice(line);
    }

    pub fn take(&self) -> Vec<Bytes> {
        let mut pieces = lock(&self.0);
        pieces.close();
        std::mem::take(&mut pieces.closed)
    }
}

impl Pieces {
    fn close(&mut self) {
        if !self.open.is_empty() {
            self.closed.push(std::mem::take(&mut self.open).into());
        }
    }
}
