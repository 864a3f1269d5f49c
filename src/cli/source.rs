//! Reading the input, from a file or from standard input.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use bytes::Bytes;

use super::failure::Failure;
use crate::budget::{Budget, Buffer};

/// The name that stands for standard input.
pub const STANDARD_INPUT: &str = "-";

/// Reads all of a file into memory that is reserved from `budget`.
pub fn read(path: &Path, budget: &Budget) -> Result<Bytes, Failure> {
    if path == Path::new(STANDARD_INPUT) {
        return read_all(io::stdin(), Path::new("standard input"), budget);
    }
    let file = File::open(path).map_err(|error| Failure::cannot("read", path, error))?;
    read_all(file, path, budget)
}

fn read_all(mut source: impl Read, name: &Path, budget: &Budget) -> Result<Bytes, Failure> {
    let mut body = Buffer::new(budget);
    let mut piece = vec![0; 1 << 16];
    loop {
        match source.read(&mut piece).map_err(|error| Failure::cannot("read", name, error))? {
            0 => return Ok(Bytes::from_owner(body)),
            length => body.extend(&piece[..length])?,
        }
    }
}
