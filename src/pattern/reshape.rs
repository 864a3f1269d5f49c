//! Cropping and realigning a tree without expanding it.

use super::forest::{Forest, Id, Quad, try_quad};
use super::{Tree, leaf};
use crate::budget::Map;
use crate::error::Result;
use crate::geometry::{Point, Rect};

impl Tree {
    /// The live cells inside `window`.
    pub fn crop(&self, window: Rect) -> Result<Self> {
        let budget = self.budget();
        let mut crop =
            Crop { from: &self.forest, to: Forest::new(budget)?, known: Map::new(budget) };
        let root = crop.node(self.root, self.square(), window)?;
        Self::new(crop.to, root, self.level, self.centre)
    }

    /// The same cells in the same places, divided into quarters at `centre`.
    pub fn centred_at(&self, centre: Point) -> Result<Self> {
        let mut tree = self.try_clone()?;
        let cells = tree.square();
        let half_at_centre = |tree: &Self| Rect::new(centre, 0, 0).grown(1 << (tree.level - 2));
        while !half_at_centre(&tree).contains(cells) {
            tree.pad()?;
        }
        let offset = half_at_centre(&tree).corner() - tree.square().corner();
        let quad = tree.forest.quad(tree.root);
        let mut shift = Shift { forest: tree.forest, offset, known: Map::new(self.budget()) };
        let root = shift.square(quad, tree.level - 1)?;
        Self::new(shift.forest, root, tree.level - 1, centre)
    }

    /// How far `earlier` must move to equal this tree exactly, if it can.
    pub fn displacement_from(&self, earlier: &Self) -> Result<Option<Point>> {
        let (now, then) = (self.bounds()?, earlier.bounds()?);
        let displacement = now.corner() - then.corner();
        if then.moved(displacement) != now {
            return Ok(None);
        }
        let mut aligned = self.centred_at(earlier.centre + displacement)?;
        let root = aligned.forest.import(&earlier.forest, earlier.root)?;
        Ok((root == aligned.root).then_some(displacement))
    }
}

struct Crop<'a> {
    from: &'a Forest,
    to: Forest,
    /// By node, and the part of it that is kept.
    known: Map<(Id, Rect), Id>,
}

impl Crop<'_> {
    fn node(&mut self, id: Id, square: Rect, window: Rect) -> Result<Id> {
        let kept = window.intersection(square).moved(Point::ORIGIN - square.corner());
        if id.is_empty() || kept.is_empty() {
            return Ok(Id::EMPTY);
        }
        if id.is_leaf() {
            let (leaf, columns) = (self.from.leaf(id), leaf::span(kept.left, kept.right));
            let rows = kept.top as usize..kept.bottom as usize;
            return self.to.add_leaf(std::array::from_fn(|y| {
                if rows.contains(&y) { leaf[y] & columns } else { 0 }
            }));
        }
        if let Some(&cropped) = self.known.get(&(id, kept)) {
            return Ok(cropped);
        }
        let children = self.from.quad(id);
        let quad =
            try_quad(|quarter| self.node(children[quarter], square.quarter(quarter), window))?;
        let cropped = self.to.join(quad)?;
        self.known.insert((id, kept), cropped)?;
        Ok(cropped)
    }
}

/// Cuts a node out of a square of four such nodes, at an offset from the square's corner. The
/// offset is the same for all squares of one level, so the four nodes alone determine the result.
struct Shift {
    forest: Forest,
    offset: Point,
    known: Map<Quad, Id>,
}

impl Shift {
    fn square(&mut self, quad: Quad, level: u32) -> Result<Id> {
        if quad == [Id::EMPTY; 4] {
            return Ok(Id::EMPTY);
        }
        if let Some(&shifted) = self.known.get(&quad) {
            return Ok(shifted);
        }
        let shifted = if level == leaf::LEVEL {
            let [x, y] = [self.offset.x, self.offset.y].map(|at| at as usize % leaf::SIDE);
            self.forest.add_leaf(leaf::cut(&self.forest.rows(quad)[y..], x))?
        } else {
            let [x, y] = [self.offset.x, self.offset.y].map(|at| (at >> (level - 1)) as usize & 1);
            let overlaps = self.forest.overlaps(quad);
            let parts =
                try_quad(|part| self.square(overlaps[y + part / 2][x + part % 2], level - 1))?;
            self.forest.join(parts)?
        };
        self.known.insert(quad, shifted)?;
        Ok(shifted)
    }
}
