//! What a request asks to have done with its state.

use super::fields::Fields;
use super::picture::Picture;
use super::schedule::Schedule;
use super::{Limits, Route};
use crate::error::{Code, Result};

const MAX_GENERATIONS: u64 = 1_000_000_000_000_000_000;
const DEFAULT_MAX_GENERATIONS: u64 = 100_000;

pub enum Task {
    Simulate { generations: u64 },
    Analyze { limit: u64, census: bool },
    Frames(Schedule),
    Render(Picture),
}

impl Task {
    pub fn read(fields: &Fields, limits: Limits) -> Result<Self> {
        let count = |name, least| fields.read(name, |value| value.count(least..=MAX_GENERATIONS));
        let required = || {
            count("generations", 0)?.ok_or_else(|| {
                let path = fields.route.path();
                Code::InvalidRequest
                    .because(format!("{path} needs `generations`, as in {path}?generations=100."))
            })
        };
        let every = count("every", 1)?.unwrap_or(1);
        Ok(match fields.route {
            Route::Next => Self::Simulate { generations: 1 },
            Route::Simulate => Self::Simulate { generations: required()? },
            Route::Analyze => Self::Analyze {
                limit: count("max_generations", 0)?.unwrap_or(DEFAULT_MAX_GENERATIONS),
                census: fields
                    .read("census", |value| value.choice(&["true", "false"], |name| name))?
                    != Some("false"),
            },
            Route::Frames => {
                Self::Frames(Schedule { generations: required()?, every }.within(limits)?)
            }
            Route::Render => {
                let generations = count("generations", 0)?.unwrap_or(0);
                Self::Render(Picture::read(fields, Schedule { generations, every }, limits)?)
            }
        })
    }

    /// How far the counter is sure to move.
    pub fn generations(&self) -> u64 {
        match self {
            Self::Simulate { generations } => *generations,
            Self::Analyze { .. } => 0,
            Self::Frames(schedule) | Self::Render(Picture { schedule, .. }) => schedule.generations,
        }
    }
}
