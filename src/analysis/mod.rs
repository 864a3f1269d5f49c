//! How a pattern ends: its fate, the proof of it, its objects and its statistics.

mod checkpoint;
mod ending;
mod fate;
mod growth;
mod objects;
mod population;
mod statistics;
mod youth;

pub use fate::{Fate, analyze};
pub use growth::Growth;
pub use objects::Species;
pub use statistics::Statistics;

#[cfg(test)]
mod tests;
