//! The board scanner has serde_json's values, and its refusals.

use proptest::collection::vec;
use proptest::sample::{Index, select};
use proptest::{arbitrary::any, strategy::Strategy};
use serde_json::{Value, json};

use super::referee::{self, Verdict};
use super::{convert, for_all};
use crate::oracle::soup;
use crate::support::Server;

/// Either side of the eight cells that are scanned at once, and of the 64 in a word.
const WIDTHS: [usize; 17] = [0, 1, 2, 7, 8, 9, 15, 16, 17, 63, 64, 65, 72, 73, 127, 128, 129];

#[rustfmt::skip]
const INSERTIONS: [&str; 28] = [
    "", " ", "\n", "\t", "\x0c", ",", ", ", "[", "]", "],[", "0", "1", "2", "-", ".", "e", "\"", "}",
    ".0", "e0", "E-1", "0,", "true", "false", "null", "1.00000000000000000001", "[]", "?",
];

/// Compact, as Python spaces it, and on many lines; bare and as a field.
fn spellings(board: Value) -> impl Iterator<Item = String> {
    [json!({"board": board}), board].into_iter().flat_map(|body| {
        let compact = body.to_string();
        [compact.replace(',', ", ").replace(':', ": "), format!("{body:#}"), compact]
    })
}

fn verdict(server: &Server, body: &str) -> Verdict {
    let reply: Value = serde_json::from_slice(&convert(server, body, "").body).unwrap();
    match reply["code"].as_str() {
        Some(code) => Err(code.to_owned()),
        None => Ok(serde_json::from_value(reply["board"].clone()).unwrap()),
    }
}

#[test]
fn boards_of_every_width_and_spacing() {
    let server = Server::start();
    for width in WIDTHS {
        let board = soup(width, 3, width as u64);
        for body in spellings(json!(board)) {
            assert_eq!(verdict(&server, &body).as_ref(), Ok(&board), "{body}");
        }
    }
}

#[test]
fn mutated_boards() {
    let edits = vec((any::<Index>(), 0..3usize, select(&INSERTIONS)), 1..3);
    let bodies = (select(&WIDTHS), 1..4usize, any::<u64>(), 0..6usize, edits).prop_map(
        |(width, height, seed, spelling, edits)| {
            let body = spellings(json!(soup(width, height, seed))).nth(spelling).unwrap();
            let mut body: Vec<char> = body.chars().collect();
            for (at, removed, inserted) in edits {
                let at = at.index(body.len() + 1);
                body.splice(at..body.len().min(at + removed), inserted.chars());
            }
            String::from_iter(body)
        },
    );
    let judged = bodies.prop_filter_map("no board", |body| Some((referee::judge(&body)?, body)));
    let server = Server::start();
    for_all(1500, judged, |(expected, body)| assert_eq!(verdict(&server, &body), expected));
}

#[test]
fn long_values_are_passed_and_their_syntax_is_judged() {
    let server = Server::start();
    let (zeros, pairs, escapes) =
        ("0".repeat(50_000), "[0,0],".repeat(9000), r#"\"\n"#.repeat(9000));
    for value in [format!("1{zeros}"), format!("[{pairs}{{}}]"), format!(r#""{escapes}""#)] {
        let body = format!(r#"{{"objects": {value}, "board": [[1]]}}"#);
        assert_eq!(verdict(&server, &body), Ok(vec![vec![1]]));
        // The bad cell comes first, but syntax is judged before content.
        let body = format!("{{\"board\": [[2]],\n\"objects\": {value}?}}");
        let problem = convert(&server, body, "").problem(400, "malformed");
        let place = format!("line 2 column {}", r#""objects": ?"#.len() + value.len());
        assert!(problem["detail"].as_str().unwrap().contains(&place), "{problem}");
    }
    convert(&server, r#"{"pattern":"\ud800"}"#, "").problem(400, "malformed");
}

#[test]
fn only_the_real_field_is_the_board() {
    let server = Server::start();
    let padding = " ".repeat(5000);
    for body in [
        r#"{"objects": {"board": [[0]]}, "board": [[1]]}"#.to_owned(),
        r#"{"fate": "board", "board": [[1]]}"#.to_owned(),
        r#"{"objects": {"x\"board": [[0]]}, "bo\u0061rd": [[1]]}"#.to_owned(),
        format!(r#"{{{padding}"board": [[1]]}}"#),
        format!(r#"{{"board": [[1]]{padding}}}"#),
    ] {
        assert_eq!(verdict(&server, &body), Ok(vec![vec![1]]), "{body}");
    }
}
