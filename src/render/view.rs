//! From cells to pixels, at a cost that depends on the size of the image, not of the pattern.
//!
//! Each row of dots shows a strip of cells. Within a strip, a node no wider than a dot touches at
//! most two dots, so it is enough to draw its leftmost and rightmost live cells.

use crate::budget::{Buffer, Map};
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::pattern::{Id, Pattern, Tree, leaf};
use crate::{bits, cost};

// The values of a pixel, which are indices into a palette.
const DEAD: u8 = 0;
const LIVE: u8 = 1;
const LINE: u8 = 2;

/// A rectangle of cells at a scale. It is divided into square dots: a dot covers `shrink` cells a
/// side and takes `zoom` pixels a side, and at least one of those is 1.
#[derive(Clone, Copy)]
pub struct View {
    area: Rect,
    shrink: i128,
    zoom: usize,
    /// Whether each dot gives its first row and column to a line. One more line closes the picture.
    has_lines: bool,
}

impl View {
    /// Fits `area` into `size` pixels. An empty area shows as one dead cell.
    pub fn new(area: Rect, size: u16) -> Self {
        let side = area.width().max(area.height()).max(1);
        let size = i128::from(size);
        Self {
            area,
            shrink: (side + size - 1) / size,
            zoom: (size / side).max(1) as usize,
            has_lines: false,
        }
    }

    /// Fits `area` and its grid lines into `size` pixels. The result is `None` if the cells would
    /// be too small to tell from the lines.
    pub fn with_lines(area: Rect, size: u16) -> Option<Self> {
        const SMALLEST_PITCH: usize = 4;
        if size < 2 {
            return None;
        }
        // The last pixel is for the closing line.
        let view = Self::new(area, size - 1);
        (view.zoom >= SMALLEST_PITCH).then_some(Self { has_lines: true, ..view })
    }

    /// The same size and scale, with `cells` in the middle.
    pub fn centred_on(self, cells: Rect) -> Self {
        let (width, height) = (self.area.width(), self.area.height());
        let margin = Point::new((width - cells.width()) / 2, (height - cells.height()) / 2);
        Self { area: Rect::new(cells.corner() - margin, width, height), ..self }
    }

    pub fn has_lines(self) -> bool {
        self.has_lines
    }

    /// The width and height in pixels.
    pub fn size(self) -> (u16, u16) {
        let pixels = |cells: i128| {
            let dots = (cells.max(1) + self.shrink - 1) / self.shrink;
            dots * self.zoom as i128 + i128::from(self.has_lines)
        };
        (pixels(self.area.width()) as u16, pixels(self.area.height()) as u16)
    }

    /// Draws the pixels, row by row and one byte each. A dot is live if any of its cells is.
    pub fn draw(self, pattern: Pattern) -> Result<Buffer<u8>> {
        let tree = &pattern.crop(self.area)?;
        let mut bounds_of = tree.node_bounds();
        let live = bounds_of(tree.root().id, tree.root().square())?;
        let (width, height) = self.size();
        let (width, height) = (usize::from(width), usize::from(height));
        let mut pixels = Buffer::filled(DEAD, width * height, tree.budget())?;
        for (y, rows) in (0..).zip(pixels.chunks_exact_mut(width * self.zoom)) {
            let top = self.area.top + y * self.shrink;
            let cells = Rect { top, bottom: top + self.shrink, ..self.area };
            if cells.intersection(live).is_empty() {
                continue;
            }
            let (row, copies) = rows.split_at_mut(width);
            let known = Map::new(tree.budget());
            let mut strip =
                Strip { view: self, cells, tree, bounds_of: &mut bounds_of, known, row };
            strip.light(tree.root().id, tree.root().square())?;
            for copy in copies.chunks_exact_mut(width) {
                copy.copy_from_slice(row);
            }
        }
        if self.has_lines {
            for (y, row) in pixels.chunks_exact_mut(width).enumerate() {
                let step = if y % self.zoom == 0 { 1 } else { self.zoom };
                for pixel in row.iter_mut().step_by(step) {
                    *pixel = LINE;
                }
            }
        }
        Ok(pixels)
    }
}

/// The cells under one row of dots.
struct Strip<'a, B> {
    view: View,
    cells: Rect,
    tree: &'a Tree,
    /// Gives the bounding box of the live cells of a node that covers a square.
    bounds_of: &'a mut B,
    /// The extent of each node that the strip's edge cuts, by the node and its top row.
    known: Map<(Id, i128), Rect>,
    /// The first row of pixels of the dots.
    row: &'a mut [u8],
}

impl<B: FnMut(Id, Rect) -> Result<Rect>> Strip<'_, B> {
    /// Lights the dots of one node's live cells.
    fn light(&mut self, id: Id, square: Rect) -> Result<()> {
        if id.is_empty() || !self.crosses(square) {
            return Ok(());
        }
        self.tree.budget().spend(cost::render::NODE)?;
        if id.is_leaf() {
            for x in bits::ones(self.columns(id, square).into()) {
                self.paint(square.left + x as i128);
            }
        } else if square.width() <= self.view.shrink {
            let extent = self.extent(id, square)?;
            if !extent.is_empty() {
                self.paint(extent.left);
                self.paint(extent.right - 1);
            }
        } else {
            for (quarter, child) in self.tree.forest().quad(id).into_iter().enumerate() {
                self.light(child, square.quarter(quarter))?;
            }
        }
        Ok(())
    }

    /// A rectangle from the node's leftmost live cell in the strip to its rightmost.
    fn extent(&mut self, id: Id, square: Rect) -> Result<Rect> {
        if id.is_empty() || !self.crosses(square) {
            return Ok(Rect::default());
        }
        if self.cells.top <= square.top && square.bottom <= self.cells.bottom {
            return (self.bounds_of)(id, square);
        }
        if let Some(extent) = self.known.get(&(id, square.top)) {
            return Ok(extent.moved(square.corner()));
        }
        let mut extent = Rect::default();
        if id.is_leaf() {
            let mut flattened = leaf::EMPTY;
            flattened[0] = self.columns(id, square);
            extent = leaf::bounds(&flattened).moved(square.corner());
        } else {
            for (quarter, child) in self.tree.forest().quad(id).into_iter().enumerate() {
                extent = extent.union(self.extent(child, square.quarter(quarter))?);
            }
        }
        self.known.insert((id, square.top), extent.moved(-square.corner()))?;
        Ok(extent)
    }

    /// Whether a square has any row in the strip.
    fn crosses(&self, square: Rect) -> bool {
        square.top < self.cells.bottom && self.cells.top < square.bottom
    }

    /// The columns of a leaf that have a live cell in the strip, as bits.
    fn columns(&self, id: Id, square: Rect) -> u16 {
        let row_of = |y: i128| (y - square.top).clamp(0, leaf::SIDE as i128) as usize;
        let rows = row_of(self.cells.top)..row_of(self.cells.bottom);
        self.tree.forest().leaf(id)[rows].iter().fold(0, |all, row| all | row)
    }

    /// Lights the dot over the cells in column `x`.
    fn paint(&mut self, x: i128) {
        let View { area, shrink, zoom, .. } = self.view;
        let dot = (x - area.left) as u64 / shrink as u64;
        self.row[dot as usize * zoom..][..zoom].fill(LIVE);
    }
}
