//! Reading the cells of a request, from whichever field or file has them.

use bytes::Bytes;

use crate::api::request::state_fields::SourceFields;
use crate::api::request::values::{JsonCells, LongText, SoupSeed};
use crate::api::request::{Delivery, Given, Request};
use crate::error::{Cause, Code, Error, Result};
use crate::format::{Content, Document, File, Settings, bitmap, json};
use crate::geometry::Rect;
use crate::pattern::{Hashsoup, Soup};

const DEFAULT_DENSITY: f64 = 0.5;

/// Where the cells of a request come from.
#[derive(Clone, Copy)]
pub enum Source {
    Board,
    Cells(Given<JsonCells>),
    Pattern(Given<LongText>),
    Bits(Given<JsonCells>),
    Soup {
        seed: Given<SoupSeed>,
        density: f64,
    },
    Hashsoup(Hashsoup),
    /// The body is a pattern file.
    File,
}

impl Source {
    /// Finds the one source of a request. Two are an error, and so is an option of another source.
    pub(super) fn choose(fields: &SourceFields, request: &Request) -> Result<Self> {
        let SourceFields { board, cells, pattern, bits, soup, density, symmetry, .. } = *fields;
        let hashsoup = fields.hashsoup.as_ref();
        let chance = density.map_or(DEFAULT_DENSITY, |density| density.value.0);
        let candidates = [
            board.map(|field| field.with(Self::Board)),
            cells.map(|field| field.with(Self::Cells(field))),
            pattern.map(|field| field.with(Self::Pattern(field))),
            bits.map(|field| field.with(Self::Bits(field))),
            soup.map(|seed| seed.with(Self::Soup { seed, density: chance })),
            hashsoup.map(|seed| {
                let symmetry = symmetry.map(|symmetry| symmetry.value).unwrap_or_default();
                seed.with(Self::Hashsoup(Hashsoup::new(&seed.value.0, symmetry)))
            }),
        ];
        let mut given = candidates.into_iter().flatten();
        let chosen = given.next();
        if let (Some(first), Some(second)) = (chosen, given.next()) {
            let first = format!("`{}`", request.name_of(first));
            return Err(second_source(&first, second, request));
        }
        // A `pattern` in the query replaces a file, as it replaces the `pattern` of a JSON body.
        if let Some(chosen) = chosen
            && pattern.is_none()
            && request.pattern_file().is_some()
        {
            return Err(second_source("a file", chosen, request));
        }
        if let (Some(density), None) = (density, soup) {
            let detail = "`density` is an option of `soup`. Give that a seed, or remove it.";
            return Err(request.refuse(density, detail));
        }
        if let (Some(symmetry), None) = (symmetry, hashsoup) {
            let detail = "`symmetry` is an option of `hashsoup`. Give that a seed, or remove it.";
            return Err(request.refuse(symmetry, detail));
        }
        match chosen {
            Some(chosen) => Ok(chosen.value),
            None if request.body_has_fields => Err(no_cells()),
            None => Ok(Self::File),
        }
    }

    /// Reads the cells. `size` is the request's `width` and `height`, and `settings` has its rule.
    pub(super) fn read(
        self,
        request: &mut Request,
        size: Option<Rect>,
        settings: Settings,
    ) -> Result<Document> {
        let rows = request.board.take();
        let budget = &request.budget;
        let content = match self {
            Self::Board => {
                let rows = rows.ok_or_else(no_cells)??;
                Content::Board(rows.into_rectangle()?)
            }
            Self::Cells(field) => Content::List(json::cells::read(request.json_of(field), budget)?),
            Self::Bits(field) => {
                let size = size.ok_or_else(|| needs_a_size(field, request))?;
                let read = |text: Bytes| bitmap::read_base64(&text, size, budget);
                Content::Board(request.read_string(field, read)?)
            }
            Self::Soup { seed, density } => {
                let area = size.ok_or_else(|| needs_a_size(seed, request))?;
                Content::Soup(Soup { area, seed: seed.value.0, density })
            }
            Self::Hashsoup(soup) => Content::List(soup.to_tree(budget)?),
            Self::Pattern(field) => return read_pattern(field, request, settings),
            Self::File => return read_body_as_file(request, settings),
        };
        Ok(Document { content, settings })
    }
}

fn read_pattern(field: Given<LongText>, request: &Request, settings: Settings) -> Result<Document> {
    request.read_string(field, |text| {
        let file = File::recognise(text, &request.budget)?;
        let document = file.read(settings)?;
        file.check_prose(&document.settings)?;
        Ok(document)
    })
}

fn read_body_as_file(request: &Request, settings: Settings) -> Result<Document> {
    let file = request.pattern_file().ok_or_else(Request::no_input)?;
    // Without its line breaks, a file may still read as some other pattern.
    if request.delivery == Delivery::AsAForm && file.may_lack_line_breaks() {
        let error = Code::InvalidPattern.because("The input is not JSON and has no line break.");
        return Err(error.caused_by(Cause::LostLineBreaks));
    }
    file.read(settings)
}

fn second_source(first: &str, second: Given<Source>, request: &Request) -> Error {
    let name = request.name_of(second);
    request.refuse(second, format!("The request has both {first} and `{name}`. Keep one."))
}

fn no_cells() -> Error {
    Code::InvalidRequest.because(
        "The request has no cells. Give `board`, `cells` or `pattern`, or else `bits`, `soup` or \
         `hashsoup`. A reply to `output=none` has none of them, and is not a state.",
    )
}

fn needs_a_size<T: Copy>(field: Given<T>, request: &Request) -> Error {
    let name = request.name_of(field);
    request.refuse(field, format!("`{name}` needs a `width` and a `height`."))
}
