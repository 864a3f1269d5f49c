//! Netpbm's portable bitmaps, in which 1 is black and here live: `P1` in digits, and `P4` in bits.

use crate::budget::Budget;
use crate::cost;
use crate::error::{Error, Result, quote};
use crate::format::bitmap;
use crate::format::shared::document::invalid;
use crate::format::shared::lines::span;
use crate::format::shared::number;
use crate::format::shared::sink::Sink;
use crate::geometry::{MAX_COORDINATE, Point, Rect};
use crate::pattern::Grid;

/// Whether a file starts as a Netpbm image does. A width must follow the `P1`, since that may also
/// be a title or a column's name.
pub(super) fn has_signature(file: &[u8]) -> bool {
    let [b'P', b'1'..=b'6', rest @ ..] = file else { return false };
    let size = after_gap(rest);
    let digits = span(size, |byte| byte.is_ascii_digit());
    size.len() < rest.len() && digits > 0 && !matches!(size.get(digits), Some(b',' | b';'))
}

/// What follows any blanks and comments.
fn after_gap(mut text: &[u8]) -> &[u8] {
    text = text.trim_ascii_start();
    while text.starts_with(b"#") {
        text = after_comment(text).trim_ascii_start();
    }
    text
}

fn after_comment(text: &[u8]) -> &[u8] {
    &text[memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len())..]
}

pub(super) fn read(file: &[u8], budget: &Budget) -> Result<Grid> {
    let mut parser = Parser { file, rest: &file[2..], budget };
    if !b"14".contains(&file[1]) {
        return Err(parser.fault("The image has greys or colours. Convert it to PBM.".into()));
    }
    let area = Rect::new(Point::ORIGIN, parser.side()?, parser.side()?);
    let grid = if file[1] == b'1' { parser.digits(area)? } else { parser.bits(area)? };
    if !parser.skip_gap().is_empty() {
        let detail = format!(
            "The file goes on after its {} rows. Correct the size, or send one image.",
            area.height()
        );
        return Err(parser.fault(detail));
    }
    Ok(grid)
}

/// A place in a PBM file.
struct Parser<'a> {
    file: &'a [u8],
    rest: &'a [u8],
    budget: &'a Budget,
}

impl<'a> Parser<'a> {
    /// Passes blanks and comments, and returns what is left.
    fn skip_gap(&mut self) -> &'a [u8] {
        self.rest = after_gap(self.rest);
        self.rest
    }

    /// Reads the width or the height.
    fn side(&mut self) -> Result<i128> {
        let text = self.skip_gap();
        let length = span(text, |byte| !byte.is_ascii_whitespace() && byte != b'#');
        let (word, rest) = text.split_at(length);
        let Some(side @ 0..=MAX_COORDINATE) = number::integer(word) else {
            let detail = format!("{} is not the width or the height of a PBM image.", quote(word));
            return Err(self.fault(detail));
        };
        self.rest = rest;
        Ok(side)
    }

    /// Reads the pixels of a `P1` image.
    fn digits(&mut self, area: Rect) -> Result<Grid> {
        let cells = (area.width() * area.height()) as u128;
        if (self.rest.len() as u128) < cells {
            return Err(self.cut_short(area));
        }
        let mut grid = Grid::new(area, self.budget)?;
        for cell in 0..cells as usize {
            if cell % grid.width() == 0 {
                self.budget.spend(cost::read::line(grid.width()))?;
            }
            let live = match self.skip_gap() {
                [digit @ (b'0' | b'1'), ..] => u64::from(digit - b'0'),
                [] => return Err(self.cut_short(area)),
                rest => {
                    return Err(self.fault(format!(
                        "{} is not a pixel of a P1 image, which is 0 or 1.",
                        quote(&rest[..1])
                    )));
                }
            };
            grid.paint(cell % grid.width(), cell / grid.width(), live);
            self.rest = &self.rest[1..];
        }
        Ok(grid)
    }

    /// Reads the pixels of a `P4` image. Exactly one blank ends the header, since the next byte may
    /// be pixels that look like a blank.
    fn bits(&mut self, area: Rect) -> Result<Grid> {
        if self.rest.starts_with(b"#") {
            self.rest = after_comment(self.rest);
        }
        let length = bitmap::length(area).try_into().unwrap_or(usize::MAX);
        let split = self.rest.get(1..).and_then(|raster| raster.split_at_checked(length));
        let (raster, rest) = split.ok_or_else(|| self.cut_short(area))?;
        // A blank after the raster would show that a line end in the header has been converted.
        if !rest.is_empty() && self.rest.starts_with(b"\r\n") {
            return Err(self.fault(
                "The header ends in CR LF, which shifts the image. Send the file as binary.".into(),
            ));
        }
        self.rest = rest;
        bitmap::unpack(raster, area, self.budget)
    }

    fn cut_short(&self, area: Rect) -> Error {
        let (width, height) = (area.width(), area.height());
        self.fault(format!(
            "The image has fewer pixels than its {width} by {height}. Is the file cut short?"
        ))
    }

    /// An error on the current line.
    fn fault(&self, detail: String) -> Error {
        let passed = &self.file[..self.file.len() - self.rest.len()];
        invalid(detail).on_line(1 + memchr::memchr_iter(b'\n', passed).count())
    }
}

pub fn write(grid: &Grid, sink: &mut Sink) -> Result<()> {
    sink.put(format!("P4\n{} {}\n", grid.width(), grid.height()))?;
    sink.reserve(bitmap::length(grid.area()))?;
    sink.put(&*bitmap::pack(grid)?)
}
