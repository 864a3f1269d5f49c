//! Unwrapping a body, and reading the pattern in it.

use super::fields::Fields;
use super::output::Output;
use super::setup::{Echo, Setup};
use super::state::State;
use super::task::Task;
use super::value::Value;
use super::{Limits, Request};
use crate::budget::{Budget, Buffer};
use crate::error::{Code, Result};
use crate::format::{self, Document, Input, Settings, Sink, gzip, json, text};
use crate::pattern::Grid;

pub fn decode(request: Request, limits: Limits, budget: &Budget) -> Result<(State, Task, Output)> {
    let unwrapped = unwrap(&request, limits, budget)?;
    let text = text::without_bom(unwrapped.as_deref().unwrap_or(&request.body));
    let is_json = json::is_json(text, budget)?;
    let json = if is_json { json::Body::read(text, budget)? } else { json::Body::default() };
    let json_fields = json.texts(text)?;
    let fields = Fields::new(request.route, &json_fields, &request.query)?;

    let source = match Source::in_fields(&fields, json.board)? {
        Some(source) => source,
        None if !is_json => Source::file(text, request.is_form, budget)?,
        None => {
            return Err(Code::InvalidRequest.because(
                "The request has no cells. Give `board`, `cells` or `pattern`; a reply to \
                 `output=none` has none of them, and cannot be posted back.",
            ));
        }
    };
    let mut setup = Setup::read(&fields, budget)?;
    if let Source::Cells(_) = source {
        setup.echo = Echo::read(&Fields::new(request.route, &json_fields, "")?, &fields);
    }
    let task = Task::read(&fields, limits)?;
    let document = source.read(Settings::new(setup.spelling), budget)?;
    let output = Output::read(&fields, &document.cells)?;
    let state = setup.apply(document, |grid| match task {
        Task::Render(_) => Ok(()),
        _ => output.check_size(grid, &Sink::new(limits.max_reply, budget)),
    })?;
    State::check_counter(state.world.generation(), task.generations())?;
    Ok((state, task, output))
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

enum Source<'a> {
    /// It was read on the way, but its faults come after those of the other fields.
    Board(Result<Grid>),
    Cells(Value<'a>),
    Pattern(Value<'a>),
    File(&'a [u8]),
}

impl<'a> Source<'a> {
    fn in_fields(fields: &'a Fields, board: Option<Result<Grid>>) -> Result<Option<Self>> {
        match ["board", "cells", "pattern"].map(|name| fields.get(name)) {
            [None, None, None] => Ok(None),
            [Some(_), None, None] => Ok(board.map(Self::Board)),
            [None, Some(value), None] => Ok(Some(Self::Cells(value))),
            [None, None, Some(value)] => Ok(Some(Self::Pattern(value))),
            [Some(first), Some(second), _]
            | [Some(first), _, Some(second)]
            | [_, Some(first), Some(second)] => {
                let detail = format!(
                    "The request has both `{}` and `{}`. Keep one.",
                    first.name, second.name
                );
                Err(second.locate(Code::InvalidRequest.because(detail)))
            }
        }
    }

    fn file(body: &'a [u8], is_form: bool, budget: &Budget) -> Result<Self> {
        if text::is_blank(body, budget)? {
            return Err(Code::Malformed.because(
                "The body is empty. Send JSON such as {\"board\": [[0,1],[1,1]]} or a pattern \
                 file, or put `pattern` in the query.",
            ));
        }
        // `curl -d @file` strips line breaks, and what is left may still read as some other pattern.
        let is_one_line = memchr::memchr2(b'\n', b'\r', body).is_none();
        if is_form && is_one_line && !format::is_headerless_rle(body, budget)? {
            return Err(Code::InvalidPattern.because(
                "The body is not JSON and has no line break, which is what `curl -d` makes of a \
                 file. Send it with `curl --data-binary @file`.",
            ));
        }
        Ok(Self::File(body))
    }

    fn read(self, settings: Settings, budget: &Budget) -> Result<Document> {
        let cells = match self {
            Self::Board(board) => Input::Board(board?),
            Self::Cells(value) => Input::List(json::cells::read(value.text.as_bytes(), budget)?),
            Self::Pattern(value) => {
                return value
                    .text(budget, |text| format::read_file(text.as_bytes(), settings, budget));
            }
            Self::File(file) => return format::read_file(file, settings, budget),
        };
        Ok(Document { cells, settings })
    }
}
