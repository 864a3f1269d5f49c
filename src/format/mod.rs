//! Reading and writing cells: JSON, the files that programs save, and text that people paste.
//!
//! Input is [unwrapped](pasted::unwrap) once and [recognised](recognise) once. One reader then reads it, and
//! its error is final. Every line is a row, a comment of that format, or a title that holds no row.

pub mod apgcode;
pub mod batch;
pub mod bitmap;
mod document;
mod file;
mod foreign;
pub mod golly;
pub mod gzip;
pub mod json;
pub mod life;
mod lines;
pub mod macrocell;
pub mod named;
pub mod npy;
pub mod number;
mod pasted;
pub mod pbm;
pub mod plaintext;
mod recognise;
pub mod rle;
mod sink;
pub mod table;

pub use document::{Anchor, Content, Document, Heading, Settings};
pub use file::File;
pub use pasted::unwrap::decode;
pub use sink::Sink;
