//! Reading and writing cells: JSON, the files that programs save, and text that people paste.
//!
//! Input is unwrapped once and recognised once. One reader then reads it, and its error is final.
//! Every line is a row, a comment of that format, or a title that holds no row.

// What the readers and writers have in common.
mod shared;

// The files that programs write, one module for each format.
pub mod apgcode;
pub mod bitmap;
pub mod golly;
pub mod json;
pub mod life;
pub mod macrocell;
pub mod npy;
pub mod pbm;
pub mod plaintext;
pub mod rle;
pub mod table;

// Text that people type.
pub mod named;
mod pasted;

// The choice among all those readers.
mod input;

pub use input::decode::decode;
pub use input::file::File;
pub use input::{batch, gzip};
pub use shared::document::{Anchor, Content, Document, Heading, Settings};
pub use shared::number;
pub use shared::sink::Sink;
