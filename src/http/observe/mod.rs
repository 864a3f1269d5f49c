//! What an operator sees of the service: the log and the metrics.

mod log;
mod metrics;
mod process;
mod request_id;

pub use log::log_and_count;
pub use metrics::Metrics;
pub use request_id::{CountedId, REQUEST_ID, without_a_harmful_id};
