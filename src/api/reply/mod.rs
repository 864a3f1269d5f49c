//! From a state to the bytes of a reply.

pub mod array;
pub mod options;
pub mod output;
pub mod schedule;
mod target;
pub mod writing;

pub use target::{Encoding, Reply, WholeReply};
