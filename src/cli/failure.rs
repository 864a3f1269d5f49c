//! How the program fails: one line on standard error, with advice in terms of flags and files.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use crate::error::{Cause, Code, Error, Limit};
use crate::http::{self, Problem};

/// Why the program ends without having done all that was asked.
pub enum Failure {
    /// The arguments are wrong.
    Usage(String),
    /// The job failed, or the server could not start.
    Error(String),
    /// Whoever read the output wants no more, as `head` does.
    ClosedPipe,
}

impl Failure {
    /// The failure to write to `path`.
    pub fn cannot_write(path: &Path, error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Error(format!("cannot write {path:?}: {error}")),
        }
    }

    /// Prints the failure on standard error, and returns the exit status.
    pub fn report(self) -> ExitCode {
        match self {
            Self::Usage(fault) => {
                writeln!(io::stderr(), "lifed: {} (see --help)", fault.trim_end_matches('.')).ok();
                ExitCode::from(2)
            }
            Self::Error(fault) => {
                writeln!(io::stderr(), "lifed: {fault}").ok();
                ExitCode::FAILURE
            }
            Self::ClosedPipe => ExitCode::SUCCESS,
        }
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        if error.code == Code::Cancelled {
            return Self::ClosedPipe;
        }
        let lacks_a_flag = matches!(error.cause, Some(Cause::MissingOption { .. }));
        if lacks_a_flag || error.is_in_an_option {
            Self::Usage(detail(&error))
        } else {
            Self::Error(detail(&error))
        }
    }
}

/// An error as a line of JSON, with the advice for the command line.
pub fn error_line(error: Error) -> String {
    Problem::new(&error, detail(&error)).line()
}

/// The line for a request of a batch that failed. It is the line that the batch's route would send,
/// except at the time limit: that limit is for each request here, and for the whole batch there.
pub fn batch_error_line(error: Error) -> String {
    if error.code == Code::TimeLimit { error_line(error) } else { http::error_line(error) }
}

/// What went wrong, followed by what the user of the command line can do about it.
fn detail(error: &Error) -> String {
    let Some(cause) = &error.cause else { return error.to_string() };
    match cause {
        Cause::MissingOption { name, operation } => {
            format!("{operation} needs --{}", flag_name(name))
        }
        Cause::Limit(Limit::Memory) => {
            format!("{error} Raise --max-memory, or ask for less with --output or --window.")
        }
        Cause::Limit(Limit::Reply) => {
            format!("{error} Raise --max-memory, or ask for a --window or for --output macrocell.")
        }
        Cause::Limit(Limit::Time { generation: Some(reached) }) => {
            format!("{error} It reached generation {reached}. Raise --time-limit, or ask for less.")
        }
        Cause::Limit(Limit::Time { generation: None }) => format!("{error} Raise --time-limit."),
        Cause::Limit(Limit::CensusTime { done }) => {
            format!(
                "{error} It had done {done} soups. Raise --time-limit, or ask for fewer --soups."
            )
        }
        Cause::Stack { gives_arrays, has_batches, .. } => {
            if *gives_arrays && *has_batches {
                format!("{error} Write it to an .npy file, or give --batch for a line each.")
            } else if *gives_arrays {
                format!("{error} Ask for an array, with --output npy or an .npy file.")
            } else if *has_batches {
                format!("{error} Give --batch for a line each.")
            } else {
                format!("{error} Give one board of it, as an array of two axes.")
            }
        }
        Cause::NoInput => format!("{error} Give a file, standard input, --pattern or --soup."),
        Cause::InAForm => format!("{error} Give the file alone."),
        Cause::Damaged => format!("{error} Is the file cut short?"),
        Cause::SeveralValues => format!("{error} Several requests need --batch, and a line each."),
        Cause::NeedsJson => format!("{error} A name such as out.rle implies it: use out.json."),
        Cause::UnknownField { known, .. } => {
            format!("{error} The fields are: {}.", known.join(", "))
        }
        Cause::ForeignOption { owners, known, .. } => {
            let owners = owners.join(" or ");
            let known = known.join(", ");
            format!("{error} Remove it, or use lifed {owners}. The fields are: {known}.")
        }
        _ => error.to_string(),
    }
}

/// The name of the flag for an option, without the leading hyphens.
pub fn flag_name(option: &str) -> String {
    option.replace('_', "-")
}
