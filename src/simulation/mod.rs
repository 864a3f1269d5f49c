//! Running a pattern: the choice of engine, the search for cycles, and the proof of a fate.

mod checkpoint;
mod cycle;
mod ending;
mod fate;
mod growth;
mod objects;
mod population;
mod recording;
mod space;
mod stack;
mod statistics;
mod world;
mod youth;

pub use fate::{Fate, analyze};
pub use growth::Growth;
pub use objects::Species;
pub use recording::{Consumer, Recording};
pub use stack::StackRun;
pub use statistics::Statistics;
pub use world::World;

#[cfg(test)]
mod tests;
