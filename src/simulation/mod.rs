//! Running a pattern: the choice of engine, skipping cycles, and stacks of boards.

pub mod cycle;
mod recording;
mod space;
mod stack;
mod world;

pub use recording::{Consumer, Recording};
pub use stack::StackRun;
pub use world::World;
