//! Splitting a line of a table into fields, and what a field means.

use crate::format::shared::lines::{Line, span, span_back};
use crate::format::shared::number;

/// In order of precedence: beside any of the others, a comma is a decimal point.
const MARKS: [u8; 4] = *b";\t|,";

#[derive(Clone, Copy, PartialEq)]
pub enum Separator {
    Mark(u8),
    Blanks,
    /// Every character is a cell.
    Nothing,
}

impl Separator {
    pub fn of(line: Line) -> Self {
        let text = filled_part(line).trim_ascii();
        let separates = |mark| field_length(text, |byte| byte == mark) < text.len();
        match MARKS.into_iter().find(|&mark| text.contains(&mark) && separates(mark)) {
            Some(mark) => Self::Mark(mark),
            None if text.iter().copied().all(|byte| byte.is_ascii_digit()) => Self::Nothing,
            None => Self::Blanks,
        }
    }

    /// The fields of a line, without the empty ones at its end.
    pub fn fields(self, line: Line<'_>) -> impl Iterator<Item = &[u8]> + Clone {
        let mut rest = filled_part(line);
        std::iter::from_fn(move || {
            if !matches!(self, Self::Mark(_)) {
                rest = rest.trim_ascii_start();
            }
            let (length, gap) = match self {
                _ if rest.is_empty() => return None,
                // Nearly every field is one digit, which needs no scan.
                Self::Mark(mark) if rest[0].is_ascii_digit() && rest.get(1) == Some(&mark) => {
                    return rest.split_off(..2).map(|field| &field[..1]);
                }
                Self::Mark(mark) => (field_length(rest, |byte| byte == mark), 1),
                Self::Blanks => (field_length(rest, |byte| byte.is_ascii_whitespace()), 1),
                Self::Nothing => (1, 0),
            };
            let field = unquoted(&rest[..length]);
            rest = rest.get(length + gap..).unwrap_or_default();
            Some(field)
        })
    }
}

/// Whether a line starts or ends with an empty field. A tab is one only where tabs may be the
/// separators, and so are not the bars at the sides of a Markdown table.
pub fn has_empty_end(line: Line, tabs_count: bool) -> bool {
    let inner = line.text.strip_prefix(b"| ").and_then(|text| text.strip_suffix(b" |"));
    let text = inner.unwrap_or(line.untrimmed);
    let is_filler = |byte| is_padding(byte) || byte == b'"';
    let ends = [&text[..span(text, is_filler)], &text[text.len() - span_back(text, is_filler)..]];
    ends.iter().any(|end| {
        end.iter().any(|mark| MARKS.contains(mark) && (tabs_count || *mark != b'\t'))
            || end.windows(2).any(|pair| pair == b"\"\"")
    })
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

#[inline]
fn unquoted(field: &[u8]) -> &[u8] {
    match field.trim_ascii() {
        [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => inner.trim_ascii(),
        field => field,
    }
}

/// Whether a field is a live cell, if it is a cell at all.
#[inline]
pub fn cell(field: &[u8]) -> Option<bool> {
    match field {
        // One arm for both digits avoids a branch that no processor could predict.
        [digit @ b'0'..=b'1'] => Some(*digit == b'1'),
        // `1,000` may be a thousand, and `01` may be two cells that lack a separator.
        b"1,000" | [b'0', b'0'..=b'9', ..] => None,
        [whole, b',', fraction @ ..] if fraction.len() < 32 => {
            number::bit(&[&[*whole, b'.'], fraction].concat())
        }
        _ if field.eq_ignore_ascii_case(b"true") => Some(true),
        _ if field.eq_ignore_ascii_case(b"false") => Some(false),
        _ => number::bit(field),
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
    let lacks_a_separator =
        |at| field.split_at_checked(at).is_some_and(|(one, other)| is_word(one) && is_word(other));
    is_number || is_word(field) || ["true".len(), "false".len()].into_iter().any(lacks_a_separator)
}

/// Whether a field is a spreadsheet's `#N/A`, `#DIV/0!` or the like, and not the start of a comment.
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
