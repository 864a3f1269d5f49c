//! An input whose format is known, and the one reader that it then goes to.

use bytes::Bytes;

use super::decode::is_binary;
use super::recognise::{InputFormat, recognise};
use crate::budget::Budget;
use crate::error::{Error, Result, quote};
use crate::format::json::Object;
use crate::format::pasted::declaration::DeclaredFormat;
use crate::format::pasted::unwrap::{Unwrapped, unwrap};
use crate::format::pasted::{matrix, picture, prose};
use crate::format::shared::document::{Content, Document, Settings, invalid};
use crate::format::shared::lines::Lines;
use crate::format::{apgcode, life, macrocell, named, npy, pbm, rle, table};

/// One input, without its wrappings, whose format has been recognised.
pub struct File {
    text: Bytes,
    /// The text that stood above the code block, if the input had one.
    prose: Bytes,
    format: InputFormat,
    /// The number of the line that showed the format, or 0.
    first_line: usize,
    budget: Budget,
}

impl File {
    /// Unwraps an input and names its format. `bytes` must have been decoded.
    pub fn recognise(bytes: Bytes, budget: &Budget) -> Result<Self> {
        let Unwrapped { text, prose } = if is_binary(&bytes) {
            Unwrapped::without_prose(bytes)
        } else {
            unwrap(bytes, budget)?
        };
        let recognised = recognise(&text, budget)?;
        Ok(Self {
            text,
            prose,
            format: recognised.format,
            first_line: recognised.line,
            budget: budget.clone(),
        })
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim_ascii_start().is_empty()
    }

    pub fn is_npy(&self) -> bool {
        self.format == InputFormat::Npy
    }

    /// The input's fields, if it is a JSON object. A bare array stands for an object with a
    /// `board`.
    pub fn object(&self) -> Result<Option<Object>> {
        match self.format {
            InputFormat::Object => Object::read(&self.text, &self.budget).map(Some),
            InputFormat::Array => matrix::read_array(&self.text, &self.budget).map(Some),
            _ => Ok(None),
        }
    }

    /// The input's fields, as from [`Self::object`], but a bare array must be JSON and not a
    /// program's matrix.
    pub fn strict_object(&self) -> Result<Option<Object>> {
        match self.format {
            InputFormat::Array => Object::read_array(&self.text, &self.budget).map(Some),
            _ => self.object(),
        }
    }

    /// Whether the input is one line that might be a longer file which has lost its line breaks.
    pub fn may_lack_line_breaks(&self) -> bool {
        let is_whole = match self.format {
            InputFormat::Matrix | InputFormat::Apgcode | InputFormat::Name(_) => true,
            InputFormat::BareRle => rle::ends_at_its_first_bang(self.text.trim_ascii()),
            _ => false,
        };
        !is_whole && memchr::memchr2(b'\n', b'\r', &self.text).is_none()
    }

    /// Refuses prose above the pattern that names another rule than Life, unless a rule is given.
    pub fn check_prose(&self, settings: &Settings) -> Result<()> {
        if settings.spelling.is_some() {
            return Ok(());
        }
        for line in Lines::new(&self.prose, &self.budget) {
            prose::check_rule(line?)?;
        }
        for line in Lines::new(&self.text, &self.budget) {
            let line = line?;
            if line.number > self.first_line {
                break;
            }
            prose::check_rule(line)?;
        }
        Ok(())
    }

    /// Reads the cells, and adds what else the file says to `settings`.
    pub fn read(&self, settings: Settings) -> Result<Document> {
        let text = &self.text[..];
        let budget = &self.budget;
        let lines = Lines::new(text, budget);
        match self.format {
            InputFormat::Object => {
                Err(invalid("This is a JSON object. Send it as the body.").on_line(1))
            }
            InputFormat::Array | InputFormat::Matrix => {
                let board = matrix::read(text, budget)?.cells?;
                Ok(Document { content: Content::Board(board), settings })
            }
            InputFormat::Npy => Ok(Document { content: npy::read(text, budget)?, settings }),
            InputFormat::Pbm => {
                let board = pbm::read(text, budget)?;
                Ok(Document { content: Content::Board(board), settings })
            }
            InputFormat::Apgcode => Ok(Document { content: apgcode::read(lines)?, settings }),
            InputFormat::Declared(format) => {
                let below_prose = || prose::skip(lines.clone(), self.first_line);
                match format {
                    DeclaredFormat::Rle => rle::read(below_prose()?, settings),
                    DeclaredFormat::Macrocell => macrocell::read(below_prose()?, settings),
                    DeclaredFormat::Life105 => life::read_blocks(below_prose()?, settings),
                    DeclaredFormat::Life106 => life::read_points(below_prose()?, settings),
                    DeclaredFormat::MCell => refuse_mcell(lines, settings),
                }
            }
            InputFormat::BareRle => rle::read(lines, settings),
            InputFormat::Table => table::read(lines, settings),
            InputFormat::Picture => picture::read(lines, settings),
            InputFormat::Name(named) => {
                rle::read(Lines::new(named.rle.as_bytes(), budget), settings)
            }
            InputFormat::Unknown => Err(unknown_format(lines)?),
        }
    }
}

/// Refuses an MCell file. An unsupported rule is reported first: most MCell files have one, and
/// converting those would not help.
fn refuse_mcell(lines: Lines, mut settings: Settings) -> Result<Document> {
    lines.read_each(|line| {
        if let Some(rule) = line.directive("#GOLLY").or(line.directive("#RULE")) {
            settings.set_rule(rule, line.number)?;
        }
        Ok(())
    })?;
    Err(invalid("lifed does not read MCell files. Open it in Golly, and save it as RLE."))
}

/// The error for a text that is in no known format.
fn unknown_format(mut lines: Lines) -> Result<Error> {
    let Some(first) = lines.first(|line| !line.is_blank_or_comment())? else {
        return Ok(invalid("The file has no cells: it is empty, or holds only comments."));
    };
    let hint = if first.text.contains(&0) {
        " If it is UTF-16, save it as UTF-8.".into()
    } else if let Some(name) = named::nearest(first.text) {
        format!(" The nearest name is `{name}`, which must stand alone.")
    } else {
        String::new()
    };
    Ok(first.locate(invalid(format!(
        "{} is not the start of a pattern. lifed reads JSON, a matrix or table of 0 and 1, a \
         picture of `.` and `O`, RLE, macrocell, Life 1.05 or 1.06, an apgcode, or a name such as \
         `glider`.{hint}",
        quote(first.text)
    ))))
}
