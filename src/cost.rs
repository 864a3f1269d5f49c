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

/// The factor by which each kind of rule multiplies the price of a generation.
pub mod kernel {
    use super::Work;

    /// Conway's rule, which has a circuit of its own.
    pub const CONWAY: Work = 1;
    /// Any other B/S rule. Its kernel adds up all nine cells, and then combines five terms.
    pub const TOTALISTIC: Work = 2;
    /// Any other rule. Its kernel looks each cell up in a table, with byte shuffles.
    pub const TABLE: Work = 7;
}

/// The prices of the engine that runs tiles.
pub mod tiles {
    use super::Work;

    /// Copying the active rows of one tile out and back, and waking its neighbours.
    pub const BAND: Work = 52;
    /// How many of a tile's rows advance by one generation for one unit of work.
    pub const ROWS_PER_UNIT: Work = 5;
    /// One whole step of a whole tile, under Conway's rule.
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
    /// Converting a tree to tiles and back, as the number of generations that cost about as much.
    pub const CONVERSION_GENERATIONS: u64 = 16;
}

/// The prices of HashLife, each for one result that was not in the memo. They include the growth of
/// the node tables.
pub mod hashlife {
    use super::Work;

    /// Combining the results of smaller squares, which count separately. It takes ten or more table
    /// look-ups, which often miss the cache.
    pub const BRANCH: Work = 530;
    /// The kernel on 32 by 32 cells under Conway's rule, and interning the leaf that results.
    pub const SMALL_BASE_CASE: Work = 160;
    /// The kernel on 64 by 64 cells under Conway's rule, and interning the result.
    pub const LARGE_BASE_CASE: Work = 700;
    /// What a wall adds to a branch or a base case: a slower memo, and 128-bit arithmetic.
    pub const WALL: Work = 400;
    /// Following the edges of a grid down one level of the tree, before and after a step.
    pub const EDGE_LEVEL: Work = 300;
}

/// The prices of the engine that runs a packed grid.
pub mod dense {
    use super::Work;

    /// Setting up one generation of a band, which is most of the cost on a tiny grid.
    pub const BAND_GENERATION: Work = 20;
    /// How many words advance by one generation for one unit of work.
    pub const WORDS_PER_UNIT: Work = 2;
    /// Transposing 64 by 64 bits in each lane of a vector.
    pub const TRANSPOSE: Work = 200;
    /// Stopping the engine and starting it again, as the number of generations that cost about as
    /// much.
    pub const STOP_GENERATIONS: u64 = 5;
    /// How long the engine runs between two stops while it counts populations. It is a few
    /// milliseconds, which the reader of a stream does not notice.
    pub const COUNTING_RUN: Work = 4_000_000;
    /// Masking a row of one word, which needs no transposing.
    pub const MASK: Work = 1;
}

/// The prices of handling grids and trees.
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
    /// Fetching the children of one node in a strip, when listing runs.
    pub const SPLIT_NODE: Work = 20;
}

/// The prices of finding a fate and naming objects.
pub mod analysis {
    use super::Work;

    /// Splitting cells into objects, as the number of generations that cost about as much.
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

/// The prices of drawing pictures.
pub mod render {
    use super::Work;

    /// Fetching one node and placing its quarters, in 128-bit arithmetic.
    pub const NODE: Work = 60;
    /// Packing and compressing one pixel.
    pub const PIXEL: Work = 4;
    /// Setting up the compressor for one frame of a GIF.
    pub const GIF_FRAME: Work = 20_000;
}

/// The prices of reading input. A reader takes linear time, and checks the budget once for each
/// line or token.
pub mod read {
    use super::Work;

    /// A line of a file, or a row of a board.
    pub fn line(bytes: usize) -> Work {
        40 + bytes as Work
    }

    /// A word of a program's text, or a pair of coordinates.
    pub const TOKEN: Work = 50;
}

/// The prices of writing a reply.
pub mod write {
    use super::Work;

    /// The figures of one frame, and handing it on.
    pub const FRAME: Work = 1000;
    /// The brackets or the line break around a row of a board.
    pub const BOARD_ROW: Work = 20;
    /// How many bytes of a board's text are written for one unit of work. They are copied from a
    /// table, eight cells at a time.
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

/// The prices of running a batch.
pub mod batch {
    use super::Work;

    /// The work that a thread does before it looks for idle workers, or gives its own worker back.
    pub const ROUND: Work = 1_000_000;
    /// Checking one request's fields and setting up its job, which no budget counts.
    pub const REQUEST: Work = 3_000;
}

/// The prices of memory.
pub mod memory {
    use super::Work;

    /// How many bytes of fresh memory are touched for one unit of work. Counting this also keeps a
    /// job that needs much memory from passing as a short one.
    pub const RESERVED_BYTES_PER_UNIT: Work = 16;
    /// How many bytes a plain copy moves for one unit of work.
    pub const COPIED_BYTES_PER_UNIT: Work = 8;
}

/// The prices of the budget's collections.
pub mod collections {
    use super::Work;

    /// Hashing a key and probing the table, which may miss the cache.
    pub const MAP_INSERT: Work = 30;
    /// Moving one entry to a larger table.
    pub const MAP_REHASH: Work = 10;
    /// Making one item with a simple iterator, and storing it.
    pub const COLLECT_ITEM: Work = 5;
}
