//! Splitting a line of a table into fields, and what a field means.

use crate::format::shared::cell::cell;
use crate::format::shared::lines::{Line, span, span_back};

/// The marks that may separate fields, in order of precedence. The comma is last, since beside any
/// of the others it is a decimal point.
const MARKS: [u8; 4] = *b";\t|,";

/// What stands between the fields of a line.
#[derive(Clone, Copy, PartialEq)]
pub enum Separator {
    Mark(u8),
    Blanks,
    /// Every character is a cell.
    Nothing,
}

impl Separator {
    /// The separator that a line uses.
    pub fn of(line: Line) -> Self {
        let text = filled_part(line).trim_ascii();
        let separates = |mark| field_length(text, |byte| byte == mark) < text.len();
        for mark in MARKS {
            if text.contains(&mark) && separates(mark) {
                return Self::Mark(mark);
            }
        }
        if text.iter().all(u8::is_ascii_digit) { Self::Nothing } else { Self::Blanks }
    }

    /// The fields of a line, without the empty ones at its end.
    pub fn fields(self, line: Line<'_>) -> impl Iterator<Item = &[u8]> + Clone {
        let mut rest = filled_part(line);
        std::iter::from_fn(move || {
            if !matches!(self, Self::Mark(_)) {
                rest = rest.trim_ascii_start();
            }
            if rest.is_empty() {
                return None;
            }
            let length = match self {
                // Nearly every field is one digit, which needs no scan.
                Self::Mark(mark) if rest[0].is_ascii_digit() && rest.get(1) == Some(&mark) => {
                    return rest.split_off(..2).map(|field| &field[..1]);
                }
                Self::Mark(mark) => field_length(rest, |byte| byte == mark),
                Self::Blanks => field_length(rest, |byte| byte.is_ascii_whitespace()),
                Self::Nothing => 1,
            };
            let separator_length = usize::from(self != Self::Nothing);
            let field = unquoted(&rest[..length]);
            rest = rest.get(length + separator_length..).unwrap_or_default();
            Some(field)
        })
    }
}

/// Whether a line starts or ends with an empty field. A tab makes such a field only if
/// `tabs_count`. The bars at the sides of a Markdown table make none.
pub fn has_empty_end(line: Line, tabs_count: bool) -> bool {
    let inner = line.text.strip_prefix(b"| ").and_then(|text| text.strip_suffix(b" |"));
    let text = inner.unwrap_or(line.untrimmed);
    let is_filler = |byte| is_padding(byte) || byte == b'"';
    let is_separator = |mark: &u8| MARKS.contains(mark) && (tabs_count || *mark != b'\t');
    let has_an_empty_field = |filler: &[u8]| {
        filler.iter().any(is_separator) || filler.windows(2).any(|pair| pair == b"\"\"")
    };
    let start = &text[..span(text, is_filler)];
    let end = &text[text.len() - span_back(text, is_filler)..];
    has_an_empty_field(start) || has_an_empty_field(end)
}

/// Whether a byte only stands between or around fields.
pub fn is_padding(byte: u8) -> bool {
    MARKS.contains(&byte) || byte.is_ascii_whitespace()
}

/// A line without the empty fields at its end. A spreadsheet that took a whole row for one value
/// puts it in quotes, which go too.
fn filled_part(line: Line<'_>) -> &[u8] {
    let mut text = line.untrimmed;
    while let [rest @ .., b',' | b';' | b'\t', b'"', b'"'] = text {
        text = rest;
    }
    let text = &text[..text.len() - span_back(text, is_padding)];
    match text.trim_ascii_start() {
        [b'"', inner @ .., b'"'] if !inner.contains(&b'"') => inner,
        _ => text,
    }
}

/// The distance to the first separator that is not in quotes.
#[inline]
fn field_length(text: &[u8], separates: impl Fn(u8) -> bool) -> usize {
    let mut in_quotes = false;
    span(text, |byte| {
        in_quotes ^= byte == b'"';
        in_quotes || !separates(byte)
    })
}

/// A field without the blanks and quotes around it.
#[inline]
fn unquoted(field: &[u8]) -> &[u8] {
    match field.trim_ascii() {
        [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => inner.trim_ascii(),
        field => field,
    }
}

/// Whether a field is a cell but for letters that look like its digits, as in `O` or `l.O`.
pub fn is_lookalike(field: &[u8]) -> bool {
    const LONGEST: usize = 32;
    let as_digit = |&byte: &u8| match byte {
        b'O' | b'o' => b'0',
        b'I' | b'l' => b'1',
        _ => byte,
    };
    field.len() <= LONGEST && cell(&field.iter().map(as_digit).collect::<Vec<_>>()).is_some()
}

/// Whether a field is how pictures or R abbreviate a cell.
pub fn is_symbol(field: &[u8]) -> bool {
    matches!(field, [b'.' | b'*' | b'x' | b'X' | b'T' | b'F'])
}

/// Whether a field is meant as data, even if it is no valid cell.
pub fn is_value(field: &[u8]) -> bool {
    const WORDS: [&str; 8] = ["true", "false", "nan", "na", "n/a", "null", "none", "inf"];
    let is_number = field.first().is_some_and(|first| !first.is_ascii_alphabetic())
        && field.iter().copied().any(|byte| byte.is_ascii_digit())
        && field.iter().copied().all(|byte| b"0123456789+-.,eE".contains(&byte));
    let is_word = |text: &[u8]| WORDS.iter().any(|word| text.eq_ignore_ascii_case(word.as_bytes()));
    // Such as `TrueFalse`, which lacks a separator.
    let is_two_words =
        |at| field.split_at_checked(at).is_some_and(|(one, other)| is_word(one) && is_word(other));
    is_number || is_word(field) || is_two_words("true".len()) || is_two_words("false".len())
}

/// Whether a field is a spreadsheet's `#N/A`, `#DIV/0!` or the like, and not the start of a
/// comment.
pub fn is_failed_formula(field: &[u8]) -> bool {
    match field {
        b"#N/A" | b"#NV" => true,
        [b'#', name @ .., b'!' | b'?'] => {
            !name.is_empty()
                && name.iter().copied().all(|mark| matches!(mark, b'A'..=b'Z' | b'/' | b'0'))
        }
        _ => false,
    }
}
