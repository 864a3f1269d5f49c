//! Running a pattern: the choice of engine, the search for cycles, and the proof of a fate.

mod cycle;
mod fate;
mod objects;
mod plane;
mod world;

pub use fate::{Fate, analyze};
pub use objects::Tally;
pub use world::World;

#[cfg(test)]
mod tests;
