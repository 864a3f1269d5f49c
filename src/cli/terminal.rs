//! Binary output is never sent to a terminal, which it would garble.

use super::failure::Failure;
use crate::api::{Encoding, Operation};

/// Refuses before any input is read, if the arguments alone show that the output would be binary.
pub fn check_arguments(operation: Operation, options: &[(String, String)]) -> Result<(), Failure> {
    let has = |name: &str, value: &str| {
        options.iter().any(|(given, text)| given == name && text.eq_ignore_ascii_case(value))
    };
    if operation == Operation::Render {
        check(if has("format", "gif") { Encoding::Gif } else { Encoding::Png })
    } else if operation.gives_arrays() && has("output", "npy") {
        check(Encoding::Npy)
    } else if has("output", "bits") && has("raw", "true") {
        check(Encoding::Pbm)
    } else {
        Ok(())
    }
}

/// Refuses an `encoding` that is not text.
pub fn check(encoding: Encoding) -> Result<(), Failure> {
    let extension = match encoding {
        Encoding::Npy => "npy",
        Encoding::Pbm => "pbm",
        Encoding::Png => "png",
        Encoding::Gif => "gif",
        Encoding::Json
        | Encoding::Frames
        | Encoding::JsonLines
        | Encoding::JsonArray
        | Encoding::Text
        | Encoding::Csv => return Ok(()),
    };
    Err(Failure::Usage(format!(
        "the output is binary, and would garble the terminal. Write it to a file with \
         -o out.{extension}, or pipe it to a program"
    )))
}
