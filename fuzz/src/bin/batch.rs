//! A batch against its requests one by one: a query on the first line, then the batch's lines.

#![no_main]

use lifed::internals::{Budget, Code, Delivery, Error, Operation, WholeReply, batch};
use lifed_fuzz::{input, is_over_budget, post, refusal};

const OPERATIONS: [Operation; 3] = [Operation::Next, Operation::Simulate, Operation::Analyze];

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [operation, rest @ ..] = data else { return };
    let operation = OPERATIONS[usize::from(*operation) % OPERATIONS.len()];
    // The body starts with a blank line, so it is never taken for gzip or UTF-16 as a whole.
    let (query, body) = rest.split_at(rest.iter().take_while(|&&byte| byte != b'\n').count());
    let (query, body) = (String::from_utf8_lossy(query), String::from_utf8_lossy(body));
    let body = body.as_bytes();
    let Some((reply, was_stopped)) = run_batch(operation, &query, body) else { return };
    if reply.starts_with(b"[") {
        return assert!(was_stopped || reply.ends_with(b"]\n"));
    }

    // RLE files take several lines each, and odd blanks are taken out before the lines are cut.
    if may_start_with_a_header(body) || !body.is_ascii() {
        return;
    }

    let mut answers = reply.split_inclusive(|&byte| byte == b'\n');
    let lines = (1..).zip(body.split(|&byte| byte == b'\n'));
    for (number, line) in lines.filter(|(_, line)| !line.trim_ascii().is_empty()) {
        let Some(answer) = answers.next() else {
            return assert!(was_stopped, "line {number} has no answer");
        };
        let expected = match post(operation, &query, line, Delivery::InABatch) {
            Err(code) if is_over_budget(code) => continue,
            Err(code) => error_line(code, Some(number)),
            Ok(json) if json.starts_with(b"{") => String::from_utf8(json).unwrap(),
            Ok(_file) => error_line(Code::InvalidRequest, Some(number)),
        };
        let answer = str::from_utf8(answer).unwrap();
        // A line has less memory than a request alone, and of files it may only be a few kinds.
        let is_json = line.trim_ascii().starts_with(b"{\"");
        let lacks_memory = answer == error_line(Code::TooLarge, Some(number));
        let is_refused = !is_json && answer == error_line(Code::InvalidPattern, Some(number));
        if !lacks_memory && !is_refused {
            assert_eq!(answer, expected);
        }
    }
    assert_eq!(answers.next(), None);
});

fn may_start_with_a_header(body: &[u8]) -> bool {
    let mut lines = body.split(|byte| b"\r\n".contains(byte)).map(<[u8]>::trim_ascii);
    let first = lines.find(|line| !matches!(line, [] | [b'#', ..]));
    first.is_some_and(|line| line.contains(&b'='))
}

/// The reply's lines, and whether the batch was stopped. Nothing if it is refused as a whole.
fn run_batch(operation: Operation, query: &str, body: &[u8]) -> Option<(Vec<u8>, bool)> {
    let (input, mut reply) =
        (input(query, body, Delivery::Intact), WholeReply::new(&Budget::of(1 << 30)));
    let word = |error: Error| error_line(refusal(error.code, &error.detail), error.batch_line);
    let stop = batch::run(operation, input, word, &mut reply).err();
    match stop.map(|error| (refusal(error.code, &error.detail), error.batch_line)) {
        Some((_, None)) => return None,
        Some((code, _)) => assert!(is_over_budget(code), "{code:?}"),
        None => return Some((reply.bytes.to_vec(), false)),
    }
    Some((reply.bytes.to_vec(), true))
}

fn error_line(code: Code, line: Option<usize>) -> String {
    format!("{code:?} at {line:?}\n")
}
