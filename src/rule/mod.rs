//! Two-state rules on the eight neighbours that treat all rotations and reflections alike.

mod hensel;
mod notation;
mod suffix;

pub use notation::Spelling;
pub use suffix::Suffix;

use hensel::Classes;

/// The eight neighbours of a cell, one bit each: NW, N, NE, W, E, SW, S, SE from bit 0.
pub type Neighbours = u8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Rule {
    birth: Classes,
    survival: Classes,
}

impl Rule {
    /// Conway's rule, B3/S23.
    pub const LIFE: Self = Self {
        birth: hensel::with_count(3),
        survival: hensel::with_count(2) | hensel::with_count(3),
    };

    /// Whether a cell lives in the next generation.
    pub fn next(self, alive: bool, neighbours: Neighbours) -> bool {
        let classes = if alive { self.survival } else { self.birth };
        classes & hensel::class_of(neighbours) != 0
    }

    /// Whether only the number of neighbours matters, and not their arrangement.
    pub fn is_totalistic(self) -> bool {
        (0..=8).map(hensel::with_count).all(|all| {
            [self.birth & all, self.survival & all].iter().all(|&some| some == 0 || some == all)
        })
    }

    /// Whether empty space comes alive (B0), which would fill the unbounded plane.
    pub fn fills_the_void(self) -> bool {
        self.next(false, 0)
    }
}
