//! Points, rectangles and orientations. x grows to the right and y downward.
//!
//! Coordinates are `i128`, so that no sum of values in range can overflow.

use std::ops::{Add, Mul, Neg, Sub};

use crate::error::{Code, Error, Result};

/// The largest magnitude of a coordinate in a request or a reply.
pub const MAX_COORDINATE: i128 = 4_000_000_000_000_000_000;

/// The error for a pattern that has a cell beyond [`MAX_COORDINATE`].
pub fn out_of_range() -> Error {
    Code::TooLarge.because(
        "The pattern reaches beyond the coordinate range of -4e18 to 4e18. \
         Keep it nearer the origin, or run fewer generations.",
    )
}

/// The position of a cell, or a vector. Points are ordered as cells are read: by row, then by
/// column.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Point {
    pub y: i128,
    pub x: i128,
}

impl Point {
    pub const ORIGIN: Self = Self::new(0, 0);

    pub const fn new(x: i128, y: i128) -> Self {
        Self { x, y }
    }
}

impl Add for Point {
    type Output = Self;

    fn add(self, other: Self) -> Self {
        Self::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Self;

    fn sub(self, other: Self) -> Self {
        Self::new(self.x - other.x, self.y - other.y)
    }
}

impl Neg for Point {
    type Output = Self;

    fn neg(self) -> Self {
        Self::ORIGIN - self
    }
}

impl Mul<i128> for Point {
    type Output = Self;

    fn mul(self, factor: i128) -> Self {
        Self::new(self.x * factor, self.y * factor)
    }
}

/// A rectangle: the cells with `left <= x < right` and `top <= y < bottom`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Rect {
    pub left: i128,
    pub top: i128,
    pub right: i128,
    pub bottom: i128,
}

impl Rect {
    pub fn new(corner: Point, width: i128, height: i128) -> Self {
        Self { left: corner.x, top: corner.y, right: corner.x + width, bottom: corner.y + height }
    }

    /// The smallest rectangle that holds all of `cells`.
    pub fn around(cells: impl IntoIterator<Item = Point>) -> Self {
        cells.into_iter().fold(Self::default(), |all, cell| all.union(Self::new(cell, 1, 1)))
    }

    /// The smallest rectangle that holds the columns and the rows whose bits are set.
    pub fn around_bits(columns: u64, rows: u64) -> Self {
        Self {
            left: columns.trailing_zeros().into(),
            top: rows.trailing_zeros().into(),
            right: (64 - columns.leading_zeros()).into(),
            bottom: (64 - rows.leading_zeros()).into(),
        }
    }

    /// The top-left cell.
    pub fn corner(self) -> Point {
        Point::new(self.left, self.top)
    }

    pub fn width(self) -> i128 {
        self.right - self.left
    }

    pub fn height(self) -> i128 {
        self.bottom - self.top
    }

    pub fn is_empty(self) -> bool {
        self.width() <= 0 || self.height() <= 0
    }

    /// The cell that Golly calls (0, 0) on a grid of this size.
    pub fn middle(self) -> Point {
        self.corner() + Point::new(self.width() / 2, self.height() / 2)
    }

    /// One quarter of a square. The numbers 0 to 3 stand for NW, NE, SW and SE.
    pub fn quarter(self, quarter: usize) -> Self {
        let half = self.width() >> 1;
        let offset = Point::new(quarter as i128 & 1, quarter as i128 >> 1) * half;
        Self::new(self.corner() + offset, half, half)
    }

    pub fn moved(self, by: Point) -> Self {
        Self::new(self.corner() + by, self.width(), self.height())
    }

    /// The rectangle with `margin` more cells on each of its four sides.
    pub fn grown(self, margin: i128) -> Self {
        let corner = self.corner() - Point::new(margin, margin);
        Self::new(corner, self.width() + 2 * margin, self.height() + 2 * margin)
    }

    pub fn intersection(self, other: Self) -> Self {
        Self {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    /// The smallest rectangle that holds the cells of both.
    pub fn union(self, other: Self) -> Self {
        if other.is_empty() {
            return self;
        }
        if self.is_empty() {
            return other;
        }
        Self {
            left: self.left.min(other.left),
            top: self.top.min(other.top),
            right: self.right.max(other.right),
            bottom: self.bottom.max(other.bottom),
        }
    }

    /// Whether every cell of `other` is in this rectangle.
    pub fn contains(self, other: Self) -> bool {
        other.is_empty() || self.intersection(other) == other
    }

    /// Whether the rectangle keeps to the coordinate range, even if it has no cells.
    pub fn is_addressable(self) -> bool {
        Self::new(self.corner(), self.width().max(1), self.height().max(1)).in_range().is_ok()
    }

    /// The rectangle itself, if all its cells have coordinates that the API allows.
    pub fn in_range(self) -> Result<Self> {
        let range = Self::new(Point::ORIGIN, 1, 1).grown(MAX_COORDINATE);
        if range.contains(self) { Ok(self) } else { Err(out_of_range()) }
    }
}

/// One of the eight ways to turn or flip the plane about (0, 0). The transposition, if any, comes
/// before the flips.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Orientation {
    pub transposes: bool,
    pub flips_x: bool,
    pub flips_y: bool,
}

impl Orientation {
    pub const UPRIGHT: Self = Self { transposes: false, flips_x: false, flips_y: false };

    pub fn all() -> impl Iterator<Item = Self> {
        (0..8).map(|bits| Self {
            transposes: bits & 1 != 0,
            flips_x: bits & 2 != 0,
            flips_y: bits & 4 != 0,
        })
    }

    /// The orientation that undoes this one.
    pub fn inverse(self) -> Self {
        if self.transposes {
            Self { flips_x: self.flips_y, flips_y: self.flips_x, ..self }
        } else {
            self
        }
    }

    /// Where this orientation takes a point at which four cells meet.
    pub fn point(self, Point { x, y }: Point) -> Point {
        let (x, y) = if self.transposes { (y, x) } else { (x, y) };
        Point::new(if self.flips_x { -x } else { x }, if self.flips_y { -y } else { y })
    }

    /// Where this orientation takes a cell. That differs from [`Self::point`] because a cell is
    /// named by its top-left corner, and a flip brings another of its corners to the top left.
    pub fn cell(self, cell: Point) -> Point {
        self.point(cell) - Point::new(self.flips_x.into(), self.flips_y.into())
    }

    /// Where this orientation takes a rectangle.
    pub fn rect(self, rect: Rect) -> Rect {
        let a = self.point(rect.corner());
        let b = self.point(Point::new(rect.right, rect.bottom));
        Rect { left: a.x.min(b.x), top: a.y.min(b.y), right: a.x.max(b.x), bottom: a.y.max(b.y) }
    }
}
