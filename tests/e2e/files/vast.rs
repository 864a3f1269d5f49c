//! A tiny file can describe a vast pattern. Work and memory follow the file, not its counts.

use super::{assert_faults, convert, gzip};
use crate::support::Server;

/// Far too little for any of these patterns cell by cell.
fn small_server() -> Server {
    Server::with(&["--max-memory", "16MiB", "--max-body", "4MiB", "--max-reply", "1GiB"])
}

/// A square of side 2^level that is all alive.
fn solid(level: u32) -> String {
    let nodes = (4..=level).map(|level| format!("{level} {0} {0} {0} {0}\n", level - 3));
    format!("[M2]\n{}\n{}", "********$".repeat(8), String::from_iter(nodes))
}

#[test]
fn vast_patterns_open_and_are_written() {
    let server = small_server();
    for (file, population) in [
        ("4000000000000000000o!".to_owned(), 4 * 10u128.pow(18)),
        ("o3999999999999999999$3999999999999999999bo!".to_owned(), 2),
        ("#Life 1.05\n#P -4e18 -4e18\n*\n#P 4e18 4e18\n*\n".to_owned(), 2),
        ("[M2]\n4000000000 0 0 0 0\n".to_owned(), 0),
        (solid(62), 1 << 124),
    ] {
        let text = convert(&server, &file, "output=macrocell").text();
        assert!(text.contains(&format!(r#""population":{population},"#)), "{file}: {text}");
    }
}

#[test]
fn memory_follows_the_number_of_runs_and_not_their_length() {
    const COPIES: u64 = 10_000;
    let server = small_server();
    for length in [1, 17, 64, 100, 500, 999, 1025, 99_999] {
        for gap in ["$", "16$", "17$", "b", "99b"] {
            let file = format!("{length}o{gap}").repeat(COPIES as usize) + "!";
            let state = convert(&server, file, "output=none").state();
            assert_eq!(state["population"], length * COPIES, "{length}o{gap}");
        }
    }
}

#[test]
fn a_vast_reply_is_refused_before_it_is_built() {
    let server = small_server();
    for output in ["board", "cells", "rle", "plaintext"] {
        let reply = convert(&server, solid(60), &format!("output={output}"));
        reply.problem(422, "too_large");
        // Had it been built, memory would have run out first.
        assert!(reply.text().contains("--max-reply"), "{output}: {}", reply.text());
    }
    let window = convert(&server, solid(60), "output=plaintext&window=1e15,-1e15,3,2");
    assert!(window.text().contains(r#""OOO\nOOO\n""#), "{}", window.text());
}

#[test]
fn beyond_the_coordinate_range() {
    assert_faults("too_large", &[("o$\n999999999999999999999999999999o!", 2, "4e18")]);
    let server = small_server();
    for file in
        ["4000000000000000002o!", "#CXRLE Pos=1e40,0\nb!", "#Life 1.06\n0 -5e18\n", &solid(300)]
    {
        convert(&server, file, "output=none").problem(422, "too_large");
    }
}

#[test]
fn gzip_that_expands_to_nothing_obeys_the_time_limit() {
    let server = Server::with(&["--time-limit", "1ms"]);
    convert(&server, gzip(b"").repeat(500_000), "").problem(422, "time_limit");
}
