//! Converting a vector of rows to and from the interleaved layout.
//!
//! In a row of K words, column c is normally bit `c % 64` of word `c / 64`. Interleaved, it is bit
//! `c / K` of word `c % K`. So the row is cut into 64 strips of K columns, and transposed.

use super::GridShape;
use crate::cost::{self, Work};
use crate::engine::vector::{Isa, MAX_LANES, Vector};

/// What converting one vector of rows costs, in either direction.
pub(super) fn work(shape: GridShape) -> Work {
    match shape.words {
        1 => cost::dense::MASK,
        words => cost::dense::TRANSPOSE * words.div_ceil(64) as Work,
    }
}

/// Changes rows from the normal layout to the interleaved one. Word k of the rows is at `rows[k *
/// pitch]`.
#[inline(always)]
pub(super) fn scatter<I: Isa>(isa: I, shape: GridShape, rows: &mut [u64], scratch: &mut [u64]) {
    let words = shape.words;
    if words == 1 {
        return;
    }
    for k in 0..words {
        Vector::load(isa, &rows[k * MAX_LANES..]).store(&mut scratch[k * MAX_LANES..]);
    }
    let mut square = [Vector::splat(isa, 0); 64];
    for start in (0..words).step_by(64) {
        for (strip, bits) in square.iter_mut().enumerate() {
            let Straddle { low, high, shift } = Straddle::at(strip * words + start, words);
            *bits = (Vector::load(isa, &scratch[low..]) >> shift)
                | (Vector::load(isa, &scratch[high..]) << (64 - shift));
        }
        transpose(isa, &mut square);
        for (k, bits) in (start..words).zip(&square) {
            bits.store(&mut rows[k * MAX_LANES..]);
        }
    }
}

/// The inverse of [`scatter`]. It also clears the bits beyond the last column.
#[inline(always)]
pub(super) fn gather<I: Isa>(isa: I, shape: GridShape, rows: &mut [u64], scratch: &mut [u64]) {
    let words = shape.words;
    if words > 1 {
        scratch.fill(0);
        for start in (0..words).step_by(64) {
            let mut square = [Vector::splat(isa, 0); 64];
            for (k, bits) in (start..words).zip(&mut square) {
                *bits = Vector::load(isa, &rows[k * MAX_LANES..]);
            }
            transpose(isa, &mut square);
            for (strip, &bits) in square.iter().enumerate() {
                let Straddle { low, high, shift } = Straddle::at(strip * words + start, words);
                let low_word = Vector::load(isa, &scratch[low..]) | (bits << shift);
                low_word.store(&mut scratch[low..]);
                let high_word = Vector::load(isa, &scratch[high..]) | (bits >> (64 - shift));
                high_word.store(&mut scratch[high..]);
            }
        }
        for k in 0..words {
            Vector::load(isa, &scratch[k * MAX_LANES..]).store(&mut rows[k * MAX_LANES..]);
        }
    }
    let last = &mut rows[(words - 1) * MAX_LANES..];
    let columns = Vector::splat(isa, u64::MAX >> (64 * words - shape.width));
    (Vector::load(isa, last) & columns).store(last);
}

/// Where 64 successive columns of the normal layout are in `scratch`. They may straddle two words.
struct Straddle {
    /// The place of the word that has the first column.
    low: usize,
    /// The place of the next word.
    high: usize,
    /// The bit of the first column in its word.
    shift: u32,
}

impl Straddle {
    /// The columns from `column` on, in a row of so many `words`.
    #[inline(always)]
    fn at(column: usize, words: usize) -> Self {
        let word = column / 64;
        let next = (word + 1).min(words - 1);
        Self { low: word * MAX_LANES, high: next * MAX_LANES, shift: (column % 64) as u32 }
    }
}

/// Transposes a square of 64 by 64 bits in each lane, by swapping ever smaller off-diagonal blocks.
#[inline(always)]
pub(super) fn transpose<I: Isa>(isa: I, square: &mut [Vector<I>; 64]) {
    swap_blocks::<I, 32>(isa, square);
    swap_blocks::<I, 16>(isa, square);
    swap_blocks::<I, 8>(isa, square);
    swap_blocks::<I, 4>(isa, square);
    swap_blocks::<I, 2>(isa, square);
    swap_blocks::<I, 1>(isa, square);
}

/// Swaps the two off-diagonal blocks in each square of 2 by 2 blocks of `SIDE` bits a side.
#[inline(always)]
fn swap_blocks<I: Isa, const SIDE: usize>(isa: I, square: &mut [Vector<I>; 64]) {
    let low_blocks = Vector::splat(isa, u64::MAX / ((1 << SIDE) + 1));
    for rows in square.chunks_exact_mut(2 * SIDE) {
        for y in 0..SIDE {
            let difference = ((rows[y] >> SIDE as u32) ^ rows[y + SIDE]) & low_blocks;
            rows[y] = rows[y] ^ (difference << SIDE as u32);
            rows[y + SIDE] = rows[y + SIDE] ^ difference;
        }
    }
}
