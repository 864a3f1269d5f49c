//! Reading the cells of a request, from whichever field or file has them.

use schemars::JsonSchema;
use serde::Deserialize;

use super::fields::{Field, Fields, Origin};
use crate::budget::Budget;
use crate::error::{Cause, Code, Result, quote};
use crate::format::{self, Content, Document, Settings, json, text};

#[derive(Deserialize, JsonSchema)]
pub struct SourceFields {
    /// Rows of 0 and 1, all of one length.
    #[serde(default)]
    #[schemars(with = "Vec<Vec<u8>>", !default)]
    board: Option<Deferred>,
    /// Live cells as [x, y].
    #[serde(default)]
    #[schemars(with = "Vec<[i64; 2]>", !default)]
    cells: Option<Deferred>,
    /// The text of a pattern file, in place of a file.
    #[schemars(with = "Option<String>")]
    pattern: Option<Deferred>,
}

/// A field that may be most of the body, and so is read only after all options: by its index.
#[derive(Clone, Copy, Deserialize)]
pub struct Deferred(usize);

impl SourceFields {
    pub fn read(&self, mut fields: Fields, settings: Settings) -> Result<Document> {
        self.check_for_one(&fields)?;
        let content = if let Some(rows) = fields.take_board() {
            Content::Board(rows?.into_rectangle()?)
        } else if let Some(cells) = self.cells {
            Content::List(json::cells::read(cells.field(&fields)?.text.as_bytes(), &fields.budget)?)
        } else if let Some(pattern) = self.pattern {
            let read = |file: &str| format::read_file(file.as_bytes(), settings, &fields.budget);
            return pattern.read_string(&fields, read);
        } else {
            return read_body_as_file(&fields, settings);
        };
        Ok(Document { content, settings })
    }

    pub fn is_a_list(&self) -> bool {
        self.cells.is_some()
    }

    fn check_for_one(&self, fields: &Fields) -> Result<()> {
        let mut given = [self.board, self.cells, self.pattern].into_iter().flatten();
        match (given.next(), given.next()) {
            (Some(first), Some(second)) => {
                let (first, second) = (first.field(fields)?, second.field(fields)?);
                let detail = format!(
                    "The request has both `{}` and `{}`. Keep one.",
                    first.name, second.name
                );
                Err(second.locate(Code::InvalidRequest.because(detail)))
            }
            (None, _) if fields.is_json() => Err(Code::InvalidRequest.because(
                "The request has no cells. Give `board`, `cells` or `pattern`; a reply to \
                 `output=none` has none of them, and is not a state.",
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
        read(&text)
            .map_err(|error| if error.code.is_about_input() { field.locate(error) } else { error })
    }
}

fn read_body_as_file(fields: &Fields, settings: Settings) -> Result<Document> {
    let (file, budget) = (&fields.body, &fields.budget);
    check_not_empty(file, budget)?;
    // Without its line breaks, a file may still read as some other pattern.
    let is_one_line = || memchr::memchr2(b'\n', b'\r', file).is_none();
    if fields.may_have_lost_line_breaks
        && is_one_line()
        && !format::is_headerless_rle(file, budget)?
    {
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
