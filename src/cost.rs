//! The cost model: what each piece of a job counts as, in [`Work`].
//!
//! A job's budget adds up all of these prices, to know when to check whether the job may go
//! on. For that, a price need only be of the right magnitude.
//!
//! The prices in [`kernel`], [`dense`], [`tiles`] and [`hashlife`] also decide which engine runs, so
//! run `benches/compare.sh plane patterns sparse` after changing one. No other price affects that
//! choice: the engines count their own work, and their prices include their overheads.

/// An estimate of effort, in rough nanoseconds. Unlike a clock, it is the same on every run.
pub type Work = u64;

/// What each kind of rule multiplies the price of a generation by.
pub mod kernel {
    use super::Work;

    pub const CONWAY: Work = 1;
    /// Adds up all nine cells, and then selects among ten outcomes.
    pub const TOTALISTIC: Work = 3;
    /// Looks each cell up, with byte shuffles.
    pub const TABLE: Work = 7;
}

pub mod tiles {
    use super::Work;

    /// Copying the active rows of one tile out and back, and waking its neighbours.
    pub const BAND: Work = 52;
    /// A vector advances several of those rows by a generation at once.
    pub const ROWS_PER_UNIT: Work = 5;
    /// So this is a whole step of a whole tile, under Conway's rule.
    pub const STEP: Work = 84;
    /// A new tile: its memory, its entry in the map, and looking up its eight neighbours.
    pub const CREATE: Work = 170;
    /// Finding one tile by its place, at the edge of a grid, and copying from it or waking it.
    pub const PATCH: Work = 40;
    /// Looking up a tile's population, or sometimes counting it.
    pub const COUNT: Work = 4;
    /// Reading all the rows of a tile, to wake its neighbours.
    pub const SCAN: Work = 20;
    /// Moving one leaf of a tree into a tile, and back.
    pub const CONVERT_LEAF: Work = 200;
    /// That conversion costs about as much as running the tiles for this many generations.
    pub const CONVERSION_GENERATIONS: u64 = 16;
}

/// One result that was not in the memo. Each price includes the growth of the node tables.
pub mod hashlife {
    use super::Work;

    /// Ten or more table look-ups, which often miss the cache. Smaller results count separately.
    pub const BRANCH: Work = 530;
    /// The kernel on 32 by 32 cells under Conway's rule, and interning the leaf that results.
    pub const SMALL_BASE_CASE: Work = 160;
    /// The same on 64 by 64 cells.
    pub const LARGE_BASE_CASE: Work = 700;
    /// What a wall adds to either: a slower memo, and 128-bit arithmetic.
    pub const WALL: Work = 400;
    /// Following the edges of a grid down one level of the tree, before and after a step.
    pub const EDGE_LEVEL: Work = 300;
}

pub mod dense {
    use super::Work;

    /// Setting up one generation of a band, which is most of the cost on a tiny grid.
    pub const BAND_GENERATION: Work = 20;
    /// A vector advances several words at once, so a word costs less than one unit.
    pub const WORDS_PER_UNIT: Work = 2;
    /// Transposing 64 by 64 bits in each lane of a vector.
    pub const TRANSPOSE: Work = 200;
    /// Stopping the engine and starting it again costs about as much as this many generations.
    pub const STOP_GENERATIONS: u64 = 5;
    /// So it counts populations for this much work at a time. That is a few milliseconds, which no
    /// reader of a stream minds waiting.
    pub const COUNTING_RUN: Work = 4_000_000;
    /// Rows of one word need no transposing, only a mask.
    pub const MASK: Work = 1;
}

pub mod pattern {
    use super::Work;

    /// Reading one word of a grid, in order.
    pub const GRID_WORD: Work = 1;
    /// Packing 64 cells of an array from their bytes, or unpacking them.
    pub const ARRAY_WORD: Work = 10;
    /// Looking up the eight bytes of a word, and one modular multiplication.
    pub const FINGERPRINT_WORD: Work = 8;
    /// Drawing 64 random cells, at two multiplications each.
    pub const SOUP_WORD: Work = 80;
    /// Fetching one node, which may miss the cache.
    pub const VISIT_NODE: Work = 30;
    /// Hashing a node and finding or adding it in its table.
    pub const INTERN_NODE: Work = 50;
    /// Moving one node in a collection, or entering it in a new table.
    pub const MOVE_NODE: Work = 10;
    /// One leaf's share in sorting many.
    pub const SORT_LEAF: Work = 50;
    /// Finding the value of one row of spans in the next column.
    pub const READ_SPAN: Work = 3;
    /// Allocating the halves of a strip of nodes, when listing runs.
    pub const SPLIT_STRIP: Work = 50;
    /// Fetching the children of one node in that strip.
    pub const SPLIT_NODE: Work = 20;
}

pub mod analysis {
    use super::Work;

    /// Splitting cells into objects costs about as much as running them for this many generations.
    pub const SPLIT_GENERATIONS: u64 = 20_000;

    /// Appending one cell to a list, and its share in sorting that.
    pub const LIST_CELL: Work = 30;
    /// Allocating the list for one generation of an object.
    pub const PHASE: Work = 100;
    /// Finding the live cells around one site, and looking up their owners.
    pub const SITE: Work = 10;
    /// Orienting one cell for an apgcode, with two 128-bit divisions.
    pub const ENCODE_CELL: Work = 50;
    /// Solving for the times at which two objects are near each other.
    pub const APPROACH: Work = 40;
    /// Placing the cells of one small object at a given time.
    pub const PLACE_OBJECT: Work = 200;
    /// A few modular multiplications for one coefficient of a recurrence.
    pub const COEFFICIENT: Work = 10;
}

pub mod render {
    use super::Work;

    /// Fetching one node and placing its quarters, in 128-bit arithmetic.
    pub const NODE: Work = 60;
    /// Packing and compressing one pixel.
    pub const PIXEL: Work = 4;
    /// Setting up the compressor for one frame of a GIF.
    pub const GIF_FRAME: Work = 20_000;
}

/// A reader is linear in its input, and checks the budget once a line or a token.
pub mod read {
    use super::Work;

    /// A line of a file, or a row of a board.
    pub fn line(bytes: usize) -> Work {
        40 + bytes as Work
    }

    /// A word of a program's text, or a pair of coordinates.
    pub const TOKEN: Work = 50;
}

pub mod write {
    use super::Work;

    /// The figures of one frame, and handing it on.
    pub const FRAME: Work = 1000;
    /// The brackets or the line break around a row of a board.
    pub const BOARD_ROW: Work = 20;
    /// A board's text is copied from a table, eight cells at a time.
    pub const BOARD_BYTES_PER_UNIT: Work = 8;
    /// Formatting the coordinates of one cell.
    pub const CELL: Work = 30;
    /// Formatting the few dozen runs that fill a line of RLE.
    pub const RLE_LINE: Work = 300;
    /// Spelling out the 64 cells of a word.
    pub const PLAINTEXT_WORD: Work = 20;
    /// Compressing one byte with gzip, at its fastest level.
    pub const GZIP_BYTE: Work = 4;
    /// Finding and escaping one line break. Moving the line counts as a copy.
    pub const JSON_LINE_BREAK: Work = 20;
}

pub mod batch {
    use super::Work;

    /// A thread looks for idle workers, or gives its own back, after this much.
    pub const ROUND: Work = 1_000_000;
    /// Checking one request's fields and setting up its job, which no budget counts.
    pub const REQUEST: Work = 3_000;
}

pub mod memory {
    use super::Work;

    /// Fresh memory takes time to touch. Counting that also stops a job that needs much memory from
    /// passing as a small one.
    pub const RESERVED_BYTES_PER_UNIT: Work = 16;
    /// A plain copy moves about a word a nanosecond.
    pub const COPIED_BYTES_PER_UNIT: Work = 8;
}

pub mod collections {
    use super::Work;

    /// Hashing a key and probing the table, which may miss the cache.
    pub const MAP_INSERT: Work = 30;
    /// Moving one entry to a larger table.
    pub const MAP_REHASH: Work = 10;
    /// Making one item with a simple iterator, and storing it.
    pub const COLLECT_ITEM: Work = 5;
}
