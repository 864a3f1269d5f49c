//! A step works in place: a counting allocator sees a few rows, not a second board.

use lifed::internals::{Budget, Grid, Point, Rect, Spelling, Surface, World};

/// The most that is allocated at once while a square board advances, in rows of it.
fn extra_rows(side: u64, surface: fn(Rect) -> Surface, generations: u64) -> u64 {
    let area = Rect::new(Point::ORIGIN, side.into(), side.into());
    let mut grid = Grid::new(area, &Budget::of(1 << 30)).unwrap();
    grid.words_mut().fill(0x0123_4567_89ab_cdef);
    let mut world = World::of_grid(grid, surface(area), Spelling::parse("Life").unwrap().rule);
    allocation_counter::measure(|| world.advance(generations).unwrap()).bytes_max / (side / 8)
}

#[test]
fn one_step_takes_a_few_rows_whatever_the_size() {
    for surface in [Surface::bounded, Surface::torus] {
        for side in [1024, 8192] {
            let rows = extra_rows(side, surface, 1);
            assert!((1..=64).contains(&rows), "{rows} rows for a side of {side}");
        }
    }
}

#[test]
fn many_steps_take_one_band() {
    let rows = extra_rows(8192, Surface::torus, 50);
    assert!((1..=8192 / 8).contains(&rows), "{rows} rows");
}
