//! A rule as a table of what becomes of a cell, for each arrangement of its neighbours.

use super::hensel;
use super::neighbours::{MOORE, Neighbours, first_neighbours};

/// The next state of a cell. A dead cell and then a live one each have 256 bits, one for each
/// arrangement of the neighbours.
pub type Table = [[u64; 4]; 2];

/// A rule, with what is needed to write it as it came.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    table: Table,
    /// The neighbours that count.
    pub(super) neighbourhood: Neighbours,
    pub(super) notation: Notation,
}

/// The way in which a rule is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Notation {
    /// As in `B3/S23`.
    Counts,
    /// `MAP` and then the table in base64.
    Map {
        /// The bits of the last character that mean nothing. Replies repeat them.
        spare_bits: u8,
    },
}

impl Rule {
    /// Conway's rule, B3/S23.
    pub const LIFE: Self = {
        let mut table = [[0; 4]; 2];
        let mut neighbours = 0usize;
        while neighbours < 256 {
            let count = neighbours.count_ones();
            let word = neighbours / 64;
            let bit = neighbours % 64;
            table[0][word] |= ((count == 3) as u64) << bit;
            table[1][word] |= ((count == 2 || count == 3) as u64) << bit;
            neighbours += 1;
        }
        Self { table, neighbourhood: MOORE, notation: Notation::Counts }
    };

    /// The rule whose next states `next` gives. It is shown only the cells in the `neighbourhood`.
    pub(super) fn new(
        neighbourhood: Neighbours,
        notation: Notation,
        next: impl Fn(bool, Neighbours) -> bool,
    ) -> Self {
        let mut table = [[0; 4]; 2];
        for alive in [false, true] {
            for neighbours in 0..=MOORE {
                let lives = next(alive, neighbours & neighbourhood);
                let word = &mut table[usize::from(alive)][usize::from(neighbours / 64)];
                *word |= u64::from(lives) << (neighbours % 64);
            }
        }
        Self { table, neighbourhood, notation }
    }

    /// Whether a cell lives in the next generation.
    pub fn next(&self, alive: bool, neighbours: Neighbours) -> bool {
        let word = self.table[usize::from(alive)][usize::from(neighbours / 64)];
        word >> (neighbours % 64) & 1 == 1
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
        self.is_blind_to(|neighbours| first_neighbours(neighbours.count_ones(), MOORE))
    }

    /// Whether it treats all rotations and reflections alike.
    pub fn is_isotropic(&self) -> bool {
        self.is_life()
            || self.is_blind_to(|neighbours| hensel::member(hensel::class_of(neighbours)))
    }

    /// Whether every cell has the same next state after its neighbours are rearranged.
    fn is_blind_to(&self, rearrange: impl Fn(Neighbours) -> Neighbours) -> bool {
        (0..=MOORE).all(|neighbours| {
            let rearranged = rearrange(neighbours);
            self.next(false, neighbours) == self.next(false, rearranged)
                && self.next(true, neighbours) == self.next(true, rearranged)
        })
    }

    /// Whether empty space comes alive (B0), which would fill the unbounded plane.
    pub fn has_b0(&self) -> bool {
        self.next(false, 0)
    }
}
