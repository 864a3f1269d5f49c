//! The cells that one pattern has and another lacks.

use super::{Grid, Pattern, Root, Tree};
use crate::error::Result;
use crate::geometry::Rect;

/// Live cells that belong to no running state.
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
    /// Two grids must have one size.
    pub fn without(self, other: Pattern) -> Result<Snapshot> {
        match (self, other) {
            (Self::Grid(own), Pattern::Grid(other)) => own.without(other).map(Snapshot::Grid),
            (Self::Tree(own), Pattern::Tree(other)) => {
                own.without(other).map(Box::new).map(Snapshot::Tree)
            }
            _ => self
                .crop(self.area()?)?
                .without(&other.crop(other.area()?)?)
                .map(Box::new)
                .map(Snapshot::Tree),
        }
    }
}

impl Grid {
    fn without(&self, other: &Self) -> Result<Self> {
        let mut rest = self.try_clone()?;
        let mut words = rest.words_mut().iter_mut();
        for piece in other.pieces() {
            piece?.iter().zip(&mut words).for_each(|(other, word)| *word &= !other);
        }
        Ok(rest)
    }
}

impl Tree {
    fn without(&self, other: &Self) -> Result<Self> {
        // In one forest and about one centre, equal squares are equal nodes.
        let Self { mut forest, root: other } = other.centred_at(self.root.centre)?;
        let own = Root { id: forest.import(&self.forest, self.root.id)?, ..self.root };
        let rest = forest.difference(own, other)?;
        Self::new(forest, rest)
    }
}
