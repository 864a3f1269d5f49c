//! A reply that is an array: the last state or all frames, of one board or of a stack.

use super::output::Output;
use super::schedule::Schedule;
use super::state::Start;
use super::{Encoding, Reply};
use crate::error::{Cause, Code, Error, Limit, Result};
use crate::format::{Content, Sink, npy};
use crate::geometry::Point;
use crate::pattern::{Grid, Stack};
use crate::simulation::{self, StackRun};

pub fn write_last_state(
    start: Start,
    output: &Output,
    generations: u64,
    reply: &mut dyn Reply,
) -> Result<()> {
    write(start, output, [generations].into_iter(), None, reply)
}

pub fn write_frames(
    start: Start,
    output: &Output,
    schedule: Schedule,
    reply: &mut dyn Reply,
) -> Result<()> {
    write(start, output, [0].into_iter().chain(schedule), Some(schedule), reply)
}

/// The array has a board for each of `steps`, and an axis for them if they follow a `schedule`.
fn write(
    start: Start,
    output: &Output,
    steps: impl Iterator<Item = u64> + Clone + Sync,
    schedule: Option<Schedule>,
    reply: &mut dyn Reply,
) -> Result<()> {
    let (placement, budget) = (start.placement, start.budget.clone());
    let area = output.window.or(placement.surface.grid()).ok_or_else(|| {
        let detail = "An array has no place for a position, so on the plane, a tube or a strip it \
                      needs a `window`. Give one, or ask for another `output`.";
        Code::InvalidRequest.because(detail)
    })?;
    let mut axes =
        if let Content::Stack(stack) = &start.cells { stack.axes.clone() } else { vec![] };
    axes.extend(schedule.map(Schedule::frames));
    let mut sink = Sink::new(start.limits.max_reply, &budget);
    sink.check(npy::length(&axes, area)?)
        .map_err(|error| error.caused_by(Cause::Limit(Limit::Array)))?;

    let mut frames = Stack::new(axes, area, &budget)?;
    if let Content::Stack(boards) = &start.cells {
        let is_unmoved = placement.corner.unwrap_or_default() == Point::ORIGIN;
        let grid = Some(placement.surface).filter(|grid| is_unmoved && grid.area == boards.area);
        let world_of = &|board: Grid| {
            let budget = board.budget().clone();
            placement.world_of(Content::Board(board), &budget)
        };
        let run = StackRun { boards, rule: placement.rule, grid, world_of, steps };
        run.record(&mut frames).map_err(without_a_generation)?;
    } else {
        let state = start.into_state()?;
        state
            .plan(schedule.map_or_else(|| steps.clone().sum(), |schedule| schedule.generations))?;
        simulation::record(state.world, steps, area, &mut frames.words)?;
    }
    npy::write(&frames, &mut sink)?;
    reply.begin(Encoding::Npy);
    reply.put(sink.finish())
}

/// How far one board had got says nothing about its stack.
fn without_a_generation(error: Error) -> Error {
    let time = Cause::Limit(Limit::Time { generation: None });
    if error.code == Code::TimeLimit { error.caused_by(time) } else { error }
}
