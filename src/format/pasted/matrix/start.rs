//! Finding where a matrix starts, among the names and calls before it.

use super::tokens::Token::{Call, Close, Comma, End, Open, Semicolon, Word};
use super::tokens::Tokens;
use crate::format::meter::Meter;
use crate::format::number;

fn is_number(word: &[u8]) -> bool {
    const LONGEST: usize = 64;
    let unsigned = word.strip_prefix(b"-").unwrap_or(word);
    matches!(unsigned, [b'0'..=b'9' | b'.', ..])
        && !matches!(unsigned, [b'0', b'0'..=b'9', ..])
        && word.len() <= LONGEST
        && str::from_utf8(word).is_ok_and(|word| word.parse::<f64>().is_ok())
}

pub fn is_value(word: &[u8]) -> bool {
    matches!(word, b"0" | b"1")
        || is_number(word)
        || word.eq_ignore_ascii_case(b"true")
        || word.eq_ignore_ascii_case(b"false")
}

/// Passes what makes a row in some languages: `vec!` or `new int[]`.
pub fn skip_constructor(tokens: &mut Tokens) {
    tokens.take(Word(b"new"));
    if matches!(tokens.current, Word([.., b'!' | b']'])) {
        tokens.advance();
    }
}

#[derive(Clone, Copy)]
pub struct Start<'a> {
    /// At the first row.
    pub tokens: Tokens<'a>,
    /// What closes the list of rows. Rows that are printed one by one have none.
    pub bracket: Option<u8>,
    /// The calls, and the other brackets, that are open around the matrix.
    pub calls: usize,
    pub others: usize,
    /// The rows and columns in C's `board[3][5]`.
    pub declared: Option<(i128, i128)>,
}

impl<'a> Start<'a> {
    pub fn find(text: &'a [u8], meter: &'a Meter) -> Option<Self> {
        let tokens = Tokens::new(text, meter);
        let mut start = Self { tokens, bracket: None, calls: 0, others: 0, declared: None };
        let mut has_brackets = false;
        loop {
            let before = start;
            match start.tokens.advance() {
                Open(bracket) if starts_a_row(start.tokens) => {
                    return Some(Self { bracket: Some(bracket), ..start });
                }
                Open(b']')
                    if !has_brackets
                        && before.tokens.starts_a_line
                        && starts_a_row(before.tokens) =>
                {
                    return Some(before);
                }
                Open(_) => (start.others, has_brackets) = (start.others + 1, true),
                Call => start.calls += 1,
                Close(b')') if start.others == 0 => start.calls = start.calls.saturating_sub(1),
                Close(_) => start.others = start.others.checked_sub(1)?,
                // The text is a table or RLE, and what follows is not its name.
                Word(word)
                    if before.tokens.starts_a_line && is_value(word)
                        || meter.contains(word, b'$') =>
                {
                    return None;
                }
                Word(word) => start.declared = declared_size(word).or(start.declared),
                Comma | Semicolon => {}
                End => return None,
            }
        }
    }
}

/// A viewer's `[[ ZOOM 8 ]]` does not.
fn starts_a_row(mut tokens: Tokens) -> bool {
    skip_constructor(&mut tokens);
    matches!((tokens.advance(), tokens.advance()), (Open(_), Word(word)) if is_value(word) || tokens.current == Comma)
}

fn declared_size(name: &[u8]) -> Option<(i128, i128)> {
    const LONGEST: usize = 200;
    let mut indices = name.get(..name.len().min(LONGEST))?.split(|&byte| byte == b'[').skip(1);
    let mut next = || number::integer(indices.next()?.split(|&byte| byte == b']').next()?);
    Some((next()?, next()?))
}
