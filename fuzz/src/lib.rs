//! What the fuzz targets share. docs/architecture.md says how to run them.

use lifed::internals::{Body, Budget, Code, Delivery, Input, Limits, Operation, WholeReply};

const LIMITS: Limits = Limits { max_body: 1 << 16, max_reply: 1 << 16, max_frames: 4 };

/// A request with a small budget.
pub fn input(query: &str, body: &[u8], delivery: Delivery) -> Input {
    Input {
        body: Body::Bytes(body.to_vec().into()),
        options: form_urlencoded::parse(query.as_bytes()).into_owned().collect(),
        delivery,
        may_reply_npy: delivery != Delivery::InABatch,
        limits: LIMITS,
        budget: Budget::of(4 << 20).allowing(1_000_000),
    }
}

/// Any refusal is in order, but a bug's is not.
pub fn refusal(code: Code, detail: &str) -> Code {
    assert!(code != Code::Internal && detail.len() < 1024, "{detail}");
    code
}

pub fn post(
    operation: Operation,
    query: &str,
    body: &[u8],
    delivery: Delivery,
) -> Result<Vec<u8>, Code> {
    let (input, mut reply) = (input(query, body, delivery), WholeReply::new(&Budget::of(1 << 30)));
    operation.run(input, &mut reply).map_err(|error| refusal(error.code, &error.detail))?;
    Ok(reply.bytes.to_vec())
}

pub fn convert(body: &[u8], output: &str) -> Result<Vec<u8>, Code> {
    post(Operation::Simulate, &format!("generations=0&output={output}"), body, Delivery::Intact)
}

pub fn is_over_budget(code: Code) -> bool {
    matches!(code, Code::TooLarge | Code::Cancelled)
}

/// Reads `data` as a file, with a `start` that decides its format. If it opens, it must be the same
/// state after it is written as `output` and read again.
pub fn round_trip(start: &str, data: &[u8], output: &str) {
    let file = [start.as_bytes(), data].concat();
    let Ok(written) = convert(&file, output) else { return };
    // Macrocell has one text for each state.
    match (convert(&file, "macrocell"), convert(&written, "macrocell")) {
        (Ok(before), Ok(after)) => assert_eq!(str::from_utf8(&before), str::from_utf8(&after)),
        (Err(code), _) | (_, Err(code)) => assert!(is_over_budget(code), "{code:?}"),
    }
}
