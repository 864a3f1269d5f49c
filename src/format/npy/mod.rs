//! NumPy's `.npy` files. The crate npyz reads and writes their headers.

mod values;

use npyz::{DType, NpyHeader, Order, WriteOptions, WriterBuilder};

use super::Sink;
use super::document::{Content, invalid};
use crate::bits::EACH_BYTE;
use crate::budget::{Budget, Buffer};
use crate::cost::{self, Work};
use crate::error::{Cause, Code, Error, Result, quote};
use crate::geometry::{Point, Rect};
use crate::pattern::{Stack, index_in};
use values::Number;

/// numpy's own limits.
const LONGEST_HEADER: usize = 10_000;
const MOST_AXES: usize = 64;
/// Boards with no cells take no room in a file, so its length does not bound their number.
const MOST_EMPTY_BOARDS: usize = 1_000_000;

pub fn has_signature(file: &[u8]) -> bool {
    file.starts_with(b"\x93NUMPY")
}

/// A board if the array has two axes, and else a stack.
pub(super) fn read(file: &[u8], budget: &Budget) -> Result<Content> {
    let stack = read_stack(file, budget)?;
    Ok(if stack.axes.is_empty() {
        Content::Board(stack.board(0, budget)?)
    } else {
        Content::Stack(stack)
    })
}

pub fn read_stack(file: &[u8], budget: &Budget) -> Result<Stack> {
    let (header, data) = split(file)?;
    let (shape, number) = (header.shape(), Number::of(&header.dtype())?);
    let (axes, area) = check_shape(shape)?;
    let length =
        shape.iter().fold(number.size as u128, |all, &axis| all.saturating_mul(axis.into()));
    if length != data.len() as u128 {
        let found = data.len();
        let detail = format!("The array's header promises {length} bytes, but {found} follow it.");
        return Err(invalid(detail).caused_by(Cause::Damaged));
    }
    let mut stack = Stack::new(axes.to_vec(), area, budget)?;
    if data.is_empty() && stack.len() > MOST_EMPTY_BOARDS {
        return Err(
            Code::TooLarge.because("The array has millions of boards with no cells. Send fewer.")
        );
    } else if data.is_empty() {
        return Ok(stack);
    }
    let narrowed = (number.size > 1).then(|| number.narrow(data, budget)).transpose()?;
    let bytes = narrowed.as_deref().unwrap_or(data);
    let is_fortran = header.order() == Order::Fortran;
    let reordered = is_fortran.then(|| in_c_order(bytes, shape, budget)).transpose()?;
    pack(reordered.as_deref().unwrap_or(bytes), shape, &mut stack)?;
    Ok(stack)
}

/// The header and the data. npyz would allocate whatever length the header claims for itself, and
/// may take exponential time over nested brackets.
fn split(mut file: &[u8]) -> Result<(NpyHeader, &[u8])> {
    let (start, length) = match file[6..] {
        [1, _, a, b, ..] => (10, u16::from_le_bytes([a, b]).into()),
        [_, _, a, b, c, d, ..] => (12, u32::from_le_bytes([a, b, c, d]) as usize),
        _ => (12, 0),
    };
    let text =
        file.get(start..start + length.min(LONGEST_HEADER)).filter(|_| length <= LONGEST_HEADER);
    let text = text.ok_or_else(|| broken("is cut short, or too long"))?;
    if text.iter().filter(|mark| b"([{".contains(mark)).count() > 2 {
        return Err(invalid("The array holds records. Save one array of 0 and 1."));
    }
    let header = NpyHeader::from_reader(&mut file);
    Ok((
        header.map_err(|fault| broken(&format!("is not read: {}", quote(fault.to_string()))))?,
        file,
    ))
}

fn broken(fault: &str) -> Error {
    invalid(format!("The array's header {fault}.")).caused_by(Cause::Damaged)
}

fn check_shape(shape: &[u64]) -> Result<(&[u64], Rect)> {
    match shape {
        _ if shape.len() >= MOST_AXES => Err(invalid("The array has too many axes. Reshape it.")),
        [] | [_] => Err(invalid(format!(
            "The array has the shape {shape:?}, but a board has two axes. Reshape it to rows and columns."
        ))),
        [_, .., _, 1] => Err(invalid(
            "The array's last axis is 1, as a channel is, but the last two are a board's rows and \
             columns. Remove it with `numpy.squeeze(boards, -1)`.",
        )),
        [axes @ .., height, width] => {
            Ok((axes, Rect::new(Point::ORIGIN, (*width).into(), (*height).into())))
        }
    }
}

/// Reorders bytes whose first axis changes fastest, so that their last does.
fn in_c_order(bytes: &[u8], shape: &[u64], budget: &Budget) -> Result<Buffer<u8>> {
    let lengths = Vec::from_iter(shape.iter().map(|&axis| axis as usize).filter(|&axis| axis > 1));
    let (&width, outer) = lengths.split_last().unwrap_or((&1, &[]));
    let (mut ordered, rows) = (Buffer::filled(0, bytes.len(), budget)?, bytes.len() / width);
    for (mut rest, row) in ordered.chunks_mut(width).enumerate() {
        budget.spend(cost::read::line(width))?;
        let start = outer.iter().rev().fold(0, |start, &length| {
            let at = rest % length;
            rest /= length;
            start * length + at
        });
        row.iter_mut().zip(bytes[start..].iter().step_by(rows)).for_each(|(to, from)| *to = *from);
    }
    Ok(ordered)
}

/// Sets each cell of `stack` from a byte, which must be 0 or 1.
fn pack(bytes: &[u8], shape: &[u64], stack: &mut Stack) -> Result<()> {
    let (cells, budget) = (stack.cells_per_board(), stack.words.budget().clone());
    let words_per_board = stack.words_per_board();
    for (board, words) in bytes.chunks(cells).zip(stack.words.chunks_mut(words_per_board)) {
        budget.spend(cost::pattern::ARRAY_WORD * words.len() as Work)?;
        let ((whole, rest), mut last, mut all_bits) = (board.as_chunks::<64>(), [0; 64], 0);
        last[..rest.len()].copy_from_slice(rest);
        for (word, cells) in words.iter_mut().zip(whole.iter().chain([&last])) {
            for (octet, at) in cells.as_chunks().0.iter().zip((0..).step_by(8)) {
                let octet = u64::from_le_bytes(*octet);
                all_bits |= octet;
                // The product has the low bit of each byte in its top byte.
                *word |= octet.wrapping_mul(0x0102_0408_1020_4080) >> 56 << at;
            }
        }
        if all_bits & !EACH_BYTE != 0 {
            let index = index_in(shape, bytes.iter().position(|&byte| byte > 1).unwrap_or(0));
            return Err(Code::InvalidCell.because(format!(
                "The array's value at {index} is neither 0 nor 1. To make all others live, save `array != 0`."
            )));
        }
    }
    Ok(())
}

fn header(axes: &[u64], area: Rect) -> Result<Vec<u8>> {
    let shape = [axes, &[area.height() as u64, area.width() as u64]].concat();
    let bytes = DType::new_scalar("|u1".parse().map_err(std::io::Error::other)?);
    let options = WriteOptions::new_header_only().dtype(bytes).shape(&shape);
    Ok(options.writer(Vec::new()).write_header_only()?)
}

/// In bytes.
pub fn length(axes: &[u64], area: Rect) -> Result<u128> {
    let cells = (area.width() as u128).saturating_mul(area.height() as u128);
    let data = axes.iter().fold(cells, |all, &axis| all.saturating_mul(axis.into()));
    Ok(data.saturating_add(header(axes, area)?.len() as u128))
}

/// The eight cells in a byte, one byte each.
static OCTETS: [[u8; 8]; 256] = {
    let mut octets = [[0; 8]; 256];
    let mut cell = 0;
    while cell < 8 * 256 {
        octets[cell / 8][cell % 8] = ((cell / 8) >> (cell % 8) & 1) as u8;
        cell += 1;
    }
    octets
};

/// Writes unsigned bytes in C order.
pub fn write(stack: &Stack, sink: &mut Sink) -> Result<()> {
    sink.reserve(length(&stack.axes, stack.area)?)?;
    sink.put(header(&stack.axes, stack.area)?)?;
    let mut bytes = [[[0; 8]; 8]; 16];
    for board in stack.words.chunks(stack.words_per_board().max(1)) {
        sink.budget().spend(cost::pattern::ARRAY_WORD * board.len() as Work)?;
        let mut left = stack.cells_per_board();
        for words in board.chunks(bytes.len()) {
            for (word, bytes) in words.iter().zip(&mut bytes) {
                *bytes = word.to_le_bytes().map(|byte| OCTETS[usize::from(byte)]);
            }
            let length = left.min(size_of_val(&bytes));
            sink.put(&bytes.as_flattened().as_flattened()[..length])?;
            left -= length;
        }
    }
    Ok(())
}
