//! Where cells live, and what lies beyond its edge.
//!
//! An edge is either a *wall*, beyond which all is dead, or *joined* to another edge. Joined edges
//! make the plane a tiling by copies of the grid, some of them shifted or turned. The engines treat
//! all surfaces alike, though the dense one has a faster way for plain walls and tori:
//!
//! ```text
//! before a step of n generations, copy in the n cells beyond each joined edge   (cover)
//! after each generation, clear the cells beyond the walls                       (walls)
//! after the step, keep only the surface's own cells                             (area)
//! ```
//!
//! A turned copy stays true only under an isotropic rule. Under any other, n must be 1.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::bits;
use crate::geometry::{Orientation, Point, Rect};

/// The distance from the middle to either end of an endless side. No cell ever gets near that end.
const ENDLESS: i128 = 1 << 100;

/// The space in which cells live: its area, and what lies beyond each pair of its edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Surface {
    /// The cells of the surface. A grid has its top-left corner at (0, 0). An endless surface has
    /// its middle there, as in Golly.
    pub area: Rect,
    /// The top and bottom edges.
    pub horizontal: Edges,
    /// The left and right edges.
    pub vertical: Edges,
}

/// What lies beyond the edge: only dead cells, another edge, or more of the endless plane.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema, strum::Display)]
#[serde(rename_all = "snake_case")]
#[strum(serialize_all = "snake_case")]
pub enum Topology {
    Bounded,
    Torus,
    Unbounded,
    KleinBottle,
    CrossSurface,
    Sphere,
    ShiftedTorus,
    Tube,
    Strip,
}

impl Topology {
    /// Whether this name and a size describe the surface fully. The other topologies need a suffix
    /// on the rule.
    pub fn is_common(self) -> bool {
        matches!(self, Self::Bounded | Self::Torus | Self::Unbounded)
    }
}

/// What lies beyond a pair of opposite edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edges {
    /// There are no edges: the surface is endless in this direction.
    Absent,
    /// All cells beyond the edges are dead.
    Walls,
    /// The edges are joined to each other. What crosses the bottom or the right edge moves along it
    /// by `shift`.
    Joined { shift: i64 },
    /// The edges are joined to each other, but one is reversed first. `shift` is as for `Joined`.
    Twisted { shift: i64 },
    /// The top is joined to the left, and the bottom to the right. That makes a sphere.
    Adjacent,
}

impl Edges {
    /// The edges of an ordinary torus.
    const PLAIN: Self = Self::Joined { shift: 0 };

    /// These edges with their shift reduced as Golly does it, for edges of this `length`.
    fn reduced(self, length: i128) -> Self {
        let reduce = |shift: i64| i128::from(shift).checked_rem(length).unwrap_or(0) as i64;
        match self {
            Self::Joined { shift } => Self::Joined { shift: reduce(shift) },
            Self::Twisted { shift } => {
                // Golly shifts a twisted edge by 1 at most, and only if its length is even.
                let is_shifted = length % 2 == 0 && reduce(shift) != 0;
                Self::Twisted { shift: is_shifted.into() }
            }
            _ => self,
        }
    }

    fn are_joined(self) -> bool {
        !matches!(self, Self::Absent | Self::Walls)
    }

    /// How far a copy of the grid is moved along these edges, if it lies `crossings` grids beyond
    /// them.
    fn shift(self, crossings: i128, length: i128) -> i128 {
        match self {
            Self::Joined { shift } if shift != 0 => {
                (-crossings * i128::from(shift)).rem_euclid(length)
            }
            Self::Twisted { shift: 1 } if crossings & 1 == 1 => length - 1,
            _ => 0,
        }
    }
}

/// Cells of a surface that also appear elsewhere. Their image is turned to `orientation`, and then
/// moved by `offset`.
#[derive(Clone, Copy, Debug)]
pub struct Patch {
    pub cells: Rect,
    pub orientation: Orientation,
    pub offset: Point,
}

impl Patch {
    pub fn is_turned(self) -> bool {
        self.orientation != Orientation::UPRIGHT
    }

    /// Where one of the cells appears.
    fn image(self, cell: Point) -> Point {
        self.orientation.cell(cell) + self.offset
    }

    /// Calls `paint` with the image of a row of cells, which are the bits of `row` from `start`
    /// rightward. An upright image is painted as one row, and a turned one cell by cell.
    #[inline]
    pub fn paint_row(self, start: Point, row: u64, mut paint: impl FnMut(Point, u64)) {
        if self.is_turned() {
            for x in bits::ones(row) {
                paint(self.image(start + Point::new(x as i128, 0)), 1);
            }
        } else {
            paint(start + self.offset, row);
        }
    }
}

impl Surface {
    pub const PLANE: Self = Self {
        area: Rect { left: -ENDLESS, top: -ENDLESS, right: ENDLESS, bottom: ENDLESS },
        horizontal: Edges::Absent,
        vertical: Edges::Absent,
    };

    pub fn bounded(grid: Rect) -> Self {
        Self { area: grid, horizontal: Edges::Walls, vertical: Edges::Walls }
    }

    pub fn torus(grid: Rect) -> Self {
        Self { area: grid, horizontal: Edges::PLAIN, vertical: Edges::PLAIN }
    }

    /// A surface of this `size` with these edges. The length of an endless side is ignored. An
    /// error is the end of a sentence that says what is wrong with the grid.
    pub fn new(size: Point, horizontal: Edges, vertical: Edges) -> Result<Self, &'static str> {
        let side = |length, edges| if edges == Edges::Absent { 2 * ENDLESS } else { length };
        let area = Rect::new(Point::ORIGIN, side(size.x, vertical), side(size.y, horizontal));
        let horizontal = horizontal.reduced(size.x);
        let vertical = vertical.reduced(size.y);
        match (horizontal, vertical) {
            (Edges::Absent, _) | (_, Edges::Absent) => {
                Ok(Self { area: area.moved(-area.middle()), horizontal, vertical })
            }
            (Edges::Adjacent, _) if size.x != size.y => Err("is a sphere, which must be square"),
            (Edges::Twisted { .. }, Edges::Joined { shift })
            | (Edges::Joined { shift }, Edges::Twisted { .. })
                if shift != 0 =>
            {
                Err("has its shift on the edges that are not twisted. Put it after the `*`")
            }
            (Edges::Joined { shift: x }, Edges::Joined { shift: y }) if x != 0 && y != 0 => {
                Err("has two shifts. Keep one")
            }
            _ => Ok(Self { area, horizontal, vertical }),
        }
    }

    pub fn topology(self) -> Topology {
        match (self.horizontal, self.vertical) {
            (Edges::Absent, Edges::Absent) => Topology::Unbounded,
            (Edges::Walls, Edges::Walls) => Topology::Bounded,
            (Edges::PLAIN, Edges::PLAIN) => Topology::Torus,
            (Edges::Walls, _) | (_, Edges::Walls) => Topology::Strip,
            (Edges::Absent, _) | (_, Edges::Absent) => Topology::Tube,
            (Edges::Adjacent, _) => Topology::Sphere,
            (Edges::Twisted { .. }, Edges::Twisted { .. }) => Topology::CrossSurface,
            (Edges::Joined { .. }, Edges::Joined { .. }) => Topology::ShiftedTorus,
            _ => Topology::KleinBottle,
        }
    }

    /// The area of a finite surface, or `None` if a side is endless.
    pub fn grid(self) -> Option<Rect> {
        let is_finite = self.horizontal != Edges::Absent && self.vertical != Edges::Absent;
        if is_finite { Some(self.area) } else { None }
    }

    /// The width and the height, where 0 stands for an endless side.
    pub fn size(self) -> Point {
        let size = Point::new(self.area.width(), self.area.height());
        size - self.endless_part(size)
    }

    /// The part of a vector that points along the endless sides.
    pub fn endless_part(self, vector: Point) -> Point {
        let part = |length, edges| if edges == Edges::Absent { length } else { 0 };
        Point::new(part(vector.x, self.vertical), part(vector.y, self.horizontal))
    }

    /// The cells within the walls, if there are any walls.
    pub fn walls(self) -> Option<Rect> {
        let has_walls = self.horizontal == Edges::Walls || self.vertical == Edges::Walls;
        if has_walls { Some(self.area) } else { None }
    }

    /// Whether some of the copies that lie beyond the edges are rotated or reflected.
    pub fn has_turned_copies(self) -> bool {
        self.orientation(0, 1) != Orientation::UPRIGHT
            || self.orientation(1, 0) != Orientation::UPRIGHT
    }

    /// The widest margin around the area that the nearest copies of the grid fill. It is `u64::MAX`
    /// if no edges are joined.
    pub fn deepest_margin(self) -> u64 {
        let depth =
            |edges: Edges, side: i128| if edges.are_joined() { side as u64 } else { u64::MAX };
        depth(self.vertical, self.area.width()).min(depth(self.horizontal, self.area.height()))
    }

    /// The patches that make up `wanted`, which may reach beyond the edges. Any part of `wanted`
    /// that no patch covers is dead.
    pub fn cover(self, wanted: Rect) -> impl Iterator<Item = Patch> {
        let Self { area, horizontal, vertical } = self;
        let near = wanted.moved(-area.corner());
        // The copies of the grid that the cells from `start` to `end` fall in, along one axis.
        let copies = |crossed: Edges, along: Edges, start: i128, end: i128, side: i128| {
            if !crossed.are_joined() {
                return 0..1;
            }
            // A shift along this axis may bring in one more copy.
            let is_shifted = along.shift(1, side) != 0;
            let first = start.div_euclid(side) - i128::from(is_shifted);
            let last = (end - 1).div_euclid(side);
            first..last + 1
        };
        let columns = copies(vertical, horizontal, near.left, near.right, area.width());
        let rows = copies(horizontal, vertical, near.top, near.bottom, area.height());
        rows.flat_map(move |row| {
            columns.clone().filter_map(move |column| self.patch(column, row, wanted))
        })
    }

    /// The patches that make up the part of `wanted` that lies beyond the joined edges.
    pub fn cover_beyond_edge(self, wanted: Rect) -> impl Iterator<Item = Patch> {
        self.cover(wanted).filter(|patch| patch.is_turned() || patch.offset != Point::ORIGIN)
    }

    /// The patch for the part of `wanted` that lies in one copy of the grid, if any does. `column`
    /// and `row` count copies from the grid itself.
    fn patch(self, column: i128, row: i128, wanted: Rect) -> Option<Patch> {
        let width = self.area.width();
        let height = self.area.height();
        let shift =
            Point::new(self.horizontal.shift(row, width), self.vertical.shift(column, height));
        let copy = self.area.moved(Point::new(column * width, row * height) + shift);
        let part = copy.intersection(wanted);
        if part.is_empty() {
            return None;
        }
        let orientation = self.orientation(column, row);
        let offset = copy.corner() - orientation.rect(self.area).corner();
        let cells = orientation.inverse().rect(part.moved(-offset));
        Some(Patch { cells, orientation, offset })
    }

    /// How the copy of the grid at `column` and `row` is turned.
    fn orientation(self, column: i128, row: i128) -> Orientation {
        let odd_column = column & 1 == 1;
        let odd_row = row & 1 == 1;
        let is_twisted = |edges| matches!(edges, Edges::Twisted { .. });
        match self.horizontal {
            Edges::Adjacent => Orientation {
                transposes: odd_column != odd_row,
                flips_x: odd_column,
                flips_y: odd_row,
            },
            _ => Orientation {
                transposes: false,
                flips_x: odd_row && is_twisted(self.horizontal),
                flips_y: odd_column && is_twisted(self.vertical),
            },
        }
    }
}
