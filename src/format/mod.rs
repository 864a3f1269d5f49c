//! Reading and writing cells: JSON, and the files that Life programs and spreadsheets save.

pub mod apgcode;
pub mod bitmap;
mod detect;
mod document;
mod foreign;
pub mod golly;
pub mod gzip;
pub mod json;
pub mod life;
mod lines;
pub mod macrocell;
mod meter;
pub mod number;
mod pasted;
pub mod pbm;
pub mod plaintext;
pub mod rle;
mod sink;
pub mod table;
pub mod text;

pub use detect::{is_whole_line, read_file};
pub use document::{Anchor, Content, Document, Heading, Settings};
pub use pasted::{check_matrix, unwrap};
pub use sink::Sink;
