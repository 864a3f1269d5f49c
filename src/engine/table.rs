//! Any rule at all, as a table of 512 bits that byte shuffles look up.
//!
//! A shuffle looks up a 4-bit index in 16 bytes, for each byte of a vector. So the nine cells of a
//! neighbourhood share out the work, in eight rounds, one for each bit of a byte:
//!
//! ```text
//! W  M  M       M: four cells are the index, in each of four tables
//! W  M  t       t: two cells choose among the four bytes that result
//! W  M  t       W: three cells choose a bit of that byte
//! ```

use super::logic::{Logic, Pair, Triple};
use super::vector::{Isa, Vector, gate};
use crate::rule::Rule;

/// A rule, as one bit for each neighbourhood. The bit is set if the cell will be dead.
#[derive(Clone)]
pub struct ShuffleTable {
    tables: [[u8; 16]; 4],
}

/// The byte that has only bit n set, for each n.
const BITS: [u8; 16] = [1, 2, 4, 8, 16, 32, 64, 128, 0, 0, 0, 0, 0, 0, 0, 0];

impl ShuffleTable {
    pub fn new(rule: Rule) -> Self {
        let mut tables = [[0; 16]; 4];
        for cells in 0..512 {
            // The bits of `cells` go down each column in turn. A rule takes them in reading order.
            let is_alive = |at: usize| (cells >> at) & 1 == 1;
            let mut neighbours = 0;
            for (bit, at) in [0, 3, 6, 1, 7, 2, 5, 8].into_iter().enumerate() {
                neighbours |= u8::from(is_alive(at)) << bit;
            }
            let lives = rule.next(is_alive(4), neighbours);
            tables[cells >> 7][(cells >> 3) & 15] |= u8::from(!lives) << (cells & 7);
        }
        Self { tables }
    }
}

impl<I: Isa> Logic<I> for ShuffleTable {
    #[inline(always)]
    fn next(&self, pair: Pair<I>, third: Triple<I>) -> Vector<I> {
        let tables = &self.tables;
        let [[nw, w, sw], [n, centre, s], [ne, e, se]] = pair.columns(third);
        let isa = centre.isa();
        let dead = Vector::splat(isa, 0);
        let low_nibbles = Vector::splat_byte(isa, 0x0f);
        let wests = nibbles(isa, [nw, w, sw, dead]);
        let middles = nibbles(isa, [n, centre, s, ne]);
        let mut next = dead;
        macro_rules! rounds {
            ($($bit:literal)*) => {$(
                let nibble = $bit % 4;
                let shift = $bit / 4 * 4;
                let middle = (middles[nibble] >> shift) & low_nibbles;
                let e_on_top = e << (7 - $bit);
                let se_on_top = se << (7 - $bit);
                let outcomes = se_on_top.blend(
                    e_on_top.blend(middle.look_up(&tables[0]), middle.look_up(&tables[1])),
                    e_on_top.blend(middle.look_up(&tables[2]), middle.look_up(&tables[3])),
                );
                let outcome = outcomes & (wests[nibble] >> shift).look_up(&BITS);
                next = next.push_zero_flags(outcome);
            )*};
        }
        // Written out, since the compiler would keep a loop, and its vectors in memory.
        rounds!(0 1 2 3 4 5 6 7);
        next
    }
}

/// Transposes each square of 4 by 4 bits. Result n has the four `planes`' bit n in the low nibble
/// of each byte, and their bit n + 4 in the high one.
#[inline(always)]
fn nibbles<I: Isa>(isa: I, [a, b, c, d]: [Vector<I>; 4]) -> [Vector<I>; 4] {
    let singles = Vector::splat_byte(isa, 0x55);
    let pairs = Vector::splat_byte(isa, 0x33);
    let [even_ab, odd_ab] = swap(a, b, singles, 1);
    let [even_cd, odd_cd] = swap(c, d, singles, 1);
    let [zero, two] = swap(even_ab, even_cd, pairs, 2);
    let [one, three] = swap(odd_ab, odd_cd, pairs, 2);
    [zero, one, two, three]
}

/// Swaps the bits of `b` under `mask` with those of `a` that are `distance` higher.
#[inline(always)]
fn swap<I: Isa>(a: Vector<I>, b: Vector<I>, mask: Vector<I>, distance: u32) -> [Vector<I>; 2] {
    let lowered = a >> distance;
    let difference = gate!(|lowered, b, mask| (lowered ^ b) & mask);
    [a ^ (difference << distance), b ^ difference]
}
