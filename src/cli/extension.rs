//! What a file's name asks for. A name never lies about what is in its file.

use std::path::Path;

use super::failure::Failure;
use crate::api::Operation;

/// The options that each extension stands for.
const EXTENSIONS: [(&str, &[(&str, &str)]); 12] = [
    ("rle", &[("output", "rle"), ("raw", "true")]),
    ("mc", &[("output", "macrocell"), ("raw", "true")]),
    ("cells", &[("output", "plaintext"), ("raw", "true")]),
    ("lif", &[("output", "cells"), ("raw", "true")]),
    ("csv", &[("output", "board"), ("raw", "true")]),
    ("pbm", &[("output", "bits"), ("raw", "true")]),
    ("npy", NPY),
    ("png", &[("format", "png")]),
    ("gif", &[("format", "gif")]),
    ("json", JSON),
    ("jsonl", JSON),
    ("ndjson", JSON),
];
const NPY: &[(&str, &str)] = &[("output", "npy")];
const JSON: &[(&str, &str)] = &[("raw", "false")];

/// The extensions that `operation` can write.
pub fn all_for(operation: Operation) -> impl Iterator<Item = &'static str> {
    let can_write = move |implied: &[(&str, &str)]| match implied {
        JSON => operation != Operation::Render,
        NPY => operation.gives_arrays(),
        _ => implied.iter().all(|(name, _)| operation.field(name).is_some()),
    };
    EXTENSIONS.into_iter().filter(move |entry| can_write(entry.1)).map(|entry| entry.0)
}

pub fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

pub fn is_json(path: &Path) -> bool {
    of(path).is_some_and(|own| EXTENSIONS.contains(&(&own, JSON)))
}

/// In lower case, and under any `.gz`.
fn of(path: &Path) -> Option<String> {
    let inner = path.with_extension("");
    let extension = inner.extension().filter(|_| is_gzip(path)).or(path.extension());
    Some(extension?.to_string_lossy().to_ascii_lowercase())
}

/// Adds the options that the extension of `path` stands for. As options, they win over the input's.
pub fn add_options(
    path: &Path,
    operation: Operation,
    options: &mut Vec<(String, String)>,
) -> Result<(), Failure> {
    let Some(extension) = of(path) else { return Ok(()) };
    let names_a_format = |(name, value): &(String, String)| {
        name == "format"
            || matches!(
                (&**name, &*value.to_ascii_lowercase()),
                ("raw", "true") | ("output", "npy")
            )
    };
    let implied = match EXTENSIONS.iter().find(|entry| extension == entry.0) {
        Some((known, implied)) if all_for(operation).any(|own| own == *known) => implied,
        None if options.iter().any(names_a_format) => return Ok(()),
        _ => {
            return Err(Failure::Usage(format!(
                "{} cannot write {path:?}. End the name in one of .{}",
                operation.name(),
                Vec::from_iter(all_for(operation)).join(", .")
            )));
        }
    };
    for &(name, value) in implied.iter().filter(|(name, _)| operation.field(name).is_some()) {
        match options.iter().find(|option| option.0 == name) {
            None => options.push((name.into(), value.into())),
            Some((_, given)) if given.eq_ignore_ascii_case(value) => {}
            Some((_, given)) => {
                return Err(Failure::Usage(format!(
                    "{path:?} stands for --{name} {value}, and not --{name} {given}. Drop the \
                     flag, or change the name"
                )));
            }
        }
    }
    Ok(())
}
