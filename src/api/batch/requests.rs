//! The requests in a batch's body: its lines, its RLE files, the elements of its array, or the
//! boards of its stack.

use std::ops::Range;

use bytes::Bytes;
use serde::de::IgnoredAny;

use crate::api::Encoding;
use crate::budget::{Budget, Buffer};
use crate::error::{Code, Result, quote};
use crate::format::batch::{self, BatchText};
use crate::format::rle::FileSpan;
use crate::format::{Sink, json, npy, pbm};
use crate::pattern::Stack;

pub enum Requests {
    Lines(Bytes),
    RleFiles {
        text: Bytes,
        files: Buffer<FileSpan>,
    },
    /// The text is valid JSON.
    Elements(Bytes),
    Boards(Stack),
}

/// Where one request is.
#[derive(Clone)]
pub struct Place {
    /// Its `batch_line`, in which blank lines count.
    pub number: usize,
    /// Bytes, or the one board.
    pub span: Range<usize>,
}

impl Requests {
    pub fn of(body: Bytes, budget: &Budget) -> Result<Self> {
        let mut marks = body.iter().filter(|byte| !byte.is_ascii_whitespace());
        Ok(match std::array::from_fn(|_| marks.next()) {
            _ if npy::has_signature(&body) => Self::Boards(npy::read_stack(&body, budget)?),
            // Any other array is a board, on the first of the lines.
            [Some(b'['), Some(b'{'), _]
            | [Some(b'['), Some(b'['), Some(b'[')]
            | [Some(b'['), Some(b']'), None] => {
                json::check_syntax(&body, budget)?;
                Self::Elements(body)
            }
            _ => match BatchText::recognise(body, budget)? {
                BatchText::Lines(text) => Self::Lines(text),
                BatchText::RleFiles { text, files } => Self::RleFiles { text, files },
            },
        })
    }

    /// That of the reply.
    pub fn encoding(&self) -> Encoding {
        if matches!(self, Self::Elements(_)) { Encoding::JsonArray } else { Encoding::JsonLines }
    }

    /// Where the last [`Place`] may end.
    pub fn end(&self) -> usize {
        match self {
            Self::Lines(text) | Self::Elements(text) => text.len(),
            Self::RleFiles { files, .. } => files.last().map_or(0, |file| file.end),
            Self::Boards(stack) => stack.len(),
        }
    }

    pub fn first(&self) -> Option<Place> {
        self.after(&Place { number: 0, span: 0..0 })
    }

    pub fn after(&self, previous: &Place) -> Option<Place> {
        let (number, from) = (previous.number + 1, previous.span.end);
        let after_blanks = |text: &[u8], at| text.len() - text[at..].trim_ascii_start().len();
        match self {
            Self::Boards(stack) => {
                (from < stack.len()).then_some(Place { number, span: from..from + 1 })
            }
            Self::RleFiles { files, .. } => {
                files.get(previous.number).map(|file| Place { number, span: file.start..file.end })
            }
            Self::Lines(text) => {
                let first = Some(after_blanks(text, from)).filter(|&at| at < text.len())?;
                let start = memchr::memrchr(b'\n', &text[..first]).map_or(0, |at| at + 1);
                let end = memchr::memchr(b'\n', &text[first..]).map_or(text.len(), |at| first + at);
                let line_ends = memchr::memchr_iter(b'\n', &text[from..first]).count();
                Some(Place { number: previous.number.max(1) + line_ends, span: start..end })
            }
            Self::Elements(text) => {
                // This passes the opening bracket, a comma, or the closing bracket.
                let start = after_blanks(text, after_blanks(text, from) + 1);
                let mut values = serde_json::Deserializer::from_slice(&text[start..]).into_iter();
                let IgnoredAny = values.next()?.ok()?;
                Some(Place { number, span: start..start + values.byte_offset() })
            }
        }
    }

    /// A request as the body that it would have on its own.
    pub fn body(&self, place: &Place, budget: &Budget) -> Result<Bytes> {
        match self {
            Self::Elements(text) if !b"[{".contains(&text[place.span.start]) => {
                Err(Code::InvalidRequest.because(format!(
                    "{} is neither an object nor a board. Put a file's text in `pattern`.",
                    quote(&text[place.span.clone()])
                )))
            }
            Self::Elements(text) | Self::RleFiles { text, .. } => {
                Ok(text.slice(place.span.clone()))
            }
            Self::Lines(text) => {
                let line = text.slice(place.span.clone());
                batch::check_line(&line, budget)?;
                Ok(line)
            }
            Self::Boards(stack) => {
                let mut image = Sink::new(usize::MAX, budget);
                pbm::write(&stack.board(place.span.start, budget)?, &mut image)?;
                Ok(Bytes::from_owner(image.finish()))
            }
        }
    }
}
