//! What a job writes to. A whole reply becomes the response's body, and a stream goes through a
//! channel.

use std::io::{self, Write};
use std::mem;
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::http::{HeaderValue, header};
use axum::response::Response;
use tokio::sync::oneshot;

use super::middleware::Compressible;
use super::stream::{Channel, Stream};
use super::ticket::Ticket;
use crate::api::{Encoding, Reply, WholeReply};
use crate::budget::{Budget, Buffer};
use crate::error::Result;

/// A shorter reply fits in one packet anyway.
const WORTH_COMPRESSING: usize = 1024;

pub struct Responder {
    ticket: Arc<Ticket>,
    /// Whether the client has an `Accept-Encoding`.
    may_compress: bool,
    whole: WholeReply,
    /// Tells the handler that a stream has begun.
    handler: Option<oneshot::Sender<Stream>>,
    stream: Option<Arc<Channel>>,
}

impl Responder {
    pub fn new(
        ticket: Arc<Ticket>,
        may_compress: bool,
        handler: Option<oneshot::Sender<Stream>>,
        budget: &Budget,
    ) -> Self {
        Self { ticket, may_compress, whole: WholeReply::new(budget), handler, stream: None }
    }

    /// The bytes keep their reservation until the last of them is sent.
    pub fn take_response(&mut self) -> Response {
        let (head, nothing) = (
            self.head(self.whole.bytes.len() >= WORTH_COMPRESSING),
            Buffer::new(self.whole.bytes.budget()),
        );
        head.map(|()| Body::from(Bytes::from_owner(mem::replace(&mut self.whole.bytes, nothing))))
    }

    fn head(&self, is_long: bool) -> Response<()> {
        let (media_type, compresses) = match self.whole.encoding {
            Encoding::Json | Encoding::JsonArray => ("application/json", true),
            // A decoder may hold a frame back until it has the next.
            Encoding::Frames => ("application/x-ndjson", false),
            Encoding::JsonLines => ("application/x-ndjson", true),
            Encoding::Text => ("text/plain; charset=utf-8", true),
            Encoding::Csv => ("text/csv", true),
            Encoding::Pbm => ("image/x-portable-bitmap", true),
            // Compressing it would take many times as long as computing it.
            Encoding::Npy => ("application/x-npy", false),
            Encoding::Png => ("image/png", false),
            Encoding::Gif => ("image/gif", false),
        };
        let mut head = Response::new(());
        head.headers_mut().insert(header::CONTENT_TYPE, HeaderValue::from_static(media_type));
        // A reply that there is no memory to compress is sent as it is.
        if compresses
            && is_long
            && self.may_compress
            && let Ok(mark) = Compressible::new(self.whole.bytes.budget())
        {
            head.extensions_mut().insert(mark);
        }
        head
    }
}

impl Reply for Responder {
    fn begin(&mut self, encoding: Encoding) {
        self.whole.begin(encoding);
        if let Some(handler) = self.handler.take_if(|_| encoding.is_stream()) {
            let lines = self.stream.insert(Arc::default()).clone();
            let after_an_error = if encoding == Encoding::JsonArray { "]\n" } else { "" };
            handler.send(Stream { head: self.head(true), lines, after_an_error }).ok();
        }
    }

    fn put(&mut self, bytes: Buffer<u8>) -> Result<()> {
        let Some(stream) = &self.stream else { return self.whole.put(bytes) };
        self.ticket.check_for_a_refusal()?;
        stream.send_buffer(bytes);
        Ok(self.flush()?)
    }
}

impl Write for Responder {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let Some(stream) = &self.stream else { return self.whole.write(bytes) };
        self.ticket.check_for_a_refusal().map_err(io::Error::other)?;
        stream.send(bytes);
        Ok(bytes.len())
    }

    /// Waits until the reader of a stream has room for more.
    fn flush(&mut self) -> io::Result<()> {
        self.ticket.end_line();
        if let Some(stream) = self.stream.as_ref().filter(|stream| stream.is_full()) {
            self.ticket.wait_for_reader(stream.room(), self.whole.bytes.budget());
        }
        Ok(())
    }
}
