//! Copies of patterns, and the cells that one has with or without another.

use super::combine::{DIFFERENCE, Operator, UNION};
use super::{Grid, Pattern, Root, Tree};
use crate::error::Result;
use crate::geometry::Rect;

/// A set of live cells that owns its memory, where a [`Pattern`] borrows that of a running state.
pub enum Snapshot {
    Grid(Grid),
    Tree(Box<Tree>),
}

impl Snapshot {
    /// A copy of all the cells, or of those in `window`.
    pub fn of(pattern: Pattern, window: Option<Rect>) -> Result<Self> {
        Ok(match (window, pattern) {
            (Some(window), _) => Self::Tree(pattern.crop(window)?.into()),
            (None, Pattern::Grid(grid)) => Self::Grid(grid.try_clone()?),
            (None, Pattern::Tree(tree)) => Self::Tree(tree.try_clone()?.into()),
        })
    }

    pub fn pattern(&self) -> Pattern<'_> {
        match self {
            Self::Grid(grid) => Pattern::Grid(grid),
            Self::Tree(tree) => Pattern::Tree(tree),
        }
    }
}

impl Pattern<'_> {
    /// The cells that live here and not in `other`. Two grids must have one size.
    pub fn without(self, other: Pattern) -> Result<Snapshot> {
        self.combine(other, DIFFERENCE)
    }

    /// The cells that live here or in `other`. Two grids must have one size.
    pub fn with(self, other: Pattern) -> Result<Snapshot> {
        self.combine(other, UNION)
    }

    #[inline(always)]
    fn combine(self, other: Pattern, operator: Operator) -> Result<Snapshot> {
        let tree = match (self, other) {
            (Self::Grid(own), Pattern::Grid(other)) => {
                return own.combine(other, operator).map(Snapshot::Grid);
            }
            (Self::Tree(own), Pattern::Tree(other)) => own.combine(other, operator)?,
            _ => {
                let own = self.crop(self.area()?)?;
                let other = other.crop(other.area()?)?;
                own.combine(&other, operator)?
            }
        };
        Ok(Snapshot::Tree(tree.into()))
    }
}

impl Grid {
    #[inline(always)]
    fn combine(&self, other: &Self, operator: Operator) -> Result<Self> {
        let mut combined = self.try_clone()?;
        let mut words = combined.words_mut().iter_mut();
        for piece in other.pieces() {
            for (&other, word) in piece?.iter().zip(&mut words) {
                *word = operator(*word, other);
            }
        }
        Ok(combined)
    }
}

impl Tree {
    fn combine(&self, other: &Self, operator: Operator) -> Result<Self> {
        // In one forest and about one centre, equal squares are equal nodes.
        let Self { mut forest, root: other, .. } = other.centred_at(self.root.centre)?;
        let own = Root { id: forest.import(&self.forest, self.root.id)?, ..self.root };
        let combined = forest.combine(own, other, operator)?;
        Self::new(forest, combined)
    }
}
