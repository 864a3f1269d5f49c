//! The squares that a wall passes through. Their results depend on where it does.

use super::recursion::{Ground, Halt, Recursion};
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
    pub fn result(
        self,
        recursion: &mut Recursion,
        id: Id,
        level: u32,
        generations: u64,
    ) -> Result<Id, Halt> {
        let square = Rect::new(Point::ORIGIN, 1 << level, 1 << level);
        if id.is_empty() || self.0.contains(square) {
            let mut ids = [id];
            return recursion.results(&mut ids, level, generations).map(|()| ids[0]);
        }
        let (key, memo) =
            ((id, self.0.intersection(square), generations), recursion.step.wall_memo);
        if let Some(&result) = lock(memo).get(&key) {
            return Ok(result);
        }
        recursion.count(cost::hashlife::WALL)?;
        let quad = recursion.planter.forest.quad(id);
        let result = if level == Tree::MIN_LEVEL {
            recursion.small_base_case(
                quad,
                Some(&block::mask(self.0).map(|row| row as u32)),
                generations,
            )?
        } else {
            recursion.recurse(quad, level - 1, generations, self)?
        };
        lock(memo).insert(key, result).map_err(|error| recursion.step.fail(error))?;
        Ok(result)
    }
}

impl Ground for Within {
    fn results<const N: usize>(
        self,
        recursion: &mut Recursion,
        parts: &mut [Id; N],
        level: u32,
        generations: u64,
    ) -> Result<(), Halt> {
        // In eighths of the square, the nine parts start at 0, 2 and 4, and the four at 1 and 3.
        let (across, eighth) = (N.isqrt(), 1 << (level - 2));
        for (at, part) in parts.iter_mut().enumerate() {
            let [x, y] = [at % across, at / across].map(|at| (2 * at + 3 - across) as i128);
            let within = Self(self.0.moved(Point::new(-x, -y) * eighth));
            *part = within.result(recursion, *part, level, generations)?;
        }
        Ok(())
    }
}
