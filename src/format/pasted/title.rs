//! Telling the symbols of a picture from the words above it.

use crate::cost;
use crate::format::lines::{Line, words};
use crate::format::meter::Meter;
use crate::format::table;

pub const DEAD: [&str; 5] = [".", "-", "_", "·", "□"];
pub const LIVE: [&str; 9] = ["O", "o", "*", "#", "X", "x", "@", "█", "■"];

/// A line is judged from at most this many characters.
const SAMPLE: usize = 200;

/// Whether a character is a live cell, if it is a symbol at all.
pub fn state(character: &[u8]) -> Option<bool> {
    let is_among = |symbols: &[&str]| symbols.iter().any(|symbol| symbol.as_bytes() == character);
    if is_among(&DEAD) { Some(false) } else { is_among(&LIVE).then_some(true) }
}

/// The bytes of each character, even where they are not valid UTF-8.
pub fn characters<'a>(mut text: &'a [u8], meter: &Meter) -> impl Iterator<Item = &'a [u8]> {
    std::iter::from_fn(move || {
        let more = text.iter().skip(1).take(3).take_while(|&&byte| byte & 0xc0 == 0x80).count();
        let length = if text.first()?.is_ascii() { 1 } else { 1 + more };
        text.split_off(..length).filter(|_| meter.allows(cost::read::PASTED_TOKEN))
    })
}

/// Whether a line is words, and could not be cells with a mistake in them.
pub fn is_title(line: Line) -> bool {
    let marks = characters(line.text, line.meter).take(SAMPLE);
    let (symbols, others): (Vec<_>, Vec<_>) =
        marks.filter(|mark| !mark[0].is_ascii_whitespace()).partition(|mark| state(mark).is_some());
    let is_letter =
        |mark: &&[u8]| str::from_utf8(mark).is_ok_and(|mark| mark.contains(char::is_alphabetic));
    let is_words = others.iter().any(is_letter)
        && others.iter().any(|&other| other != others[0])
        && others.len() >= symbols.len();
    let is_underline = symbols.is_empty() && others.iter().all(|other| other == b"=");
    (is_words || is_underline)
        && !others.contains(&&b"$"[..])
        && !is_row_with_remark(line)
        && !table::is_row(line)
}

/// `.O. top row` is one, and `-- Glider --` is not.
fn is_row_with_remark(line: Line) -> bool {
    let is_cells = |word| characters(word, line.meter).all(|mark| state(mark).is_some());
    let mut words = words(line.text, line.meter).take(SAMPLE);
    words.next().is_some_and(is_cells) && !words.last().is_some_and(is_cells)
}
