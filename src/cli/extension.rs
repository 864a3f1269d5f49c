//! What the extension of an output file asks for. The file always holds what its name says.

use std::path::Path;

use super::failure::Failure;
use crate::api::Operation;

/// What an extension says that its file holds.
#[derive(Clone, Copy, PartialEq, Eq)]
enum FileKind {
    /// A pattern file, which is the bare form of this `output`.
    PatternFile {
        output: &'static str,
    },
    Array,
    Picture {
        format: &'static str,
    },
    Json,
}

const EXTENSIONS: [(&str, FileKind); 12] = [
    ("rle", FileKind::PatternFile { output: "rle" }),
    ("mc", FileKind::PatternFile { output: "macrocell" }),
    ("cells", FileKind::PatternFile { output: "plaintext" }),
    ("lif", FileKind::PatternFile { output: "cells" }),
    ("csv", FileKind::PatternFile { output: "board" }),
    ("pbm", FileKind::PatternFile { output: "bits" }),
    ("npy", FileKind::Array),
    ("png", FileKind::Picture { format: "png" }),
    ("gif", FileKind::Picture { format: "gif" }),
    ("json", FileKind::Json),
    ("jsonl", FileKind::Json),
    ("ndjson", FileKind::Json),
];

impl FileKind {
    fn of(extension: &str) -> Option<Self> {
        let (_, kind) = EXTENSIONS.into_iter().find(|&(known, _)| known == extension)?;
        Some(kind)
    }

    fn can_be_written_by(self, operation: Operation) -> bool {
        match self {
            Self::PatternFile { .. } => operation.field("raw").is_some(),
            Self::Array => operation.gives_arrays(),
            Self::Picture { .. } => operation == Operation::Render,
            Self::Json => operation != Operation::Render,
        }
    }

    /// The names and values of the options that ask for this kind of file.
    fn options(self) -> Vec<(&'static str, &'static str)> {
        match self {
            Self::PatternFile { output } => vec![("output", output), ("raw", "true")],
            Self::Array => vec![("output", "npy")],
            Self::Picture { format } => vec![("format", format)],
            Self::Json => vec![("raw", "false")],
        }
    }
}

/// The extensions that `operation` can write.
pub fn all_for(operation: Operation) -> Vec<&'static str> {
    let mut extensions = Vec::new();
    for (extension, kind) in EXTENSIONS {
        if kind.can_be_written_by(operation) {
            extensions.push(extension);
        }
    }
    extensions
}

pub fn is_gzip(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"))
}

pub fn is_json(path: &Path) -> bool {
    of(path).is_some_and(|extension| FileKind::of(&extension) == Some(FileKind::Json))
}

/// The extension of `path`, in lower case. For a name such as `a.rle.gz`, it is `rle`.
fn of(path: &Path) -> Option<String> {
    let mut extension = path.extension()?;
    if is_gzip(path)
        && let Some(inner) = Path::new(path.file_stem()?).extension()
    {
        extension = inner;
    }
    Some(extension.to_string_lossy().to_ascii_lowercase())
}

/// Adds the options that the extension of `path` stands for. Like any flag, they override the
/// fields of the input.
pub fn add_options(
    path: &Path,
    operation: Operation,
    options: &mut Vec<(String, String)>,
) -> Result<(), Failure> {
    let Some(extension) = of(path) else { return Ok(()) };
    let kind = match FileKind::of(&extension) {
        Some(kind) if kind.can_be_written_by(operation) => kind,
        None if names_a_format(options) => return Ok(()),
        _ => {
            return Err(Failure::Usage(format!(
                "{} cannot write {path:?}. End the name in one of .{}",
                operation.name(),
                all_for(operation).join(", .")
            )));
        }
    };
    for (name, value) in kind.options() {
        if operation.field(name).is_none() {
            continue;
        }
        match options.iter().find(|(given_name, _)| given_name == name) {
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

/// Whether the flags ask for some kind of file other than JSON.
pub fn names_a_format(options: &[(String, String)]) -> bool {
    options.iter().any(|(name, value)| match name.as_str() {
        "format" => true,
        "raw" => value.eq_ignore_ascii_case("true"),
        "output" => value.eq_ignore_ascii_case("npy"),
        _ => false,
    })
}
