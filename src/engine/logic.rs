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

/// The sum of two bits, low bit first.
#[inline(always)]
pub fn half_adder<I: Isa>(a: Vector<I>, b: Vector<I>) -> [Vector<I>; 2] {
    [a ^ b, a & b]
}

/// The sum of three bits, low bit first.
#[inline(always)]
pub fn full_adder<I: Isa>(a: Vector<I>, b: Vector<I>, c: Vector<I>) -> [Vector<I>; 2] {
    [gate!(|a, b, c| a ^ b ^ c), gate!(|a, b, c| (a & b) | ((a ^ b) & c))]
}

/// Three adjacent cells, and their sum, low bit first. The compiler drops what a rule ignores.
#[derive(Clone, Copy)]
pub struct Triple<I: Isa> {
    cells: [Vector<I>; 3],
    pub sum: [Vector<I>; 2],
}

impl<I: Isa> Triple<I> {
    /// The triple of these `cells`, from north to south.
    #[inline(always)]
    pub fn new(cells: [Vector<I>; 3]) -> Self {
        let [a, b, c] = cells;
        Self { cells, sum: full_adder(a, b, c) }
    }

    /// The triple of `from[0]`, `from[1]` and `from[2]`, and the same for the lanes that follow.
    #[inline(always)]
    pub fn load<T: bytemuck::Pod>(isa: I, from: &[T]) -> Self {
        let from = &from[..Vector::<I>::lanes::<T>() + 2];
        let a = Vector::load(isa, from);
        let b = Vector::load(isa, &from[1..]);
        let c = Vector::load(isa, &from[2..]);
        Self::new([a, b, c])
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
    pub sum: [Vector<I>; 3],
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

    /// The cell that is being computed.
    #[inline(always)]
    pub fn cell(self) -> Vector<I> {
        self.middle.cells[1]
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

    /// The next states of both cells of a `pair`, given the triples on either side of it.
    #[inline(always)]
    fn next_two(&self, west: Triple<I>, pair: Pair<I>, east: Triple<I>) -> [Vector<I>; 2] {
        [self.next(pair, west), self.next(pair.flipped(), east)]
    }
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
