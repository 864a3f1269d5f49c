//! A damaged text gives the same board or an error, unless it is itself a well-formed file.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{convert, for_all};
use crate::oracle::{self, Cells};
use crate::support::{Server, cells_in};

/// Where a text may stop, and still be a whole file.
#[derive(Clone, Copy, Debug, PartialEq)]
enum End {
    Marked,
    InTheLastRow,
    AfterAnyRow,
    Anywhere,
}

#[derive(Clone, Copy, Debug)]
struct Format {
    /// With `W` and `H` for the size.
    head: &'static str,
    symbols: [&'static str; 2],
    gap: &'static str,
    row_end: &'static str,
    tail: &'static str,
    end: End,
}

const fn format(parts: [&'static str; 6], end: End) -> Format {
    let [head, dead, live, gap, row_end, tail] = parts;
    Format { head, symbols: [dead, live], gap, row_end, tail, end }
}

const FORMATS: [Format; 22] = [
    format(["{\"board\": [[", "0", "1", ",", "],[", "]]}"], End::Marked),
    format(["[[", "0", "1", ", ", "],\n [", "]]"], End::Marked),
    format(["[[", "0.", "1.", " ", "]\n [", "]]"], End::Marked),
    format(["array([[", "False", "True", ", ", "],\n[", "]])"], End::Marked),
    format(["int b[H][W] = {{", "0", "1", ",", "},\n{", "}};"], End::Marked),
    format(["seed = [", "0", "1", ",", ";", "];"], End::Marked),
    format(["[", "0", "1", " ", "\n", "]"], End::Marked),
    format(["P1\nW H\n", "0", "1", " ", "\n", "\n"], End::Marked),
    format(["Generation 1:\nH W\n", ".", "*", "", "\n", "\n"], End::Marked),
    format(["H W\n", "0", "1", " ", "\n", "\n"], End::Marked),
    format(["x = W, y = H\n", "b", "o", "", "$\n", "!\n"], End::InTheLastRow),
    format(["", "0", "1", ",", "\n", "\n"], End::AfterAnyRow),
    format(["", "0", "1", ";", "\r\n", "\r\n"], End::AfterAnyRow),
    format(["", "0", "1", "\t", "\n", "\n"], End::AfterAnyRow),
    format(["", "0", "1", " ", "\n", "\n"], End::AfterAnyRow),
    format(["", "0", "1", "", "\n", "\n"], End::AfterAnyRow),
    format(["", "FALSE", "TRUE", ",", "\n", "\n"], End::AfterAnyRow),
    format(["", ".", "O", "", "\n", "\n"], End::Anywhere),
    format(["", ".", "#", "", "\n", "\n"], End::Anywhere),
    format(["", "-", "X", " ", "\n", "\n"], End::Anywhere),
    format(["", "◻", "◼", "", "\n", "\n"], End::Anywhere),
    format(["#Life 1.05\n#P 0 0\n", ".", "*", "", "\n", "\n"], End::Anywhere),
];

const TITLES: [&str; 5] =
    ["Work out this board: ", "Generation 0: ", "Input:", "Before ", "Here is my pattern\t"];

/// A board's text, with where each cell starts and each separator lies.
struct Written {
    text: String,
    cell_starts: Vec<usize>,
    separators: Vec<std::ops::Range<usize>>,
}

fn write(board: &[Vec<u8>], format: Format) -> Written {
    let (width, height) = (board[0].len(), board.len());
    let mut text = format.head.replace('W', &width.to_string()).replace('H', &height.to_string());
    let (mut cell_starts, mut separators) = (Vec::new(), Vec::new());
    for (index, &cell) in board.iter().flatten().enumerate() {
        if index > 0 {
            let separator = if index % width == 0 { format.row_end } else { format.gap };
            separators.push(text.len()..text.len() + separator.len());
            text += separator;
        }
        cell_starts.push(text.len());
        text += format.symbols[usize::from(cell)];
    }
    Written { text: text + format.tail, cell_starts, separators }
}

/// Both states are in the last row, since a picture of one symbol may be ambiguous.
fn boards() -> impl Strategy<Value = Vec<Vec<u8>>> {
    (2..9usize, 3..7usize, any::<u64>()).prop_map(|(width, height, seed)| {
        let mut board = oracle::soup(width, height, seed);
        board[height - 1][..2].copy_from_slice(&[1, 0]);
        board
    })
}

/// The cells, or `None` for an error.
fn read(server: &Server, text: &str) -> Option<Cells> {
    let reply = convert(server, text, "output=cells");
    assert!([200, 400, 422].contains(&reply.status), "{text:?}: {}", reply.text());
    (reply.status == 200).then(|| cells_in(&reply.state()))
}

#[test]
fn a_whole_text_gives_its_board() {
    let server = Server::start();
    for_all(400, (boards(), select(&FORMATS[..])), |(board, format)| {
        let text = write(&board, format).text;
        assert_eq!(read(&server, &text), Some(oracle::cells_of(&board)), "{text:?}");
    });
}

#[test]
fn a_text_that_is_cut_short() {
    let server = Server::start();
    for_all(2000, (boards(), select(&FORMATS[..]), any::<Index>()), |(board, format, place)| {
        let Written { text, cell_starts, .. } = write(&board, format);
        let (width, first) = (board[0].len(), cell_starts[0] + 1);
        let text = &text[..text.ceil_char_boundary(first + place.index(text.len() - first))];
        let arrived = cell_starts.partition_point(|&start| start < text.len());
        let is_well_formed = match format.end {
            End::Marked => false,
            End::InTheLastRow => arrived > cell_starts.len() - width,
            End::AfterAnyRow => arrived < width || arrived % width == 0,
            End::Anywhere => true,
        };
        let cells = board.concat();
        let shown = if is_well_formed { &cells[..arrived] } else { &cells };
        let expected = oracle::cells_of(&Vec::from_iter(shown.chunks(width).map(<[u8]>::to_vec)));
        assert!(read(&server, text).is_none_or(|cells| cells == expected), "{text:?}");
    });
}

#[test]
fn a_title_that_is_joined_to_the_first_row() {
    let server = Server::start();
    for_all(2000, (boards(), select(&FORMATS[..]), select(&TITLES)), |(board, format, title)| {
        let text = title.to_owned() + &write(&board, format).text;
        let expected = oracle::cells_of(&board);
        assert!(read(&server, &text).is_none_or(|cells| cells == expected), "{text:?}");
    });
}

#[test]
fn a_separator_that_is_dropped() {
    let server = Server::start();
    for_all(2000, (boards(), select(&FORMATS[..]), any::<Index>()), |(board, format, place)| {
        let Written { mut text, separators, .. } = write(&board, format);
        let (index, width) = (place.index(separators.len()), board[0].len());
        text.replace_range(separators[index].clone(), "");
        // RLE and pictures have rows of any length, so two that are joined are well-formed.
        let mut shown = board.clone();
        if matches!(format.end, End::InTheLastRow | End::Anywhere) && (index + 1) % width == 0 {
            let joined = shown.remove((index + 1) / width);
            shown[index / width].extend(joined);
        }
        let expected = oracle::cells_of(&shown);
        assert!(read(&server, &text).is_none_or(|cells| cells == expected), "{text:?}");
    });
}

#[test]
fn a_damaged_list_of_cells_or_of_nodes() {
    let server = Server::start();
    let cases = (boards(), select(&["cells", "macrocell"][..]), select(&TITLES), any::<Index>());
    for_all(300, cases, |(board, output, title, place)| {
        let options = format!("topology=unbounded&x=5&y=5&raw=true&output={output}");
        let whole = convert(&server, format!("{board:?}"), &options).text().to_owned();
        let expected = oracle::cells_of(&board).iter().map(|(x, y)| (x + 5, y + 5)).collect();
        assert_eq!(read(&server, &whole).as_ref(), Some(&expected), "{whole:?}");
        let blank = *place.get(&Vec::from_iter(whole.match_indices(' ').map(|(at, _)| at)));
        let (before, after) = (&whole[..blank], &whole[blank + 1..]);
        for text in [format!("{title}{whole}"), before.to_owned() + after] {
            assert!(read(&server, &text).is_none_or(|cells| cells == expected), "{text:?}");
        }
    });
}
