//! Reading the input, from a file or from standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bytes::Bytes;

use crate::budget::{Budget, Buffer};
use crate::error::{Code, Error, Result};

/// The name that stands for standard input.
pub const STANDARD_INPUT: &str = "-";

pub fn is_standard_input(path: &Path) -> bool {
    path.as_os_str() == STANDARD_INPUT
}

/// Whether reading `path` uses its content up, as it does that of a pipe.
pub fn can_be_read_only_once(path: &Path) -> bool {
    is_standard_input(path) || (path.exists() && !path.is_file() && !path.is_dir())
}

/// Reads all of a file into memory that is reserved from `budget`.
pub fn read(path: &Path, budget: &Budget) -> Result<Bytes> {
    if is_standard_input(path) {
        return read_all(io::stdin(), Path::new("standard input"), budget);
    }
    if path.is_dir() {
        return Err(Code::InvalidRequest
            .because(format!("{path:?} is a directory. Name its files, as with *.rle.")));
    }
    let file = File::open(path).map_err(|error| cannot_read(path, error))?;
    read_all(file, path, budget)
}

fn read_all(mut source: impl Read, name: &Path, budget: &Budget) -> Result<Bytes> {
    let mut body = Buffer::new(budget);
    let mut piece = vec![0; 1 << 16];
    loop {
        match source.read(&mut piece).map_err(|error| cannot_read(name, error))? {
            0 => return Ok(Bytes::from_owner(body)),
            length => body.extend(&piece[..length])?,
        }
    }
}

fn cannot_read(path: &Path, error: io::Error) -> Error {
    Code::InvalidRequest.because(format!("Cannot read {path:?}: {error}."))
}
