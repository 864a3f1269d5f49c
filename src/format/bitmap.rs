//! Cells as bits: each row fills whole bytes, with its first cell in the top bit.
//!
//! This is `numpy.packbits(board, axis=1)`, the raster of a PBM file, and in base64 the `bits`
//! field.

use base64::Engine;
use base64::engine::general_purpose::STANDARD;

use crate::budget::{Budget, Buffer};
use crate::cost;
use crate::error::{Code, Error, Result, quote};
use crate::format::shared::sink::Sink;
use crate::geometry::Rect;
use crate::pattern::Grid;

/// The length in bytes of the bits of `area`.
pub fn length(area: Rect) -> u128 {
    (area.width() as u128).div_ceil(8).saturating_mul(area.height() as u128)
}

/// The length in bytes of the bits of `area`, in base64.
pub fn base64_length(area: Rect) -> u128 {
    length(area).div_ceil(3).saturating_mul(4)
}

/// Makes a grid from bits. `bytes` must have the [`length`] of `area`. Bits beyond its width are
/// dropped.
pub(super) fn unpack(bytes: &[u8], area: Rect, budget: &Budget) -> Result<Grid> {
    budget.spend(cost::read::line(bytes.len()))?;
    let mut grid = Grid::new(area, budget)?;
    let width = grid.width();
    let words_per_row = grid.words_per_row();
    for (y, words) in grid.words_mut().chunks_mut(words_per_row.max(1)).enumerate() {
        for (word, at) in words.iter_mut().zip((y * width.div_ceil(8)..).step_by(8)) {
            // Eight bytes at once, of which those of the next row are then cleared.
            let eight = bytes[at..].first_chunk().copied().unwrap_or_else(|| {
                std::array::from_fn(|byte| bytes.get(at + byte).copied().unwrap_or(0))
            });
            *word = u64::from_be_bytes(eight).reverse_bits();
        }
        words[words_per_row - 1] &= u64::MAX >> (64 * words_per_row - width);
    }
    Ok(grid)
}

/// The bits of a grid.
pub(super) fn pack(grid: &Grid) -> Result<Buffer<u8>> {
    let length = length(grid.area()) as usize;
    grid.budget().spend(cost::read::line(length))?;
    // A row's last word reaches into the next row, which then overwrites it.
    let mut bytes = Buffer::filled(0, length + 8, grid.budget())?;
    for (y, words) in grid.words().chunks(grid.words_per_row().max(1)).enumerate() {
        for (word, at) in words.iter().zip((y * grid.width().div_ceil(8)..).step_by(8)) {
            bytes[at..at + 8].copy_from_slice(&word.reverse_bits().to_be_bytes());
        }
    }
    bytes.truncate(length);
    Ok(bytes)
}

/// Reads the text of a `bits` field as the cells of `area`.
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
    let row_length = (width as usize).div_ceil(8).max(1);
    // The low bits of a row's last byte, which hold no cells.
    let spare_bits = (1u8 << (-width).rem_euclid(8)) - 1;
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
    let length = STANDARD.decode_slice(text, &mut bytes).map_err(|_| not_base64(text))?;
    bytes.truncate(length);
    Ok(bytes)
}

/// The error for a text that is not base64, with the place of its first fault.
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
    let text = sink.extend_from(sink.len(), base64_length(grid.area()) as usize)?;
    STANDARD.encode_slice(&*pack(grid)?, text).map_err(std::io::Error::other)?;
    Ok(())
}
