//! The parts that many readers and writers use. None of them knows any one format.

pub mod document;
pub mod lines;
pub mod number;
pub mod sink;
