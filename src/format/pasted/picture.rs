//! Pictures in any usual pair of symbols. They are respelt line by line, and read as plaintext.

use super::title::{DEAD, LIVE, characters, is_title, state};
use crate::budget::Buffer;
use crate::error::{Code, Error, Result, quote};
use crate::format::document::{Content, Document, Settings, invalid};
use crate::format::lines::{self, Line, words};
use crate::format::meter::Meter;
use crate::format::{number, plaintext};
use crate::geometry::{Point, Rect};

/// `None` if no line is a row.
pub fn read(text: &[u8], mut settings: Settings, meter: &Meter) -> Result<Option<Document>> {
    if lines::find(lines::lines(text, meter), is_row)?.is_none() {
        return Ok(None);
    }
    let mut picture = Picture::default();
    let mut respelt = Buffer::new(meter.budget);
    let mut below = lines::lines(text, meter);
    while let Some(line) = below.next().transpose()? {
        if is_comment(line) {
            respelt.push(b'!')?;
        } else if !line.text.is_empty()
            && !picture.is_underline(line, below.clone())?
            && !picture.read_heading(line)
        {
            picture.read_row(line, &mut respelt).map_err(|error| line.locate(error))?;
        }
        respelt.push(b'\n')?;
    }
    picture.check_the_whole()?;
    if let Some((line, counter)) = picture.counter.filter(|_| picture.size.is_some()) {
        settings.set_generation(counter).map_err(|error| error.on_line(line))?;
    }
    let mut document = plaintext::read(&respelt, settings, meter)?;
    if let (Some(size), Content::File(cells, _)) = (picture.size, &document.content) {
        document.content = Content::Board(cells.to_grid(size)?);
    }
    Ok(Some(document))
}

fn is_row(line: Line) -> bool {
    !line.text.is_empty() && after_cells(line).is_empty()
}

/// What is left of a line after its symbols and blanks.
fn after_cells(line: Line<'_>) -> &[u8] {
    let is_allowed = |mark: &&[u8]| state(mark).is_some() || mark[0].is_ascii_whitespace();
    &line.text[characters(line.text, line.meter).take_while(is_allowed).map(<[u8]>::len).sum()..]
}

/// `#` is a cell too, so a comment needs a word that stands apart, as a mistyped row has none.
fn is_comment(line: Line) -> bool {
    let is_stray = |byte: u8| byte.is_ascii_alphanumeric() && state(&[byte]).is_none();
    let mut later_words = words(line.text, line.meter).skip(1);
    let mut has_a_word =
        || later_words.any(|word| word.len() > 1 && line.meter.any(word, is_stray));
    plaintext::is_comment(line) && (line.starts_with(b'!') || has_a_word())
}

/// The number in `Generation 7:` or `Gen: 7`.
fn counter_in(line: Line<'_>) -> Option<&[u8]> {
    let rest = line.after("Generation").or(line.after("Gen"))?;
    let rest = &rest[line.meter.span(rest, |byte| b" :".contains(&byte))..];
    rest.first()?.is_ascii_digit().then(|| rest.strip_suffix(b":").unwrap_or(rest))
}

#[derive(Default)]
struct Picture<'a> {
    /// The Life kata's `Generation 7:`, with its line, and the `3 5` that must follow it.
    counter: Option<(usize, &'a [u8])>,
    size: Option<Rect>,
    /// For dead, and for live.
    symbols: [Option<&'a [u8]>; 2],
    /// What stands between two cells, and the first line that shows it.
    gap: Option<(&'a [u8], usize)>,
    rows: i128,
    /// That of the latest title or row.
    last_line: usize,
}

impl<'a> Picture<'a> {
    /// Hyphens right below a title are a dead row only if the next row is like them.
    fn is_underline(
        &self,
        line: Line,
        below: impl Iterator<Item = Result<Line<'a>>>,
    ) -> Result<bool> {
        let is_below_a_title =
            self.rows == 0 && self.last_line > 0 && line.number == self.last_line + 1;
        if !is_below_a_title
            || line.text.len() < 3
            || !line.meter.all(line.text, |byte| byte == b'-')
        {
            return Ok(false);
        }
        Ok(lines::find(below, |next| !next.text.is_empty())?.is_some_and(|next| {
            let is_alike = |mark: &&[u8]| *mark == b"-" || state(mark) == Some(true);
            characters(next.text, next.meter).filter(is_alike).count() != line.text.len()
        }))
    }

    /// Says whether a line is above the rows.
    fn read_heading(&mut self, line: Line<'a>) -> bool {
        if self.rows > 0 || self.size.is_some() {
            return false;
        }
        let mut numbers = words(line.text, line.meter).map(number::integer);
        if let [Some(Some(rows)), Some(Some(columns)), None] =
            std::array::from_fn(|_| numbers.next())
        {
            self.size = Some(Rect::new(Point::ORIGIN, columns, rows));
            return true;
        }
        (self.counter, self.last_line) =
            (counter_in(line).map(|text| (line.number, text)), line.number);
        !line.starts_with(b'#') && is_title(line)
    }

    fn read_row(&mut self, line: Line<'a>, respelt: &mut Buffer<u8>) -> Result<()> {
        if let strays @ [_, ..] = after_cells(line) {
            return Err(self.not_a_symbol(strays));
        }
        let (meter, mut rest, mut width) = (line.meter, line.text, 0);
        respelt.extend_with(b' ', meter.span(line.untrimmed, |byte| byte.is_ascii_whitespace()))?;
        while let Some(symbol) = characters(rest, meter).next() {
            let is_live = state(symbol) == Some(true);
            self.check_symbol(symbol, is_live)?;
            respelt.push(if is_live { b'O' } else { b'.' })?;
            let after = &rest[symbol.len()..];
            (rest, width) = (meter.trim_start(after), width + 1);
            if !rest.is_empty() {
                self.check_gap(&after[..after.len() - rest.len()], line)?;
            }
        }
        self.rows += 1;
        let is_below_the_last = self.rows == 1 || line.number == self.last_line + 1;
        self.last_line = line.number;
        match self.size {
            Some(size) if width != size.width() => Err(Code::NotRectangular.because(format!(
                "The row has {width} cells, but the heading says {}. It gives rows, then columns.",
                size.width()
            ))),
            Some(_) if !is_below_the_last => Err(invalid(
                "A picture with a size has no other lines among its rows. Remove them.",
            )),
            _ => Ok(()),
        }
    }

    fn not_a_symbol(&self, rest: &[u8]) -> Error {
        let hint = if self.rows == 0 { " If the line is a title, start it with `!`." } else { "" };
        invalid(format!(
            "{} is not a row of a picture, which has one of `{}` for dead and one of `{}` for live.{hint}",
            quote(rest),
            DEAD.join(" "),
            LIVE.join(" ")
        ))
    }

    fn check_symbol(&mut self, symbol: &'a [u8], is_live: bool) -> Result<()> {
        let first = *self.symbols[usize::from(is_live)].get_or_insert(symbol);
        if symbol == first {
            return Ok(());
        }
        Err(invalid(format!(
            "The picture has both {} and {} for a {} cell. Keep to one symbol for each state.",
            quote(first),
            quote(symbol),
            if is_live { "live" } else { "dead" }
        )))
    }

    fn check_gap(&mut self, gap: &'a [u8], line: Line) -> Result<()> {
        if self.gap.get_or_insert((gap, line.number)).0 == gap {
            return Ok(());
        }
        Err(invalid(
            "The cells are not evenly spaced. If the blanks are dead cells, write them as `.`.",
        ))
    }

    fn check_the_whole(&self) -> Result<()> {
        match (self.size, self.gap, self.symbols) {
            (Some(size), ..) if size.height() != self.rows => Err(invalid(format!(
                "The picture has {} rows, but its heading says {}. It gives rows, then columns.",
                self.rows,
                size.height()
            ))
            .on_line(self.last_line)),
            (None, Some(([_, ..], line)), [None, _]) => Err(invalid(
                "The picture has no dead cell, so its blanks may be dead cells or only spacing. \
                 Write them as `.`, or remove them.",
            )
            .on_line(line)),
            _ => Ok(()),
        }
    }
}
