//! The words above a pattern. They are skipped, but only if nothing in them would be lost.

use crate::error::{Error, Result, quote};
use crate::format::input::recognise::declared_by;
use crate::format::shared::document::{Settings, invalid};
use crate::format::shared::lines::{Line, Lines, span, words};
use crate::format::shared::number;
use crate::rule;

/// The lines of a file whose `header` is on that line, without the prose above it.
pub fn skip(mut lines: Lines, header: usize) -> Result<Lines> {
    let (mut below, mut has_prose) = (lines.clone(), false);
    while let Some(line) = below.next().transpose()?.filter(|line| line.number < header) {
        has_prose |= !line.is_blank_or_comment();
    }
    // A file's own text after its end is ignored, but a post may well have two patterns.
    if has_prose && let Some(second) = below.first(|line| declared_by(line).is_some())? {
        return Err(second.locate(invalid("A second pattern starts here. Send one at a time.")));
    }
    lines.header = header;
    Ok(lines)
}

/// Refuses prose that names another rule than Life. A comment may name any.
pub fn check_rule<'a>(mut lines: impl Iterator<Item = Result<Line<'a>>>) -> Result<()> {
    lines.try_for_each(|line| {
        let line = line?;
        let start = &line.as_str()[..line.as_str().floor_char_boundary(LONGEST_PROSE)];
        match rule::named_in(start).filter(|_| !is_comment(line)) {
            Some(name) => Err(line.locate(invalid(format!(
                "The text names the rule {}, but the pattern does not. Give `rule` to say which is meant.",
                quote(name)
            )))),
            None => Ok(()),
        }
    })
}

/// Whether a line is a comment of some format or programming language.
pub fn is_comment(line: Line) -> bool {
    matches!(line.text, [b'#' | b'!' | b'%', ..] | [b'/', b'/' | b'*', ..])
}

/// A line is judged from at most this many bytes.
const LONGEST_PROSE: usize = 2000;

pub fn holds_a_row(title: Line) -> Error {
    title.locate(invalid(format!(
        "{} may hold a row after its words. Put the row on a line of its own, or else make the line \
         a comment with `!` above a picture or `#` above a table.",
        quote(title.text)
    )))
}

pub fn is_underline(line: Line) -> bool {
    matches!(line.text, [first @ (b'-' | b'='), _, _, ..] if line.text.iter().all(|mark| mark == first))
}

/// The two whole numbers of a line that has nothing else, such as the `4 6` above a board.
pub fn size_in(line: Line) -> Option<[i128; 2]> {
    let mut numbers = words(line.text).flat_map(|word| word.split(|byte| b",;".contains(byte)));
    let mut next = || numbers.find(|word| !word.is_empty());
    let side = |word: &[u8]| number::integer(word).filter(|_| word.iter().all(u8::is_ascii_digit));
    let size = [side(next()?)?, side(next()?)?];
    next().is_none().then_some(size)
}

/// Takes the counter from the Life kata's `Generation 7:` or `Gen: 7`, which stands above a size.
pub fn read_counter(title: Line, settings: &mut Settings) -> Result<()> {
    let rest = title.after("Generation").or(title.after("Gen")).unwrap_or_default();
    let counter = &rest[span(rest, |byte| b" :".contains(&byte))..];
    if counter.first().is_some_and(u8::is_ascii_digit) {
        settings
            .set_generation(counter.strip_suffix(b":").unwrap_or(counter))
            .map_err(|error| title.locate(error))?;
    }
    Ok(())
}
