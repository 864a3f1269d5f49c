//! The squares that a wall passes through. Their results depend on where it does.

use super::recursion::{Halt, Recursion, Squares};
use crate::budget::Map;
use crate::cost;
use crate::engine::block;
use crate::geometry::{Point, Rect};
use crate::lock::lock;
use crate::pattern::{Id, Tree};

/// The results of the squares that a wall passes through.
pub type WallMemo = Map<WallKey, Id>;

/// All that the result of such a square depends on.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct WallKey {
    pub id: Id,
    /// The part of the square that is within the walls.
    pub within: Rect,
    pub generations: u64,
}

/// The cells within the walls, counted from the corner of a square.
#[derive(Clone, Copy)]
pub struct Within(pub Rect);

impl Within {
    /// Replaces the one square on top of the stack with its result, and returns that.
    pub fn result(self, recursion: &mut Recursion, square: Squares) -> Result<Id, Halt> {
        let Self(within) = self;
        let id = recursion.stack[square.start];
        let side = 1 << square.level;
        let area = Rect::new(Point::ORIGIN, side, side);
        let memo = recursion.step.wall_memo;
        let key =
            WallKey { id, within: within.intersection(area), generations: square.generations };
        let known = || lock(memo).get(&key).copied();
        let result = if id.is_empty() || within.contains(area) {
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

    /// Computes the result of a square that is not in the memo, and leaves it on top of the stack.
    fn compute(self, recursion: &mut Recursion, square: Squares) -> Result<(), Halt> {
        recursion.spend(cost::hashlife::WALL)?;
        if square.level == Tree::MIN_LEVEL {
            recursion.small_base_case(square, Some(&block::mask(self.0)))
        } else {
            recursion.recurse(square, |recursion, parts| self.results(recursion, parts))
        }
    }

    /// Pushes the results of the square's nine or four parts.
    fn results(self, recursion: &mut Recursion, parts: Squares) -> Result<(), Halt> {
        let count = recursion.stack.len() - parts.start;
        let across = count.isqrt();
        // In eighths of the square, the nine parts start at 0, 2 and 4, and the four at 1 and 3.
        let eighth: i128 = 1 << (parts.level - 2);
        let offset = |nth: usize| (2 * nth + 3 - across) as i128 * eighth;
        for at in 0..count {
            let corner = Point::new(offset(at % across), offset(at / across));
            let part = Squares { start: recursion.stack.len(), ..parts };
            recursion.stack.push(recursion.stack[parts.start + at]);
            Self(self.0.moved(-corner)).result(recursion, part)?;
        }
        Ok(())
    }
}
