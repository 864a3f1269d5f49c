//! A run as a stream of states.

use schemars::JsonSchema;
use serde::Deserialize;

use super::reply::array;
use super::reply::output::{Format, Output};
use super::reply::writing::Figures;
use super::request::values::{Generations, Interval};
use super::schedule::Schedule;
use super::state::{Start, State};
use super::{Encoding, Input, Operation, Reply, Request};
use crate::cost;
use crate::error::Result;
use crate::format::Sink;

#[derive(Deserialize, JsonSchema)]
pub(super) struct FramesOptions {
    /// How many generations to run.
    generations: Generations,
    /// Generations between frames. The last generation is always a frame.
    #[serde(default = "Interval::of::<1>")]
    every: Interval,
}

pub fn run(input: Input, reply: &mut dyn Reply) -> Result<()> {
    let mut request = Request::deserialize(input, Operation::Frames)?;
    let FramesOptions { generations, every } = request.options()?;
    let mut schedule = Schedule::new(generations, every, request.limits)?;
    let start = Start::validate(&mut request)?;
    let mut output = Output::validate(request, &start)?;
    if output.is_npy() {
        return array::write_frames(start, &output, schedule, reply);
    }
    let mut state = start.into_state()?;
    state.plan(schedule.generations)?;

    output.snapshot_for_changes(&mut state)?;
    let first = output.json(&mut state, ())?;
    let only_counts = output.format == Format::None && !output.tells_changes;
    let figures = only_counts.then(|| output.figures(&state)).transpose()?;
    reply.begin(Encoding::Frames);
    reply.put(first)?;
    while schedule.generations > 0 {
        if let Some(figures) = figures
            && write_population_curve(&mut state, &mut schedule, figures, reply)?
        {
            continue;
        }
        state.world.budget().spend(cost::write::FRAME)?;
        output.snapshot_for_changes(&mut state)?;
        state.world.advance(schedule.next().unwrap_or(0))?;
        reply.put(output.json(&mut state, ())?)?;
    }
    Ok(())
}

/// Writes some frames of a grid that differ from `figures` only in their population, and says
/// whether it did. An engine that counts as it goes is much faster than one that stops for each.
fn write_population_curve(
    state: &mut State,
    schedule: &mut Schedule,
    mut figures: Figures,
    reply: &mut dyn Reply,
) -> Result<bool> {
    let world = &mut state.world;
    figures.generation = world.generation();
    let populations = world.advance_counting(schedule.every, schedule.generations)?;
    schedule.generations -= populations.len() as u64;
    for populations in populations.chunks(schedule.every as usize) {
        world.budget().spend(cost::write::FRAME)?;
        figures.generation += schedule.every;
        figures.population = populations[populations.len() - 1].into();
        let mut line = Sink::new(state.limits.max_reply, world.budget());
        line.put("{")?;
        figures.write((), &mut line)?;
        reply.put(line.finish())?;
    }
    Ok(!populations.is_empty())
}
