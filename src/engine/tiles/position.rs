//! Where a tile is, and where its neighbours are.

/// A column and a row, counted in tiles from the tree's centre.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Position {
    pub column: i64,
    pub row: i64,
}

impl Position {
    /// The position of the neighbour in `direction`.
    pub fn beside(self, direction: Direction) -> Self {
        const STEPS: [(i64, i64); 9] =
            [(-1, -1), (0, -1), (1, -1), (-1, 0), (0, 0), (1, 0), (-1, 1), (0, 1), (1, 1)];
        let (x, y) = STEPS[direction as usize];
        Self { column: self.column + x, row: self.row + y }
    }
}

/// The way from a tile to one of its eight neighbours, or to itself. They are listed in reading order.
#[derive(Clone, Copy)]
pub enum Direction {
    NorthWest,
    North,
    NorthEast,
    West,
    Here,
    East,
    SouthWest,
    South,
    SouthEast,
}

impl Direction {
    pub const ALL: [Self; 9] = [
        Self::NorthWest,
        Self::North,
        Self::NorthEast,
        Self::West,
        Self::Here,
        Self::East,
        Self::SouthWest,
        Self::South,
        Self::SouthEast,
    ];

    pub fn opposite(self) -> Self {
        Self::ALL[8 - self as usize]
    }
}
