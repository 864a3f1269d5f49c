//! Two-state rules on the eight neighbours. Each is a table, whatever notation it came in.

mod counts;
mod hensel;
mod map;
mod names;
mod notation;
mod suffix;

pub use names::{named_in, plain};
pub use notation::Spelling;
pub use suffix::Suffix;

/// The eight neighbours of a cell, one bit each: NW, N, NE, W, E, SW, S, SE from bit 0.
pub type Neighbours = u8;

/// The neighbours that count: all, all but NE and SW, or those that share a side with the cell.
const MOORE: Neighbours = 0b1111_1111;
const HEXAGONAL: Neighbours = 0b1101_1011;
const VON_NEUMANN: Neighbours = 0b0101_1010;

/// For a dead cell and for a live one, a bit for each arrangement of its neighbours.
pub type Table = [[u64; 4]; 2];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    table: Table,
    neighbourhood: Neighbours,
    notation: Notation,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Notation {
    Counts,
    /// The last character of a `MAP` has bits that mean nothing. Replies repeat them.
    Map {
        spare_bits: u8,
    },
}

impl Rule {
    /// Conway's rule, B3/S23.
    pub const LIFE: Self = {
        let (mut table, mut neighbours) = ([[0; 4]; 2], 0usize);
        while neighbours < 256 {
            let (count, word, bit) = (neighbours.count_ones(), neighbours / 64, neighbours % 64);
            table[0][word] |= ((count == 3) as u64) << bit;
            table[1][word] |= ((count == 2 || count == 3) as u64) << bit;
            neighbours += 1;
        }
        Self { table, neighbourhood: MOORE, notation: Notation::Counts }
    };

    /// `next` sees only the `neighbourhood`.
    fn new(
        neighbourhood: Neighbours,
        notation: Notation,
        next: impl Fn(bool, Neighbours) -> bool,
    ) -> Self {
        let word = |alive, at: usize| {
            let lives = |bit: usize| next(alive, (64 * at + bit) as Neighbours & neighbourhood);
            (0..64).map(|bit| u64::from(lives(bit)) << bit).sum()
        };
        let table = [false, true].map(|alive| std::array::from_fn(|at| word(alive, at)));
        Self { table, neighbourhood, notation }
    }

    /// Whether a cell lives in the next generation.
    pub fn next(&self, alive: bool, neighbours: Neighbours) -> bool {
        self.table[usize::from(alive)][usize::from(neighbours / 64)] >> (neighbours % 64) & 1 == 1
    }

    /// Whether it is Conway's rule, in any notation.
    pub fn is_life(&self) -> bool {
        self.table == Self::LIFE.table
    }

    /// What the rule does, in whatever notation it came.
    pub fn table(&self) -> Table {
        self.table
    }

    /// Whether only the number of the eight neighbours matters, and not their arrangement.
    pub fn is_totalistic(&self) -> bool {
        self.is_blind_to(|neighbours| counts::first(neighbours.count_ones(), MOORE))
    }

    /// Whether it treats all rotations and reflections alike.
    pub fn is_isotropic(&self) -> bool {
        self.is_life()
            || self.is_blind_to(|neighbours| hensel::member(hensel::class_of(neighbours)))
    }

    fn is_blind_to(&self, rearrange: impl Fn(Neighbours) -> Neighbours) -> bool {
        let is_alike =
            |a, b| [false, true].iter().all(|&alive| self.next(alive, a) == self.next(alive, b));
        (0..=MOORE).all(|neighbours| is_alike(neighbours, rearrange(neighbours)))
    }

    /// Whether empty space comes alive (B0), which would fill the unbounded plane.
    pub fn has_b0(&self) -> bool {
        self.next(false, 0)
    }
}
