//! Sets of the eight cells around a cell.

use crate::bits;

/// Some of the eight neighbours of a cell, one bit each: NW, N, NE, W, E, SW, S, SE from bit 0.
pub type Neighbours = u8;

/// The neighbourhood of all eight cells.
pub const MOORE: Neighbours = 0b1111_1111;
/// The neighbourhood of all cells but NE and SW.
pub const HEXAGONAL: Neighbours = 0b1101_1011;
/// The neighbourhood of the four cells that share a side with the cell.
pub const VON_NEUMANN: Neighbours = 0b0101_1010;

/// The first `count` cells of a `neighbourhood`.
pub fn first_neighbours(count: u32, neighbourhood: Neighbours) -> Neighbours {
    bits::ones(neighbourhood.into()).take(count as usize).map(|at| 1 << at).sum()
}
