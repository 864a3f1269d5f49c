//! `MAP` rules: the whole table in base64.
//!
//! Its bits are in order from the top one of the first character. Bit n is the next state of the
//! neighbourhood whose cells, in reading order and with the centre, spell n in binary.

use std::fmt;

use super::neighbours::{MOORE, Neighbours, VON_NEUMANN};
use super::table::{Notation, Rule};

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const DIGIT_BITS: usize = 6;
/// The bits of the last digit that a table leaves unused. They are the same for both lengths.
const SPARE: u8 = 0b1111;

/// Reads the text that follows `MAP`. A blank in it is a `+` that came through a query, so blanks
/// at its end are dropped only if the text is no table with them.
pub fn parse(text: &str) -> Option<Rule> {
    parse_table(text).or_else(|| parse_table(text.trim_end()))
}

fn parse_table(text: &str) -> Option<Rule> {
    let text = text.strip_suffix("==").unwrap_or(text);
    let neighbourhood =
        [MOORE, VON_NEUMANN].into_iter().find(|&cells| length(cells) == text.len())?;
    let mut digits = Vec::new();
    for mark in text.bytes() {
        let mark = if mark == b' ' { b'+' } else { mark };
        digits.push(DIGITS.iter().position(|&digit| digit == mark)?);
    }
    let notation = Notation::Map { spare_bits: *digits.last()? as u8 & SPARE };
    Some(Rule::new(neighbourhood, notation, |alive, neighbours| {
        let (digit, bit) = place(neighbourhood, alive, neighbours);
        digits[digit] >> bit & 1 == 1
    }))
}

/// Writes a rule as a `MAP`, whose last digit has these `spare_bits`.
pub fn write(rule: &Rule, spare_bits: u8, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut digits = vec![0; length(rule.neighbourhood) - 1];
    digits.push(spare_bits);
    for alive in [false, true] {
        for neighbours in 0..=MOORE {
            let (digit, bit) = place(rule.neighbourhood, alive, neighbours);
            digits[digit] |= u8::from(rule.next(alive, neighbours)) << bit;
        }
    }
    let spelt: String =
        digits.into_iter().map(|digit| char::from(DIGITS[usize::from(digit)])).collect();
    write!(f, "MAP{spelt}")
}

/// The number of digits in the table for a neighbourhood.
fn length(neighbourhood: Neighbours) -> usize {
    (2usize << neighbourhood.count_ones()).div_ceil(DIGIT_BITS)
}

/// The digit that has a cell's next state, and the bit of that digit.
fn place(neighbourhood: Neighbours, alive: bool, neighbours: Neighbours) -> (usize, usize) {
    /// In reading order, the cell itself comes just before this neighbour.
    const EAST: u8 = 4;
    let mut index = 0;
    for neighbour in 0..8 {
        if neighbour == EAST {
            index = 2 * index + usize::from(alive);
        }
        if neighbourhood >> neighbour & 1 == 1 {
            index = 2 * index + usize::from(neighbours >> neighbour & 1);
        }
    }
    (index / DIGIT_BITS, DIGIT_BITS - 1 - index % DIGIT_BITS)
}
