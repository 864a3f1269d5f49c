//! Cropping, moving, turning and realigning a tree without expanding it.

use super::combine::UNION;
use super::forest::{Forest, Id, Quad, try_quad};
use super::{Root, Tree, leaf};
use crate::bits;
use crate::budget::Map;
use crate::error::Result;
use crate::geometry::{Orientation, Point, Rect};
use crate::surface::Patch;

impl Tree {
    /// The live cells inside `window`.
    pub fn crop(&self, window: Rect) -> Result<Self> {
        let mut forest = Forest::new(self.budget())?;
        let root = Crop::run(Some(&self.forest), &mut forest, self.root, window)?;
        Self::new(forest, root)
    }

    /// The same cells in the same places, divided into quarters at `centre`.
    pub fn centred_at(&self, centre: Point) -> Result<Self> {
        let Self { mut forest, root, .. } = self.try_clone()?;
        let moved = forest.moved(root, root.centre - centre)?;
        Self::new(forest, Root { centre, ..moved })
    }

    /// The cells, turned about the tree's centre.
    pub fn turned(&self, orientation: Orientation) -> Result<Self> {
        let Self { mut forest, root, .. } = self.try_clone()?;
        let root = forest.turned(root, orientation)?;
        Self::new(forest, root)
    }

    /// How far `earlier` must move to equal this tree exactly, if it can.
    pub fn displacement_from(&self, earlier: &Self) -> Result<Option<Point>> {
        let now = self.bounds()?;
        let then = earlier.bounds()?;
        let displacement = now.corner() - then.corner();
        if then.moved(displacement) != now {
            return Ok(None);
        }
        let mut aligned = self.centred_at(earlier.root.centre + displacement)?;
        let id = aligned.forest.import(&earlier.forest, earlier.root.id)?;
        Ok((id == aligned.root.id).then_some(displacement))
    }
}

impl Forest {
    /// The live cells inside `window`.
    pub fn crop(&mut self, root: Root, window: Rect) -> Result<Root> {
        Crop::run(None, self, root, window)
    }

    /// Adds a patch of `source` to `root`. The two must have the same centre.
    pub fn paste(&mut self, root: Root, source: Root, patch: Patch) -> Result<Root> {
        let cells = self.crop(source, patch.cells)?;
        if cells.id.is_empty() {
            return Ok(root);
        }
        let cells = if patch.is_turned() { self.turned(cells, patch.orientation)? } else { cells };
        let new_centre = patch.orientation.point(cells.centre) + patch.offset;
        let cells = self.moved(cells, new_centre - cells.centre)?;
        self.combine(root, cells, UNION)
    }

    /// The cells of `root`, turned about its centre.
    fn turned(&mut self, root: Root, orientation: Orientation) -> Result<Root> {
        let mut known = Map::new(self.budget());
        let id = self.turned_node(root.id, orientation, &mut known)?;
        Ok(Root { id, ..root })
    }

    /// A node, turned about its middle. `known` has the branches that are already turned.
    fn turned_node(
        &mut self,
        id: Id,
        orientation: Orientation,
        known: &mut Map<Id, Id>,
    ) -> Result<Id> {
        if id.is_empty() || id.is_leaf() {
            return self.add_leaf(leaf::turned(&self.leaf(id), orientation));
        }
        if let Some(&turned) = known.get(&id) {
            return Ok(turned);
        }
        let children = self.quad(id);
        let quad = try_quad(|quarter| {
            // The quarters are like the four cells that meet at (0, 0).
            let to = Point::new(quarter as i128 % 2 - 1, quarter as i128 / 2 - 1);
            let from = orientation.inverse().cell(to);
            self.turned_node(children[(2 * from.y + from.x + 3) as usize], orientation, known)
        })?;
        let turned = self.join(quad)?;
        known.insert(id, turned)?;
        Ok(turned)
    }

    /// The cells of `root`, moved `by` so much about the same centre.
    fn moved(&mut self, mut root: Root, by: Point) -> Result<Root> {
        let cells = root.square().moved(by);
        while !root.square().contains(cells) {
            root = self.pad(root)?;
        }
        // The result is cut from a square of twice the side, in one of whose quarters is the root.
        let side = root.square().width();
        let offset = Point::new((-by.x).rem_euclid(side), (-by.y).rem_euclid(side));
        let mut quad = [Id::EMPTY; 4];
        quad[usize::from(by.x > 0) + 2 * usize::from(by.y > 0)] = root.id;
        let known = Map::new(self.budget());
        let id = Shift { forest: self, offset, known }.square(quad, root.level)?;
        Ok(Root { id, ..root })
    }
}

/// The cropping of one tree, within its own forest or into another.
struct Crop<'a> {
    /// The forest that has the tree, if that is not `to`.
    from: Option<&'a Forest>,
    /// The forest that gets the result.
    to: &'a mut Forest,
    /// The results so far, by node and by the part of it that is kept.
    known: Map<(Id, Rect), Id>,
}

impl<'a> Crop<'a> {
    fn run(from: Option<&'a Forest>, to: &'a mut Forest, root: Root, window: Rect) -> Result<Root> {
        let mut crop = Self { from, known: Map::new(to.budget()), to };
        Ok(Root { id: crop.node(root.id, root.square(), window)?, ..root })
    }

    /// Crops a node that lies on `square`.
    fn node(&mut self, id: Id, square: Rect, window: Rect) -> Result<Id> {
        let kept = window.intersection(square).moved(-square.corner());
        if id.is_empty() || kept.is_empty() {
            return Ok(Id::EMPTY);
        }
        if self.from.is_none() && window.contains(square) {
            return Ok(id);
        }
        let from = self.from.unwrap_or(self.to);
        if id.is_leaf() {
            let leaf = from.leaf(id);
            let columns = bits::span(kept.left, kept.right) as u16;
            let rows = kept.top as usize..kept.bottom as usize;
            let leaf =
                std::array::from_fn(|y| if rows.contains(&y) { leaf[y] & columns } else { 0 });
            return self.to.add_leaf(leaf);
        }
        if let Some(&cropped) = self.known.get(&(id, kept)) {
            return Ok(cropped);
        }
        let children = from.quad(id);
        let quad =
            try_quad(|quarter| self.node(children[quarter], square.quarter(quarter), window))?;
        let cropped = self.to.join(quad)?;
        self.known.insert((id, kept), cropped)?;
        Ok(cropped)
    }
}

/// The moving of one tree.
///
/// It cuts each new node out of a square of four old ones, at an offset from the square's corner.
/// The offset is the same for all squares of one level, so the four nodes alone determine the
/// result.
struct Shift<'a> {
    forest: &'a mut Forest,
    offset: Point,
    known: Map<Quad, Id>,
}

impl Shift<'_> {
    /// The node that is cut from four nodes of this `level`.
    fn square(&mut self, quad: Quad, level: u32) -> Result<Id> {
        if quad == [Id::EMPTY; 4] {
            return Ok(Id::EMPTY);
        }
        if let Some(&shifted) = self.known.get(&quad) {
            return Ok(shifted);
        }
        let shifted = if level == leaf::LEVEL {
            let x = self.offset.x as usize % leaf::SIDE;
            let y = self.offset.y as usize % leaf::SIDE;
            self.forest.add_leaf(leaf::cut(&self.forest.rows(quad)[y..], x))?
        } else {
            // This level's bit of the offset chooses 2 by 2 of the 3 by 3 overlapping squares.
            let x = (self.offset.x >> (level - 1)) as usize & 1;
            let y = (self.offset.y >> (level - 1)) as usize & 1;
            let overlaps = self.forest.overlaps(quad);
            let parts = try_quad(|part| {
                let column = x + part % 2;
                let row = y + part / 2;
                self.square(overlaps[3 * row + column], level - 1)
            })?;
            self.forest.join(parts)?
        };
        self.known.insert(quad, shifted)?;
        Ok(shifted)
    }
}
