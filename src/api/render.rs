//! A picture of a state, or an animation of a run.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::request::values::{Colour, Count, Generations, Interval, Window};
use super::schedule::Schedule;
use super::state::Start;
use super::{Encoding, Input, Operation, Reply, Request};
use crate::error::{Code, Result};
use crate::format::Sink;
use crate::geometry::Rect;
use crate::render::View;
use crate::render::image::{self, Animation};
use crate::simulation::World;

type Pixels = Count<1, 4096>;
type Delay = Count<0, { image::LONGEST_DELAY.as_millis() as u64 }>;

#[derive(Deserialize, JsonSchema)]
pub(super) struct RenderOptions {
    /// How many generations to run.
    #[serde(default = "Generations::of::<0>")]
    generations: Generations,
    /// The kind of picture.
    #[serde(default)]
    format: PictureFormat,
    /// Generations between a GIF's frames.
    #[serde(default = "Interval::of::<1>")]
    every: Interval,
    /// The most pixels on the longer side.
    #[serde(default = "Pixels::of::<512>")]
    size: Pixels,
    /// Milliseconds between a GIF's frames, rounded to tens. Less than 20 is written as 20.
    #[serde(default = "Delay::of::<100>")]
    delay: Delay,
    /// The colour of live cells, as RRGGBB.
    #[serde(default = "Colour::black")]
    live: Colour,
    /// The colour of dead cells, as RRGGBB.
    #[serde(default = "Colour::white")]
    dead: Colour,
    /// The colour of lines between the cells, as RRGGBB. They are drawn if cells are 4 pixels apart.
    grid: Option<Colour>,
    /// The rectangle to show, as x,y,width,height. The default is the grid, or all live cells.
    window: Option<Window>,
    /// Keep the live cells in the middle of each frame, as for a spaceship.
    #[serde(default)]
    follow: bool,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum PictureFormat {
    #[default]
    Png,
    Gif,
}

pub fn run(input: Input, reply: &mut dyn Reply) -> Result<()> {
    let mut request = Request::deserialize(input, Operation::Render)?;
    let options: RenderOptions = request.options()?;
    refuse_a_lone_counter(&request)?;
    if options.follow && options.window.is_some() {
        let detail = "`follow` moves the view, and `window` fixes it. Remove one of them.";
        return Err(request.locate("follow", Code::InvalidRequest.because(detail)));
    }
    options.window.map(|window| window.in_range(&request)).transpose()?;
    let frames = (options.format == PictureFormat::Gif)
        .then(|| Schedule::new(options.generations, options.every, request.limits))
        .transpose()?;
    let start = Start::validate(&mut request)?;
    drop(request);
    let state = start.into_state()?;
    state.plan(options.generations.0)?;

    let mut sink = Sink::new(state.limits.max_reply, state.world.budget());
    reply.begin(match frames {
        None => options.write_png(state.world, &mut sink).and(Ok(Encoding::Png))?,
        Some(frames) => options.write_gif(state.world, frames, &mut sink).and(Ok(Encoding::Gif))?,
    });
    reply.put(sink.finish())
}

/// No picture shows the counter, so whoever gives `generation` alone means `generations`.
fn refuse_a_lone_counter(request: &Request) -> Result<()> {
    let is_a_replys_own = request.is_reply() && !request.has_option("generation");
    if request.has("generation") && !request.has("generations") && !is_a_replys_own {
        let detail = "`generation` only sets the counter, which no picture shows. Give \
                      `generations` to say how far to run, or 0 to draw the input.";
        return Err(request.locate("generation", Code::InvalidRequest.because(detail)));
    }
    Ok(())
}

impl RenderOptions {
    fn write_png(&self, mut world: World, sink: &mut Sink) -> Result<()> {
        world.advance(self.generations.0)?;
        let view = self.view(&mut world, live_box)?;
        image::write_png(world.pattern()?, view, &self.palette(view), sink)
    }

    fn write_gif(&self, mut world: World, schedule: Schedule, sink: &mut Sink) -> Result<()> {
        let view = self.view(&mut world, |world| self.area_of_all_frames(world, schedule))?;
        let delay = Duration::from_millis(self.delay.0);
        let mut animation = Animation::new(view, &self.palette(view), delay, sink)?;
        for step in [0].into_iter().chain(schedule) {
            world.advance(step)?;
            let view = if self.follow { view.centred_on(live_box(&mut world)?) } else { view };
            animation.add_frame(world.pattern()?, view)?;
        }
        animation.finish()
    }

    /// Runs a copy through the frames, which takes less memory than keeping them all.
    fn area_of_all_frames(&self, world: &mut World, schedule: Schedule) -> Result<Rect> {
        let mut copy = world.try_clone()?;
        [0].into_iter().chain(schedule).try_fold(Rect::default(), |area, step| {
            copy.advance(step)?;
            if !self.follow {
                return Ok(area.union(copy.extent()?));
            }
            // A view that follows needs only the size of each frame, and not its place.
            let live = live_box(&mut copy)?;
            Ok(area.union(live.moved(-live.middle())))
        })
    }

    /// The window, else a grid that is not followed, else the `live_area` with a margin.
    fn view(
        &self,
        world: &mut World,
        live_area: impl FnOnce(&mut World) -> Result<Rect>,
    ) -> Result<View> {
        let area = match (self.window, world.surface().grid().filter(|_| !self.follow)) {
            (Some(Window(window)), _) => window,
            (None, None) => live_area(world)?.in_range()?.grown(1),
            (None, Some(grid)) => grid,
        };
        let size = self.size.0 as u16;
        Ok(self.grid.and_then(|_| View::with_lines(area, size)).unwrap_or(View::new(area, size)))
    }

    fn palette(&self, view: View) -> Vec<[u8; 3]> {
        let lines = self.grid.filter(|_| view.has_lines());
        [self.dead, self.live].into_iter().chain(lines).map(|colour| colour.0).collect()
    }
}

/// The bounding box of the live cells, even on a grid.
fn live_box(world: &mut World) -> Result<Rect> {
    let cells = world.pattern()?;
    cells.crop(cells.area()?)?.bounds()?.in_range()
}
