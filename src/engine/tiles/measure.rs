//! What can be told of the present state without making a tree of it.

use super::{HEIGHT, MAX_STEP, Position, TileRows, Tiles};
use crate::bits;
use crate::budget::Buffer;
use crate::cost::{self, Work};
use crate::error::Result;
use crate::geometry::{Point, Rect};

impl Tiles {
    pub fn population(&self) -> Result<u128> {
        let indices = self.indices()?;
        // With vector instructions enabled, counting bits is several times as fast.
        let population = pulp::Arch::new().dispatch(
            #[inline(always)]
            || {
                let mut population = 0;
                for index in indices {
                    population += u64::from(self.count(index));
                }
                population
            },
        );
        Ok(population.into())
    }

    /// The bounding box of the live cells; all zero if there are none.
    pub fn bounds(&self) -> Result<Rect> {
        let (mut left, mut top) = (i64::MAX, i64::MAX);
        let (mut right, mut bottom) = (i64::MIN, i64::MIN);
        for (Position { column, row }, _) in self.live_tiles()? {
            left = left.min(column);
            right = right.max(column);
            top = top.min(row);
            bottom = bottom.max(row);
        }
        // Only the cells of the outermost tiles matter.
        let mut bounds = Rect::default();
        for (position, rows) in self.live_tiles()? {
            let Position { column, row } = position;
            if column == left || column == right || row == top || row == bottom {
                bounds = bounds.union(self.bounds_of(position, rows));
            }
        }
        Ok(bounds)
    }

    /// Visits the live cells in reading order. Sorting the tiles is far quicker than sorting the cells.
    pub fn for_each_cell(&self, mut visit: impl FnMut(Point) -> Result<()>) -> Result<()> {
        let mut tiles = Buffer::collect(self.live_tiles()?, self.tiles.budget())?;
        tiles.sort_unstable_by_key(|(position, _)| (position.row, position.column));
        for row_of_tiles in tiles.chunk_by(|(one, _), (other, _)| one.row == other.row) {
            let live_rows =
                row_of_tiles.iter().fold(0, |all, (_, rows)| all | bits::nonzero(*rows));
            for y in bits::ones(live_rows) {
                for &(position, rows) in row_of_tiles {
                    for x in bits::ones((rows[y] >> MAX_STEP).into()) {
                        visit(self.area(position).corner() + Point::new(x as i128, y as i128))?;
                    }
                }
            }
        }
        Ok(())
    }

    /// The bounding box of the live cells of one tile.
    fn bounds_of(&self, position: Position, rows: &TileRows) -> Rect {
        let columns = rows.iter().fold(0, |all, row| all | row) >> MAX_STEP;
        Rect::around_bits(columns.into(), bits::nonzero(rows)).moved(self.area(position).corner())
    }

    /// The position and the cells of each tile that has a live cell.
    fn live_tiles(&self) -> Result<impl Iterator<Item = (Position, &TileRows)>> {
        let live = self.indices()?.filter(|&index| self.count(index) > 0);
        Ok(live.map(|index| (self.tiles[index as usize].position, self.rows(index))))
    }

    /// The indices of all the tiles but `ABSENT`. It charges the budget for counting each.
    fn indices(&self) -> Result<impl Iterator<Item = u32>> {
        self.tiles.budget().spend(cost::tiles::COUNT * self.tiles.len() as Work)?;
        Ok(1..self.tiles.len() as u32)
    }

    /// The population of one tile, which is remembered until the tile is next computed.
    #[inline(always)]
    fn count(&self, index: u32) -> u16 {
        let known = &self.phases[0].counts[index as usize];
        if let Some(count) = known.get() {
            return count;
        }
        let words: [u64; HEIGHT / 2] = bytemuck::cast(*self.rows(index));
        let count = words.iter().map(|word| word.count_ones()).sum::<u32>() as u16;
        known.set(Some(count));
        count
    }
}
