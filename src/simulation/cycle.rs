//! The period of a state that recurs, and how far it moves.

use crate::geometry::Point;

/// How a state recurs: after `period` generations it is the same, moved by `displacement`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Cycle {
    pub period: u64,
    pub displacement: Point,
}
