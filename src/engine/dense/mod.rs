//! The engine for grids: every cell, every generation, in place.
//!
//! ```text
//! for each pass of up to MAX_DEPTH generations:
//!     cut the rows into one slab for each thread
//!     for each band of a slab, from the top:
//!         copy it, and `depth` ghost rows on either side, into a buffer that fits the cache
//!         advance it there; each generation uses up one ghost row on each side
//!         write it back, keeping its last old rows as the next band's ghosts
//! ```
//!
//! Ghost rows are copies of the rows next to a band, which its own rows depend on. With them, the
//! grid crosses the memory bus once for each pass, and each thread needs only one band of memory.

mod band;
mod interleave;
mod lockstep;
mod panels;
mod unfolding;

use std::sync::Mutex;
use std::sync::atomic::AtomicU64;
use std::thread;

use band::{Band, BandPass};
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
    /// The height of a band, as a multiple of the depth.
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
        max_depth: 48,
        band_depths: 16,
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
    // A band should fit the cache, and its ghost rows should be few beside its own.
    let cached_rows = (tuning.cache_words / words).max(8);
    let max_depth =
        (tuning.max_depth.min(cached_rows / 8).min(height / 4 + 2) as u64).min(generations);
    let tallest_band = cached_rows.min(tuning.band_depths * max_depth as usize);
    let tallest_band = height.div_ceil(height.div_ceil(tallest_band)).max(max_depth as usize);
    let shape = GridShape { width: grid.width(), height, words, wraps: surface.walls().is_none() };

    let budget = grid.budget().clone();
    let mut workspaces = Vec::new();
    let mut left = generations;
    while left > 0 {
        let depth = left.min(max_depth) as usize;
        let is_first = left == generations;
        let is_last = left == depth as u64;
        let populations = populations.split_off(..depth).unwrap_or_default();
        let pass = Pass { shape, kernel, depth, is_first, is_last, populations };
        let useful_threads =
            (height * words * depth / tuning.thread_words).min(height / (4 * depth));
        let helpers: Vec<_> = (1..useful_threads).map_while(|_| budget.borrow_worker()).collect();
        workspaces.truncate(1 + helpers.len());
        while workspaces.len() <= helpers.len() {
            workspaces.push(Workspace::new(shape, tallest_band, max_depth as usize, &budget)?);
        }
        pass.run(grid.words_mut(), &mut workspaces)?;
        left -= depth as u64;
        report(generations - left);
    }
    Ok(())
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
    /// Ghost rows, saved before the pass overwrites them: those above the band and below the slab.
    above: Buffer<u64>,
    below: Buffer<u64>,
}

impl Workspace {
    fn new(shape: GridShape, tallest_band: usize, depth: usize, budget: &Budget) -> Result<Self> {
        let ghosts = || Buffer::filled(0, depth * shape.words, budget);
        let band = Band::new(shape, tallest_band + 2 * depth, budget)?;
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

    /// Copies rows from `top` on, wrapping as on a torus. On a bounded grid, the band later clears
    /// the row just outside each edge.
    fn copy_ghosts(self, grid: &[u64], top: isize, ghosts: &mut [u64]) {
        let GridShape { height, words, .. } = self.shape;
        for (y, ghost) in (top..).zip(ghosts.chunks_exact_mut(words)) {
            ghost.copy_from_slice(&grid[y.rem_euclid(height as isize) as usize * words..][..words]);
        }
    }

    fn run_slab(self, slab: &mut [u64], slab_top: usize, workspace: &mut Workspace) -> Result<()> {
        let words = self.shape.words;
        let slab_height = slab.len() / words;
        let ghost_words = self.depth * words;
        let band_height = workspace.tallest_band;
        for top in (0..slab_height).step_by(band_height) {
            let height = band_height.min(slab_height - top);
            let rest = &mut slab[top * words..];
            let sources = [&workspace.above[..ghost_words], rest, &workspace.below[..ghost_words]];
            workspace.band.load(sources, height + 2 * self.depth);
            let rows = &mut rest[..height * words];
            if top + height < slab_height {
                workspace.above[..ghost_words].copy_from_slice(&rows[rows.len() - ghost_words..]);
            }
            let band = &mut workspace.band;
            self.kernel.run(BandPass { band, pass: self, top: slab_top + top, height })?;
            workspace.band.store(rows);
        }
        Ok(())
    }
}
