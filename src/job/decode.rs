//! Unwrapping a body, and reading the pattern in it.

use super::fields::{Fields, Value};
use super::options::{Format, Options};
use super::state::{Setup, State};
use super::{Limits, Request};
use crate::budget::{Budget, Buffer};
use crate::error::{Code, Result};
use crate::format::{self, Cells, Document, Settings, gzip, json, text};
use crate::pattern::Grid;

pub fn decode(request: Request, limits: Limits, budget: &Budget) -> Result<(State, Options)> {
    let unwrapped = unwrap(&request, limits, budget)?;
    let text = text::without_bom(unwrapped.as_deref().unwrap_or(&request.body));

    let mut json = json::is_json(text).then(|| json::Body::read(text, budget)).transpose()?;
    let board = json.as_mut().and_then(|json| json.board.take());
    let mut fields = Fields::new(request.route);
    if let Some(json) = &json {
        fields.add_json(&json.fields(budget)?)?;
    }
    fields.add_query(&request.query)?;
    let file = (json.is_none() && !text.trim_ascii().is_empty()).then_some(text);

    let source = match (fields.get("board"), fields.get("cells"), fields.get("pattern"), file) {
        (Some(value), None, None, _) => Source::Board(value, board),
        (None, Some(value), None, _) => Source::Cells(value),
        (None, None, Some(value), _) => Source::Pattern(value),
        (None, None, None, Some(file)) => Source::File(check_line_breaks(file, request.is_form)?),
        (None, None, None, None) if json.is_none() => {
            let detail = r#"The body is empty. Send a pattern file, or JSON such as {"board": [[0,1],[1,1]]}."#;
            return Err(Code::Malformed.because(detail));
        }
        _ => {
            let detail = "A request needs exactly one of `board`, `cells` and `pattern`.";
            return Err(Code::InvalidRequest.because(detail));
        }
    };
    let setup = Setup::read(&fields, budget)?;
    let mut options = Options::read(&fields, limits, budget)?;
    let document = source.read(Settings::new(setup.spelling), budget)?;
    options.output.format.get_or_insert(match document.cells {
        Cells::Board(_) => Format::Board,
        Cells::List(_) => Format::Cells,
        Cells::File(..) => Format::Rle,
        Cells::Macrocell(_) => Format::Macrocell,
    });
    let state = setup.apply(document, |grid| options.check_grid(grid, limits, budget))?;
    State::check_counter(state.generation, options.task.generations())?;
    Ok((state, options))
}

/// Undoes gzip and UTF-16. `None` if the body is plain already.
fn unwrap(request: &Request, limits: Limits, budget: &Budget) -> Result<Option<Buffer<u8>>> {
    let mut plain: Option<Buffer<u8>> = None;
    // A .gz file may be compressed once more for the journey.
    for is_declared in [request.is_gzipped && !request.body.is_empty(), false] {
        let bytes = plain.as_deref().unwrap_or(&request.body);
        if is_declared || gzip::has_signature(bytes) {
            let decompressed = gzip::decompress(bytes, limits.max_body, budget)?;
            plain = Some(decompressed.ok_or_else(|| limits.body_too_large())?);
        }
    }
    Ok(text::from_utf16(plain.as_deref().unwrap_or(&request.body), budget)?.or(plain))
}

/// `curl -d @file` strips line breaks, and what is left may still read as some other pattern.
fn check_line_breaks(file: &[u8], is_form: bool) -> Result<&[u8]> {
    if is_form && memchr::memchr2(b'\n', b'\r', file).is_none() && !format::is_headerless_rle(file)
    {
        return Err(Code::InvalidPattern.because(
            "The body is not JSON and has no line break, which is what `curl -d` makes of a file. \
             Send it with `curl --data-binary @file`.",
        ));
    }
    Ok(file)
}

enum Source<'a> {
    /// With the grid, if it was read on the way.
    Board(Value<'a>, Option<Grid>),
    Cells(Value<'a>),
    Pattern(Value<'a>),
    File(&'a [u8]),
}

impl Source<'_> {
    fn read(self, settings: Settings, budget: &Budget) -> Result<Document> {
        let cells = match self {
            Self::Board(_, Some(grid)) => Cells::Board(grid),
            Self::Board(value, None) => Cells::Board(json::board::read(value.raw(), budget)?.0),
            Self::Cells(value) => Cells::List(json::cells::read(value.raw(), budget)?),
            Self::Pattern(value) => {
                return value
                    .text(budget, |text| format::read_file(text.as_bytes(), settings, budget));
            }
            Self::File(file) => return format::read_file(file, settings, budget),
        };
        Ok(Document { cells, settings })
    }
}
