//! Run-length encoding, the format of LifeWiki and Golly: `x = 3, y = 3` and then `bo$2bo$3o!`.

mod body;
mod header;
mod short_runs;
mod write;

pub(super) use body::is_body;
pub(super) use header::{is_full_header, is_header};
pub use write::write;

use crate::error::{Result, quote};
use crate::format::plaintext;
use crate::format::shared::document::{Anchor, Content, Document, Settings, invalid};
use crate::format::shared::lines::{Line, Lines};
use crate::geometry::{Point, Rect};
use header::Header;

/// Whether a text with no header is RLE: it starts with tags, and has a `$` or ends with `!`.
pub(super) fn is_bare(mut lines: Lines) -> Result<bool> {
    let first_content = lines.clone().first(Line::has_content)?;
    let has_bang_comment = first_content.is_some_and(|line| line.starts_with(b'!'));
    let Some(first) = lines.clone().first(|line| !line.is_blank_or_comment())? else {
        return Ok(false);
    };
    if !is_body(first.text) {
        return Ok(false);
    }
    // In plaintext, whose rows are tags too, `!` starts a comment.
    let may_be_plaintext = plaintext::is_row(first);
    let seems_plaintext = may_be_plaintext && has_bang_comment;
    let shows_rle = |line: Line| match line.text {
        [] | [b'#', ..] => false,
        [b'!', ..] => line.number > first.number && !may_be_plaintext,
        text => text.contains(&b'$') || (text.ends_with(b"!") && !seems_plaintext),
    };
    Ok(lines.first(shows_rle)?.is_some())
}

/// Whether the first `!` of a text is its last byte, so that it is one whole pattern.
pub(super) fn ends_at_its_first_bang(text: &[u8]) -> bool {
    memchr::memchr(b'!', text).is_some_and(|at| at + 1 == text.len())
}

/// Whether a line starts with tags and a `$`.
pub(super) fn starts_a_row(line: Line) -> bool {
    memchr::memchr(b'$', line.text).is_some_and(|end| end > 0 && is_body(&line.text[..=end]))
}

/// Whether a line is tags up to a `!`.
pub(super) fn is_last_line(line: Line) -> bool {
    !line.is_blank_or_comment() && line.text.contains(&b'!') && is_body(line.text)
}

/// Reads an RLE file, with or without a header.
pub(super) fn read(lines: Lines, mut settings: Settings) -> Result<Document> {
    let budget = lines.budget;
    let mut lines = lines.peekable();
    let mut header = Header::default();
    while let Some(&Ok(line)) = lines.peek()
        && header.read(line, &mut settings).map_err(|error| line.locate(error))?
    {
        lines.next();
    }
    if let Some(rule) = header.rule.or(header.comment_rule) {
        settings.set_rule(rule.text, rule.line)?;
    }
    let claimed = Rect::new(Point::ORIGIN, header.width, header.height);
    if let Some(line) = header.line
        && lines.peek().is_none()
        && !claimed.is_empty()
    {
        let detail = "No cells follow the header. Start them on a new line, and end them with `!`.";
        return Err(invalid(detail).on_line(line));
    }

    if header.line.is_none()
        && let Some(&Ok(first)) = lines.peek()
        && !is_body(first.text)
        && !starts_a_row(first)
    {
        return Err(first.locate(invalid(format!(
            "{} is not RLE. If the rest is, it needs a header such as `x = 3, y = 3`, on a line of \
             its own, to be told from the words above it.",
            quote(first.text)
        ))));
    }

    let lines = lines.filter(|line| match line {
        Ok(line) => line.has_content(),
        Err(_) => true,
    });
    let area = claimed.moved(header.position.unwrap_or_default());
    let cells = body::read(lines, area, &settings, budget)?;
    let anchor = match header.position {
        Some(_) => Anchor::Coordinates { corner: header.position },
        None => Anchor::Claimed(claimed),
    };
    Ok(Document { content: Content::File(cells, anchor), settings })
}
