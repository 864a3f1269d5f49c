//! The one error type: a stable code, words for a person, the place of the fault, and its cause.
//!
//! The words suit any front end. Advice that depends on how the request was sent is left to the
//! front end, which goes by the [`Cause`].

use std::fmt;

use bytesize::ByteSize;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// The kind of an error. Every code but `Cancelled` is part of the API.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    Malformed,
    BodyTooLarge,
    NotRectangular,
    InvalidCell,
    InvalidRequest,
    InvalidPattern,
    UnsupportedRule,
    OutsideGrid,
    TooLarge,
    TimeLimit,
    Overloaded,
    Internal,
    /// The reader of the reply has left, so nobody will see this error.
    Cancelled,
}

/// The cause of an error whose advice depends on the front end.
#[derive(Clone, Debug)]
pub enum Cause {
    /// The job reached one of its limits.
    Limit(Limit),
    /// The job would fit in memory, but other jobs hold too much of it.
    MemoryInUse,
    /// The request gives no cells at all.
    NoInput,
    /// The input looks like a file whose line breaks were removed.
    LostLineBreaks,
    /// The file is wrapped in a multipart form.
    InAForm,
    /// The input is binary, and ends early or was changed on its way.
    Damaged,
    /// More text follows the first JSON value.
    SeveralValues,
    /// A stack of boards is given where one is wanted. The fields say what the operation can do.
    Stack { operation: &'static str, gives_arrays: bool, has_batches: bool },
    /// `raw` asks for a bare file where only JSON will do.
    NeedsJson,
    /// The request has a field that no operation takes. `known` lists those of this operation.
    UnknownField { operation: &'static str, known: Vec<&'static str> },
    /// The request has an option that belongs to other operations, its `owners`.
    ForeignOption {
        name: String,
        operation: &'static str,
        owners: Vec<&'static str>,
        known: Vec<&'static str>,
    },
    /// The request lacks an option that the operation needs.
    MissingOption { name: &'static str, operation: &'static str },
}

/// A limit that a job can reach.
#[derive(Clone, Copy, Debug)]
pub enum Limit {
    Memory,
    /// The time limit. `generation` is how far the job had got, if that is known.
    Time {
        generation: Option<u64>,
    },
    /// The time limit, when a census reaches it. `done` is the number of soups that it had finished.
    CensusTime {
        done: u64,
    },
    /// The size of a request's body.
    Body,
    /// The size of a reply.
    Reply,
    /// The size of a reply, when that reply is an array.
    Array,
    /// The number of frames in a stream or a GIF.
    Frames,
}

impl Code {
    /// Whether the cause is at some place in the input, and not in the job as a whole.
    pub fn is_about_input(self) -> bool {
        matches!(
            self,
            Self::NotRectangular | Self::InvalidCell | Self::InvalidPattern | Self::UnsupportedRule
        )
    }

    /// Whether the cause is at some place in the input, or in one of the request's fields.
    pub fn is_about_request(self) -> bool {
        self.is_about_input() || self == Self::InvalidRequest
    }

    /// An error with this code, which `detail` explains.
    #[cold]
    pub fn because(self, detail: impl Into<String>) -> Error {
        let detail = detail.into();
        Error(Box::new(Fault {
            code: self,
            detail,
            cause: None,
            pointer: None,
            line: None,
            batch_line: None,
            is_in_an_option: false,
        }))
    }
}

/// Any error of a job. It is a boxed [`Fault`], so that a `Result` stays small in the engines'
/// inner loops.
#[derive(Clone, Debug)]
pub struct Error(Box<Fault>);

/// All that is known about an [`Error`].
#[derive(Clone, Debug)]
pub struct Fault {
    pub code: Code,
    /// What is wrong. Without a `cause`, it also says what to do.
    pub detail: String,
    pub cause: Option<Cause>,
    /// The place of the fault in a JSON body, as a JSON Pointer.
    pub pointer: Option<String>,
    /// The line of the fault in a file, counted from 1.
    pub line: Option<usize>,
    /// The request's line in its batch, counted from 1.
    pub batch_line: Option<usize>,
    /// Whether the fault is in an option, and not in the body.
    pub is_in_an_option: bool,
}

impl Error {
    pub fn caused_by(mut self, cause: Cause) -> Self {
        self.0.cause = Some(cause);
        self
    }

    /// Puts a sentence before the detail.
    pub fn prefaced(mut self, sentence: &str) -> Self {
        self.0.detail = format!("{sentence} {}", self.0.detail);
        self
    }

    /// Puts a sentence after the detail.
    pub fn followed_by(mut self, sentence: &str) -> Self {
        self.0.detail = format!("{} {sentence}", self.0.detail);
        self
    }

    /// Places the error at a JSON Pointer into the body.
    pub fn at(mut self, pointer: impl Into<String>) -> Self {
        self.0.pointer = Some(pointer.into());
        self
    }

    pub fn in_batch_line(mut self, line: usize) -> Self {
        self.0.batch_line = Some(line);
        self
    }

    /// Places the error in the query or in a flag.
    pub fn in_an_option(mut self) -> Self {
        self.0.is_in_an_option = true;
        self
    }

    /// Places the error on a line of a file, and names that line in the detail.
    pub fn on_line(mut self, line: usize) -> Self {
        self.0.line = Some(line);
        self.prefaced(&format!("Line {line}:"))
    }
}

impl std::ops::Deref for Error {
    type Target = Fault;

    fn deref(&self) -> &Fault {
        &self.0
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.detail)
    }
}

impl std::error::Error for Error {}

/// A user's text as it may appear in an error: short, printable and in backticks.
pub fn quote(text: impl AsRef<[u8]>) -> String {
    const LONGEST: usize = 48;
    let text = text.as_ref();
    let start = String::from_utf8_lossy(&text[..text.len().min(LONGEST)]);
    let mut quoted = String::from("`");
    for character in start.chars() {
        match character {
            '"' | '\'' | '\\' => quoted.push(character),
            _ => quoted.extend(character.escape_debug()),
        }
    }
    if text.len() > LONGEST {
        quoted.push_str("...");
    }
    quoted + "`"
}

/// The error for an input of more than `limit` bytes.
pub fn body_too_large(limit: usize) -> Error {
    let detail =
        format!("After any decompression, the input is larger than {}.", ByteSize(limit as u64));
    Code::BodyTooLarge.because(detail).caused_by(Cause::Limit(Limit::Body))
}
