//! Conway's Game of Life as an HTTP JSON service.
//!
//! The product is the `lifed` binary and its HTTP API. This library offers only its entry point.

// The layers, from the lowest to the highest, with a blank line between two layers. A module never
// imports from a later layer. `tests/layers.rs` checks that.
mod bits;
mod cost;
mod error;
mod geometry;
mod lock;
mod modular;
mod surface;

mod budget;
mod rule;

mod pattern;

mod engine;
mod format;
mod render;

mod simulation;

mod analysis;

mod api;

mod config;

mod http;

mod cli;

pub use cli::run;

#[cfg(feature = "_internals")]
#[doc(hidden)]
pub mod internals;

#[cfg(test)]
mod testing;
