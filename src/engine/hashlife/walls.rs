//! The squares that a wall passes through. Their results depend on where it does.

use super::{Attempt, Recursion};
use crate::budget::Map;
use crate::cost;
use crate::engine::block;
use crate::geometry::{Point, Rect};
use crate::pattern::{Id, Tree};

/// Results by node, by the part of it that is within the walls, and by generations.
pub type WallMemo = Map<(Id, Rect, u64), Id>;

impl Recursion<'_> {
    /// Like `result`, where only the cells within `walls` may live. The node's corner is (0, 0).
    pub(super) fn result_within(
        &mut self,
        walls: Rect,
        id: Id,
        level: u32,
        generations: u64,
    ) -> Attempt<Id> {
        let square = Rect::new(Point::ORIGIN, 1 << level, 1 << level);
        if id.is_empty() || walls.contains(square) {
            return self.result(id, level, generations);
        }
        let key = (id, walls.intersection(square), generations);
        if let Some(&result) = self.wall_memo.get(&key) {
            return Ok(result);
        }
        self.work += cost::hashlife::WALL;
        let quad = self.forest.quad(id);
        let result = if level == Tree::MIN_LEVEL {
            self.base_case(quad, Some(&block::mask(walls).map(|row| row as u32)), generations)?
        } else {
            self.recurse(quad, level - 1, generations, |this, part, eighths, generations| {
                let corner =
                    Point::new(eighths[0] as i128, eighths[1] as i128) * (1 << (level - 3));
                this.result_within(walls.moved(-corner), part, level - 1, generations)
            })?
        };
        self.wall_memo.insert(key, result)?;
        Ok(result)
    }
}
