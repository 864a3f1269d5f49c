//! The words above a pattern. They are skipped, but only if nothing in them would be lost.

use super::declaration::declared_by;
use crate::error::{Error, Result, quote};
use crate::format::shared::document::{Settings, invalid};
use crate::format::shared::lines::{Line, Lines, span};
use crate::format::shared::number;
use crate::rule;

/// The lines of a file whose header is on `header_line`, without the prose above that.
pub fn skip(mut lines: Lines, header_line: usize) -> Result<Lines> {
    let mut below = lines.clone();
    let mut has_prose = false;
    for line in &mut below {
        let line = line?;
        if line.number >= header_line {
            break;
        }
        has_prose |= !line.is_blank_or_comment();
    }
    // A file's own text after its end is ignored, but a post may well have two patterns.
    if has_prose && let Some(second) = below.first(|line| declared_by(line).is_some())? {
        return Err(second.locate(invalid("A second pattern starts here. Send one at a time.")));
    }
    lines.header_line = header_line;
    Ok(lines)
}

/// Refuses a line of prose that names another rule than Life. A comment may name any rule.
pub fn check_rule(line: Line) -> Result<()> {
    /// A line is judged from at most this many bytes.
    const LONGEST_PROSE: usize = 2000;
    if is_comment(line) {
        return Ok(());
    }
    let text = line.as_str();
    let start = &text[..text.floor_char_boundary(LONGEST_PROSE)];
    let Some(name) = rule::named_in(start) else { return Ok(()) };
    Err(line.locate(invalid(format!(
        "The text names the rule {}, but the pattern does not. Give `rule` to say which is meant.",
        quote(name)
    ))))
}

/// Whether a line is a comment of some format or programming language.
pub fn is_comment(line: Line) -> bool {
    matches!(line.text, [b'#' | b'!' | b'%', ..] | [b'/', b'/' | b'*', ..])
}

/// The error for a title that may have a row of cells in it.
pub fn holds_a_row(title: Line) -> Error {
    title.locate(invalid(format!(
        "{} may hold a row after its words. Put the row on a line of its own, or else make the line \
         a comment with `!` above a picture or `#` above a table.",
        quote(title.text)
    )))
}

/// Whether a line is three or more `-`, or three or more `=`.
pub fn is_underline(line: Line) -> bool {
    let [first @ (b'-' | b'='), _, _, ..] = line.text else { return false };
    line.text.iter().all(|mark| mark == first)
}

/// The two whole numbers of a line that has nothing else, such as the `4 6` above a board.
pub fn size_in(line: Line) -> Option<[i128; 2]> {
    let is_separator = |byte: &u8| byte.is_ascii_whitespace() || b",;".contains(byte);
    let mut words = line.text.split(is_separator).filter(|word| !word.is_empty());
    let mut size = [0; 2];
    for side in &mut size {
        let word = words.next()?;
        if !word.iter().all(u8::is_ascii_digit) {
            return None;
        }
        *side = number::integer(word)?;
    }
    words.next().is_none().then_some(size)
}

/// Takes the counter from the Life kata's `Generation 7:` or `Gen: 7`, which stands above a size.
pub fn read_counter(title: Line, settings: &mut Settings) -> Result<()> {
    let rest = title.after("Generation").or(title.after("Gen")).unwrap_or_default();
    let counter = &rest[span(rest, |byte| b" :".contains(&byte))..];
    if counter.first().is_some_and(u8::is_ascii_digit) {
        let counter = counter.strip_suffix(b":").unwrap_or(counter);
        settings.set_generation(counter).map_err(|error| title.locate(error))?;
    }
    Ok(())
}
