//! What a client can do about an error, in terms of routes, curl and the server's flags.

use crate::error::{Cause, Error, Limit};

/// The `detail` of a problem: what went wrong, followed by what the client can do about it.
pub fn detail(error: &Error) -> String {
    let Some(cause) = &error.cause else { return error.to_string() };
    let with_flag = |flag: &str, advice: &str| {
        format!("{} ({flag}). {advice}", error.detail.trim_end_matches('.'))
    };
    match cause {
        Cause::Limit(Limit::Memory) => with_flag(
            "--max-memory",
            "Use a smaller grid or fewer generations, or ask for less with `output` or `window`.",
        ),
        Cause::MemoryInUse => with_flag("--max-memory", "Try again shortly."),
        Cause::Limit(Limit::Time { .. }) if error.batch_line.is_some() => with_flag(
            "--time-limit",
            "A batch is one job. Send the lines from `batch_line` on as another, or ask for less.",
        ),
        Cause::Limit(Limit::Time { generation: Some(reached) }) => with_flag(
            "--time-limit",
            &format!("It reached generation {reached}. Ask for less, or try a less busy server."),
        ),
        Cause::Limit(Limit::Time { generation: None }) => {
            with_flag("--time-limit", "Send a smaller request, or try a less busy server.")
        }
        Cause::Limit(Limit::CensusTime { done }) => with_flag(
            "--time-limit",
            &format!("It had done {done} soups. Ask for fewer `soups`, and go on with `first`."),
        ),
        Cause::Limit(Limit::Body) => with_flag(
            "--max-body",
            "Send the pattern as RLE or macrocell, which are far shorter than a matrix.",
        ),
        Cause::Limit(Limit::Reply) => with_flag(
            "--max-reply",
            "Ask for `output=macrocell`, for JSON with a `window` or `output=none`, or for a smaller \
             picture.",
        ),
        Cause::Limit(Limit::Array) => with_flag(
            "--max-reply",
            "Send fewer boards, or ask for fewer frames or a smaller `window`.",
        ),
        Cause::Limit(Limit::Frames) => {
            with_flag("--max-frames", "Raise `every`, or lower `generations`.")
        }
        Cause::NoInput => format!(
            "{error} Send JSON such as {{\"board\": [[0,1],[1,1]]}} or a pattern file, or put \
             `pattern` in the query, or `soup`."
        ),
        Cause::LostLineBreaks => format!(
            "{error} That is what `curl -d` makes of a file: send it with `curl --data-binary \
             @file`. If you typed RLE, end it with `!`."
        ),
        Cause::InAForm => format!(
            "{error} That is what `curl -F` sends: send the file alone, with `curl --data-binary @file`."
        ),
        Cause::Damaged => format!("{error} Send the whole file, with curl's --data-binary."),
        Cause::SeveralValues => {
            format!("{error} Several requests go to a route under /batch/, one on each line.")
        }
        Cause::Stack { operation, gives_arrays, has_batches } => {
            if *gives_arrays && *has_batches {
                format!(
                    "{error} Ask for `output=npy`, or use /batch/{operation} for a line for each board."
                )
            } else if *gives_arrays {
                format!("{error} Ask for `output=npy`.")
            } else if *has_batches {
                format!("{error} Use /batch/{operation} for a line for each board.")
            } else {
                format!("{error} Send one board of it, as an array of two axes.")
            }
        }
        Cause::NeedsJson => error.to_string(),
        Cause::UnknownField { operation, known } => {
            format!("{error} /{operation} takes: {}.", known.join(", "))
        }
        Cause::ForeignOption { name, operation, owners, known } => {
            format!(
                "`{name}` is not an option of /{operation}. Remove it, or use /{}. \
                 /{operation} takes: {}.",
                owners.join(" or /"),
                known.join(", ")
            )
        }
        Cause::MissingOption { name, operation } => {
            format!("/{operation} needs `{name}`, as in /{operation}?{name}=100.")
        }
    }
}
