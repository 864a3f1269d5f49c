//! `bits` against a plain decoder: the same cells, the same refusals, and the same text back.

#![no_main]

use base64::{Engine, engine::general_purpose::STANDARD};
use lifed::internals::Code;
use serde_json::{Value, json};

libfuzzer_sys::fuzz_target!(|data: &[u8]| {
    let [width, height, rest @ ..] = data else { return };
    let (width, height) = (1 + usize::from(*width), 1 + usize::from(*height));
    check(&String::from_utf8_lossy(rest), width, height);
    // Few texts are base64 of the right length, so the same bytes also serve as the rows.
    check(&STANDARD.encode(rest), width, (rest.len() / width.div_ceil(8)).max(1));
});

fn check(text: &str, width: usize, height: usize) {
    let body = json!({ "bits": text, "width": width, "height": height }).to_string();
    let rows = unpack(text, width, height);
    for (output, expected) in [("board", json!(rows)), ("bits", json!(text))] {
        match (lifed_fuzz::convert(body.as_bytes(), output), rows.is_some()) {
            (Ok(reply), true) => {
                assert_eq!(serde_json::from_slice::<Value>(&reply).unwrap()[output], expected);
            }
            (Err(Code::InvalidRequest), false) => {}
            (Err(code), _) if lifed_fuzz::is_over_budget(code) => {}
            (found, _) => panic!("{body} gives {found:?}, not {rows:?}"),
        }
    }
}

fn unpack(text: &str, width: usize, height: usize) -> Option<Vec<Vec<u8>>> {
    let row_length = width.div_ceil(8);
    let bytes = STANDARD.decode(text).ok().filter(|bytes| bytes.len() == row_length * height)?;
    let rows = bytes.chunks(row_length).map(|row| {
        let mut cells: Vec<_> =
            (0..8 * row_length).map(|x| (row[x / 8] >> (7 - x % 8)) & 1).collect();
        (!cells.split_off(width).contains(&1)).then_some(cells)
    });
    rows.collect()
}
