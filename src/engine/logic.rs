//! Rules as logic gates, which compute one cell in each bit of a vector.
//!
//! A neighbourhood is three parallel [`Triple`]s of cells. Sums are shared twice over:
//!
//! ```text
//! a a a      each triple is added up once, and serves three cells
//! b B b      b + c is added up once, and serves two:
//! c C c          B's next state is a function of a, b + c and B
//! d d d          C's next state is a function of d, b + c and C
//! ```
//!
//! A triple is a column, from north to south, so in this picture west is up.

use super::vector::{Isa, Vector, gate};
use crate::rule::Rule;

/// The sum of two bits, low bit first.
#[inline(always)]
fn half_adder<I: Isa>(a: Vector<I>, b: Vector<I>) -> [Vector<I>; 2] {
    [a ^ b, a & b]
}

/// The sum of three bits, low bit first.
#[inline(always)]
fn full_adder<I: Isa>(a: Vector<I>, b: Vector<I>, c: Vector<I>) -> [Vector<I>; 2] {
    [gate!(|a, b, c| a ^ b ^ c), gate!(|a, b, c| (a & b) | ((a ^ b) & c))]
}

/// Each bit of `on` where `choice` is set, and of `off` elsewhere.
#[inline(always)]
fn select<I: Isa>(choice: Vector<I>, off: Vector<I>, on: Vector<I>) -> Vector<I> {
    gate!(|choice, off, on| off ^ (choice & (off ^ on)))
}

/// Three adjacent cells, and their sum, low bit first. The compiler drops what a rule ignores.
#[derive(Clone, Copy)]
pub struct Triple<I: Isa> {
    cells: [Vector<I>; 3],
    sum: [Vector<I>; 2],
}

impl<I: Isa> Triple<I> {
    /// The triple of `from[0]`, `from[1]` and `from[2]`, and the same for the lanes that follow.
    #[inline(always)]
    pub fn load<T: bytemuck::Pod>(isa: I, from: &[T]) -> Self {
        let from = &from[..Vector::<I>::lanes::<T>() + 2];
        let a = Vector::load(isa, from);
        let b = Vector::load(isa, &from[1..]);
        let c = Vector::load(isa, &from[2..]);
        Self { cells: [a, b, c], sum: full_adder(a, b, c) }
    }

    /// The triples one bit to the west and to the east.
    #[inline(always)]
    pub fn flanks(self) -> [Self; 2] {
        let Self { cells: [a, b, c], sum: [one, two] } = self;
        [
            Self { cells: [a << 1, b << 1, c << 1], sum: [one << 1, two << 1] },
            Self { cells: [a >> 1, b >> 1, c >> 1], sum: [one >> 1, two >> 1] },
        ]
    }
}

/// Two adjacent triples and their sum. The cell being computed is the middle of `middle`.
#[derive(Clone, Copy)]
pub struct Pair<I: Isa> {
    middle: Triple<I>,
    side: Triple<I>,
    side_is_east: bool,
    sum: [Vector<I>; 3],
    /// Where just one of the triples has two or more live cells.
    one_is_crowded: Vector<I>,
}

impl<I: Isa> Pair<I> {
    #[inline(always)]
    pub fn new(middle: Triple<I>, east: Triple<I>) -> Self {
        let [one, carry] = half_adder(middle.sum[0], east.sum[0]);
        let [two, four] = full_adder(middle.sum[1], east.sum[1], carry);
        let one_is_crowded = middle.sum[1] ^ east.sum[1];
        Self { middle, side: east, side_is_east: true, sum: [one, two, four], one_is_crowded }
    }

    /// The same pair, for the cell in its other triple.
    #[inline(always)]
    pub fn flipped(self) -> Self {
        Self { middle: self.side, side: self.middle, side_is_east: !self.side_is_east, ..self }
    }

    /// The whole neighbourhood, from west to east.
    #[inline(always)]
    pub fn columns(self, third: Triple<I>) -> [[Vector<I>; 3]; 3] {
        if self.side_is_east {
            [third.cells, self.middle.cells, self.side.cells]
        } else {
            [self.side.cells, self.middle.cells, third.cells]
        }
    }
}

/// A rule, as a computation on vectors of cells.
pub trait Logic<I: Isa> {
    /// The next state of the cell that has `pair` on one side and `third` on the other.
    fn next(&self, pair: Pair<I>, third: Triple<I>) -> Vector<I>;
}

/// B3/S23. With the shared sums it takes 8 three-input gates a cell, or 18 two-input ones.
///
/// Both networks came from a search, and their gates mean little one by one.
pub struct Conway;

impl<I: Isa> Logic<I> for Conway {
    #[inline(always)]
    fn next(&self, pair: Pair<I>, third: Triple<I>) -> Vector<I> {
        let [one, two, four] = pair.sum;
        let [third_one, third_two] = third.sum;
        let Triple { cells: [_, alive, _], sum: [middle_one, middle_two] } = pair.middle;
        if I::HAS_TERNARY {
            let low = gate!(|one, third_one, alive| one ^ (third_one & !(alive & one)));
            let high = gate!(|two, four, third_two| (third_two ^ two) | (third_two & four));
            let viable = gate!(|low, alive, four| (low | alive) ^ (low & four));
            return gate!(|low, high, viable| viable & !(low ^ high));
        }
        let ones_differ = one | (middle_one ^ third_one);
        let middle_differs = middle_one ^ middle_two;
        let viable = (middle_differs | ones_differ) & !(pair.side.sum[1] & third_two);
        let is_three_or_four = viable & !(pair.one_is_crowded ^ third_two ^ ones_differ);
        is_three_or_four & ((one ^ third_one) | alive)
    }
}

/// Any B/S rule. For each total of the nine cells it has two masks: a dead cell's next state, and
/// whether a live cell's differs.
#[derive(Clone)]
pub struct Totals([[u64; 2]; 10]);

impl Totals {
    pub fn new(rule: Rule) -> Self {
        let next = |alive, count: usize| rule.next(alive, ((1u32 << count.min(8)) - 1) as u8);
        Self(std::array::from_fn(|total| {
            let born = next(false, total);
            let survives = next(true, total.saturating_sub(1));
            [born, born != survives].map(|on| u64::from(on).wrapping_neg())
        }))
    }

    #[inline(always)]
    fn outcome<I: Isa>(&self, isa: I, total: usize, alive: Vector<I>) -> Vector<I> {
        let born = Vector::splat(isa, self.0[total][0]);
        let differs = Vector::splat(isa, self.0[total][1]);
        gate!(|born, differs, alive| born ^ (differs & alive))
    }

    /// The outcome for `total` or the odd number after it.
    #[inline(always)]
    fn either<I: Isa>(&self, isa: I, total: usize, odd: Vector<I>, alive: Vector<I>) -> Vector<I> {
        select(odd, self.outcome(isa, total, alive), self.outcome(isa, total + 1, alive))
    }
}

impl<I: Isa> Logic<I> for Totals {
    #[inline(always)]
    fn next(&self, pair: Pair<I>, third: Triple<I>) -> Vector<I> {
        let alive = pair.middle.cells[1];
        let isa = alive.isa();
        let [one, carry] = half_adder(pair.sum[0], third.sum[0]);
        let [two, carry] = full_adder(pair.sum[1], third.sum[1], carry);
        let [four, eight] = half_adder(pair.sum[2], carry);
        let low = select(two, self.either(isa, 0, one, alive), self.either(isa, 2, one, alive));
        let high = select(two, self.either(isa, 4, one, alive), self.either(isa, 6, one, alive));
        select(eight, select(four, low, high), self.either(isa, 8, one, alive))
    }
}
