//! What a request asks to have done with its state, and how it wants the result.

use super::encode;
use super::fields::{Fields, Value};
use super::picture::Picture;
use super::{Limits, Route};
use crate::budget::Budget;
use crate::error::{Code, Result};
use crate::format::Sink;
use crate::geometry::{Point, Rect};

pub const MAX_GENERATIONS: u64 = 1_000_000_000_000_000_000;
const DEFAULT_MAX_GENERATIONS: u64 = 100_000;

pub struct Options {
    pub task: Task,
    pub output: Output,
}

pub enum Task {
    Simulate { generations: u64 },
    Analyze { limit: u64 },
    Frames(Schedule),
    Render(Picture),
}

impl Task {
    /// How far the counter is sure to move.
    pub fn generations(&self) -> u64 {
        match self {
            Self::Simulate { generations } => *generations,
            Self::Analyze { .. } => 0,
            Self::Frames(schedule) | Self::Render(Picture { schedule, .. }) => schedule.generations,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Output {
    /// `None` until the input has supplied its default.
    pub format: Option<Format>,
    pub window: Option<Rect>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Format {
    Board,
    Cells,
    Rle,
    Plaintext,
    Macrocell,
    None,
}

impl Format {
    const ALL: [Self; 6] =
        [Self::Board, Self::Cells, Self::Rle, Self::Plaintext, Self::Macrocell, Self::None];

    fn name(self) -> &'static str {
        match self {
            Self::Board => "board",
            Self::Cells => "cells",
            Self::Rle => "rle",
            Self::Plaintext => "plaintext",
            Self::Macrocell => "macrocell",
            Self::None => "none",
        }
    }
}

impl Options {
    pub fn read(fields: &Fields, limits: Limits, budget: &Budget) -> Result<Self> {
        let count = |name| fields.read(name, |value| value.count(0..=MAX_GENERATIONS));
        let required = || {
            count("generations")?.ok_or_else(|| {
                let path = fields.route.path();
                Code::InvalidRequest
                    .because(format!("{path} needs `generations`, as in {path}?generations=100."))
            })
        };
        let schedule = |generations| -> Result<Schedule> {
            let every = fields.read("every", |value| value.count(1..=MAX_GENERATIONS))?;
            Ok(Schedule { generations, every: every.unwrap_or(1) })
        };
        let task = match fields.route {
            Route::Next => Task::Simulate { generations: 1 },
            Route::Simulate => Task::Simulate { generations: required()? },
            Route::Analyze => Task::Analyze {
                limit: count("max_generations")?.unwrap_or(DEFAULT_MAX_GENERATIONS),
            },
            Route::Frames => Task::Frames(schedule(required()?)?.within(limits)?),
            Route::Render => {
                let schedule = schedule(count("generations")?.unwrap_or(0))?;
                Task::Render(Picture::read(fields, schedule, limits, budget)?)
            }
        };
        let format =
            fields.read("output", |value| value.choice(&Format::ALL, Format::name, budget))?;
        Ok(Self { task, output: Output { format, window: fields.read("window", window)? } })
    }

    /// Refuses a grid whose reply is sure to be too large, before any work is done on it.
    pub fn check_grid(&self, grid: Rect, limits: Limits, budget: &Budget) -> Result<()> {
        let length = encode::known_length(self.output.format, self.output.window.unwrap_or(grid));
        match self.task {
            Task::Render(_) => Ok(()),
            _ => Sink::new(limits.max_reply, budget).check(length),
        }
    }
}

fn window(value: Value) -> Result<Rect> {
    match value.integers() {
        Some([x, y, width, height]) if width >= 0 && height >= 0 => {
            Rect::new(Point::new(x, y), width.max(1), height.max(1)).in_range()?;
            Ok(Rect::new(Point::new(x, y), width, height))
        }
        _ => Err(value.is_not("four whole numbers: x, y, a width and a height")),
    }
}

/// The states after 0, `every`, twice `every`... generations, and always the last.
///
/// As an iterator it gives the steps between them.
#[derive(Clone, Copy)]
pub struct Schedule {
    pub generations: u64,
    every: u64,
}

impl Schedule {
    pub fn within(self, limits: Limits) -> Result<Self> {
        let frames = 1 + self.generations.div_ceil(self.every);
        if frames > limits.max_frames {
            return Err(Code::TooLarge.because(format!(
                "That is {frames} frames, and the most is {} (--max-frames). Raise `every`, or \
                 lower `generations`.",
                limits.max_frames
            )));
        }
        Ok(self)
    }
}

impl Iterator for Schedule {
    type Item = u64;

    fn next(&mut self) -> Option<u64> {
        let step = self.every.min(self.generations);
        self.generations -= step;
        (step > 0).then_some(step)
    }
}
