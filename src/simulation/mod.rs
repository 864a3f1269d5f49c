//! Running a pattern: the choice of engine, skipping cycles, and stacks of boards.

mod cycle;
mod cycle_search;
mod recording;
mod skipping;
mod space;
mod stack;
mod world;

pub use cycle::Cycle;
pub use cycle_search::find_cycle;
pub use recording::{Consumer, Recording};
pub use stack::StackRun;
pub use world::World;
