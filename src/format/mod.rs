//! Reading and writing cells: JSON, and the files that Life programs and spreadsheets save.

mod detect;
mod document;
pub mod gzip;
pub mod json;
mod life;
mod lines;
pub mod macrocell;
mod meter;
pub mod number;
pub mod plaintext;
pub mod rle;
mod sink;
mod table;
#[cfg(test)]
mod tests;
pub mod text;

pub use detect::{is_headerless_rle, read_file};
pub use document::{Anchor, Document, Heading, Input, Settings};
pub use sink::Sink;
