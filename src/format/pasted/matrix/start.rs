//! Finding where a matrix starts, among the names and calls before it.

use super::tokens::Token::{Call, Close, Comma, End, Open, Semicolon, Word};
use super::tokens::Tokens;
use crate::budget::Budget;
use crate::cost;
use crate::error::Result;
use crate::format::shared::number;

/// Whether a word is a decimal number with no leading zero.
fn is_number(word: &[u8]) -> bool {
    const LONGEST: usize = 64;
    let unsigned = word.strip_prefix(b"-").unwrap_or(word);
    matches!(unsigned, [b'0'..=b'9' | b'.', ..])
        && !matches!(unsigned, [b'0', b'0'..=b'9', ..])
        && word.len() <= LONGEST
        && str::from_utf8(word).is_ok_and(|word| word.parse::<f64>().is_ok())
}

/// Whether a word is a number or a boolean, even if it is no valid cell.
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

/// How the rows of a matrix are written.
#[derive(Clone, Copy)]
pub enum RowStyle {
    /// `[[0, 1], [1, 0]]`, with the bracket that closes the whole.
    Nested(u8),
    /// Rows in brackets, printed one by one.
    Printed,
    /// `[0 1; 1 0]`, as in MATLAB, Octave and Julia.
    Flat,
}

/// The size in a declaration such as C's `board[3][5]`. Either number may be left out.
#[derive(Clone, Copy, Default)]
pub struct DeclaredSize {
    pub rows: Option<i128>,
    pub columns: Option<i128>,
}

/// The place where a matrix starts, and what the text before it says.
#[derive(Clone, Copy)]
pub struct MatrixStart<'a> {
    /// The tokens from the first row on.
    pub tokens: Tokens<'a>,
    pub style: RowStyle,
    /// The number of calls that are open around the matrix.
    pub calls: usize,
    /// The number of open brackets around the matrix that belong to no call.
    pub other_brackets: usize,
    pub declared: DeclaredSize,
    /// A function or an operator that is applied to the matrix.
    pub operation: Option<&'a [u8]>,
}

impl<'a> MatrixStart<'a> {
    /// Passes names, calls and other brackets up to the first matrix, if there is one.
    pub fn find(text: &'a [u8], budget: &Budget) -> Result<Option<Self>> {
        let mut start = Self {
            tokens: Tokens::new(text),
            style: RowStyle::Printed,
            calls: 0,
            other_brackets: 0,
            declared: DeclaredSize::default(),
            operation: None,
        };
        let mut has_had_brackets = false;
        let mut last_word: &[u8] = b"";
        loop {
            budget.spend(cost::read::TOKEN)?;
            let before = start;
            let starts_a_line = before.tokens.starts_a_line;
            // An operator on an earlier line does not apply to a matrix that stands by itself.
            let stands_apart = starts_a_line && start.calls == 0;
            let operation = if stands_apart { None } else { start.operation };
            match start.tokens.advance() {
                Open(bracket) if starts_a_row(start.tokens) => {
                    return Ok(Some(Self { style: RowStyle::Nested(bracket), operation, ..start }));
                }
                Open(b']') if has_a_second_row(start.tokens) => {
                    return Ok(Some(Self { style: RowStyle::Flat, operation, ..start }));
                }
                Open(b']') if !has_had_brackets && starts_a_line && starts_a_row(before.tokens) => {
                    return Ok(Some(Self { style: RowStyle::Printed, operation: None, ..before }));
                }
                Open(_) => {
                    start.other_brackets += 1;
                    has_had_brackets = true;
                }
                Call => {
                    start.calls += 1;
                    if start.operation.is_none() && !only_holds(last_word) {
                        start.operation = Some(last_word);
                    }
                }
                Close(_) if start.other_brackets > 0 => start.other_brackets -= 1,
                Close(b')') => {
                    start.calls = start.calls.saturating_sub(1);
                    if start.calls == 0 {
                        start.operation = None;
                    }
                }
                Word(word) => {
                    let is_a_table = starts_a_line && is_value(word);
                    let is_rle = word[1..].contains(&b'$');
                    if is_a_table || is_rle {
                        return Ok(None);
                    }
                    start.read_word(word, starts_a_line);
                    last_word = word;
                }
                Comma | Semicolon => {}
                Close(_) | End => return Ok(None),
            }
        }
    }

    /// Notes any operator or declared size in a word before the matrix.
    fn read_word(&mut self, word: &'a [u8], starts_a_line: bool) {
        let starts_an_expression = starts_a_line || matches!(word, [.., b'=' | b':']);
        if self.calls == 0 && starts_an_expression {
            self.operation = None;
        }
        let ends_in_an_operator = word.last().is_some_and(|mark| b"~-+*^@".contains(mark));
        let is_a_negation = matches!(word, [b'~' | b'-', ..] | [.., b'=', b'!'] | b"!" | b"not");
        if ends_in_an_operator || is_a_negation {
            self.operation = Some(word);
        }
        let declared = declared_size(word);
        if starts_a_line || declared.rows.is_some() || declared.columns.is_some() {
            self.declared = declared;
        }
    }
}

/// Whether the tokens start with a bracket and then a value, or a word and a comma. A viewer's
/// `[[ ZOOM 8 ]]` has neither.
pub fn starts_a_row(mut tokens: Tokens) -> bool {
    skip_constructor(&mut tokens);
    let Open(_) = tokens.advance() else { return false };
    let Word(word) = tokens.advance() else { return false };
    is_value(word) || tokens.current == Comma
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

/// The size that the indices of a name such as `board[3][5]` declare.
fn declared_size(name: &[u8]) -> DeclaredSize {
    const LONGEST: usize = 200;
    let mut indices = name[..name.len().min(LONGEST)].split(|&byte| byte == b'[').skip(1);
    let size = |index: &[u8]| number::integer(index.split(|&byte| byte == b']').next()?);
    match (indices.next(), indices.next()) {
        (Some(rows), Some(columns)) => DeclaredSize { rows: size(rows), columns: size(columns) },
        _ => DeclaredSize::default(),
    }
}
