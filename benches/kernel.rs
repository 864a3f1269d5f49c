//! The grid kernel alone, in cell updates a second.

use divan::Bencher;
use divan::counter::ItemsCount;
use lifed::internals::dense::{self, Tuning};
use lifed::internals::{Budget, Cpu, Grid, Kernel, Point, Rect, Spelling, Surface};

fn main() {
    divan::main();
}

/// Times a square grid with walls.
fn run(bencher: Bencher, side: u64, generations: u64, rule: &str, cpu: Cpu) {
    let area = Rect::new(Point::ORIGIN, side.into(), side.into());
    let mut grid = Grid::new(area, &Budget::of(1 << 30)).unwrap();
    // The kernel's speed does not depend on the cells, so any scramble will do.
    for (at, word) in (1u64..).zip(grid.words_mut()) {
        *word = at.wrapping_mul(0x9e37_79b9_7f4a_7c15);
    }
    let kernel = Kernel::new(Spelling::parse(rule).unwrap().rule, cpu);
    let surface = Surface::bounded(area);
    bencher.counter(ItemsCount::new(side * side * generations)).bench_local(|| {
        dense::advance(&mut grid, surface, &kernel, generations, Tuning::DEFAULT, drop).unwrap();
    });
}

#[divan::bench(args = [64, 1024, 4096, 16384], max_time = 2)]
fn side(bencher: Bencher, side: u64) {
    run(bencher, side, 240, "Life", Cpu::best());
}

#[divan::bench(args = [4, 64, 1024, 4096], max_time = 1)]
fn single_step(bencher: Bencher, side: u64) {
    run(bencher, side, 1, "Life", Cpu::best());
}

#[divan::bench(args = ["B3/S23", "B34/S34", "B2-a/S12"], max_time = 1)]
fn rule(bencher: Bencher, rule: &str) {
    run(bencher, 1024, 240, rule, Cpu::best());
}

#[divan::bench(args = Cpu::available().map(Cpu::name), max_time = 1)]
fn instruction_set(bencher: Bencher, name: &str) {
    run(bencher, 1024, 240, "Life", Cpu::available().find(|cpu| cpu.name() == name).unwrap());
}
