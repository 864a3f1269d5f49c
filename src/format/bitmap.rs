//! Cells as bits: each row fills whole bytes, with its first cell in the top bit.
//!
//! This is `numpy.packbits(board, axis=1)`, the raster of a PBM file, and in base64 the `bits` field.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use super::Sink;
use crate::budget::{Budget, Buffer};
use crate::cost::{self, Work};
use crate::error::{Code, Error, Result, quote};
use crate::geometry::Rect;
use crate::pattern::Grid;

/// The bytes that are encoded between two checks of the budget: whole groups of base64.
const PIECE: usize = 3 << 12;

/// In bytes.
pub fn length(area: Rect) -> u128 {
    (area.width() as u128).div_ceil(8).saturating_mul(area.height() as u128)
}

pub fn base64_length(area: Rect) -> u128 {
    length(area).div_ceil(3).saturating_mul(4)
}

/// `bytes` must have the [`length`] of `area`. Bits beyond its width are dropped.
pub(super) fn unpack(bytes: &[u8], area: Rect, budget: &Budget) -> Result<Grid> {
    let mut grid = Grid::new(area, budget)?;
    let (width, words_per_row) = (grid.width(), grid.words_per_row());
    let rows = bytes.chunks(width.div_ceil(8).max(1));
    let mut unpaid = Unpaid::default();
    for (words, bytes) in grid.words_mut().chunks_mut(words_per_row.max(1)).zip(rows) {
        for (word, bytes) in words.iter_mut().zip(bytes.chunks(8)) {
            unpaid.add_word(budget)?;
            let packed = bytes.iter().fold(0, |word, &byte| word << 8 | u64::from(byte));
            *word = packed.reverse_bits() >> (64 - 8 * bytes.len());
        }
        words[words_per_row - 1] &= u64::MAX >> (64 * words_per_row - width);
    }
    Ok(grid)
}

pub(super) fn pack(grid: &Grid) -> Result<Buffer<u8>> {
    let mut bytes = Buffer::filled(0, length(grid.area()) as usize, grid.budget())?;
    let rows = grid.words().chunks(grid.words_per_row().max(1));
    let mut unpaid = Unpaid::default();
    for (bytes, words) in bytes.chunks_mut(grid.width().div_ceil(8).max(1)).zip(rows) {
        for (bytes, word) in bytes.chunks_mut(8).zip(words) {
            unpaid.add_word(grid.budget())?;
            bytes
                .iter_mut()
                .zip(word.reverse_bits().to_be_bytes())
                .for_each(|(to, byte)| *to = byte);
        }
    }
    Ok(bytes)
}

/// Counts words, and tells the budget of many at a time.
#[derive(Default)]
struct Unpaid(Work);

impl Unpaid {
    #[inline]
    fn add_word(&mut self, budget: &Budget) -> Result<()> {
        const BATCH: Work = 1024;
        self.0 += 1;
        if self.0.is_multiple_of(BATCH) {
            budget.spend(BATCH * cost::read::BITMAP_WORD)
        } else {
            Ok(())
        }
    }
}

pub fn read_base64(text: &[u8], area: Rect, budget: &Budget) -> Result<Grid> {
    let bytes = decode(text, budget)?;
    let (width, height) = (area.width(), area.height());
    if bytes.len() as u128 != length(area) {
        return Err(Code::InvalidRequest.because(format!(
            "`bits` has {} bytes, but a width of {width} and a height of {height} need {}. Fill \
             each row to whole bytes, as numpy.packbits(board, axis=1) does.",
            bytes.len(),
            length(area)
        )));
    }
    let (spare_bits, row_length) =
        (!(0xff << (-width).rem_euclid(8)) as u8, (width as usize).div_ceil(8).max(1));
    if let Some(y) = bytes.chunks(row_length).position(|row| row[row_length - 1] & spare_bits != 0)
    {
        return Err(Code::InvalidRequest.because(format!(
            "Row {y} of `bits` has a set bit beyond the width of {width}. Put each row's first \
             cell in the top bit, and fill its last byte with 0."
        )));
    }
    unpack(&bytes, area, budget)
}

fn decode(text: &[u8], budget: &Budget) -> Result<Buffer<u8>> {
    let mut bytes = Buffer::filled(0, base64::decoded_len_estimate(text.len()), budget)?;
    let mut length = 0;
    for (at, piece) in text.chunks(PIECE / 3 * 4).enumerate() {
        budget.spend(cost::read::BASE64_BYTE * piece.len() as Work)?;
        // Padding may only end the last piece.
        let decoded = STANDARD
            .decode_slice(piece, &mut bytes[length..])
            .ok()
            .filter(|_| length == at * PIECE);
        length += decoded.ok_or_else(|| not_base64(text))?;
    }
    bytes.truncate(length);
    Ok(bytes)
}

fn not_base64(text: &[u8]) -> Error {
    let is_digit = |byte: &u8| byte.is_ascii_alphanumeric() || b"+/".contains(byte);
    let end = text.iter().position(|byte| !is_digit(byte)).unwrap_or(text.len());
    // A fault of the padding is one of its whole group of four.
    let at = if matches!(text.get(end), None | Some(b'=')) { end - end % 4 } else { end };
    Code::InvalidRequest.because(format!(
        "`bits` is not base64 from character {at} on: {}. Use the standard alphabet with its `=` \
         padding, on one line.",
        quote(&text[at..])
    ))
}

pub fn write_base64(grid: &Grid, sink: &mut Sink) -> Result<()> {
    sink.reserve(base64_length(grid.area()))?;
    pack(grid)?.chunks(PIECE).try_for_each(|piece| {
        grid.budget().spend(cost::read::BASE64_BYTE * piece.len() as Work)?;
        let text = sink.extend_from(sink.len(), piece.len().div_ceil(3) * 4)?;
        STANDARD.encode_slice(piece, text).map_err(std::io::Error::other)?;
        Ok(())
    })
}
