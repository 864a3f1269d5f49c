//! `MAP` rules: the whole table in base64.
//!
//! Its bits are in order from the top one of the first character. Bit n is the next state of the
//! neighbourhood whose cells, in reading order and with the centre, spell n in binary.

use std::fmt;

use super::{MOORE, Neighbours, Notation, Rule, VON_NEUMANN};

const DIGITS: &[u8; 64] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
const DIGIT_BITS: usize = 6;
/// Both lengths of table leave this much of their last digit unused.
const SPARE: u8 = 0b1111;

/// `text` is what follows `MAP`. A blank in it is a `+` that came through a query.
pub fn parse(text: &str) -> Option<Rule> {
    [text, text.trim_end()].into_iter().find_map(|text| {
        let text = text.strip_suffix("==").unwrap_or(text);
        let neighbourhood =
            [MOORE, VON_NEUMANN].into_iter().find(|&cells| length(cells) == text.len())?;
        let value =
            |mark| DIGITS.iter().position(|&digit| digit == if mark == b' ' { b'+' } else { mark });
        let digits: Vec<_> = text.bytes().map(value).collect::<Option<_>>()?;
        let notation = Notation::Map { spare_bits: *digits.last()? as u8 & SPARE };
        Some(Rule::new(neighbourhood, notation, |alive, neighbours| {
            let (digit, bit) = place(neighbourhood, alive, neighbours);
            digits[digit] >> bit & 1 == 1
        }))
    })
}

pub fn write(rule: &Rule, spare_bits: u8, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut digits = vec![0; length(rule.neighbourhood) - 1];
    digits.push(spare_bits);
    for (alive, neighbours) in
        (0..=MOORE).flat_map(|neighbours| [(false, neighbours), (true, neighbours)])
    {
        let (digit, bit) = place(rule.neighbourhood, alive, neighbours);
        digits[digit] |= u8::from(rule.next(alive, neighbours)) << bit;
    }
    let spelt: String =
        digits.into_iter().map(|digit| char::from(DIGITS[usize::from(digit)])).collect();
    write!(f, "MAP{spelt}")
}

fn length(neighbourhood: Neighbours) -> usize {
    (2usize << neighbourhood.count_ones()).div_ceil(DIGIT_BITS)
}

/// The digit that has a cell's next state, and the bit of that digit.
fn place(neighbourhood: Neighbours, alive: bool, neighbours: Neighbours) -> (usize, usize) {
    let cells = |bits: std::ops::Range<u8>| {
        bits.filter(move |bit| neighbourhood >> bit & 1 == 1).map(move |bit| neighbours >> bit & 1)
    };
    let in_order = cells(0..4).chain([alive.into()]).chain(cells(4..8));
    let index = in_order.fold(0, |index, cell| 2 * index + usize::from(cell));
    (index / DIGIT_BITS, DIGIT_BITS - 1 - index % DIGIT_BITS)
}
