//! Reading the body of a request, and sending or streaming the body of a reply.

pub mod compression;
pub mod intake;
pub mod responder;
pub mod stream;
