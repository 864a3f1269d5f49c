//! A run as a stream of states.

use schemars::JsonSchema;
use serde::Deserialize;

use super::output::{Format, Output, OutputWithChanges};
use super::reply::Figures;
use super::schedule::Schedule;
use super::state::{State, StateFields};
use super::values::{Generations, Interval};
use super::{Encoding, Input, Operation, Outbox, Reply, Stream};
use crate::error::Result;
use crate::format::Sink;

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
    let mut state = request.state.validate(fields)?;
    let output = request.output.validate(&mut state)?;
    state.plan(schedule.generations)?;

    let bytes = output.json(&mut state)?;
    let only_counts = output.format == Format::None && output.before.is_none();
    let rest: Option<Box<dyn Stream>> = if schedule.generations == 0 {
        None
    } else if only_counts && request.every.0 <= state.world.countable_generations() {
        Some(Box::new(PopulationCurve { figures: output.figures(&mut state)?, state, schedule }))
    } else {
        Some(Box::new(Frames { state, schedule, output }))
    };
    Ok(Reply { encoding: Encoding::JsonLines, bytes, rest })
}

struct Frames {
    state: State,
    /// What is left of it.
    schedule: Schedule,
    output: Output,
}

impl Stream for Frames {
    fn compute(&mut self, outbox: &Outbox) -> Result<bool> {
        if self.output.before.is_some() {
            self.output.tell_changes_from(&mut self.state)?;
        }
        self.state.world.advance(self.schedule.next().unwrap_or(0))?;
        outbox.post(self.output.json(&mut self.state)?);
        Ok(self.schedule.generations > 0)
    }
}

/// Frames of a grid that differ only in their population. The engine counts that as it goes, which
/// is much faster than stopping it for each frame.
struct PopulationCurve {
    state: State,
    schedule: Schedule,
    figures: Figures,
}

impl Stream for PopulationCurve {
    fn compute(&mut self, outbox: &Outbox) -> Result<bool> {
        let world = &mut self.state.world;
        let (start, steps) =
            (world.generation(), self.schedule.split_off(world.countable_generations()));
        let populations = world.advance_counting(steps.generations)?;
        for step in steps {
            self.figures.generation += step;
            self.figures.population =
                populations[(self.figures.generation - start - 1) as usize].into();
            let mut line = Sink::new(self.state.limits.max_reply, world.budget());
            line.put("{")?;
            self.figures.write((), &mut line)?;
            outbox.post(line.finish());
        }
        Ok(self.schedule.generations > 0)
    }
}
