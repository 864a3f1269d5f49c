//! Writing an array of unsigned bytes in C order: its header, and then its cells a part at a time.

use std::io::Write;

use crate::budget::Budget;
use crate::cost::{self, Work};
use crate::error::Result;
use crate::pattern::PackedCells;

/// The signature, and version 1.0.
const START: &[u8] = b"\x93NUMPY\x01\x00";
/// The cells begin at a multiple of this many bytes.
const ALIGNMENT: usize = 64;
/// NumPy leaves room for the first axis to grow to this many digits.
const DIGITS_OF_FIRST_AXIS: usize = 21;

/// The header of an array of two or more axes, byte for byte as NumPy writes it. Some readers know
/// no other spelling, such as that of npyz.
pub fn header(shape: &[u64]) -> Vec<u8> {
    let axes = Vec::from_iter(shape.iter().map(u64::to_string));
    let text =
        format!("{{'descr': '|u1', 'fortran_order': False, 'shape': ({}), }}", axes.join(", "));
    let room_to_grow = DIGITS_OF_FIRST_AXIS - axes[0].len();
    let text_start = START.len() + size_of::<u16>();
    let unpadded = text_start + text.len() + room_to_grow + "\n".len();
    let padded = (unpadded + 1).next_multiple_of(ALIGNMENT);

    let mut header = START.to_vec();
    header.extend(((padded - text_start) as u16).to_le_bytes());
    header.extend(text.bytes());
    header.resize(padded - 1, b' ');
    header.push(b'\n');
    header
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

/// Writes one byte for each cell.
pub fn write_cells(cells: PackedCells, out: &mut impl Write, budget: &Budget) -> Result<()> {
    /// The words that are written between two reports of work.
    const WORDS_PER_REPORT: usize = 1024;
    let mut bytes = [[[0; 8]; 8]; 16];
    let mut unreported = 0;
    for line in cells.words.chunks(cells.per_line.div_ceil(64)) {
        let mut left = cells.per_line;
        for words in line.chunks(bytes.len()) {
            for (word, bytes) in words.iter().zip(&mut bytes) {
                *bytes = word.to_le_bytes().map(|byte| OCTETS[usize::from(byte)]);
            }
            let length = left.min(size_of_val(&bytes));
            out.write_all(&bytes.as_flattened().as_flattened()[..length])?;
            left -= length;
            unreported += words.len();
            if unreported >= WORDS_PER_REPORT {
                budget.spend(cost::pattern::ARRAY_WORD * unreported as Work)?;
                unreported = 0;
            }
        }
    }
    budget.spend(cost::pattern::ARRAY_WORD * unreported as Work)
}
