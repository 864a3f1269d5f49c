//! The one error type: a stable code, words for a person, and the place of the fault.

use std::fmt;

pub type Result<T> = std::result::Result<T, Error>;

/// What went wrong. All but the last two are part of the API.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Code {
    Malformed,
    NotFound,
    MethodNotAllowed,
    RequestTimeout,
    BodyTooLarge,
    UnsupportedEncoding,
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
    /// The client left, so nobody reads this one.
    Cancelled,
    /// The job outgrew the lane for small jobs, and starts again in the next.
    AllowanceSpent,
}

impl Code {
    /// Whether the cause is at some place in the input, and not in the job as a whole.
    pub fn is_about_input(self) -> bool {
        matches!(
            self,
            Self::NotRectangular | Self::InvalidCell | Self::InvalidPattern | Self::UnsupportedRule
        )
    }

    #[cold]
    pub fn because(self, detail: impl Into<String>) -> Error {
        Error(Box::new(Fault {
            code: self,
            detail: detail.into(),
            pointer: None,
            line: None,
            generation: None,
        }))
    }
}

/// Boxed, so that a `Result` stays small in the engines' inner loops.
#[derive(Clone, Debug)]
pub struct Error(Box<Fault>);

#[derive(Clone, Debug)]
pub struct Fault {
    pub code: Code,
    /// What is wrong and what to do about it.
    pub detail: String,
    /// The place in a JSON body.
    pub pointer: Option<String>,
    /// The place in a file, from 1.
    pub line: Option<usize>,
    /// The counter that a job had reached when its time ran out.
    pub generation: Option<u64>,
}

impl Error {
    pub fn at(mut self, pointer: impl Into<String>) -> Self {
        self.0.pointer = Some(pointer.into());
        self
    }

    pub fn at_generation(mut self, generation: Option<u64>) -> Self {
        self.0.generation = generation;
        self
    }

    pub fn advising(mut self, advice: &str) -> Self {
        self.0.detail = format!("{} {advice}", self.0.detail);
        self
    }

    pub fn on_line(mut self, line: usize) -> Self {
        self.0.detail = format!("Line {line}: {}", self.0.detail);
        self.0.line = Some(line);
        self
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
