//! Reading the cells of a request, from whichever field or file has them.

use schemars::JsonSchema;
use serde::Deserialize;

use super::fields::{Field, Fields, Origin};
use super::values::{Chance, Count};
use crate::budget::Budget;
use crate::error::{Cause, Code, Result, quote};
use crate::format::{self, Content, Document, Settings, bitmap, json, text};
use crate::geometry::Rect;
use crate::pattern::Soup;

#[derive(Deserialize, JsonSchema)]
pub struct SourceFields {
    /// Rows of 0 and 1, all of one length.
    #[schemars(with = "Option<Vec<Vec<u8>>>", extend("x-body-only" = true))]
    board: Option<Deferred>,
    /// Live cells as [x, y].
    #[schemars(with = "Option<Vec<[i64; 2]>>", extend("x-body-only" = true))]
    cells: Option<Deferred>,
    /// The text of a pattern file, in place of a file.
    #[schemars(with = "Option<String>")]
    pattern: Option<Deferred>,
    /// The rows in base64. Each fills whole bytes, with its first cell in the top bit.
    #[schemars(with = "Option<String>", extend("x-body-only" = true))]
    bits: Option<Deferred>,
    /// The seed of a random board, in place of a file. It needs a width and a height.
    soup: Option<Count<0, { i64::MAX as u64 }>>,
    /// The chance that a cell of a soup lives, from 0 to 1. The default is 0.5.
    density: Option<Chance>,
}

/// A field that may be most of the body, and so is read only after all options: by its index.
#[derive(Clone, Copy, Deserialize)]
pub struct Deferred(usize);

impl SourceFields {
    /// `size` is the request's `width` and `height`.
    pub fn read(
        &self,
        fields: &mut Fields,
        size: Option<Rect>,
        settings: Settings,
    ) -> Result<Document> {
        self.check_for_one(fields)?;
        let board = fields.take_board();
        let (fields, budget) = (&*fields, &fields.budget);
        let size_of = |name: &str| {
            let error = || {
                Code::InvalidRequest.because(format!("`{name}` needs a `width` and a `height`."))
            };
            size.ok_or_else(|| fields.locate(name, error()))
        };
        let content = if let Some(rows) = board {
            Content::Board(rows?.into_rectangle()?)
        } else if let Some(cells) = self.cells {
            Content::List(json::cells::read(cells.field(fields)?.text.as_bytes(), budget)?)
        } else if let Some(bits) = self.bits {
            let size = size_of("bits")?;
            Content::Board(
                bits.read_string(fields, |text| bitmap::read_base64(text, size, budget))?,
            )
        } else if let Some(seed) = self.soup {
            let density = self.density.map_or(0.5, |density| density.0);
            Content::Soup(Soup { area: size_of("soup")?, seed: seed.0, density })
        } else if let Some(pattern) = self.pattern {
            return pattern.read_string(fields, |text| {
                let text = text::without_bom(text.as_bytes());
                format::read_file(
                    format::unwrap(text, budget)?.as_deref().unwrap_or(text),
                    settings,
                    budget,
                )
            });
        } else {
            return read_body_as_file(fields, settings);
        };
        Ok(Document { content, settings })
    }

    pub fn is_bits(&self) -> bool {
        self.bits.is_some()
    }

    fn check_for_one(&self, fields: &Fields) -> Result<()> {
        let refuse =
            |name, detail: String| Err(fields.locate(name, Code::InvalidRequest.because(detail)));
        let sources = [
            ("board", self.board.is_some()),
            ("cells", self.cells.is_some()),
            ("pattern", self.pattern.is_some()),
            ("bits", self.bits.is_some()),
            ("soup", self.soup.is_some()),
        ];
        let mut given = sources.into_iter().filter_map(|(name, is_given)| is_given.then_some(name));
        match (given.next(), given.next()) {
            (Some(first), Some(second)) => {
                refuse(second, format!("The request has both `{first}` and `{second}`. Keep one."))
            }
            (Some("soup"), _)
                if !fields.is_json() && !text::is_blank(&fields.body, &fields.budget)? =>
            {
                refuse("soup", "The request has both a file and `soup`. Keep one.".into())
            }
            (source, _) if self.density.is_some() && source != Some("soup") => refuse(
                "density",
                "`density` is an option of `soup`. Give that a seed, or remove it.".into(),
            ),
            (None, _) if fields.is_json() => Err(Code::InvalidRequest.because(
                "The request has no cells. Give `board`, `cells` or `pattern`, or else `bits` or \
                 `soup`. A reply to `output=none` has none of them, and is not a state.",
            )),
            _ => Ok(()),
        }
    }
}

impl Deferred {
    pub fn field(self, fields: &Fields) -> Result<Field<'_>> {
        Ok(fields.all()?.swap_remove(self.0))
    }

    /// Gives `read` the text of a string, and its faults the place of this field.
    pub fn read_string<T>(
        self,
        fields: &Fields,
        read: impl FnOnce(&str) -> Result<T>,
    ) -> Result<T> {
        let field = self.field(fields)?;
        if field.origin == Origin::Option {
            return read(field.text);
        }
        let Some((text, _memory)) = json::string(field.text, &fields.budget)? else {
            let detail =
                format!("`{}` is {}, but must be a string.", field.name, quote(field.text));
            return Err(field.locate(Code::InvalidRequest.because(detail)));
        };
        read(&text).map_err(
            |error| if error.code.is_about_request() { field.locate(error) } else { error },
        )
    }
}

fn read_body_as_file(fields: &Fields, settings: Settings) -> Result<Document> {
    let (file, budget) = (&fields.body, &fields.budget);
    check_not_empty(file, budget)?;
    // Without its line breaks, a file may still read as some other pattern.
    let is_one_line = || memchr::memchr2(b'\n', b'\r', file).is_none();
    if fields.may_have_lost_line_breaks && is_one_line() && !format::is_whole_line(file, budget)? {
        let error = Code::InvalidPattern.because("The input is not JSON and has no line break.");
        return Err(error.caused_by(Cause::LostLineBreaks));
    }
    format::read_file(file, settings, budget)
}

pub fn check_not_empty(body: &[u8], budget: &Budget) -> Result<()> {
    if text::is_blank(body, budget)? {
        return Err(Code::Malformed.because("The input is empty.").caused_by(Cause::NoInput));
    }
    Ok(())
}
