//! Random boards in every pasted form, whole and with one character damaged.

use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::{convert, for_all};
use crate::oracle::{self, Cells};
use crate::support::{Server, cells_in};

const DEAD: &str = ".-_·□◻";
const LIVE: &str = "Oo*#Xx@█■◼";

/// What comes before and after a matrix, its brackets, its separator, and its dead and live cells.
const MATRICES: [[&str; 7]; 7] = [
    ["board = ", "", "[", "]", ", ", "0", "1"],
    ["", "", "[", "]", " ", "0", "1"],
    ["", "", "[", "]", " ", "0.", "1."],
    ["array(", ", dtype=bool)", "[", "]", ",\n ", "False", "True"],
    ["", "", "(", ",)", ", ", "0", "1"],
    ["const board: boolean[][] = ", ";", "[ ", ",\n]", ",", "false", "true"],
    ["int[][] board = ", ";", "{", "}", ", ", "0", "1"],
];

const WRAPPINGS: [[&str; 2]; 5] = [
    ["", ""],
    ["```\n", "\n```"],
    ["Here it is:\n\n```text\n", "\n```\nWhat now?"],
    ["[code]", "[/code]"],
    ["[quote]\n[CODE]\n", "\n[/CODE][/quote]"],
];

#[derive(Clone, Copy, Debug)]
enum Form {
    Picture { symbols: [char; 2], gap: &'static str, title: &'static str },
    Kata,
    Matrix([&'static str; 7]),
    Apgcode,
    ForumRle,
    Json,
}

fn pictures(titles: &'static [&str]) -> impl Strategy<Value = Form> + use<> {
    let symbol = |all: &str| select(all.chars().collect::<Vec<_>>());
    ([symbol(DEAD), symbol(LIVE)], select(&["", " "][..]), select(titles))
        .prop_map(|(symbols, gap, title)| Form::Picture { symbols, gap, title })
}

fn matrices() -> impl Strategy<Value = Form> {
    select(&MATRICES[..]).prop_map(Form::Matrix)
}

/// One corner is dead and one live: a picture of one symbol may be ambiguous.
fn boards(widths: std::ops::Range<usize>) -> impl Strategy<Value = Vec<Vec<u8>>> {
    (widths, 2..12usize, any::<u64>()).prop_map(|(width, height, seed)| {
        let mut board = oracle::soup(width, height, seed);
        (board[0][0], board[height - 1][width - 1]) = (0, 1);
        board
    })
}

fn draw(board: &[Vec<u8>], form: Form) -> String {
    let rows = |symbols: [&str; 2], gap: &str| -> Vec<String> {
        let row = |row: &Vec<u8>| {
            row.iter().map(|&cell| symbols[usize::from(cell)]).collect::<Vec<_>>().join(gap)
        };
        board.iter().map(row).collect()
    };
    let (width, height) = (board[0].len(), board.len());
    match form {
        Form::Picture { symbols, gap, title } => {
            let [dead, live] = symbols.map(String::from);
            title.to_owned() + &rows([&dead, &live], gap).join("\n")
        }
        Form::Kata => {
            format!("Generation 1:\n{height} {width}\n{}", rows([".", "*"], "").join("\n"))
        }
        Form::Matrix([before, after, open, close, gap, dead, live]) => {
            let rows = rows([dead, live], gap).join(&format!("{close}{gap}\n{open}"));
            format!("{before}{open}{open}{rows}{close}{close}{after}")
        }
        Form::Apgcode => {
            let strip = |rows: &[Vec<u8>]| {
                let column = |x| {
                    rows.iter().rev().fold(0, |bits, row: &Vec<u8>| 2 * bits + u32::from(row[x]))
                };
                let digits: String =
                    (0..width).filter_map(|x| char::from_digit(column(x), 32)).collect();
                digits.replace("000", "x").replace("x0", "y0")
            };
            format!("xp2_{}", board.chunks(5).map(strip).collect::<Vec<_>>().join("z"))
        }
        Form::ForumRle => {
            format!(
                "Code: Select all\n[[ GRID ]]\nx = {width}, y = {height}\n{}!",
                rows(["b", "o"], "").join("$\n")
            )
        }
        Form::Json => format!("{{\"board\": {board:?}}}"),
    }
}

#[test]
fn every_form_in_any_wrapping_and_encoding() {
    let server = Server::start();
    let others = select(&[Form::Kata, Form::Apgcode, Form::ForumRle, Form::Json][..]);
    let forms = prop_oneof![pictures(&["", "Start here\n"]), matrices(), others];
    let line_ends = select(&["\n", "\r\n", "\r", " \t\n"][..]);
    let cases = (boards(1..70), forms, select(&WRAPPINGS[..]), line_ends, 0..5);
    for_all(1200, cases, |(board, form, [before, after], line_end, encoding)| {
        let text = format!("{before}{}{after}\n", draw(&board, form)).replace('\n', line_end);
        let marked = format!("\u{feff}{text}");
        let body = match encoding {
            0 => marked.into_bytes(),
            1 => marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            2 => marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            3 => text.replace(' ', "\u{a0}").into_bytes(),
            _ => text.clone().into_bytes(),
        };
        let reply = convert(&server, body, "output=cells");
        assert_eq!(reply.status, 200, "{text:?}: {}", reply.text());
        assert_eq!(cells_in(&reply.state()), oracle::cells_of(&board), "{text:?}");
    });
}

/// The cells that a person would see in a text of this form, if they would see any.
fn shown(text: &str, form: Form) -> Option<Cells> {
    let rows: Vec<Vec<u8>> = if let Form::Matrix(_) = form {
        let row = |row: &str| -> Option<Vec<u8>> {
            let words = row.split([' ', ',', '\n']).filter(|word| !word.is_empty());
            let number =
                |word: &str| word.to_lowercase().replace("true", "1").replace("false", "0");
            let cell = |word| number(word).parse().ok().filter(|cell| [0., 1.].contains(cell));
            words.map(|word| cell(word).map(|cell: f64| cell as u8)).collect()
        };
        let is_comment =
            |line: &str, at: usize| at == 0 || line[..at].ends_with(|c| " ,;[](){}01.".contains(c));
        let end =
            |line: &str| line.find('#').filter(|&at| is_comment(line, at)).unwrap_or(line.len());
        let code: Vec<_> = text.lines().map(|line| &line[..end(line)]).collect();
        let code = code.join("\n");
        let innermost = code
            .split(['[', '(', '{'])
            .filter_map(|rest| Some(rest.split_once([']', ')', '}'])?.0));
        innermost.filter(|row| row.contains(['0', '1', 'e'])).map(row).collect::<Option<_>>()?
    } else {
        let has_words =
            |line: &str| line.contains(|c: char| c.is_alphabetic() && !"Oo".contains(c));
        let is_picture = |line: &str| {
            line.chars().all(|c| " ".contains(c) || DEAD.contains(c) || LIVE.contains(c))
        };
        let is_plaintext = text
            .lines()
            .all(|line| line.starts_with('#') || line.chars().all(|c| ".Oo*".contains(c)));
        let is_comment = |line: &str| {
            line.starts_with('!')
                || line.starts_with('#') && has_words(line) && (is_plaintext || !is_picture(line))
        };
        let lines = text
            .lines()
            .map(str::trim)
            .filter(|line| !is_comment(line))
            .skip_while(|line| line.is_empty());
        let row = |line: &str| {
            line.chars().filter(|&c| c != ' ').map(|c| LIVE.contains(c).into()).collect()
        };
        lines.map(|line| is_picture(line).then(|| row(line))).collect::<Option<_>>()?
    };
    Some(oracle::cells_of(&rows))
}

#[test]
fn a_damaged_character_gives_an_error_or_what_the_text_shows() {
    let server = Server::start();
    let stray = select(
        &["", " ", "\n", "0", "1", "2", "q", "?", "#", ".", "-", "X", "O", ",", "[", "]", "(", "é"]
            [..],
    );
    let cases = (boards(2..9), prop_oneof![pictures(&[""]), matrices()], any::<Index>(), stray);
    let readings = std::cell::Cell::new(0);
    for_all(3000, cases, |(board, form, place, stray)| {
        let mut characters: Vec<_> = draw(&board, form).chars().map(String::from).collect();
        *place.get_mut(&mut characters) = stray.into();
        let text = characters.concat();
        let reply = convert(&server, &text, "output=cells");
        if reply.status == 200 {
            assert_eq!(Some(cells_in(&reply.state())), shown(&text, form), "{text:?}");
            readings.set(readings.get() + 1);
        } else {
            assert!(reply.status == 400 || reply.status == 422, "{text:?}: {}", reply.text());
        }
    });
    assert!((100..2000).contains(&readings.get()), "{readings:?}");
}
