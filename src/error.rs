//! The one error type: a stable code, words for a person, the place of the fault, and its cause.
//!
//! The words suit any front end. Advice that depends on how the request was sent is left to the
//! front end, which goes by the [`Cause`].

use std::fmt;

use bytesize::ByteSize;

pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What went wrong. All but the last are part of the API.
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
    /// The reader of the reply has left, so nobody reads this one.
    Cancelled,
}

#[derive(Clone, Debug)]
pub enum Cause {
    Limit(Limit),
    /// The memory would do, but other jobs hold it.
    MemoryInUse,
    NoInput,
    LostLineBreaks,
    /// The file is a part of a multipart form.
    InAForm,
    /// Binary input that ends early, or was changed on its way.
    Damaged,
    /// More follows the first JSON value.
    SeveralValues,
    /// A stack of boards is given where one is wanted. The fields say what the operation can do.
    Stack {
        operation: &'static str,
        gives_arrays: bool,
        has_batches: bool,
    },
    /// `raw` asks for a bare file where only JSON will do.
    NeedsJson,
    UnknownField {
        operation: &'static str,
        known: Vec<&'static str>,
    },
    /// An option that only its `owners` take.
    ForeignOption {
        name: String,
        operation: &'static str,
        owners: Vec<&'static str>,
        known: Vec<&'static str>,
    },
    MissingOption {
        name: &'static str,
        operation: &'static str,
    },
}

#[derive(Clone, Copy, Debug)]
pub enum Limit {
    Memory,
    /// With the counter that the job had reached, where that is known.
    Time {
        generation: Option<u64>,
    },
    Body,
    Reply,
    /// That of a reply, reached by an array.
    Array,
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

    /// The same, or the cause is in one of the request's fields.
    pub fn is_about_request(self) -> bool {
        self.is_about_input() || self == Self::InvalidRequest
    }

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

/// Boxed, so that a `Result` stays small in the engines' inner loops.
#[derive(Clone, Debug)]
pub struct Error(Box<Fault>);

#[derive(Clone, Debug)]
pub struct Fault {
    pub code: Code,
    /// What is wrong. Without a `cause`, it also says what to do.
    pub detail: String,
    pub cause: Option<Cause>,
    /// The place in a JSON body.
    pub pointer: Option<String>,
    /// The place in a file, from 1.
    pub line: Option<usize>,
    /// The line of a batch that has the request, from 1.
    pub batch_line: Option<usize>,
    /// Whether the fault is in an option, and not in the body.
    pub is_in_an_option: bool,
}

impl Error {
    pub fn caused_by(mut self, cause: Cause) -> Self {
        self.0.cause = Some(cause);
        self
    }

    pub fn prefaced(mut self, sentence: &str) -> Self {
        self.0.detail = format!("{sentence} {}", self.0.detail);
        self
    }

    pub fn followed_by(mut self, sentence: &str) -> Self {
        self.0.detail = format!("{} {sentence}", self.0.detail);
        self
    }

    pub fn at(mut self, pointer: impl Into<String>) -> Self {
        self.0.pointer = Some(pointer.into());
        self
    }

    pub fn in_batch_line(mut self, line: usize) -> Self {
        self.0.batch_line = Some(line);
        self
    }

    pub fn in_an_option(mut self) -> Self {
        self.0.is_in_an_option = true;
        self
    }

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
    quoted + if text.len() > LONGEST { "...`" } else { "`" }
}

pub fn body_too_large(limit: usize) -> Error {
    let detail =
        format!("After any decompression, the input is larger than {}.", ByteSize(limit as u64));
    Code::BodyTooLarge.because(detail).caused_by(Cause::Limit(Limit::Body))
}
