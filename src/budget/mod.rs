//! What one job may use: time, memory and threads.
//!
//! Code that loops calls [`Budget::spend`], code that allocates goes through [`Buffer`], [`Map`] or
//! [`Budget::reserve`], and all of it unwinds with `?` when the answer is no.

// Each module imports only from the groups above it.
pub mod allocator;
mod progress;

mod memory;

mod account;

mod overdraft;
mod sharing;

mod reservation;

mod buffer;
mod map;

pub use account::{Budget, Supervisor};
pub use buffer::Buffer;
pub use map::Map;
pub use memory::Memory;
pub use overdraft::{Demand, Overdraft};
pub use progress::Progress;
pub use reservation::Reservation;

#[cfg(test)]
mod tests;
