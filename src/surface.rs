//! Where cells live, and what lies beyond its edge.
//!
//! An edge is either a *wall*, beyond which all is dead, or *joined* to another edge. Every engine
//! treats the two alike:
//!
//! ```text
//! before a step of n generations, copy in the n cells beyond each joined edge   (cover)
//! after each generation, clear the cells beyond the walls                       (walls)
//! after the step, keep only the cells on the grid                               (grid)
//! ```

use crate::geometry::{Point, Rect, Topology};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Surface {
    pub topology: Topology,
    /// Empty on the plane.
    pub grid: Rect,
}

/// Cells of a grid, which also appear at `offset` from where they are.
#[derive(Clone, Copy, Debug)]
pub struct Patch {
    pub cells: Rect,
    pub offset: Point,
}

impl Surface {
    pub const PLANE: Self = Self { topology: Topology::Unbounded, grid: Rect::EMPTY };

    pub fn grid(self) -> Option<Rect> {
        (self.topology != Topology::Unbounded).then_some(self.grid)
    }

    /// The cells within the walls, if there are any walls.
    pub fn walls(self) -> Option<Rect> {
        (self.topology == Topology::Bounded).then_some(self.grid)
    }

    /// Whether no edge passes through `area`.
    pub fn contains(self, area: Rect) -> bool {
        self.grid().is_none_or(|grid| grid.contains(area))
    }

    /// The deepest margin round the grid that a few patches cover.
    pub fn deepest_margin(self) -> u64 {
        match self.topology {
            Topology::Torus => self.grid.width().min(self.grid.height()) as u64,
            _ => u64::MAX,
        }
    }

    /// The patches that make up `area`, which may reach beyond the edge. What they leave is dead.
    pub fn cover(self, area: Rect) -> impl Iterator<Item = Patch> {
        let grid = self.grid().unwrap_or(area);
        let copies = |start: i128, end: i128, side: i128| match self.topology {
            Topology::Torus => start.div_euclid(side)..(end - 1).div_euclid(side) + 1,
            _ => 0..1,
        };
        let columns = copies(area.left, area.right, grid.width());
        let patches = copies(area.top, area.bottom, grid.height()).flat_map(move |row| {
            columns.clone().map(move |column| {
                let offset = Point::new(column * grid.width(), row * grid.height());
                Patch { cells: area.moved(-offset).intersection(grid), offset }
            })
        });
        patches.filter(|patch| !patch.cells.is_empty())
    }

    /// The same, but only beyond the joined edges.
    pub fn cover_beyond_edge(self, area: Rect) -> impl Iterator<Item = Patch> {
        self.cover(area).filter(|patch| patch.offset != Point::ORIGIN)
    }
}
