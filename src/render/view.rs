//! From cells to pixels, at a cost that follows the picture and not the pattern.

use crate::budget::Buffer;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::pattern::{Grid, Id, Pattern, Tree, leaf};

/// A rectangle of cells at a scale. It is divided into square dots: a dot covers `shrink` cells a
/// side and takes `zoom` pixels a side, and at least one of those is 1.
#[derive(Clone, Copy)]
pub struct View {
    area: Rect,
    shrink: i128,
    zoom: usize,
}

impl View {
    /// Fits `area` into `size` pixels. An empty area shows as one dead cell.
    pub fn new(area: Rect, size: u16) -> Self {
        let side = area.width().max(area.height()).max(1);
        let size = i128::from(size);
        Self { area, shrink: (side + size - 1) / size, zoom: (size / side).max(1) as usize }
    }

    /// The width and height in pixels.
    pub fn size(self) -> (u16, u16) {
        let dots = self.all_dots();
        ((dots.width() as usize * self.zoom) as u16, (dots.height() as usize * self.zoom) as u16)
    }

    /// One byte a pixel, by rows: 1 where any cell is live, and else 0.
    pub fn draw(self, pattern: Pattern) -> Result<Buffer<u8>> {
        let tree = pattern.crop(self.area)?;
        let mut dots = Grid::new(self.all_dots(), tree.budget())?;
        self.light(&tree, tree.root, tree.square(), &mut tree.node_bounds(), &mut dots)?;

        let width = dots.width() * self.zoom;
        let mut pixels = Buffer::filled(0, width * dots.height() * self.zoom, tree.budget())?;
        for (y, rows) in pixels.chunks_exact_mut(width * self.zoom).enumerate() {
            tree.budget().spend(rows.len() as u64)?;
            for (x, dot) in rows[..width].chunks_exact_mut(self.zoom).enumerate() {
                dot.fill(dots.get(x, y).into());
            }
            (1..self.zoom).for_each(|copy| rows.copy_within(..width, copy * width));
        }
        Ok(pixels)
    }

    fn all_dots(self) -> Rect {
        let count = |cells: i128| (cells.max(1) + self.shrink - 1) / self.shrink;
        Rect::new(Point::ORIGIN, count(self.area.width()), count(self.area.height()))
    }

    fn dot_of(self, cell: Point) -> Point {
        let Point { x, y } = cell - self.area.corner();
        Point::new((x as u64 / self.shrink as u64).into(), (y as u64 / self.shrink as u64).into())
    }

    /// Lights the dots of one node's live cells.
    fn light(
        self,
        tree: &Tree,
        id: Id,
        square: Rect,
        bounds_of: &mut impl FnMut(Id, Rect) -> Result<Rect>,
        dots: &mut Grid,
    ) -> Result<()> {
        if id.is_empty() {
            return Ok(());
        }
        tree.budget().spend(if id.is_leaf() { 500 } else { 80 })?;
        let bounds = bounds_of(id, square)?;
        let first = self.dot_of(bounds.corner());
        let last = self.dot_of(Point::new(bounds.right - 1, bounds.bottom - 1));
        let span = last - first;
        let is_lit = |x: i128, y: i128| dots.get(x as usize, y as usize);
        if span == Point::new(1, 1) && (0..4).all(|at| is_lit(first.x + at % 2, first.y + at / 2)) {
            return Ok(());
        }
        let mut paint = |dot: Point| dots.paint(dot.x as usize, dot.y as usize, 1);
        if span.x + span.y <= 1 {
            // Every side of a bounding box has a live cell, so with two dots both have one.
            [first, last].into_iter().for_each(paint);
        } else if id.is_leaf() {
            leaf::cells(tree.forest.leaf(id))
                .for_each(|cell| paint(self.dot_of(square.corner() + cell)));
        } else {
            for (quarter, child) in tree.forest.quad(id).into_iter().enumerate() {
                self.light(tree, child, square.quarter(quarter), bounds_of, dots)?;
            }
        }
        Ok(())
    }
}
