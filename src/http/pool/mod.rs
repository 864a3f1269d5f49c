//! Who may compute.
//!
//! A request of 100 bytes can ask for years of work, so only running a job shows whether it is long.
//!
//! ```text
//! A new job takes an idle worker, and a place with it. If none is idle, it runs all the same, in
//! turn with the other new jobs.
//! A job that outlasts its slice of processor time is long. It needs a place, or it is refused.
//! The oldest jobs with a place have the workers. The other long jobs wait.
//! ```
//!
//! So a short job waits only for the turns of other new jobs, and never for a long job to end. A
//! stream or a batch is a job like any other.
//!
//! This pool has no threads. Each job has its own, from tokio's blocking pool, and keeps it while it waits.

mod latch;
mod places;
mod roster;
mod tally;
mod ticket;

pub use places::Pool;
pub use tally::{Share, Tally};
pub use ticket::Ticket;
