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

/// Half of a side that has no end. No cell gets near it.
const ENDLESS: i128 = 1 << 100;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Surface {
    /// A grid has its corner at (0, 0). An endless surface has its middle there, as in Golly.
    pub area: Rect,
    /// The top and the bottom.
    pub horizontal: Edges,
    /// The left and the right.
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
    /// Whether the name says it all. The others come with a suffix on the rule.
    pub fn is_common(self) -> bool {
        matches!(self, Self::Bounded | Self::Torus | Self::Unbounded)
    }
}

/// What a pair of opposite edges is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Edges {
    Absent,
    Walls,
    /// To each other. What crosses the bottom or the right moves along it by `shift`.
    Joined {
        shift: i64,
    },
    /// The same, but one is reversed first.
    Twisted {
        shift: i64,
    },
    /// The top is joined to the left, and the bottom to the right.
    Adjacent,
}

impl Edges {
    const PLAIN: Self = Self::Joined { shift: 0 };

    /// With the shift that Golly uses on edges of this `length`.
    fn reduced(self, length: i128) -> Self {
        let reduce = |shift: i64| i128::from(shift).checked_rem(length).unwrap_or(0) as i64;
        match self {
            Self::Joined { shift } => Self::Joined { shift: reduce(shift) },
            Self::Twisted { shift } => {
                Self::Twisted { shift: (length % 2 == 0 && reduce(shift) != 0).into() }
            }
            _ => self,
        }
    }

    fn are_joined(self) -> bool {
        !matches!(self, Self::Absent | Self::Walls)
    }

    /// How far the copies that lie `crossings` beyond these edges are moved along them.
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

/// Cells of a surface that also appear elsewhere: turned to `orientation`, and moved by `offset`.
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

    /// Gives `paint` the image of the cells from `start` rightward that are set in `row`: as one
    /// row again, or cell by cell if the patch is turned.
    #[inline]
    pub fn paint_row(self, start: Point, row: u64, mut paint: impl FnMut(Point, u64)) {
        if self.is_turned() {
            bits::ones(row).for_each(|x| paint(self.image(start + Point::new(x as i128, 0)), 1));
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

    /// Where edges are absent, `size` does not matter. The error says what is wrong with the grid.
    pub fn new(size: Point, horizontal: Edges, vertical: Edges) -> Result<Self, &'static str> {
        let side = |length, edges| if edges == Edges::Absent { 2 * ENDLESS } else { length };
        let area = Rect::new(Point::ORIGIN, side(size.x, vertical), side(size.y, horizontal));
        let (horizontal, vertical) = (horizontal.reduced(size.x), vertical.reduced(size.y));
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

    /// The area, unless it is endless.
    pub fn grid(self) -> Option<Rect> {
        (self.horizontal != Edges::Absent && self.vertical != Edges::Absent).then_some(self.area)
    }

    /// The width and the height, with 0 for endless.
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
        (self.horizontal == Edges::Walls || self.vertical == Edges::Walls).then_some(self.area)
    }

    /// Whether some copies are rotated or reflected.
    pub fn has_turned_copies(self) -> bool {
        self.orientation(0, 1) != Orientation::UPRIGHT
            || self.orientation(1, 0) != Orientation::UPRIGHT
    }

    /// The deepest margin round the area that a few patches cover.
    pub fn deepest_margin(self) -> u64 {
        let depth =
            |edges: Edges, side: i128| if edges.are_joined() { side as u64 } else { u64::MAX };
        depth(self.vertical, self.area.width()).min(depth(self.horizontal, self.area.height()))
    }

    /// The patches that make up `wanted`, which may reach beyond the edge. What they leave is dead.
    pub fn cover(self, wanted: Rect) -> impl Iterator<Item = Patch> {
        let (Self { area, horizontal, vertical }, near) = (self, wanted.moved(-self.area.corner()));
        let copies = |crossed: Edges, along: Edges, start: i128, end: i128, side: i128| {
            // A shift may bring in one more.
            let first = || start.div_euclid(side) - i128::from(along.shift(1, side) != 0);
            if crossed.are_joined() { first()..(end - 1).div_euclid(side) + 1 } else { 0..1 }
        };
        let columns = copies(vertical, horizontal, near.left, near.right, area.width());
        let rows = copies(horizontal, vertical, near.top, near.bottom, area.height());
        rows.flat_map(move |row| {
            columns.clone().filter_map(move |column| self.patch(column, row, wanted))
        })
    }

    /// The same, but only beyond the joined edges.
    pub fn cover_beyond_edge(self, wanted: Rect) -> impl Iterator<Item = Patch> {
        self.cover(wanted).filter(|patch| patch.is_turned() || patch.offset != Point::ORIGIN)
    }

    /// What one copy of the tiling has of `wanted`.
    fn patch(self, column: i128, row: i128, wanted: Rect) -> Option<Patch> {
        let (width, height, orientation) =
            (self.area.width(), self.area.height(), self.orientation(column, row));
        let shift =
            Point::new(self.horizontal.shift(row, width), self.vertical.shift(column, height));
        let copy = self.area.moved(Point::new(column * width, row * height) + shift);
        let (part, offset) =
            (copy.intersection(wanted), copy.corner() - orientation.rect(self.area).corner());
        let cells = orientation.inverse().rect(part.moved(-offset));
        (!part.is_empty()).then_some(Patch { cells, orientation, offset })
    }

    fn orientation(self, column: i128, row: i128) -> Orientation {
        let (odd_column, odd_row) = (column & 1 == 1, row & 1 == 1);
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
