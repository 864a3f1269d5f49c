//! The squares that a wall passes through. Their results depend on where it does.

use super::recursion::{Halt, Recursion, Squares};
use crate::budget::Map;
use crate::cost;
use crate::engine::block;
use crate::geometry::{Point, Rect};
use crate::lock::lock;
use crate::pattern::{Id, Tree};

/// Results by node, by the part of it that is within the walls, and by generations.
pub type WallMemo = Map<(Id, Rect, u64), Id>;

/// The cells that may live, counted from the corner of a square.
#[derive(Clone, Copy)]
pub struct Within(pub Rect);

impl Within {
    /// Replaces the one square on top of the stack with its result, and returns that.
    pub fn result(self, recursion: &mut Recursion, square: Squares) -> Result<Id, Halt> {
        let (id, side) = (recursion.stack[square.start], 1 << square.level);
        let (area, memo) = (Rect::new(Point::ORIGIN, side, side), recursion.step.wall_memo);
        let key = (id, self.0.intersection(area), square.generations);
        let known = || lock(memo).get(&key).copied();
        let result = if id.is_empty() || self.0.contains(area) {
            recursion.results(square)?;
            recursion.top()
        } else if let Some(result) = known() {
            result
        } else {
            self.compute(recursion, square)?;
            lock(memo).insert(key, recursion.top()).map_err(|error| recursion.step.fail(error))?;
            recursion.top()
        };
        recursion.stack.truncate(square.start);
        recursion.stack.push(result);
        Ok(result)
    }

    fn compute(self, recursion: &mut Recursion, square: Squares) -> Result<(), Halt> {
        recursion.count(cost::hashlife::WALL)?;
        if square.level == Tree::MIN_LEVEL {
            recursion.small_base_case(square, Some(&block::mask(self.0)))
        } else {
            recursion.recurse(square, |recursion, parts| self.results(recursion, parts))
        }
    }

    /// Pushes the results of the square's nine or four parts.
    fn results(self, recursion: &mut Recursion, parts: Squares) -> Result<(), Halt> {
        // In eighths of the square, the nine parts start at 0, 2 and 4, and the four at 1 and 3.
        let count = recursion.stack.len() - parts.start;
        let (across, eighth) = (count.isqrt(), 1 << (parts.level - 2));
        for at in 0..count {
            let [x, y] = [at % across, at / across].map(|at| (2 * at + 3 - across) as i128);
            let part = Squares { start: recursion.stack.len(), ..parts };
            recursion.stack.push(recursion.stack[parts.start + at]);
            Self(self.0.moved(Point::new(-x, -y) * eighth)).result(recursion, part)?;
        }
        Ok(())
    }
}
