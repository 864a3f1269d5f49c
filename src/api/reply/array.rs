//! A reply that is an array: the last state or all frames, of one board or of a stack.

use std::io::{BufWriter, Write};

use super::output::Output;
use super::schedule::Schedule;
use super::target::{Encoding, Reply};
use crate::api::state::InitialState;
use crate::error::{Cause, Code, Error, Limit, Result};
use crate::format::{Content, Sink, npy};
use crate::geometry::Rect;
use crate::pattern::Grid;
use crate::simulation::{Consumer, Recording, StackRun};

/// The most cells in one board of an array. Where the reply has no limit, this keeps a mistyped
/// `window` from filling a disk.
const MOST_CELLS_IN_A_BOARD: u128 = 100_000_000_000;
/// The bytes that are passed on at a time, when an array is written as it is computed.
const PIECE: usize = 64 << 10;

/// Replies with the cells after `generations`, of one board or of each board of a stack.
pub fn write_last_state(
    initial: InitialState,
    output: &Output,
    generations: u64,
    reply: &mut dyn Reply,
) -> Result<()> {
    let area = area_to_show(&initial, output)?;
    let shape = shape_of_reply(&initial.cells, None, area);
    let recording = Recording { area, steps: [generations].into_iter(), frames: 1 };
    ArrayJob { initial, generations, recording, shape }.write(reply)
}

/// Replies with the cells of every frame, of one board or of each board of a stack.
pub fn write_frames(
    initial: InitialState,
    output: &Output,
    schedule: Schedule,
    reply: &mut dyn Reply,
) -> Result<()> {
    let area = area_to_show(&initial, output)?;
    let frames = schedule.frames();
    let shape = shape_of_reply(&initial.cells, Some(frames), area);
    let recording = Recording { area, steps: schedule.steps(), frames };
    ArrayJob { initial, generations: schedule.generations, recording, shape }.write(reply)
}

fn area_to_show(initial: &InitialState, output: &Output) -> Result<Rect> {
    output.window.or(initial.placement.surface.grid()).ok_or_else(|| {
        let detail = "An array has no place for a position, so on the plane, a tube or a strip it \
                      needs a `window`. Give one, or ask for another `output`.";
        Code::InvalidRequest.because(detail)
    })
}

/// The shape of the array. Its axes are a stack's own, the frames, the rows, the columns and a
/// stack's channel, as far as there are any.
fn shape_of_reply(input: &Content, frames: Option<u64>, area: Rect) -> Vec<u64> {
    let mut shape = Vec::new();
    let mut has_channel = false;
    if let Content::Stack(stack) = input {
        shape.extend(&stack.axes);
        has_channel = stack.has_channel;
    }
    shape.extend(frames);
    shape.extend([area.height() as u64, area.width() as u64]);
    if has_channel {
        shape.push(1);
    }
    shape
}

/// A run whose reply is an array.
struct ArrayJob<Steps> {
    initial: InitialState,
    /// The length of the whole run.
    generations: u64,
    recording: Recording<Steps>,
    shape: Vec<u64>,
}

impl<Steps: Iterator<Item = u64> + Clone + Sync> ArrayJob<Steps> {
    fn write(self, reply: &mut dyn Reply) -> Result<()> {
        if reply.is_unlimited() { self.write_as_computed(reply) } else { self.write_whole(reply) }
    }

    /// Refuses an array that is too large before the run, and replies only when it has all of it.
    fn write_whole(self, reply: &mut dyn Reply) -> Result<()> {
        let budget = self.initial.budget.clone();
        let header = npy::header(&self.shape);
        let mut sink = Sink::new(self.initial.limits.max_reply, &budget);
        sink.check(self.cells().saturating_add(header.len() as u128))
            .map_err(|error| error.caused_by(Cause::Limit(Limit::Array)))?;
        sink.put(header)?;

        // The reply takes no memory until there are cells for it, which may be after a long run.
        let mut to_reserve = Some(self.cells());
        self.run(&mut |cells| {
            if let Some(bytes) = to_reserve.take() {
                sink.reserve(bytes)?;
            }
            npy::write_cells(cells, &mut sink, &budget)
        })?;
        reply.begin(Encoding::Npy);
        reply.put(sink.finish())
    }

    fn write_as_computed(self, reply: &mut dyn Reply) -> Result<()> {
        self.refuse_a_vast_board()?;
        reply.begin(Encoding::Npy);
        // A destination that takes no array says so now, and not after the run.
        reply.flush()?;

        let budget = self.initial.budget.clone();
        let mut out = BufWriter::with_capacity(PIECE, reply);
        out.write_all(&npy::header(&self.shape))?;
        match self.run(&mut |cells| npy::write_cells(cells, &mut out, &budget)) {
            Ok(()) => Ok(out.flush()?),
            Err(error) => {
                // This discards what is buffered, so a job that fails early has written nothing.
                drop(out.into_parts());
                Err(error)
            }
        }
    }

    fn refuse_a_vast_board(&self) -> Result<()> {
        let width = self.recording.area.width() as u128;
        let height = self.recording.area.height() as u128;
        if self.cells() > 0 && width.saturating_mul(height) > MOST_CELLS_IN_A_BOARD {
            return Err(Code::TooLarge.because(format!(
                "A board of {width} by {height} would take more than 100 GB as an array. Ask for a \
                 smaller `window`, or for another `output`."
            )));
        }
        Ok(())
    }

    /// The number of cells in the whole array.
    fn cells(&self) -> u128 {
        self.shape.iter().fold(1, |cells, &axis| cells.saturating_mul(axis.into()))
    }

    /// Gives `consumer` all the cells of the array, in order.
    fn run(self, consumer: &mut Consumer) -> Result<()> {
        let Self { initial, generations, recording, .. } = self;
        let Content::Stack(boards) = &initial.cells else {
            let state = initial.into_state()?;
            state.plan(generations)?;
            return recording.stream(state.world, consumer);
        };
        let placement = initial.placement;
        let filled_surface = placement.is_filled_by(boards.area).then_some(placement.surface);
        let world_of = &|board: Grid| {
            let budget = board.budget().clone();
            placement.world_of(Content::Board(board), &budget)
        };
        let run = StackRun { boards, rule: placement.rule, filled_surface, world_of, recording };
        run.stream(consumer, &initial.budget).map_err(without_a_generation)
    }
}

/// Takes the generation out of a `time_limit`. How far one board got says nothing about its stack.
fn without_a_generation(error: Error) -> Error {
    let time = Cause::Limit(Limit::Time { generation: None });
    if error.code == Code::TimeLimit { error.caused_by(time) } else { error }
}
