//! An input whose format is known, and the one reader that it then goes to.

use bytes::Bytes;

use super::recognise::{Format, recognise};
use crate::budget::Budget;
use crate::error::{Error, Result, quote};
use crate::format::json::Object;
use crate::format::pasted::unwrap::{Unwrapped, unwrap};
use crate::format::pasted::{matrix, picture, prose};
use crate::format::shared::document::{Content, Document, Settings, invalid};
use crate::format::shared::lines::Lines;
use crate::format::{apgcode, life, macrocell, named, npy, pbm, rle, table};

pub struct File {
    text: Bytes,
    /// What stood above a code block.
    prose: Bytes,
    format: Format,
    /// The line that told the format.
    first_line: usize,
    budget: Budget,
}

impl File {
    pub fn recognise(bytes: Bytes, budget: &Budget) -> Result<Self> {
        let Unwrapped { text, prose } = unwrap(bytes, budget)?;
        let (format, first_line) = recognise(&text, budget)?;
        Ok(Self { text, prose, format, first_line, budget: budget.clone() })
    }

    pub fn is_blank(&self) -> bool {
        self.text.trim_ascii_start().is_empty()
    }

    pub fn is_npy(&self) -> bool {
        self.format == Format::Npy
    }

    /// The fields of a JSON object, or of the one for which a bare array stands.
    pub fn object(&self) -> Result<Option<Object>> {
        match self.format {
            Format::Object => Object::read(&self.text, &self.budget).map(Some),
            Format::Array => {
                Ok(Some(Object::of_board(matrix::read_array(&self.text, &self.budget)?)))
            }
            _ => Ok(None),
        }
    }

    /// The same, but an array must be JSON, and not a program's matrix.
    pub fn strict_object(&self) -> Result<Option<Object>> {
        if self.format != Format::Array {
            return self.object();
        }
        Ok(Some(Object::of_board(matrix::read_json_array(&self.text, &self.budget)?)))
    }

    /// Whether it is one line, and might be what is left of a file without its line breaks.
    pub fn may_lack_line_breaks(&self) -> bool {
        let text = self.text.trim_ascii();
        let is_whole = match self.format {
            Format::Matrix | Format::Apgcode | Format::Name(_) => true,
            Format::BareRle => memchr::memchr(b'!', text) == Some(text.len() - 1),
            _ => false,
        };
        !is_whole && memchr::memchr2(b'\n', b'\r', &self.text).is_none()
    }

    /// Refuses prose above the pattern that names another rule than Life, unless a rule is given.
    pub fn check_prose(&self, settings: &Settings) -> Result<()> {
        if settings.spelling.is_some() {
            return Ok(());
        }
        prose::check_rule(Lines::new(&self.prose, &self.budget))?;
        let above = Lines::new(&self.text, &self.budget);
        prose::check_rule(
            above.take_while(|line| {
                line.as_ref().map_or(true, |line| line.number <= self.first_line)
            }),
        )
    }

    pub fn read(&self, settings: Settings) -> Result<Document> {
        let (text, budget) = (&self.text[..], &self.budget);
        let lines = Lines::new(text, budget);
        let below_prose = || prose::skip(lines.clone(), self.first_line);
        let alone = |content| Document { content, settings: settings.clone() };
        match self.format {
            Format::Object => {
                Err(invalid("This is a JSON object. Send it as the body.").on_line(1))
            }
            Format::Array | Format::Matrix => {
                matrix::read(text, budget)?.map(Content::Board).map(alone)
            }
            Format::Npy => npy::read(text, budget).map(alone),
            Format::Pbm => pbm::read(text, budget).map(Content::Board).map(alone),
            Format::Apgcode => apgcode::read(lines).map(alone),
            Format::Rle => rle::read(below_prose()?, settings),
            Format::BareRle => rle::read(lines, settings),
            Format::Macrocell => macrocell::read(below_prose()?, settings),
            Format::Life105 => life::read_blocks(below_prose()?, settings),
            Format::Life106 => life::read_points(below_prose()?, settings),
            Format::MCell => refuse_mcell(lines, settings),
            Format::Table => table::read(lines, settings),
            Format::Picture => picture::read(lines, settings),
            Format::Name(named) => rle::read(Lines::new(named.rle.as_bytes(), budget), settings),
            Format::Unknown => Err(unknown(lines)?),
        }
    }
}

/// Reports an unsupported rule first. Most MCell files have one, and converting would not help.
fn refuse_mcell(lines: Lines, mut settings: Settings) -> Result<Document> {
    lines.read_each(|line| {
        let rule = line.directive("#GOLLY").or(line.directive("#RULE"));
        rule.map_or(Ok(()), |rule| settings.set_rule(rule, line.number))
    })?;
    Err(invalid("lifed does not read MCell files. Open it in Golly, and save it as RLE."))
}

fn unknown(mut lines: Lines) -> Result<Error> {
    let Some(first) = lines.first(|line| !line.is_blank_or_comment())? else {
        return Ok(invalid("The file has no cells: it is empty, or holds only comments."));
    };
    let hint = match named::nearest(first.text) {
        _ if first.text.contains(&0) => " If it is UTF-16, save it as UTF-8.".into(),
        Some(name) => format!(" The nearest name is `{name}`, which must stand alone."),
        None => String::new(),
    };
    Ok(first.locate(invalid(format!(
        "{} is not the start of a pattern. lifed reads JSON, a matrix or table of 0 and 1, a \
         picture of `.` and `O`, RLE, macrocell, Life 1.05 or 1.06, an apgcode, or a name such as \
         `glider`.{hint}",
        quote(first.text)
    ))))
}
