//! Three ways to compute generations, on one bit-sliced [`Kernel`].
//!
//! - [`dense`] steps a whole grid in place.
//! - [`tiles`] steps only the parts that change. It is the fastest on scattered chaos.
//! - [`hashlife`] memoizes the result of every square. It is the fastest on regular patterns.

mod block;
pub mod dense;
pub mod hashlife;
mod kernel;
mod logic;
mod table;
pub mod tiles;
mod totals;
mod vector;

pub use kernel::Kernel;
pub use vector::Cpu;

#[cfg(test)]
mod tests;
