//! NumPy's `.npy` files. The crate npyz reads their headers.

mod values;
mod write;

use std::cmp::Ordering;

use npyz::{NpyHeader, Order};

pub use write::{header, write_cells};

use crate::bits::EACH_BYTE;
use crate::budget::{Budget, Buffer};
use crate::cost::{self, Work};
use crate::error::{Cause, Code, Error, Result, quote};
use crate::format::shared::document::{Content, invalid};
use crate::geometry::{self, Point, Rect};
use crate::pattern::{Stack, index_in};
use values::NumberType;

/// The longest header that NumPy reads, in bytes.
const LONGEST_HEADER: usize = 10_000;
/// NumPy's limit on the axes of an array.
const MOST_AXES: usize = 64;
/// The most boards in an array with no cells. They take no room in a file, so its length does not
/// bound their number.
const MOST_EMPTY_BOARDS: usize = 1_000_000;

pub fn has_signature(file: &[u8]) -> bool {
    file.starts_with(b"\x93NUMPY")
}

/// Reads an array: as a board if it has two axes, and else as a stack.
pub(super) fn read(file: &[u8], budget: &Budget) -> Result<Content> {
    let stack = read_stack(file, budget)?;
    Ok(if stack.axes.is_empty() {
        Content::Board(stack.board(0, budget)?)
    } else {
        Content::Stack(stack)
    })
}

/// Reads an array as a stack, even if it is one board.
pub fn read_stack(file: &[u8], budget: &Budget) -> Result<Stack> {
    let (header, data) = split(file)?;
    let shape = header.shape();
    let number = NumberType::of(&header.dtype())?;
    let ArrayLayout { axes, area, has_channel } = ArrayLayout::of(shape)?;
    check_length(shape, number, data)?;
    // An axis of 0 leaves the other axes free to be any length.
    if !area.is_addressable() {
        return Err(geometry::out_of_range());
    }
    let mut stack = Stack::new(axes.to_vec(), area, has_channel, budget)?;
    if data.is_empty() {
        if stack.len() > MOST_EMPTY_BOARDS {
            let detail = "The array has millions of boards with no cells. Send fewer.";
            return Err(Code::TooLarge.because(detail));
        }
        return Ok(stack);
    }
    let mut bytes = data;
    let narrowed;
    if number.size > 1 {
        narrowed = number.narrow(bytes, budget)?;
        bytes = &narrowed;
    }
    let reordered;
    if header.order() == Order::Fortran {
        reordered = in_c_order(bytes, shape, budget)?;
        bytes = &reordered;
    }
    pack(bytes, shape, number, &mut stack)?;
    Ok(stack)
}

/// Splits a file into its header and its data.
///
/// The header is checked before npyz sees it. npyz would allocate whatever length the header claims
/// for itself, and may take exponential time over nested brackets.
fn split(mut file: &[u8]) -> Result<(NpyHeader, &[u8])> {
    // Version 1 gives the header's length in two bytes, and later versions in four.
    let (start, length) = match file[6..] {
        [1, _, a, b, ..] => (10, u16::from_le_bytes([a, b]).into()),
        [_, _, a, b, c, d, ..] => (12, u32::from_le_bytes([a, b, c, d]) as usize),
        _ => (12, 0),
    };
    if length > LONGEST_HEADER || start + length > file.len() {
        return Err(broken("is cut short, or too long"));
    }
    let text = &file[start..start + length];
    if text.iter().filter(|mark| b"([{".contains(mark)).count() > 2 {
        return Err(invalid("The array holds records. Save one array of 0 and 1."));
    }
    match NpyHeader::from_reader(&mut file) {
        Ok(header) => Ok((header, file)),
        Err(fault) => Err(broken(&format!("is not read: {}", quote(fault.to_string())))),
    }
}

fn broken(fault: &str) -> Error {
    invalid(format!("The array's header {fault}.")).caused_by(Cause::Damaged)
}

/// What the axes of an array mean.
struct ArrayLayout<'a> {
    /// The axes before the rows.
    axes: &'a [u64],
    area: Rect,
    has_channel: bool,
}

impl<'a> ArrayLayout<'a> {
    fn of(shape: &'a [u64]) -> Result<Self> {
        let layout = |axes, height: u64, width: u64, has_channel| {
            let area = Rect::new(Point::ORIGIN, width.into(), height.into());
            Ok(Self { axes, area, has_channel })
        };
        if shape.len() >= MOST_AXES {
            return Err(invalid("The array has too many axes. Reshape it."));
        }
        match *shape {
            [] | [_] => Err(invalid(format!(
                "The array has the shape {shape:?}, but a board has two axes. Reshape it to rows \
                 and columns."
            ))),
            [height, width] => layout(&[], height, width, false),
            [_, _, 1] => Err(invalid(format!(
                "An array of the shape {shape:?} may be one board with a channel, or the frames of \
                 a board one cell wide. For the one board, save `numpy.squeeze(array, -1)`. For \
                 the frames, save `numpy.expand_dims(array, -1)`."
            ))),
            [ref axes @ .., height, width, 1] => layout(axes, height, width, true),
            [ref axes @ .., height, width] => layout(axes, height, width, false),
        }
    }
}

/// Refuses data that is shorter or longer than the header says.
fn check_length(shape: &[u64], number: NumberType, data: &[u8]) -> Result<()> {
    let promised =
        shape.iter().fold(number.size as u128, |all, &axis| all.saturating_mul(axis.into()));
    let found = data.len() as u128;
    let detail = || format!("The array's header promises {promised} bytes, but {found} follow it.");
    match found.cmp(&promised) {
        Ordering::Equal => Ok(()),
        Ordering::Less => Err(invalid(detail()).caused_by(Cause::Damaged)),
        Ordering::Greater => Err(invalid(detail()).followed_by(
            "There are too many bytes. Save one array with nothing after it, and join several \
             with `numpy.stack`.",
        )),
    }
}

/// Reorders bytes whose first axis changes fastest, so that their last does.
fn in_c_order(bytes: &[u8], shape: &[u64], budget: &Budget) -> Result<Buffer<u8>> {
    let lengths = Vec::from_iter(shape.iter().map(|&axis| axis as usize).filter(|&axis| axis > 1));
    let (&width, outer) = lengths.split_last().unwrap_or((&1, &[]));
    let rows = bytes.len() / width;
    let mut ordered = Buffer::filled(0, bytes.len(), budget)?;
    for (row_number, row) in ordered.chunks_mut(width).enumerate() {
        budget.spend(cost::read::line(width))?;
        // The row's first byte has the same index on each outer axis, with the axes reversed.
        let mut start = 0;
        let mut rest = row_number;
        for &length in outer.iter().rev() {
            start = start * length + rest % length;
            rest /= length;
        }
        for (to, from) in row.iter_mut().zip(bytes[start..].iter().step_by(rows)) {
            *to = *from;
        }
    }
    Ok(ordered)
}

/// Sets each cell of `stack` from a byte, which must be 0 or 1 unless it is a boolean.
fn pack(bytes: &[u8], shape: &[u64], number: NumberType, stack: &mut Stack) -> Result<()> {
    let cells = stack.cells_per_board();
    let budget = stack.words.budget().clone();
    let words_per_board = stack.words_per_board();
    for (board, words) in bytes.chunks(cells).zip(stack.words.chunks_mut(words_per_board)) {
        budget.spend(cost::pattern::ARRAY_WORD * words.len() as Work)?;
        let (whole, rest) = board.as_chunks::<64>();
        let mut last = [0; 64];
        last[..rest.len()].copy_from_slice(rest);
        let mut all_bits = 0;
        for (word, cells) in words.iter_mut().zip(whole.iter().chain([&last])) {
            for (octet, at) in cells.as_chunks().0.iter().zip((0..).step_by(8)) {
                let octet = u64::from_le_bytes(*octet);
                all_bits |= octet;
                // The product has the low bit of each byte in its top byte.
                *word |= nonzero_bytes(octet).wrapping_mul(0x0102_0408_1020_4080) >> 56 << at;
            }
        }
        if !number.is_boolean && all_bits & !EACH_BYTE != 0 {
            let index = index_in(shape, bytes.iter().position(|&byte| byte > 1).unwrap_or(0));
            return Err(Code::InvalidCell.because(format!(
                "The array's value at {index} is neither 0 nor 1. To make the positive values live and \
                 the rest dead, save `array > 0`."
            )));
        }
    }
    Ok(())
}

/// Turns each byte that is not 0 into 1.
fn nonzero_bytes(octet: u64) -> u64 {
    const LOW_BITS: u64 = 0x7f * EACH_BYTE;
    // The sum carries into the top bit of a byte if any of its other bits is set.
    ((((octet & LOW_BITS) + LOW_BITS) | octet) >> 7) & EACH_BYTE
}
