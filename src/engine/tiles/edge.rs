//! The tiles whose margin reaches beyond the edge of a grid.

use super::step::BLOCK_HEIGHT;
use super::waking::Changes;
use super::{HEIGHT, MAX_STEP, Position, RowSet, TileRows, Tiles, WIDTH};
use crate::engine::block;
use crate::error::Result;
use crate::geometry::{Point, Rect};
use crate::surface::Patch;
use crate::{bits, cost};

/// Where the edge passes through a tile.
pub(super) struct Edge {
    /// The cells of the tile and its margin that are within the walls.
    pub within_walls: [u32; BLOCK_HEIGHT + block::PADDING],
    /// The tile's own cells that are on the grid.
    pub on_grid: TileRows,
}

impl Tiles {
    /// Whether the margin of the tile at `position` reaches beyond the edge.
    pub(super) fn is_at_edge(&self, position: Position) -> bool {
        !self.surface.area.contains(self.area(position).grown(MAX_STEP as i128))
    }

    /// Adds the cells beyond the joined edges to a tile's `block`, and says where the edge is.
    #[inline(never)]
    pub(super) fn add_edge(&mut self, index: u32, block: &mut [u32]) -> Result<Edge> {
        let area = self.area(self.tiles[index as usize].position);
        // The cell at bit 0 of the first row: of the tile, and of its block.
        let tile_corner = area.corner() - Point::new(MAX_STEP as i128, 0);
        let block_corner = tile_corner - Point::new(0, MAX_STEP as i128);
        for patch in self.surface.cover_beyond_edge(area.grown(MAX_STEP as i128)) {
            let in_block = Patch { offset: patch.offset - block_corner, ..patch };
            for source in self.positions(patch.cells) {
                self.spend(cost::tiles::PATCH)?;
                let Some(&index) = self.by_position.get(&source) else { continue };
                let part = self.area(source).intersection(patch.cells);
                let from = part.corner() - self.area(source).corner();
                let rows = &self.rows(index)[from.y as usize..][..part.height() as usize];
                let columns = bits::span(0, part.width());
                for (y, &row) in (part.top..).zip(rows) {
                    let row = (u64::from(row) >> (MAX_STEP + from.x as usize)) & columns;
                    in_block.paint_row(Point::new(part.left, y), row, |to, row| {
                        block[to.y as usize] |= (row << to.x) as u32;
                    });
                }
            }
        }
        self.spend(cost::tiles::PATCH)?;
        let within_walls = match self.surface.walls() {
            Some(walls) => block::mask(walls.moved(-block_corner)),
            None => [u32::MAX; _],
        };
        let on_grid = block::mask(self.surface.area.intersection(area).moved(-tile_corner));
        Ok(Edge { within_walls, on_grid })
    }

    /// Wakes the tiles that the `changes` can affect, on either side of the edge.
    #[inline(never)]
    pub(super) fn wake_across_edge(&mut self, position: Position, changes: Changes) -> Result<()> {
        /// All the rows of the tile itself.
        const WHOLE_TILE: RowSet = ((1 << HEIGHT) - 1) << MAX_STEP;
        if changes.all == 0 {
            return Ok(());
        }
        let reach = self.step_length as i128;
        // Where nothing changed near a side, the changes are at least `reach` cells in from it.
        let inset = |near_the_side: u32| if near_the_side == 0 { reach } else { 0 };
        let columns = bits::span(inset(changes.west), WIDTH as i128 - inset(changes.east));
        let changed =
            Rect::around_bits(columns, changes.all.into()).moved(self.area(position).corner());
        let affected = changed.intersection(self.surface.area).grown(reach);
        for patch in self.surface.cover(affected) {
            for position in self.positions(patch.cells) {
                self.spend(cost::tiles::PATCH)?;
                let index = self.find_or_add(position)?;
                self.wake(index, WHOLE_TILE)?;
            }
        }
        Ok(())
    }

    /// The positions of the tiles that overlap `cells`.
    fn positions(&self, cells: Rect) -> impl Iterator<Item = Position> + use<> {
        let Rect { left, top, right, bottom } = cells.moved(-self.centre);
        // Dividing an `i128` is slow. `x` may not fit an `i64`, but half of it does.
        let column = |x: i128| ((x >> 1) as i64).div_euclid(WIDTH as i64 / 2);
        let row = |y: i128| y.div_euclid(HEIGHT as i128) as i64;
        let columns = column(left)..=column(right - 1);
        let rows = row(top)..=row(bottom - 1);
        rows.flat_map(move |row| columns.clone().map(move |column| Position { column, row }))
    }
}
