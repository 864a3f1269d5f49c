//! How the program fails: one line on standard error, with advice in terms of flags and files.

use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;

use crate::error::{Cause, Code, Error, Limit};

pub enum Failure {
    /// The arguments are wrong.
    Usage(String),
    Error(String),
    /// Whoever read the output wants no more, as `head` does.
    ClosedPipe,
}

impl Failure {
    pub fn cannot(verb: &str, path: &Path, error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::ClosedPipe,
            _ => Self::Error(format!("cannot {verb} {path:?}: {error}")),
        }
    }

    pub fn report(self) -> ExitCode {
        let (line, status) = match self {
            Self::Usage(fault) => (format!("{} (see --help)", fault.trim_end_matches('.')), 2),
            Self::Error(fault) => (fault, 1),
            Self::ClosedPipe => return ExitCode::SUCCESS,
        };
        writeln!(io::stderr(), "lifed: {line}").ok();
        status.into()
    }
}

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        let advice = match &error.cause {
            _ if error.code == Code::Cancelled => return Self::ClosedPipe,
            Some(Cause::MissingOption { name, operation }) => {
                return Self::Usage(format!("{operation} needs --{}", flag_name(name)));
            }
            Some(Cause::Limit(Limit::Memory)) => {
                " Raise --max-memory, or ask for less with --output or --window.".into()
            }
            Some(Cause::Limit(Limit::Reply)) => {
                " Raise --max-memory, or ask for a --window or for --output macrocell.".into()
            }
            Some(Cause::Stack { gives_arrays, has_batches, .. }) => {
                match (gives_arrays, has_batches) {
                    (true, true) => {
                        " Write it to an .npy file, or give --batch for a line each.".into()
                    }
                    (true, false) => " Ask for an array, with --output npy or an .npy file.".into(),
                    (false, true) => " Give --batch for a line each.".into(),
                    (false, false) => " Give one board of it, as an array of two axes.".into(),
                }
            }
            Some(Cause::NoInput) => " Give a file, standard input, --pattern or --soup.".into(),
            Some(Cause::InAForm) => " Give the file alone.".into(),
            Some(Cause::Damaged) => " Is the file cut short?".into(),
            Some(Cause::SeveralValues) => " Several requests need --batch, and a line each.".into(),
            Some(Cause::NeedsJson) => " A name such as out.rle implies it: use out.json.".into(),
            Some(Cause::UnknownField { known, .. }) => {
                format!(" The fields are: {}.", known.join(", "))
            }
            Some(Cause::ForeignOption { owners, known, .. }) => {
                let (owners, known) = (owners.join(" or "), known.join(", "));
                format!(" Remove it, or use lifed {owners}. The fields are: {known}.")
            }
            _ => String::new(),
        };
        let line = format!("{error}{advice}");
        if error.is_in_an_option { Self::Usage(line) } else { Self::Error(line) }
    }
}

/// An option as a flag, without the leading hyphens.
pub fn flag_name(option: &str) -> String {
    option.replace('_', "-")
}
