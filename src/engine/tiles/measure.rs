//! What can be told of the present state without making a tree of it.

use super::{HEIGHT, Place, STEP, TileRows, Tiles};
use crate::bits;
use crate::cost::{self, Work};
use crate::error::Result;
use crate::geometry::{Point, Rect};

impl Tiles {
    pub fn population(&self) -> Result<u128> {
        let counts = self.indices()?.map(|index| u64::from(self.count(index)));
        Ok(counts.sum::<u64>().into())
    }

    /// The bounding box of the live cells; all zero if there are none.
    pub fn bounds(&self) -> Result<Rect> {
        let (mut least, mut most) = ([i64::MAX; 2], [i64::MIN; 2]);
        for ([column, row], _) in self.live_tiles()? {
            least = [least[0].min(column), least[1].min(row)];
            most = [most[0].max(column), most[1].max(row)];
        }
        let is_outermost =
            |at: Place| (0..2).any(|axis| [least[axis], most[axis]].contains(&at[axis]));
        let outermost = self.live_tiles()?.filter(|&(place, _)| is_outermost(place));
        Ok(outermost
            .map(|(place, rows)| self.bounds_of(place, rows))
            .fold(Rect::default(), Rect::union))
    }

    /// Visits the live cells, in no particular order.
    pub fn for_each_cell(&self, mut visit: impl FnMut(Point) -> Result<()>) -> Result<()> {
        for (place, rows) in self.live_tiles()? {
            let corner = self.area(place).corner();
            for y in bits::ones(bits::nonzero(rows)) {
                let mut columns = bits::ones((rows[y] >> STEP).into());
                columns.try_for_each(|x| visit(corner + Point::new(x as i128, y as i128)))?;
            }
        }
        Ok(())
    }

    fn bounds_of(&self, place: Place, rows: &TileRows) -> Rect {
        let columns = rows.iter().fold(0, |all, row| all | row) >> STEP;
        Rect::around_bits(columns.into(), bits::nonzero(rows)).moved(self.area(place).corner())
    }

    fn live_tiles(&self) -> Result<impl Iterator<Item = (Place, &TileRows)>> {
        let live = self.indices()?.filter(|&index| self.count(index) > 0);
        Ok(live.map(|index| (self.tiles[index as usize].place, self.rows(index))))
    }

    fn indices(&self) -> Result<impl Iterator<Item = u32>> {
        self.tiles.budget().spend(cost::tiles::COUNT * self.tiles.len() as Work)?;
        Ok(1..self.tiles.len() as u32)
    }

    #[inline]
    fn count(&self, index: u32) -> u16 {
        let known = &self.phases[0].counts[index as usize];
        known.get().unwrap_or_else(|| {
            let words = bytemuck::cast::<_, [u64; HEIGHT / 2]>(*self.rows(index));
            let count = words.iter().map(|word| word.count_ones()).sum::<u32>() as u16;
            known.set(Some(count));
            count
        })
    }
}
