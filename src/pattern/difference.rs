//! The cells that one pattern has and another lacks.

use super::forest::{Forest, Id, try_quad};
use super::{Grid, Pattern, Tree};
use crate::budget::Map;
use crate::error::Result;
use crate::geometry::Rect;

/// Live cells that belong to no running state.
pub enum Snapshot {
    Grid(Grid),
    Tree(Tree),
}

impl Snapshot {
    /// A copy of all the cells, or of those in `window`.
    pub fn of(pattern: Pattern, window: Option<Rect>) -> Result<Self> {
        Ok(match (window, pattern) {
            (Some(window), _) => Self::Tree(pattern.crop(window)?),
            (None, Pattern::Grid(grid)) => Self::Grid(grid.try_clone()?),
            (None, Pattern::Tree(tree)) => Self::Tree(tree.try_clone()?),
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
            (Self::Tree(own), Pattern::Tree(other)) => own.without(other).map(Snapshot::Tree),
            _ => self.crop(self.area()?)?.without(&other.crop(other.area()?)?).map(Snapshot::Tree),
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
        // In one forest, about one centre and at one level, equal squares are equal nodes.
        let mut other = other.centred_at(self.centre)?;
        let mut root = other.forest.import(&self.forest, self.root)?;
        while other.level < self.level {
            other.pad()?;
        }
        for _ in self.level..other.level {
            root = other.forest.pad(root)?;
        }
        let root = subtract(&mut other.forest, root, other.root, &mut Map::new(self.budget()))?;
        Self::new(other.forest, root, other.level, self.centre)
    }
}

fn subtract(forest: &mut Forest, own: Id, other: Id, known: &mut Map<[Id; 2], Id>) -> Result<Id> {
    if own.is_empty() || own == other {
        return Ok(Id::EMPTY);
    }
    if other.is_empty() {
        return Ok(own);
    }
    if let Some(&rest) = known.get(&[own, other]) {
        return Ok(rest);
    }
    let rest = if own.is_leaf() {
        forest.add_leaf(std::array::from_fn(|y| forest.leaf(own)[y] & !forest.leaf(other)[y]))?
    } else {
        let (own, other) = (forest.quad(own), forest.quad(other));
        let quad = try_quad(|quarter| subtract(forest, own[quarter], other[quarter], known))?;
        forest.join(quad)?
    };
    known.insert([own, other], rest)?;
    Ok(rest)
}
