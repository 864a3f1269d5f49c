//! Run-length encoding, the format of LifeWiki and Golly: `x = 3, y = 3` and then `bo$2bo$3o!`.

mod body;
mod header;
mod short_runs;
mod write;

pub(super) use body::is_body;
pub(super) use header::is_header;
pub use write::write;

use super::document::{Anchor, Content, Document, Settings, invalid};
use super::lines::{self, Line};
use super::meter::Meter;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use header::Header;

pub(super) fn read(text: &[u8], mut settings: Settings, meter: &Meter) -> Result<Document> {
    let mut header = Header::default();
    let mut lines = lines::lines(text, meter).peekable();
    while let Some(&Ok(line)) = lines.peek()
        && header.read(line, &mut settings).map_err(|error| line.locate(error))?
    {
        lines.next();
    }
    if let Some((rule, line)) = header.rule.or(header.comment_rule) {
        settings.set_rule(rule, line)?;
    }
    let claimed = Rect::new(Point::ORIGIN, header.width, header.height);
    if let Some(line) = header.line.filter(|_| lines.peek().is_none() && !claimed.is_empty()) {
        let detail = "No cells follow the header. Start them on a new line, and end them with `!`.";
        return Err(invalid(detail).on_line(line));
    }

    let lines = lines.filter(|line| line.as_ref().copied().map_or(true, Line::has_content));
    let cells = body::read(lines, header.position.unwrap_or_default(), &settings, meter.budget)?;
    let anchor = match header.position {
        Some(_) => Anchor::Coordinates { corner: header.position },
        None => Anchor::Claimed(claimed),
    };
    Ok(Document { content: Content::File(cells, anchor), settings })
}
