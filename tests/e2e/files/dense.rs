//! RLE and pictures are read and written many cells at a time. Here they are spelt cell by cell.

use proptest::collection::vec;
use proptest::prelude::{Just, Strategy, any, prop_oneof};
use proptest::sample::select;

use super::{assert_faults, convert, for_all, open};
use crate::oracle::{Board, Cells, cells_of, soup};
use crate::support::{Server, cells_in};

const FAR: i64 = 4_000_000_000_000_000_000;

fn count() -> impl Strategy<Value = i64> {
    prop_oneof![8 => Just(1), 8 => 1..10i64, 1 => 10..150i64]
}

/// A soup of a width near that of whole words, with an empty row, between solid ones.
fn board() -> impl Strategy<Value = Board> {
    let width = select(&[1, 15, 16, 17, 63, 64, 65, 128, 150]);
    (width, 1..36usize, any::<u64>()).prop_map(|(width, height, seed)| {
        let mut rows = soup(width, height, seed);
        rows.insert(height / 2, vec![0; width]);
        [vec![vec![1; width]], rows, vec![vec![1; width]]].concat()
    })
}

fn picture(board: &Board, live: &str) -> String {
    let marks = |row: &Vec<u8>| -> String {
        row.iter().map(|&cell| if cell == 1 { live } else { "." }).collect()
    };
    board.iter().map(|row| marks(row) + "\n").collect()
}

#[test]
fn rle_with_any_tags_and_line_breaks() {
    let server = Server::start();
    let tag = prop_oneof![30 => select(&['b', 'o']), 3 => select(&['.', 'A']), 1 => Just('$')];
    let values = (vec((count(), tag), 1..400), -100..100i64, -40..40i64, 1..200usize);
    for_all(60, values, |(runs, left, top, line_length)| {
        let (mut body, mut expected, mut x, mut y) = (String::new(), Cells::new(), left, top);
        for (count, tag) in runs {
            body += &if count == 1 { tag.to_string() } else { format!("{count}{tag}") };
            if matches!(tag, 'o' | 'A') {
                expected.extend((x..x + count).map(|x| (x, y)));
            }
            (x, y) = if tag == '$' { (left, y + count) } else { (x + count, y) };
        }
        let lines = Vec::from_iter(body.as_bytes().chunks(line_length)).join(&b'\n');
        let file =
            format!("#CXRLE Pos={left},{top}\nx = 0, y = 0\n{}!", str::from_utf8(&lines).unwrap());
        assert_eq!(cells_in(&open(&server, &file)), expected, "{file}");
    });
}

#[test]
fn pictures_at_any_place() {
    let server = Server::start();
    let values = (board(), select(&["O", "o", "*"]), -70..70i64, -20..20i64);
    for_all(30, values, |(board, live, left, top)| {
        let (file, cells) = (picture(&board, live), cells_of(&board));
        assert_eq!(cells_in(&open(&server, &file)), cells, "{file}");
        assert_eq!(
            convert(&server, &file, "output=plaintext&raw=true").text(),
            picture(&board, "O")
        );

        let block = format!("#Life 1.05\n#P {left} {top}\n{file}");
        let moved = Cells::from_iter(cells.iter().map(|(x, y)| (left + x, top + y)));
        assert_eq!(cells_in(&open(&server, &block)), moved, "{block}");
    });
}

#[test]
fn rle_is_written_in_full_lines() {
    let server = Server::start();
    for_all(30, (board(), select(&["bounded", "unbounded"])), |(board, topology)| {
        let rows = picture(&board, "o").replace('.', "b");
        let tags =
            Vec::from_iter(rows.lines().map(|row| row.trim_end_matches('b'))).join("$") + "!";
        let mut lines = vec![String::new()];
        for run in tags.as_bytes().chunk_by(u8::eq) {
            let count = if run.len() == 1 { String::new() } else { run.len().to_string() };
            let token = format!("{count}{}", char::from(run[0]));
            match lines.last_mut() {
                Some(line) if line.len() + token.len() <= 70 => *line += &token,
                _ => lines.push(token),
            }
        }
        let options = format!("output=rle&raw=true&topology={topology}");
        let file = convert(&server, serde_json::to_string(&board).unwrap(), &options).text();
        assert_eq!(Vec::from_iter(file.lines().skip(2)), lines);
    });
}

#[test]
fn a_fault_is_found_anywhere_in_a_word() {
    for before in [1, 62, 63, 64, 65, 4096] {
        let (marks, tags) = ("O".repeat(before), "o".repeat(before));
        assert_faults(
            "invalid_pattern",
            &[
                (&format!("!Name\n.O\n{marks}?O\n"), 3, "`?O` is not a row"),
                (&format!("x = 0, y = 0\n{tags}2?o!"), 2, "`?o!` is not RLE"),
                (&format!("x = 0, y = 0\n{tags}0ob!"), 2, "A count is 0"),
                (&format!("x = 0, y = 0\n{tags}7"), 2, "The count 7 has no cell"),
            ],
        );
    }
}

#[test]
fn only_the_live_cells_of_a_word_must_be_in_range() {
    let server = Server::start();
    let rle = |x: i64| format!("#CXRLE Pos={},0\nx = 0, y = 0\n2bo3b!", x - 2);
    let block = |x: i64| format!("#Life 1.05\n#P {} 0\n..*...\n", x - 2);
    for (file, x) in [(rle(FAR), FAR), (block(FAR), FAR), (block(-FAR), -FAR)] {
        assert_eq!(cells_in(&open(&server, file)), Cells::from([(x, 0)]));
    }
    for file in [rle(FAR + 1), block(FAR + 1), block(-FAR - 1)] {
        convert(&server, file, "output=none").problem(422, "too_large");
    }
}
