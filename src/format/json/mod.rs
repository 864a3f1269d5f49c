//! JSON bodies and replies.
//!
//! serde_json reads a body's [`object`]. A board is nearly all of a large body, so it is cut out,
//! and the [`board`] scanner packs it into bits where it stands.

pub mod board;
pub mod cells;
mod object;
mod scanner;
mod string;

pub use board::Rows;
pub use object::{Object, check_syntax};
pub use scanner::starts_as_json;
pub use string::{string, unquoted, write_string};
