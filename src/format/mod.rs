//! Reading and writing cells: JSON, the files that programs save, and text that people paste.
//!
//! Input is [unwrapped](unwrap) once and [recognised](recognise) once. One reader then reads it, and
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
mod matrix;
pub mod named;
pub mod npy;
pub mod number;
pub mod pbm;
mod picture;
pub mod plaintext;
mod prose;
mod recognise;
pub mod rle;
mod sink;
pub mod table;
mod unwrap;

pub use document::{Anchor, Content, Document, Heading, Settings};
pub use file::File;
pub use sink::Sink;
pub use unwrap::decode;
