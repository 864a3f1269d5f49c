//! Finding where a matrix starts, among the names and calls before it.

use super::tokens::Token::{Call, Close, Comma, End, Open, Semicolon, Word};
use super::tokens::Tokens;
use crate::budget::Budget;
use crate::cost;
use crate::error::Result;
use crate::format::shared::number;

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
pub enum Shape {
    /// `[[0, 1], [1, 0]]`, with the bracket that closes it.
    Nested(u8),
    /// Rows in brackets, printed one by one.
    Printed,
    /// `[0 1; 1 0]`, as in MATLAB, Octave and Julia.
    Flat,
}

#[derive(Clone, Copy)]
pub struct Start<'a> {
    /// At the first row.
    pub tokens: Tokens<'a>,
    pub shape: Shape,
    /// The calls, and the other brackets, that are open around the matrix.
    pub calls: usize,
    pub others: usize,
    /// The rows and columns in C's `board[3][5]`.
    pub declared: [Option<i128>; 2],
    /// A function or an operator that is applied to the matrix.
    pub operation: Option<&'a [u8]>,
}

impl<'a> Start<'a> {
    pub fn find(text: &'a [u8], budget: &Budget) -> Result<Option<Self>> {
        let tokens = Tokens::new(text);
        let mut start = Self {
            tokens,
            shape: Shape::Printed,
            calls: 0,
            others: 0,
            declared: [None; 2],
            operation: None,
        };
        let (mut has_brackets, mut last_word) = (false, &[][..]);
        loop {
            budget.spend(cost::read::TOKEN)?;
            let before = start;
            let is_apart = before.tokens.starts_a_line && start.calls == 0;
            let operation = start.operation.filter(|_| !is_apart);
            match start.tokens.advance() {
                Open(bracket) if starts_a_row(start.tokens) => {
                    return Ok(Some(Self { shape: Shape::Nested(bracket), operation, ..start }));
                }
                Open(b']') if has_a_second_row(start.tokens) => {
                    return Ok(Some(Self { shape: Shape::Flat, operation, ..start }));
                }
                Open(b']')
                    if !has_brackets
                        && before.tokens.starts_a_line
                        && starts_a_row(before.tokens) =>
                {
                    return Ok(Some(Self { operation: None, ..before }));
                }
                Open(_) => (start.others, has_brackets) = (start.others + 1, true),
                Call => {
                    start.calls += 1;
                    start.operation =
                        start.operation.or((!only_holds(last_word)).then_some(last_word));
                }
                Close(b')') if start.others == 0 => {
                    start.calls = start.calls.saturating_sub(1);
                    start.operation = start.operation.filter(|_| start.calls > 0);
                }
                Close(_) if start.others > 0 => start.others -= 1,
                // The text is a table or RLE, and what follows is not its name.
                Word(word)
                    if before.tokens.starts_a_line && is_value(word)
                        || word[1..].contains(&b'$') =>
                {
                    return Ok(None);
                }
                Word(word) => {
                    start.read_word(word, before.tokens.starts_a_line);
                    last_word = word;
                }
                Comma | Semicolon => {}
                Close(_) | End => return Ok(None),
            }
        }
    }

    fn read_word(&mut self, word: &'a [u8], starts_a_line: bool) {
        if self.calls == 0 && (starts_a_line || matches!(word, [.., b'=' | b':'])) {
            self.operation = None;
        }
        let is_operator = |mark: &u8| b"~-+*^@".contains(mark);
        if word.last().is_some_and(is_operator)
            || matches!(word, [b'~' | b'-', ..] | [.., b'=', b'!'] | b"!" | b"not")
        {
            self.operation = Some(word);
        }
        if starts_a_line || declared_size(word) != [None; 2] {
            self.declared = declared_size(word);
        }
    }
}

/// A viewer's `[[ ZOOM 8 ]]` does not.
pub fn starts_a_row(mut tokens: Tokens) -> bool {
    skip_constructor(&mut tokens);
    matches!((tokens.advance(), tokens.advance()), (Open(_), Word(word)) if is_value(word) || tokens.current == Comma)
}

/// Whether values are followed by more after a `;`, or on the next line without a comma.
fn has_a_second_row(mut tokens: Tokens) -> bool {
    while matches!(tokens.advance(), Word(word) if is_value(word)) {
        let ends_a_row = tokens.take(Semicolon) || tokens.starts_a_line;
        if ends_a_row {
            return matches!(tokens.current, Word(_));
        }
        tokens.take(Comma);
    }
    false
}

/// Whether a function gives its matrix back as it is, and no operator is joined to its name.
fn only_holds(function: &[u8]) -> bool {
    const HOLDERS: [&str; 8] =
        ["array", "matrix", "tensor", "constant", "DataFrame", "list", "print", "logical"];
    let name = function.rsplit(|&byte| byte == b'=').next().unwrap_or_default();
    let ending = |holder: &str| &name[name.len().saturating_sub(holder.len())..];
    HOLDERS.iter().any(|holder| ending(holder).eq_ignore_ascii_case(holder.as_bytes()))
        && name.iter().all(|byte| byte.is_ascii_alphanumeric() || b"_.:$".contains(byte))
}

fn declared_size(name: &[u8]) -> [Option<i128>; 2] {
    const LONGEST: usize = 200;
    let mut indices = name[..name.len().min(LONGEST)].split(|&byte| byte == b'[').skip(1);
    let size = |index: &[u8]| number::integer(index.split(|&byte| byte == b']').next()?);
    match (indices.next(), indices.next()) {
        (Some(rows), Some(columns)) => [size(rows), size(columns)],
        _ => [None; 2],
    }
}
