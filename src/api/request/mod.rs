//! From the bytes of a request to typed fields.
//!
//! 1. [`Request::read`] finds the fields of the body and of the query, and checks their names
//!    against the operation's [`Signature`].
//! 2. [`Request::deserialize`] gives them their types, as the struct that the operation declares.
//! 3. [`precedence`] decides what counts where the query, the body and a file all have a say.
//!
//! "The query" is whatever comes beside the body. On the command line, that is the flags.

mod deserializer;
mod field;
mod input;
mod names;
pub mod precedence;
mod signature;
pub mod state_fields;
mod untyped;
pub mod values;

pub use field::Given;
pub use input::{Body, Delivery, Input, Limits, Options};
pub use signature::{Declaration, Signature, Usage};
pub use untyped::Request;
