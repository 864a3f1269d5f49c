//! The requests in a batch's body: its lines, its RLE files, the elements of its array, or the
//! boards of its stack.

use std::ops::Range;

use bytes::Bytes;
use serde::de::IgnoredAny;

use crate::api::reply::Encoding;
use crate::api::request::Body;
use crate::budget::{Budget, Buffer};
use crate::error::{Code, Result, quote};
use crate::format::batch::{self, BatchText, FileSpan};
use crate::format::{json, npy};
use crate::pattern::Stack;

/// The body of a batch, by the way in which it holds its requests.
pub enum Requests {
    Lines(Bytes),
    RleFiles {
        text: Bytes,
        files: Buffer<FileSpan>,
    },
    /// A JSON array, whose syntax has been checked.
    Elements(Bytes),
    Boards(Stack),
}

/// Where one request is in its batch.
#[derive(Clone)]
pub struct Position {
    /// The request's `batch_line`. Blank lines count too.
    pub number: usize,
    /// The request's bytes in the text, or its one index in a stack.
    pub span: Range<usize>,
}

impl Requests {
    pub fn of(body: Bytes, budget: &Budget) -> Result<Self> {
        if npy::has_signature(&body) {
            return Ok(Self::Boards(npy::read_stack(&body, budget)?));
        }
        if is_array_of_requests(&body) {
            json::check_syntax(&body, budget)?;
            return Ok(Self::Elements(body));
        }
        Ok(match BatchText::recognise(body, budget)? {
            BatchText::Lines(text) => Self::Lines(text),
            BatchText::RleFiles { text, files } => Self::RleFiles { text, files },
        })
    }

    /// The encoding of the batch's reply.
    pub fn encoding(&self) -> Encoding {
        if matches!(self, Self::Elements(_)) { Encoding::JsonArray } else { Encoding::JsonLines }
    }

    /// The end of the whole batch, in the units of a request's span.
    pub fn end(&self) -> usize {
        match self {
            Self::Lines(text) | Self::Elements(text) => text.len(),
            Self::RleFiles { files, .. } => files.last().map_or(0, |file| file.end),
            Self::Boards(stack) => stack.len(),
        }
    }

    pub fn first(&self) -> Option<Position> {
        self.after(&Position { number: 0, span: 0..0 })
    }

    /// The request that follows `previous`.
    pub fn after(&self, previous: &Position) -> Option<Position> {
        let number = previous.number + 1;
        let from = previous.span.end;
        match self {
            Self::Boards(stack) => {
                (from < stack.len()).then_some(Position { number, span: from..from + 1 })
            }
            Self::RleFiles { files, .. } => files
                .get(previous.number)
                .map(|file| Position { number, span: file.start..file.end }),
            Self::Lines(text) => {
                let first = after_blanks(text, from);
                if first == text.len() {
                    return None;
                }
                let start = memchr::memrchr(b'\n', &text[..first]).map_or(0, |at| at + 1);
                let end = memchr::memchr(b'\n', &text[first..]).map_or(text.len(), |at| first + at);
                let line_ends = memchr::memchr_iter(b'\n', &text[from..first]).count();
                Some(Position { number: previous.number.max(1) + line_ends, span: start..end })
            }
            Self::Elements(text) => {
                // This passes the opening bracket, a comma, or the closing bracket.
                let start = after_blanks(text, after_blanks(text, from) + 1);
                let mut values = serde_json::Deserializer::from_slice(&text[start..]).into_iter();
                let IgnoredAny = values.next()?.ok()?;
                Some(Position { number, span: start..start + values.byte_offset() })
            }
        }
    }

    /// A request as the body that it would have on its own.
    pub fn body(&self, position: &Position, budget: &Budget) -> Result<Body> {
        match self {
            Self::Elements(text) if !b"[{".contains(&text[position.span.start]) => {
                Err(Code::InvalidRequest.because(format!(
                    "{} is neither an object nor a board. Put a file's text in `pattern`.",
                    quote(&text[position.span.clone()])
                )))
            }
            Self::Elements(text) | Self::RleFiles { text, .. } => {
                Ok(Body::Bytes(text.slice(position.span.clone())))
            }
            Self::Lines(text) => {
                let line = text.slice(position.span.clone());
                batch::check_line(&line, budget)?;
                Ok(Body::Bytes(line))
            }
            Self::Boards(stack) => Ok(Body::Board(stack.board(position.span.start, budget)?)),
        }
    }
}

/// Whether a body starts as an array of objects or of boards, or is an empty array. Any other array
/// is itself a board, on the first of the batch's lines.
fn is_array_of_requests(body: &[u8]) -> bool {
    let mut marks = body.iter().filter(|byte| !byte.is_ascii_whitespace());
    matches!(
        [marks.next(), marks.next(), marks.next()],
        [Some(b'['), Some(b'{'), _]
            | [Some(b'['), Some(b'['), Some(b'[')]
            | [Some(b'['), Some(b']'), None]
    )
}

/// The index of the first byte from `at` on that is not a blank, or else the end of the text.
fn after_blanks(text: &[u8], at: usize) -> usize {
    text.len() - text[at..].trim_ascii_start().len()
}
