//! A run as a stream of states.

use schemars::JsonSchema;
use serde::Deserialize;

use super::reply::options::{ChangesOption, OutputFormat, OutputOptions, RawOption, ViewOptions};
use super::reply::output::Output;
use super::reply::schedule::Schedule;
use super::reply::writing::Figures;
use super::reply::{Encoding, Reply, array};
use super::request::Request;
use super::request::state_fields::StateFields;
use super::request::values::{Generations, Interval};
use super::state::{InitialState, State};
use crate::cost;
use crate::error::Result;
use crate::format::Sink;

/// The fields of a request to `frames`.
#[derive(Deserialize, JsonSchema)]
pub struct FramesFields {
    /// How many generations to run.
    generations: Generations,
    /// The number of generations between frames. The last generation is always a frame.
    #[serde(default = "Interval::of::<1>")]
    every: Interval,
    view: ViewOptions,
    changes_group: ChangesOption,
    state: StateFields,
}

pub fn run(mut request: Request, reply: &mut dyn Reply) -> Result<()> {
    let FramesFields { generations, every, view, changes_group, state } = request.deserialize()?;
    let mut schedule = Schedule::new(generations, every, request.limits)?;
    let initial = InitialState::validate(&state, &mut request)?;
    let options = OutputOptions { view, changes_group, raw_group: RawOption::default() };
    let mut output = Output::validate(options, request, &initial)?;
    if output.is_npy() {
        return array::write_frames(initial, &output, schedule, reply);
    }
    let mut state = initial.into_state()?;
    state.plan(schedule.generations)?;

    output.snapshot_for_changes(&mut state)?;
    let first = output.json(&mut state, ())?;
    let only_counts = output.format == OutputFormat::None && !output.tells_changes;
    let figures = if only_counts { Some(output.figures(&state)?) } else { None };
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

/// Writes the next few frames of a grid, as `figures` with another generation and population.
/// Returns false if the engine cannot count as it goes, which is much faster than stopping for each.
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
    for since_last_frame in populations.chunks(schedule.every as usize) {
        world.budget().spend(cost::write::FRAME)?;
        figures.generation += schedule.every;
        figures.population = since_last_frame[since_last_frame.len() - 1].into();
        let mut line = Sink::new(state.limits.max_reply, world.budget());
        line.put("{")?;
        figures.write((), &mut line)?;
        reply.put(line.finish())?;
    }
    Ok(!populations.is_empty())
}
