//! Reading the cells of a request, from whichever field or file has them.

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use crate::api::request::values::{Chance, Count};
use crate::api::{Delivery, Request};
use crate::error::{Cause, Code, Result};
use crate::format::{Content, Document, File, Settings, bitmap, json};
use crate::geometry::Rect;
use crate::pattern::Soup;

#[derive(Deserialize, JsonSchema)]
#[allow(dead_code, reason = "the large fields are only declared here, and are read by name")]
pub struct SourceFields {
    /// Rows of 0 and 1, all of one length.
    #[schemars(with = "Option<Vec<Vec<u8>>>", extend("x-usage" = "body-only"))]
    board: Option<IgnoredAny>,
    /// Live cells as [x, y].
    #[schemars(with = "Option<Vec<[i64; 2]>>", extend("x-usage" = "body-only"))]
    cells: Option<IgnoredAny>,
    /// The text of a pattern file, or a name such as glider, in place of a file.
    #[schemars(with = "Option<String>", extend("x-usage" = "text"))]
    pattern: Option<IgnoredAny>,
    /// The rows in base64. Each fills whole bytes, with its first cell in the top bit.
    #[schemars(with = "Option<String>", extend("x-usage" = "body-only"))]
    bits: Option<IgnoredAny>,
    /// The seed of a random board, in place of a file. It needs a width and a height.
    soup: Option<Count<0, { i64::MAX as u64 }>>,
    /// The chance that a cell of a soup lives, from 0 to 1. The default is 0.5.
    density: Option<Chance>,
}

/// `size` is the request's `width` and `height`.
pub fn read(request: &mut Request, size: Option<Rect>, settings: Settings) -> Result<Document> {
    check_for_one(request)?;
    let (board, request) = (request.board.take(), &*request);
    let budget = &request.budget;
    let size_of = |name: &str| {
        let error =
            || Code::InvalidRequest.because(format!("`{name}` needs a `width` and a `height`."));
        size.ok_or_else(|| request.locate(name, error()))
    };
    let content = if let Some(rows) = board {
        Content::Board(rows?.into_rectangle()?)
    } else if let Some(cells) = request.field("cells") {
        Content::List(json::cells::read(&cells.json, budget)?)
    } else if let Some(bits) = request.field("bits") {
        let size = size_of("bits")?;
        Content::Board(bits.read_string(budget, |text| bitmap::read_base64(&text, size, budget))?)
    } else if let Some(pattern) = request.field("pattern") {
        return pattern.read_string(budget, |text| {
            let file = File::recognise(text, budget)?;
            let document = file.read(settings)?;
            file.check_prose(&document.settings).map(|()| document)
        });
    } else if let SourceFields { soup: Some(seed), density, .. } = request.options()? {
        let density = density.map_or(0.5, |density| density.0);
        Content::Soup(Soup { area: size_of("soup")?, seed: seed.0, density })
    } else {
        return read_body_as_file(request, settings);
    };
    Ok(Document { content, settings })
}

fn check_for_one(request: &Request) -> Result<()> {
    let refuse =
        |name, detail: String| Err(request.locate(name, Code::InvalidRequest.because(detail)));
    let has_a_file = !request.is_json && !request.file.is_blank();
    let mut given =
        ["board", "cells", "pattern", "bits", "soup"].into_iter().filter(|name| request.has(name));
    match (given.next(), given.next()) {
        (Some(first), Some(second)) => {
            refuse(second, format!("The request has both `{first}` and `{second}`. Keep one."))
        }
        (Some("soup"), _) if has_a_file => {
            refuse("soup", "The request has both a file and `soup`. Keep one.".into())
        }
        (source, _) if request.has("density") && source != Some("soup") => refuse(
            "density",
            "`density` is an option of `soup`. Give that a seed, or remove it.".into(),
        ),
        (None, _) if request.is_json => Err(Code::InvalidRequest.because(
            "The request has no cells. Give `board`, `cells` or `pattern`, or else `bits` or \
             `soup`. A reply to `output=none` has none of them, and is not a state.",
        )),
        _ => Ok(()),
    }
}

fn read_body_as_file(request: &Request, settings: Settings) -> Result<Document> {
    check_not_empty(&request.file)?;
    // Without its line breaks, a file may still read as some other pattern.
    if request.delivery == Delivery::AsAForm && request.file.may_lack_line_breaks() {
        let error = Code::InvalidPattern.because("The input is not JSON and has no line break.");
        return Err(error.caused_by(Cause::LostLineBreaks));
    }
    request.file.read(settings)
}

pub fn check_not_empty(file: &File) -> Result<()> {
    if file.is_blank() {
        return Err(Code::Malformed.because("The input is empty.").caused_by(Cause::NoInput));
    }
    Ok(())
}
