//! The flags, their variables, and their defaults on this machine.

mod flags;
pub mod machine;
pub mod values;
pub mod variables;

pub use flags::{CONNECTION_BUFFER, Config, LogFormat, Resources, addresses};
