//! The service around the jobs. Only this module knows of HTTP and tokio.

// Each module imports only from the groups above it.
mod advice;
mod outcome;
mod paths;
mod shutdown;

mod problem;

mod pool;

mod observe;

mod app;

mod assets;
mod body;
mod probes;

mod job;

mod routes;

mod server;

pub use problem::{Problem, error_line};
pub use server::run;
