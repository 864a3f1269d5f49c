//! A reply that is sent while its job still runs. The job writes lines into a bounded pipe, and the
//! body of the response reads them out.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use axum::body::{Body, Bytes};
use axum::http::{HeaderValue, header};
use axum::response::Response;
use bytes::BytesMut;
use futures_util::future::BoxFuture;
use futures_util::{FutureExt, stream};
use tokio::io::{AsyncReadExt, AsyncWriteExt, DuplexStream, duplex};
use tokio::task::coop::unconstrained;
use tokio::time::sleep;

use super::compression::{self, Encoder};
use crate::api::Encoding;
use crate::budget::Budget;
use crate::error::{Error, Result};
use crate::http::outcome::Outcome;
use crate::http::pool::Ticket;
use crate::http::problem::{self, ProblemKind, StreamFailure};

/// The bytes that the pipe holds. When it is full, the job waits for its reader.
const PIPE_BYTES: usize = 128 << 10;
/// How long the reader waits for more lines after a short chunk. Without the wait, each line would
/// cost a system call.
const LINGER: Duration = Duration::from_millis(1);

/// Makes the two ends of a stream: one for the job, and one for the handler.
pub fn open(
    head: Response<()>,
    encoding: Encoding,
    gzip: Option<Encoder>,
    ticket: Arc<Ticket>,
    budget: Budget,
) -> (StreamWriter, Stream) {
    let (writer, reader) = duplex(PIPE_BYTES);
    let pipe = PipeWriter { writer, ticket, budget };
    (StreamWriter { pipe, encoding, gzip }, Stream { head, encoding, reader })
}

/// The job's end of a stream.
pub struct StreamWriter {
    pipe: PipeWriter,
    encoding: Encoding,
    gzip: Option<Encoder>,
}

impl StreamWriter {
    /// Sends a whole line.
    pub fn send(&mut self, line: &[u8]) -> Result<()> {
        let Some(gzip) = &mut self.gzip else { return self.pipe.write(line) };
        for piece in line.chunks(compression::PIECE) {
            // The job may pause here, but it stops only between lines, at its next check.
            self.pipe.budget.spend(compression::work(piece)).ok();
            self.pipe.write(&gzip.compress(piece)?)?;
        }
        self.pipe.write(&gzip.flush()?)
    }

    /// Ends the stream. If the `result` of the operation is an error, that is the last line.
    pub fn finish(mut self, result: Result<()>) -> Result<()> {
        if let Err(error) = &result {
            self.send(last_line(error.clone(), self.encoding).as_bytes())?;
        }
        if let Some(gzip) = self.gzip {
            self.pipe.write(&gzip.finish()?)?;
        }
        result
    }
}

/// The writing end of the pipe. When the pipe is full, it waits through the job's ticket.
struct PipeWriter {
    writer: DuplexStream,
    ticket: Arc<Ticket>,
    budget: Budget,
}

impl PipeWriter {
    /// Writes what fits at once, and waits for the reader if any is left.
    fn write(&mut self, bytes: &[u8]) -> Result<()> {
        let written = self.writer.write(bytes).now_or_never().unwrap_or(Ok(0))?;
        if written < bytes.len() {
            let reading = self.writer.write_all(&bytes[written..]);
            self.ticket.wait_for_reader(reading, &self.budget)??;
        }
        Ok(())
    }
}

/// The handler's end of a stream.
pub struct Stream {
    head: Response<()>,
    encoding: Encoding,
    reader: DuplexStream,
}

impl Stream {
    /// The response, whose body owns the running `job`. Dropping the body stops the job.
    pub fn into_response(self, job: BoxFuture<'static, Outcome>) -> Response {
        let Self { mut head, encoding, reader } = self;
        let failure = StreamFailure::default();
        head.extensions_mut().insert(failure.clone());
        // Asks nginx to pass each line on at once.
        head.headers_mut().insert("x-accel-buffering", HeaderValue::from_static("no"));
        let chunks = Chunks {
            reader,
            buffer: BytesMut::new(),
            job: Some(job),
            failure,
            encoding,
            is_gzipped: head.headers().contains_key(header::CONTENT_ENCODING),
            should_linger: false,
        };
        let body = stream::try_unfold(chunks, async |mut chunks| {
            let chunk = chunks.next().await?;
            io::Result::Ok(chunk.map(|chunk| (chunk, chunks)))
        });
        head.map(|()| Body::from_stream(body))
    }
}

/// The source of a stream's body.
struct Chunks {
    reader: DuplexStream,
    buffer: BytesMut,
    /// The job, until it has ended.
    job: Option<BoxFuture<'static, Outcome>>,
    failure: StreamFailure,
    encoding: Encoding,
    is_gzipped: bool,
    /// Whether the last chunk was short, so that the next one should wait for [`LINGER`].
    should_linger: bool,
}

impl Chunks {
    /// The next bytes of the body, or `None` at its end.
    async fn next(&mut self) -> io::Result<Option<Bytes>> {
        let Some(job) = &mut self.job else { return Ok(None) };
        self.buffer.reserve(PIPE_BYTES);
        let more_lines = async {
            if self.should_linger {
                sleep(LINGER).await;
            }
            self.reader.read_buf(&mut self.buffer).await
        };
        tokio::select! {
            biased;
            outcome = job => self.read_last_chunk(outcome)?,
            Ok(1..) = more_lines => {}
        }
        self.should_linger = self.buffer.len() < PIPE_BYTES / 8;
        Ok(if self.buffer.is_empty() { None } else { Some(self.buffer.split().freeze()) })
    }

    /// Takes all that the job has left in the pipe, and notes any failure for the log.
    fn read_last_chunk(&mut self, outcome: Outcome) -> io::Result<()> {
        self.job = None;
        unconstrained(self.reader.read_buf(&mut self.buffer)).now_or_never();
        if let Outcome::Failed(error) | Outcome::Hung(error) = &outcome {
            self.failure.set(ProblemKind::of(error.code));
        }
        if let Outcome::Hung(error) = outcome {
            // The job still has the encoder, so a gzipped stream can only be cut.
            if self.is_gzipped {
                return Err(io::Error::other(error));
            }
            self.buffer.extend_from_slice(last_line(error, self.encoding).as_bytes());
        }
        Ok(())
    }
}

/// The last line of a stream that fails, with the bracket that closes a JSON array.
fn last_line(error: Error, encoding: Encoding) -> String {
    let closing = if encoding == Encoding::JsonArray { "]\n" } else { "" };
    problem::error_line(error) + closing
}
