//! The tiles whose margin reaches beyond the edge of a grid.

use super::step::BLOCK_HEIGHT;
use super::waking::Changes;
use super::{HEIGHT, Place, RowSet, STEP, TileRows, Tiles, WIDTH};
use crate::engine::block;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::surface::Patch;
use crate::{bits, cost};

/// Where the edge passes through a tile.
pub(super) struct Edge {
    /// The cells of its block that are within the walls.
    pub walls: [u32; BLOCK_HEIGHT + block::PADDING],
    /// The tile's own cells that are on the grid.
    pub grid: TileRows,
}

impl Tiles {
    pub(super) fn is_at_edge(&self, place: Place) -> bool {
        !self.surface.area.contains(self.area(place).grown(STEP as i128))
    }

    /// Adds the cells beyond the joined edges to a tile's `block`.
    #[inline(never)]
    pub(super) fn add_edge(&mut self, index: u32, block: &mut [u32; BLOCK_HEIGHT]) -> Result<Edge> {
        let area = self.area(self.tiles[index as usize].place);
        // The cell at bit 0 of the first row: of the tile, and of its block.
        let tile_corner = area.corner() - Point::new(STEP as i128, 0);
        let block_corner = tile_corner - Point::new(0, STEP as i128);
        for patch in self.surface.cover_beyond_edge(area.grown(STEP as i128)) {
            let in_block = Patch { offset: patch.offset - block_corner, ..patch };
            for source in self.places(patch.cells) {
                self.spend(cost::tiles::PATCH)?;
                let Some(&index) = self.by_place.get(&source) else { continue };
                let part = self.area(source).intersection(patch.cells);
                let from = part.corner() - self.area(source).corner();
                let rows = &self.rows(index)[from.y as usize..][..part.height() as usize];
                for (y, &row) in (part.top..).zip(rows) {
                    let row =
                        u64::from(row) >> (STEP + from.x as usize) & bits::span(0, part.width());
                    in_block.paint_row(Point::new(part.left, y), row, |to, row| {
                        block[to.y as usize] |= (row << to.x) as u32;
                    });
                }
            }
        }
        self.spend(cost::tiles::PATCH)?;
        let walls = self.surface.walls().map(|walls| block::mask(walls.moved(-block_corner)));
        let grid = block::mask(self.surface.area.intersection(area).moved(-tile_corner));
        Ok(Edge { walls: walls.unwrap_or([u32::MAX; _]), grid })
    }

    /// Wakes the tiles that the `changes` can affect, on either side of the edge.
    #[inline(never)]
    pub(super) fn wake_across_edge(&mut self, place: Place, changes: Changes) -> Result<()> {
        let reach = self.step_length as i128;
        let inset = |near_the_side: u32| if near_the_side == 0 { reach } else { 0 };
        let columns = bits::span(inset(changes.west), WIDTH as i128 - inset(changes.east));
        let changed =
            Rect::around_bits(columns, changes.all.into()).moved(self.area(place).corner());
        for patch in self.surface.cover(changed.intersection(self.surface.area).grown(reach)) {
            for place in self.places(patch.cells) {
                self.spend(cost::tiles::PATCH)?;
                let index = self.at(place)?;
                self.wake(index, RowSet::MAX >> (64 - HEIGHT) << STEP)?;
            }
        }
        Ok(())
    }

    /// The places of the tiles that overlap `cells`.
    fn places(&self, cells: Rect) -> impl Iterator<Item = Place> + use<> {
        let Rect { left, top, right, bottom } = cells.moved(-self.centre);
        // Halved first, so that the division is of 64 bits.
        let column = |x: i128| ((x >> 1) as i64).div_euclid(WIDTH as i64 / 2);
        let row = |y: i128| y.div_euclid(HEIGHT as i128) as i64;
        let columns = column(left)..=column(right - 1);
        (row(top)..=row(bottom - 1))
            .flat_map(move |row| columns.clone().map(move |column| [column, row]))
    }
}
