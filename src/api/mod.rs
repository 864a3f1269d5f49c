//! The operations, from the bytes of a request to the bytes of its reply.
//!
//! Each operation has a file, with the struct of its fields and a `run` function. They all take the
//! same steps, and share the code for them:
//!
//! 1. [`request`] deserializes the [`Input`].
//! 2. [`state`] validates the cells, and puts them on their surface.
//! 3. The engine runs.
//! 4. [`reply`] writes the result to a [`Reply`].
//!
//! A front end calls [`Operation::run`], or [`batch::run`] for many requests at once.

mod analyze;
mod census;
mod frames;
mod next;
pub mod patterns;
mod render;
mod simulate;

pub mod batch;
mod operation;
mod reply;
mod request;
mod state;

pub use operation::Operation;
pub use reply::{Encoding, Reply, WholeReply};
pub use request::{Body, Declaration, Delivery, Input, Limits, Options, Usage};

#[cfg(test)]
mod tests;
