//! A run as a stream of states.

use schemars::JsonSchema;
use serde::Deserialize;

use super::output::{Format, Output, OutputWithChanges};
use super::reply::Figures;
use super::schedule::Schedule;
use super::state::{State, StateFields};
use super::values::{Generations, Interval};
use super::{Encoding, Input, Operation, Outbox, Reply, Stream};
use crate::cost::{self, Work};
use crate::error::Result;
use crate::format::Sink;

/// Frames are computed until they have taken this much work, so that even the cheapest are timed.
const PIECE: Work = 200_000;

/// The states of a run, one JSON line each
#[derive(Deserialize, JsonSchema)]
pub(super) struct FramesRequest {
    /// How many generations to run.
    generations: Generations,
    /// Generations between frames. The last generation is always a frame.
    #[serde(default = "Interval::of::<1>")]
    every: Interval,
    #[schemars(flatten)]
    output: OutputWithChanges,
    #[schemars(flatten)]
    state: StateFields,
}

pub fn run(input: Input) -> Result<Reply> {
    let (request, fields) = input.deserialize::<FramesRequest>(Operation::Frames)?;
    let schedule = Schedule::new(request.generations, request.every, fields.limits)?;
    let start = request.state.validate(fields)?;
    let mut output = request.output.validate(&start)?;
    let mut state = start.into_state()?;
    output.remember(&mut state)?;
    state.plan(schedule.generations)?;

    let bytes = output.json(&mut state)?;
    let only_counts = output.format == Format::None && output.before.is_none();
    let figures = only_counts.then(|| output.figures(&state)).transpose()?;
    let frames = Frames { state, schedule, output, figures };
    let rest = (schedule.generations > 0).then(|| Box::new(frames) as Box<dyn Stream>);
    Ok(Reply { encoding: Encoding::JsonLines, bytes, rest })
}

struct Frames {
    state: State,
    /// What is left of it.
    schedule: Schedule,
    output: Output,
    /// Those of an earlier frame, if frames have nothing else.
    figures: Option<Figures>,
}

impl Stream for Frames {
    fn compute(&mut self, outbox: &Outbox) -> Result<bool> {
        let budget = self.state.world.budget().clone();
        let start = budget.spent();
        while self.schedule.generations > 0 && budget.spent() - start < PIECE {
            budget.spend(cost::write::FRAME)?;
            if !self.post_population_curve(outbox)? {
                self.output.remember(&mut self.state)?;
                self.state.world.advance(self.schedule.next().unwrap_or(0))?;
                outbox.post(self.output.json(&mut self.state)?);
            }
        }
        Ok(self.schedule.generations > 0)
    }
}

impl Frames {
    /// Posts frames of a grid that differ only in their population, if the engine can count that as
    /// it goes. That is much faster than stopping it for each frame.
    fn post_population_curve(&mut self, outbox: &Outbox) -> Result<bool> {
        let (Some(mut figures), world) = (self.figures, &mut self.state.world) else {
            return Ok(false);
        };
        let Schedule { generations, every } = self.schedule;
        figures.generation = world.generation();
        let populations = world.advance_counting(every, generations)?;
        self.schedule.generations -= populations.len() as u64;
        for populations in populations.chunks(every as usize) {
            figures.generation += every;
            figures.population = populations[populations.len() - 1].into();
            let mut line = Sink::new(self.state.limits.max_reply, world.budget());
            line.put("{")?;
            figures.write((), &mut line)?;
            outbox.post(line.finish());
        }
        Ok(!populations.is_empty())
    }
}
