//! Some rows of a grid, arranged so that all the neighbours of a cell are at the same bit of the
//! same lane as it is. The kernel then needs no shifts, and all its loads are aligned.
//!
//! Rows are interleaved (see [`interleave`]), so a cell's west and east neighbours are in the words
//! before and after its own. The band is cut into eight *lanes* of equal height, and *layer* y
//! holds row y of every lane. So a cell's north and south neighbours are in the layers before and
//! after its own. These are the rows in a band of 24:
//!
//! ```text
//!                 lane 0  lane 1  ...  lane 7
//! layer 0            0       3           21
//! layer 1            1       4           22
//! layer 2            2       5           23
//! ghost layer        3       6           24       layer 0, moved by one lane
//! ghost layer        4       7           25       layer 1, moved by one lane
//! ```
//!
//! The kernel walks along three layers, with its sums in registers. It writes the new row y + 1
//! over the old row y, which is no longer needed. So one buffer is enough, and the band slides down
//! the grid by one row in each generation.
//!
//! Rows 24 and 25 are the *seam*: the first two rows of the band below. That band ran earlier, and
//! left its seam for every generation of the pass.

use std::ops::Range;
use std::sync::atomic::Ordering::Relaxed;

use bytemuck::{Pod, Zeroable, cast_slice_mut};

use super::{GridShape, Pass, generation_work, interleave};
use crate::bits;
use crate::budget::{Budget, Buffer};
use crate::engine::kernel::Routine;
use crate::engine::logic::{Logic, Pair, Triple};
use crate::engine::vector::{Isa, MAX_LANES, Vector};
use crate::error::Result;

/// The number of lanes in a band. A vector that has fewer works through them in turn.
pub const LANES: usize = MAX_LANES;

/// One word of a row from each lane. It fills a cache line.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, align(64))]
struct Line {
    words: [u64; LANES],
}

impl Line {
    /// The vector of the words from `lane` on.
    #[inline(always)]
    fn get<I: Isa>(&self, isa: I, lane: usize) -> Vector<I> {
        Vector::load(isa, &self.words[lane..])
    }

    #[inline(always)]
    fn set<I: Isa>(&mut self, lane: usize, vector: Vector<I>) {
        vector.store(&mut self.words[lane..]);
    }
}

/// The first lane of each of the vectors that make up a line.
#[inline(always)]
fn first_lanes<I: Isa>() -> impl Iterator<Item = usize> {
    let lanes = Vector::<I>::lanes::<u64>();
    (0..LANES / lanes).map(move |vector| vector * lanes)
}

/// The order of the cells in a row's words (see [`interleave`]).
#[derive(Clone, Copy)]
enum RowLayout {
    Normal,
    Interleaved,
}

/// One thread's buffer for a band.
pub struct Band {
    /// The layers, and then the two ghost layers.
    lines: Buffer<Line>,
    /// The lines in a layer: a west ghost, one for each word of a row, and an east ghost.
    pitch: usize,
    /// The number of layers in use, without the ghost layers.
    layers: usize,
    /// For each generation of a pass, the first two rows of the band that ran last.
    seams: Buffer<u64>,
}

impl Band {
    /// A buffer for bands of up to `height` rows, in passes of up to `depth` generations.
    pub(super) fn new(
        shape: GridShape,
        height: usize,
        depth: usize,
        budget: &Budget,
    ) -> Result<Self> {
        let pitch = shape.words + 2;
        let lines = pitch.saturating_mul(height.div_ceil(LANES) + 2);
        let lines = Buffer::filled(Line::zeroed(), lines, budget)?;
        let seams = Buffer::filled(0, pitch.saturating_mul(2 * depth), budget)?;
        Ok(Self { lines, pitch, layers: 0, seams })
    }

    /// Copies in `height` rows, and up to seven more to fill the last lane. `row` gives each.
    pub fn load<'a>(&mut self, height: usize, row: impl Fn(usize) -> &'a [u64]) {
        let layers = height.div_ceil(LANES);
        let words = self.pitch - 2;
        self.layers = layers;
        for (y, layer) in self.lines.chunks_exact_mut(self.pitch).take(layers).enumerate() {
            let rows: [_; LANES] = std::array::from_fn(|lane| &row(lane * layers + y)[..words]);
            let lines = &mut layer[1..][..words];
            for k in 0..words {
                lines[k].words = rows.map(|row| row[k]);
            }
        }
    }

    /// Copies the band's rows out, as many as `rows` has room for.
    pub fn store(&self, rows: &mut [u64]) {
        let words = self.pitch - 2;
        for (y, layer) in self.lines.chunks_exact(self.pitch).take(self.layers).enumerate() {
            for lane in 0..LANES {
                let start = (lane * self.layers + y) * words;
                let Some(row) = rows.get_mut(start..start + words) else { break };
                for (word, line) in row.iter_mut().zip(&layer[1..]) {
                    *word = line.words[lane];
                }
            }
        }
    }

    /// The number of rows.
    fn height(&self) -> usize {
        self.layers * LANES
    }

    /// Changes all the rows to a `layout`, from the other one.
    #[inline(always)]
    fn change_layout<I: Isa>(&mut self, isa: I, shape: GridShape, layout: RowLayout) -> Result<()> {
        let budget = self.lines.budget().clone();
        let (layers, ghost_layers) = self.lines.split_at_mut(self.layers * self.pitch);
        let scratch = cast_slice_mut(&mut ghost_layers[..shape.words]);
        for layer in layers.chunks_exact_mut(self.pitch) {
            for lane in first_lanes::<I>() {
                budget.spend(interleave::work(shape))?;
                let rows = &mut cast_slice_mut(&mut layer[1..])[lane..];
                match layout {
                    RowLayout::Interleaved => interleave::scatter(isa, shape, rows, scratch),
                    RowLayout::Normal => interleave::gather(isa, shape, rows, scratch),
                }
            }
        }
        Ok(())
    }

    /// Kills all the cells in one row, and those in its ghost words.
    #[inline(always)]
    fn clear_row(&mut self, row: usize) {
        let lane = row / self.layers;
        let layer = &mut self.lines[row % self.layers * self.pitch..][..self.pitch];
        for line in layer {
            line.words[lane] = 0;
        }
    }

    /// Fills the two ghost layers. Their last lane comes from the seam that the band below left for
    /// this `generation`. This band's own first two rows then take the seam's place.
    #[inline(always)]
    fn fill_ghost_layers(&mut self, generation: usize) {
        let pitch = self.pitch;
        for y in 0..2 {
            let seam = &mut self.seams[(2 * generation + y) * pitch..][..pitch];
            let (layers, ghosts) = self.lines.split_at_mut((self.layers + y) * pitch);
            for ((ghost, line), seam) in ghosts.iter_mut().zip(&layers[y * pitch..]).zip(seam) {
                let [first, rest @ ..] = line.words;
                ghost.words[..LANES - 1].copy_from_slice(&rest);
                ghost.words[LANES - 1] = std::mem::replace(seam, first);
            }
        }
    }

    /// Computes one generation, once the ghost layers are filled.
    #[inline(always)]
    fn advance<I: Isa>(&mut self, isa: I, logic: &impl Logic<I>, sides: Sides) {
        let pitch = self.pitch;
        let mut rest = &mut *self.lines;
        for _ in 0..self.layers {
            let north;
            (north, rest) = rest.split_at_mut(pitch);
            let (middle, south) = rest[..2 * pitch].split_at(pitch);
            for lane in first_lanes::<I>() {
                sweep(isa, logic, north, middle, south, lane);
            }
            sides.fill(isa, north);
        }
    }

    /// The number of live cells in some `rows`.
    #[inline(always)]
    fn population<I: Isa>(&self, isa: I, shape: GridShape, rows: Range<usize>) -> u64 {
        // The cells of a word are its low bits. The first few words of a row have one more.
        let cells = shape.width / shape.words;
        let longer_words = shape.width % shape.words;
        let mask = bits::span(0, cells as i128);
        let longer_mask = (mask << 1) | 1;
        let mut population = 0;
        for (y, layer) in self.lines.chunks_exact(self.pitch).take(self.layers).enumerate() {
            let mut counts = [0; LANES];
            for (k, line) in layer[1..=shape.words].iter().enumerate() {
                let columns = Vector::splat(isa, if k < longer_words { longer_mask } else { mask });
                let mut live = Line::zeroed();
                for lane in first_lanes::<I>() {
                    live.set(lane, line.get(isa, lane) & columns);
                }
                for (count, word) in counts.iter_mut().zip(live.words) {
                    *count += u64::from(word.count_ones());
                }
            }
            for (lane, count) in counts.into_iter().enumerate() {
                if rows.contains(&(lane * self.layers + y)) {
                    population += count;
                }
            }
        }
        population
    }
}

/// The routine that advances a loaded band through one pass.
pub(super) struct BandPass<'a> {
    pub band: &'a mut Band,
    pub pass: Pass<'a>,
    /// The row of the grid at which the band starts, before it slides. It may be above the grid.
    pub top: isize,
    /// The rows of the grid that are this thread's own, and that it counts.
    pub slab: Range<usize>,
}

impl Routine for BandPass<'_> {
    type Output = Result<()>;

    #[inline(always)]
    fn run<I: Isa>(self, isa: I, logic: &impl Logic<I>) -> Result<()> {
        let Self { band, pass, mut top, slab } = self;
        let Pass { shape, kernel, depth, is_first, is_last, populations } = pass;
        let budget = band.lines.budget().clone();
        let sides = Sides::of(shape);
        let work = generation_work((band.height() * (shape.words + 1)) as u128, kernel);

        if is_first {
            band.change_layout(isa, shape, RowLayout::Interleaved)?;
        }
        for layer in band.lines.chunks_exact_mut(band.pitch).take(band.layers) {
            sides.fill(isa, layer);
        }

        for generation in 0..depth {
            budget.spend(work)?;
            if !shape.wraps {
                // The rows just above and below a bounded grid must stay dead.
                for wall in [-1, shape.height as isize] {
                    if (top..top + band.height() as isize).contains(&wall) {
                        band.clear_row((wall - top) as usize);
                    }
                }
            }
            band.fill_ghost_layers(generation);
            band.advance(isa, logic, sides);
            top += 1;
            if let Some(population) = populations.get(generation) {
                let in_band = |row: usize| row.saturating_add_signed(-top);
                let own_rows = in_band(slab.start)..in_band(slab.end);
                population.fetch_add(band.population(isa, shape, own_rows), Relaxed);
            }
        }

        if is_last {
            band.change_layout(isa, shape, RowLayout::Normal)?;
        }
        Ok(())
    }
}

/// Where a column of the grid is in a layer: in which line, and at which bit of its words.
#[derive(Clone, Copy)]
struct Column {
    line: usize,
    bit: u32,
}

/// The west and east edges of a grid.
#[derive(Clone, Copy)]
struct Sides {
    /// The last column of the grid.
    last: Column,
    /// The column after that, if the words of a row have room for it.
    beyond: Option<Column>,
    /// Whether the two edges are joined.
    wraps: bool,
}

impl Sides {
    fn of(shape: GridShape) -> Self {
        let GridShape { width, words, wraps, .. } = shape;
        let column = |x: usize| Column { line: 1 + x % words, bit: (x / words) as u32 };
        let beyond = (width < 64 * words).then(|| column(width));
        Self { last: column(width - 1), beyond, wraps }
    }

    /// Fills a layer's two ghost lines, and so sets the cells just outside the grid, at x = -1 and
    /// x = `width`. They are dead on a bounded grid, and copies of the opposite edge on a torus.
    ///
    /// Bits beyond x = `width` may hold anything. They cannot reach the grid, because the cells at
    /// x = `width` are set again after every generation.
    #[inline(always)]
    fn fill<I: Isa>(self, isa: I, layer: &mut [Line]) {
        let east = layer.len() - 1;
        let one = Vector::splat(isa, 1);
        let wraps = Vector::splat(isa, self.wraps.into());
        for lane in first_lanes::<I>() {
            let east_of_grid = layer[1].get(isa, lane) & wraps;
            let west_of_grid = (layer[self.last.line].get(isa, lane) >> self.last.bit) & wraps;
            if let Some(Column { line, bit }) = self.beyond {
                let others = layer[line].get(isa, lane) & !(one << bit);
                layer[line].set(lane, others | (east_of_grid << bit));
            }
            let first_word = layer[1].get(isa, lane);
            let last_word = layer[east - 1].get(isa, lane);
            layer[0].set(lane, (last_word << 1) | west_of_grid);
            layer[east].set(lane, (first_word >> 1) | (east_of_grid << 63));
        }
    }
}

/// Writes the next state of the `middle` layer over the `north` one, for the vector from `lane` on.
/// It goes from west to east, two lines at a time.
#[inline(always)]
fn sweep<I: Isa>(
    isa: I,
    logic: &impl Logic<I>,
    north: &mut [Line],
    middle: &[Line],
    south: &[Line],
    lane: usize,
) {
    let mut a = triple(isa, [&north[0], &middle[0], &south[0]], lane);
    let mut b = triple(isa, [&north[1], &middle[1], &south[1]], lane);
    let [_, first, north @ ..] = north else { return };
    let (north_pairs, north_last) = north.as_chunks_mut();
    let (middle_pairs, middle_last) = middle[2..].as_chunks::<2>();
    let (south_pairs, south_last) = south[2..].as_chunks::<2>();

    let mut north_b = first;
    let others = middle_pairs.iter().zip(south_pairs);
    for ([north_c, north_d], (middle, south)) in north_pairs.iter_mut().zip(others) {
        let c = triple(isa, [north_c, &middle[0], &south[0]], lane);
        let d = triple(isa, [north_d, &middle[1], &south[1]], lane);
        let [new_b, new_c] = logic.next_two(a, Pair::new(b, c), d);
        north_b.set(lane, new_b);
        north_c.set(lane, new_c);
        (a, b) = (c, d);
        north_b = north_d;
    }
    // A row with an odd number of words leaves one, and the east ghost beside it.
    if let ([north], [middle], [south]) = (north_last, middle_last, south_last) {
        let c = triple(isa, [north, middle, south], lane);
        north_b.set(lane, logic.next(Pair::new(b, c), a));
    }
}

/// The triple of three lines, for the vector from `lane` on.
#[inline(always)]
fn triple<I: Isa>(isa: I, [north, middle, south]: [&Line; 3], lane: usize) -> Triple<I> {
    Triple::new([north.get(isa, lane), middle.get(isa, lane), south.get(isa, lane)])
}
