//! A state's size, corner and counter, each checked for its range and for a missing half.

use super::Request;
use super::field::Given;
use super::state_fields::SettingFields;
use super::values::{MAX_COUNTER, Natural};
use crate::error::Result;
use crate::geometry::{MAX_COORDINATE, Point, Rect};

/// A `width` and a `height`.
#[derive(Clone, Copy)]
pub struct Size {
    pub width: Given<Natural>,
    pub height: Given<Natural>,
}

impl Size {
    pub fn area(self) -> Rect {
        Rect::new(Point::ORIGIN, self.width.value.0, self.height.value.0)
    }
}

impl SettingFields {
    pub(super) fn read_size(self, request: &Request) -> Result<Option<Size>> {
        for side in [self.width, self.height].into_iter().flatten() {
            if side.value.0 > 2 * MAX_COORDINATE + 1 {
                return Err(request.beyond_coordinates(side));
            }
        }
        match (self.width, self.height) {
            (Some(width), Some(height)) => Ok(Some(Size { width, height })),
            (None, None) => Ok(None),
            (Some(alone), None) | (None, Some(alone)) => {
                Err(request.refuse(alone, "Give both `width` and `height`, or neither."))
            }
        }
    }

    pub(super) fn read_corner(self, request: &Request) -> Result<Option<Point>> {
        for coordinate in [self.x, self.y].into_iter().flatten() {
            if coordinate.value.0.abs() > MAX_COORDINATE {
                return Err(request.beyond_coordinates(coordinate));
            }
        }
        match (self.x, self.y) {
            (Some(x), Some(y)) => Ok(Some(Point::new(x.value.0, y.value.0))),
            (None, None) => Ok(None),
            (Some(alone), None) | (None, Some(alone)) => {
                Err(request.refuse(alone, "Give both `x` and `y`, or neither."))
            }
        }
    }

    pub(super) fn read_counter(self, request: &Request) -> Result<Option<i128>> {
        let Some(counter) = self.generation else { return Ok(None) };
        if counter.value.0 > MAX_COUNTER.into() {
            return Err(request.out_of_range(counter, "the counter's range of 0 to 9e18"));
        }
        Ok(Some(counter.value.0))
    }
}
