//! What a job writes to. A whole reply becomes the response's body, and a stream goes through a pipe.

use std::io::{self, Write};
use std::sync::Arc;

use axum::body::{Body, Bytes};
use axum::http::{HeaderValue, header};
use axum::response::Response;
use tokio::sync::oneshot;

use super::compression::{self, Encoder};
use super::stream::{self, Stream, StreamWriter};
use crate::api::{Encoding, Reply, WholeReply};
use crate::budget::{Budget, Buffer};
use crate::error::Result;
use crate::http::pool::Ticket;

/// The shortest reply that is compressed. A shorter one fits in one packet anyway.
const WORTH_COMPRESSING: usize = 1024;

/// The server's [`Reply`]. It collects what an operation writes, or passes it on as a stream.
pub struct Responder {
    ticket: Arc<Ticket>,
    accepts_gzip: bool,
    /// The reply so far, unless it is a stream.
    whole: WholeReply,
    /// Gives the reading end of a stream to the handler. It is `None` on a route that never
    /// streams.
    stream_sender: Option<oneshot::Sender<Stream>>,
    /// The writing end of the stream, once one has begun.
    stream: Option<StreamWriter>,
}

impl Responder {
    pub fn new(
        ticket: Arc<Ticket>,
        accepts_gzip: bool,
        stream_sender: Option<oneshot::Sender<Stream>>,
        budget: &Budget,
    ) -> Self {
        Self { ticket, accepts_gzip, whole: WholeReply::new(budget), stream_sender, stream: None }
    }

    /// Ends the reply with the `result` of its operation, and returns the response. For a stream
    /// that is an empty placeholder, since the handler already has the real one.
    pub fn finish(self, result: Result<()>) -> Result<Response> {
        if let Some(stream) = self.stream {
            return stream.finish(result).map(|()| Response::default());
        }
        result?;
        let WholeReply { encoding, mut bytes } = self.whole;
        let mut is_gzipped = false;
        if self.accepts_gzip && suits_gzip(encoding) && bytes.len() >= WORTH_COMPRESSING {
            match compression::compress(&bytes, bytes.budget()) {
                Ok(compressed) => {
                    bytes = compressed;
                    is_gzipped = true;
                }
                // With no memory to compress the reply, it is sent plain.
                Err(error) if bytes.budget().may_go_on_after(&error) => {}
                Err(error) => return Err(error),
            }
        }
        // The bytes keep their reservation until the last of them is sent.
        Ok(head(encoding, is_gzipped).map(|()| Body::from(Bytes::from_owner(bytes))))
    }
}

impl Reply for Responder {
    fn begin(&mut self, encoding: Encoding) {
        self.whole.begin(encoding);
        if encoding.is_stream()
            && let Some(stream_sender) = self.stream_sender.take()
        {
            let budget = self.whole.bytes.budget();
            let wants_gzip = self.accepts_gzip && suits_gzip(encoding);
            let gzip = if wants_gzip { Encoder::new(budget).ok() } else { None };
            let head = head(encoding, gzip.is_some());
            let (writer, stream) =
                stream::open(head, encoding, gzip, self.ticket.clone(), budget.clone());
            self.stream = Some(writer);
            // If the handler has gone, so has the client, and the job will soon notice.
            stream_sender.send(stream).ok();
        }
    }

    fn put(&mut self, bytes: Buffer<u8>) -> Result<()> {
        match &mut self.stream {
            Some(stream) => stream.send(&bytes),
            None => self.whole.put(bytes),
        }
    }
}

impl Write for Responder {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.stream {
            Some(stream) => stream.send(bytes).map_err(io::Error::other)?,
            None => self.whole.write_all(bytes)?,
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// The status and the headers of a reply.
fn head(encoding: Encoding, is_gzipped: bool) -> Response<()> {
    let media_type = match encoding {
        Encoding::Json | Encoding::JsonArray => "application/json",
        Encoding::Frames | Encoding::JsonLines => "application/x-ndjson",
        Encoding::Text => "text/plain; charset=utf-8",
        Encoding::Csv => "text/csv",
        Encoding::Pbm => "image/x-portable-bitmap",
        Encoding::Npy => "application/x-npy",
        Encoding::Png => "image/png",
        Encoding::Gif => "image/gif",
    };
    let mut head = Response::new(());
    let headers = head.headers_mut();
    headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(media_type));
    if is_gzipped {
        headers.insert(header::CONTENT_ENCODING, HeaderValue::from_static("gzip"));
        headers.insert(header::VARY, HeaderValue::from_static("accept-encoding"));
    }
    head
}

/// Whether a reply in this encoding should be compressed, for a client that accepts gzip.
fn suits_gzip(encoding: Encoding) -> bool {
    match encoding {
        Encoding::Json | Encoding::JsonArray | Encoding::JsonLines => true,
        Encoding::Text | Encoding::Csv | Encoding::Pbm => true,
        // A decoder may hold a frame back until it has the next.
        Encoding::Frames => false,
        // Compressing an array would take many times as long as computing it.
        Encoding::Npy => false,
        Encoding::Png | Encoding::Gif => false,
    }
}
