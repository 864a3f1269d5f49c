//! The engine for grids: every cell, every generation, in place.
//!
//! ```text
//! for each pass of some generations:
//!     cut the rows into one slab for each thread
//!     save the ghost rows of each slab
//!     for each band of a slab and its ghost rows, from the bottom up:
//!         copy it into a buffer that fits the cache
//!         advance it there through the whole pass
//!         write it back
//! ```
//!
//! So the grid crosses the memory bus once for each pass, and each thread needs only one band of
//! memory. Ghost rows are copies of the rows above and below a slab, which its own rows depend on.
//! Each generation uses up one on either side. Bands need none, since each hands its first rows to
//! the next (see [`band`]).

mod band;
mod interleave;
mod lockstep;
mod panels;
mod unfolding;

use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::thread;

use band::{Band, BandPass, LANES};
pub use lockstep::Lockstep;

use super::Kernel;
use crate::budget::{Budget, Buffer};
use crate::cost::{self, Work};
use crate::error::Result;
use crate::lock::lock;
use crate::pattern::Grid;
use crate::surface::Surface;

/// The sizes that trade copying against cache. Tests shrink them to reach every boundary.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The most generations in a pass. That is its *depth*.
    pub max_depth: usize,
    /// The most rows in a band, as a multiple of the depth. So a short run takes little memory.
    pub band_depths: usize,
    /// The most words in a band, so that it fits the cache.
    pub cache_words: usize,
    /// The size of a pass, in words times generations, for which one more thread is worth starting.
    pub thread_words: usize,
    /// The width of a panel of a flat grid, in words.
    pub panel_words: usize,
}

impl Tuning {
    pub const DEFAULT: Self = Self {
        max_depth: 128,
        band_depths: 24,
        cache_words: 1 << 16,
        thread_words: 1 << 20,
        panel_words: 254,
    };
}

/// Advances a `grid` that is the whole of `surface`. After each pass, `report` gets the number of
/// generations done.
pub fn advance(
    grid: &mut Grid,
    surface: Surface,
    kernel: &Kernel,
    generations: u64,
    tuning: Tuning,
    report: impl Fn(u64),
) -> Result<()> {
    // A grid with a side of 0 has no cells, however long its other side.
    if grid.words().is_empty() {
        return Ok(());
    }
    match Method::of(grid, surface, tuning) {
        Method::Bands => run(grid, surface, kernel, generations, &[], tuning, report),
        Method::Panels => panels::advance(grid, surface, kernel, generations, tuning, report),
        Method::Unfolding => {
            unfolding::advance(grid, surface, kernel, generations, tuning, &report)
        }
    }
}

/// How a grid is advanced.
#[derive(PartialEq)]
enum Method {
    /// In place, a band at a time.
    Bands,
    /// A wide and flat grid is copied out in [`panels`], and each is advanced in bands.
    Panels,
    /// A grid with shifted or turned edges is copied out with a margin, and advanced in bands.
    Unfolding,
}

impl Method {
    fn of(grid: &Grid, surface: Surface, tuning: Tuning) -> Self {
        if unfolding::is_needed(surface) {
            Self::Unfolding
        } else if panels::suit(grid, tuning) {
            Self::Panels
        } else {
            Self::Bands
        }
    }
}

/// How many generations are worth one call of [`advance_counting`].
pub fn countable_generations(grid: &Grid, surface: Surface, kernel: &Kernel) -> u64 {
    const MOST: u64 = 256;
    if Method::of(grid, surface, Tuning::DEFAULT) != Method::Bands {
        return 0;
    }
    MOST.min(cost::dense::COUNTING_RUN / generation_work(grid.words().len() as u128, kernel))
}

/// Advances by `generations`, and gives the population after each.
pub fn advance_counting(
    grid: &mut Grid,
    surface: Surface,
    kernel: &Kernel,
    generations: u64,
    tuning: Tuning,
) -> Result<Vec<u64>> {
    let populations: Vec<_> = (0..generations).map(|_| AtomicU64::new(0)).collect();
    run(grid, surface, kernel, generations, &populations, tuning, drop)?;
    Ok(populations.into_iter().map(AtomicU64::into_inner).collect())
}

/// The memory for a grid, and for any copy that a step makes.
pub fn bytes(surface: Surface) -> u128 {
    let copies = if unfolding::is_needed(surface) { 3 } else { 1 };
    Grid::words_for(surface.area).saturating_mul(8 * copies)
}

/// What one generation of a grid of so many `words` costs.
pub fn generation_work(words: u128, kernel: &Kernel) -> Work {
    let sweeping = Work::try_from(words).unwrap_or(Work::MAX) / cost::dense::WORDS_PER_UNIT;
    sweeping.saturating_mul(kernel.cost_factor()).saturating_add(cost::dense::BAND_GENERATION)
}

/// Advances a grid in bands. If `populations` is not empty, it has a counter for each generation.
fn run(
    grid: &mut Grid,
    surface: Surface,
    kernel: &Kernel,
    generations: u64,
    mut populations: &[AtomicU64],
    tuning: Tuning,
    report: impl Fn(u64),
) -> Result<()> {
    if grid.words().is_empty() || generations == 0 {
        return Ok(());
    }
    let height = grid.height();
    let words = grid.words_per_row();
    // A band should fit the cache.
    let cached_rows = (tuning.cache_words / words).max(1).next_multiple_of(LANES);
    // The ghost rows and the seams of a deep pass take memory too.
    let max_depth = best_depth(height).min(cached_rows / 2).min(tuning.max_depth);
    let max_depth = generations.min(max_depth as u64) as usize;
    let tallest_band = cached_rows.min(tuning.band_depths * max_depth).min(height + 2 * max_depth);
    let shape = GridShape { width: grid.width(), height, words, wraps: surface.walls().is_none() };

    let budget = grid.budget().clone();
    let mut workspaces = Vec::new();
    let mut left = generations;
    while left > 0 {
        let deepest = left.min(max_depth as u64) as usize;
        let useful_threads =
            (height * words * deepest / tuning.thread_words).min(height / (2 * deepest));
        let helpers: Vec<_> = (1..useful_threads).map_while(|_| budget.borrow_worker()).collect();
        let depth = deepest.min(best_depth(height / (1 + helpers.len())));
        let is_first = left == generations;
        let is_last = left == depth as u64;
        let populations = populations.split_off(..depth).unwrap_or_default();
        let pass = Pass { shape, kernel, depth, is_first, is_last, populations };
        workspaces.truncate(1 + helpers.len());
        while workspaces.len() <= helpers.len() {
            workspaces.push(Workspace::new(shape, tallest_band, max_depth, &budget)?);
        }
        pass.run(grid.words_mut(), &mut workspaces)?;
        left -= depth as u64;
        report(generations - left);
    }
    Ok(())
}

/// The fastest depth of pass for a slab of this `height`. A deeper pass copies the slab less often,
/// but has more ghost rows to compute.
fn best_depth(height: usize) -> usize {
    (3 * height).isqrt()
}

/// The size of a grid, and its kind of edges.
#[derive(Clone, Copy)]
struct GridShape {
    width: usize,
    height: usize,
    /// The number of words in a row.
    words: usize,
    /// Whether the grid is a torus. If not, it has walls.
    wraps: bool,
}

/// One thread's buffers.
struct Workspace {
    band: Band,
    tallest_band: usize,
    /// The ghost rows above the slab, saved before the pass overwrites them.
    above: Buffer<u64>,
    /// The ghost rows below the slab.
    below: Buffer<u64>,
}

impl Workspace {
    fn new(shape: GridShape, tallest_band: usize, depth: usize, budget: &Budget) -> Result<Self> {
        let ghosts = || Buffer::filled(0, depth * shape.words, budget);
        let band = Band::new(shape, tallest_band, depth, budget)?;
        Ok(Self { band, tallest_band, above: ghosts()?, below: ghosts()? })
    }
}

/// One pass over the whole grid, which advances it by `depth` generations.
#[derive(Clone, Copy)]
struct Pass<'a> {
    shape: GridShape,
    kernel: &'a Kernel,
    depth: usize,
    /// Whether this is the first pass, which changes the grid's rows to the interleaved layout.
    is_first: bool,
    /// Whether this is the last pass, which changes them back.
    is_last: bool,
    /// The population after each generation, to which every band adds its own. It is empty if the
    /// populations are not wanted.
    populations: &'a [AtomicU64],
}

impl Pass<'_> {
    /// Cuts the grid into one slab for each workspace, and advances each slab on its own thread.
    fn run(self, grid: &mut [u64], workspaces: &mut [Workspace]) -> Result<()> {
        let GridShape { height, words, .. } = self.shape;
        let slab_height = height.div_ceil(workspaces.len());
        for (workspace, top) in workspaces.iter_mut().zip((0..height).step_by(slab_height)) {
            self.copy_ghosts(grid, top as isize - self.depth as isize, &mut workspace.above);
            self.copy_ghosts(grid, (top + slab_height).min(height) as isize, &mut workspace.below);
        }
        if let [workspace] = workspaces {
            return self.run_slab(grid, 0, workspace);
        }
        let slabs = Mutex::new(grid.chunks_mut(slab_height * words).zip(workspaces).enumerate());
        let take_slabs = || loop {
            let Some((at, (slab, workspace))) = lock(&slabs).next() else { return Ok(()) };
            self.run_slab(slab, at * slab_height, workspace)?;
        };
        thread::scope(|scope| {
            // If the system has no more threads, the others take those slabs.
            let spawn = |_| thread::Builder::new().spawn_scoped(scope, take_slabs).ok();
            let helpers: Vec<_> = (1..height.div_ceil(slab_height)).map_while(spawn).collect();
            take_slabs()?;
            helpers.into_iter().try_for_each(|helper| {
                helper.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
            })
        })
    }

    /// Copies `depth` rows from `top` on, wrapping as on a torus. On a bounded grid, the band later
    /// clears the row just outside each edge.
    fn copy_ghosts(self, grid: &[u64], top: isize, ghosts: &mut [u64]) {
        let GridShape { height, words, .. } = self.shape;
        let mut start = top.rem_euclid(height as isize) as usize * words;
        let mut left = &mut ghosts[..self.depth * words];
        while !left.is_empty() {
            let length = left.len().min(grid.len() - start);
            let copied;
            (copied, left) = left.split_at_mut(length);
            copied.copy_from_slice(&grid[start..][..length]);
            start = 0;
        }
    }

    /// Advances a `slab` that starts at row `slab_top` of the grid.
    fn run_slab(self, slab: &mut [u64], slab_top: usize, workspace: &mut Workspace) -> Result<()> {
        let Workspace { band, tallest_band, above, below } = workspace;
        let GridShape { height, words, wraps, .. } = self.shape;
        let depth = self.depth;
        let slab_height = slab.len() / words;
        let slab_bottom = slab_top + slab_height;
        // Nothing beyond the dead row below a bounded grid matters.
        let ghosts_below = if wraps { depth } else { depth.min(height + 1 - slab_bottom) };
        // Here rows are counted from the first ghost row. A band slides down by `depth` rows, so
        // the one that starts at row `top` in that count ends at row `top` of the slab.
        let rows = depth + slab_height + ghosts_below;
        let band_height = rows.div_ceil(rows.div_ceil(*tallest_band)).next_multiple_of(LANES);
        for top in (0..rows).step_by(band_height).rev() {
            band.load(band_height.min(rows - top), |y| {
                let y = (top + y).min(rows - 1);
                if y < depth {
                    &above[y * words..]
                } else if y < depth + slab_height {
                    &slab[(y - depth) * words..]
                } else {
                    &below[(y - depth - slab_height) * words..]
                }
            });
            self.kernel.run(BandPass {
                band,
                pass: self,
                top: (slab_top + top) as isize - depth as isize,
                slab: slab_top..slab_bottom,
            })?;
            band.store(&mut slab[top.min(slab_height) * words..]);
        }
        Ok(())
    }
}
