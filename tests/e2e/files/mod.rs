//! Pattern files, tables, rule strings and JSON boards: what lifed reads, refuses and writes.

mod batched;
mod damaged;
mod dense;
mod faults;
mod pasted;
mod pasted_at_random;
mod reading;
mod referee;
mod rules;
mod scanner;
mod tables;
mod vast;
mod writing;

use proptest::strategy::Strategy;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};
use serde_json::Value;

use crate::support::{Reply, Server, gzip};

/// The reply to a file after no generations. `options` are more of the query.
fn convert(server: &Server, file: impl AsRef<[u8]>, options: &str) -> Reply {
    server.post(&format!("/simulate?generations=0&{options}"), file.as_ref().to_vec())
}

/// The state in a file that must open, with its `cells`.
#[track_caller]
fn open(server: &Server, file: impl AsRef<[u8]>) -> Value {
    let reply = convert(server, &file, "output=cells");
    assert_eq!(reply.status, 200, "{}: {}", file.as_ref().escape_ascii(), reply.text());
    reply.state()
}

/// Each file must be refused with `code`, on its line, and with its words in the detail.
#[track_caller]
fn assert_faults(code: &str, faults: &[(&str, u64, &str)]) {
    let server = Server::start();
    for &(file, line, words) in faults {
        let reply = convert(&server, file, "");
        let text = reply.text();
        assert!(text.contains(code) && text.contains(words), "{file:?}: {text}");
        assert_eq!(reply.problem(422, code)["line"], line, "{file:?}: {text}");
    }
}

/// Tries the same random values on every run.
pub fn for_all<S: Strategy>(cases: u32, values: S, test: impl Fn(S::Value)) {
    let config = Config { cases, failure_persistence: None, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let passes = |value| {
        test(value);
        Ok(())
    };
    runner.run(&values, passes).unwrap();
}
