//! The parts that several readers or writers use.

pub mod cell;
pub mod digit_rows;
pub mod document;
pub mod lines;
pub mod number;
pub mod sink;
