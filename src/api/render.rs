//! A picture of a state, or an animation of a run.

use std::time::Duration;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::reply::schedule::Schedule;
use super::reply::{Encoding, Reply};
use super::request::state_fields::StateFields;
use super::request::values::{Colour, Count, Generations, Interval, Window};
use super::request::{Given, Request};
use super::state::InitialState;
use crate::error::Result;
use crate::format::Sink;
use crate::geometry::Rect;
use crate::render::View;
use crate::render::image::{self, Animation};
use crate::simulation::World;

type Pixels = Count<1, 4096>;
type Delay = Count<0, { image::LONGEST_DELAY.as_millis() as u64 }>;

/// The fields of a request to `render`.
#[derive(Deserialize, JsonSchema)]
pub struct RenderFields {
    /// How many generations to run.
    #[schemars(extend("default" = 0))]
    generations: Option<Generations>,
    /// The kind of picture: a PNG of the last state, or a GIF of the run.
    #[serde(default)]
    format: PictureFormat,
    /// The number of generations between a GIF's frames.
    #[serde(default = "Interval::of::<1>")]
    every: Interval,
    /// The most pixels that the picture may have on its longer side.
    #[serde(default = "Pixels::of::<512>")]
    size: Pixels,
    /// The milliseconds between a GIF's frames, rounded to tens. Less than 20 is written as 20.
    #[serde(default = "Delay::of::<100>")]
    delay: Delay,
    /// The colour of live cells, as RRGGBB.
    #[serde(default = "Colour::black")]
    live: Colour,
    /// The colour of dead cells, as RRGGBB.
    #[serde(default = "Colour::white")]
    dead: Colour,
    /// Draw lines between the cells in this colour, as RRGGBB. There are no lines if the cells are
    /// less than 4 pixels apart.
    grid: Option<Colour>,
    /// The rectangle to show, as x,y,width,height. The default is the grid, or all live cells.
    window: Option<Given<Window>>,
    /// Keep the live cells in the middle of each frame, as suits a spaceship.
    #[schemars(extend("default" = false))]
    follow: Option<Given<bool>>,
    state: StateFields,
}

#[derive(Clone, Copy, Default, PartialEq, Deserialize, Serialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
enum PictureFormat {
    #[default]
    Png,
    Gif,
}

pub fn run(mut request: Request, reply: &mut dyn Reply) -> Result<()> {
    let fields: RenderFields = request.deserialize()?;
    refuse_a_lone_counter(&fields, &request)?;
    let picture = Picture::validate(&fields, &request)?;
    let generations = fields.generations.unwrap_or(Count(0));
    let schedule = match fields.format {
        PictureFormat::Png => None,
        PictureFormat::Gif => Some(Schedule::new(generations, fields.every, request.limits)?),
    };
    let initial = InitialState::validate(&fields.state, &mut request)?;
    drop(request);
    let state = initial.into_state()?;
    state.plan(generations.0)?;

    let mut sink = Sink::new(state.limits.max_reply, state.world.budget());
    if let Some(schedule) = schedule {
        picture.write_gif(state.world, schedule, &mut sink)?;
        reply.begin(Encoding::Gif);
    } else {
        picture.write_png(state.world, generations.0, &mut sink)?;
        reply.begin(Encoding::Png);
    }
    reply.put(sink.finish())
}

/// Refuses `generation` without `generations`. No picture shows the counter, so it is a typo.
fn refuse_a_lone_counter(fields: &RenderFields, request: &Request) -> Result<()> {
    if let Some(counter) = request.chosen_counter(&fields.state)
        && fields.generations.is_none()
    {
        let detail = "`generation` only sets the counter, which no picture shows. Give \
                      `generations` to say how far to run, or 0 to draw the input.";
        return Err(request.refuse(counter, detail));
    }
    Ok(())
}

/// What a picture shows, and how it looks.
struct Picture {
    window: Option<Rect>,
    follows: bool,
    /// The most pixels on the longer side.
    size: u16,
    delay: Duration,
    live: Colour,
    dead: Colour,
    lines: Option<Colour>,
}

impl Picture {
    fn validate(fields: &RenderFields, request: &Request) -> Result<Self> {
        let follow = fields.follow.filter(|follow| follow.value);
        if let (Some(follow), Some(_)) = (follow, fields.window) {
            let detail = "`follow` moves the view, and `window` fixes it. Remove one of them.";
            return Err(request.refuse(follow, detail));
        }
        Ok(Self {
            window: request.read_window(fields.window)?,
            follows: follow.is_some(),
            size: fields.size.0 as u16,
            delay: Duration::from_millis(fields.delay.0),
            live: fields.live,
            dead: fields.dead,
            lines: fields.grid,
        })
    }

    fn write_png(&self, mut world: World, generations: u64, sink: &mut Sink) -> Result<()> {
        world.advance(generations)?;
        let view = self.view(&mut world, live_box)?;
        image::write_png(world.pattern()?, view, &self.palette(view), sink)
    }

    fn write_gif(&self, mut world: World, schedule: Schedule, sink: &mut Sink) -> Result<()> {
        let view = self.view(&mut world, |world| self.area_of_all_frames(world, schedule))?;
        let mut animation = Animation::new(view, &self.palette(view), self.delay, sink)?;
        for step in schedule.steps() {
            world.advance(step)?;
            let view = if self.follows { view.centred_on(live_box(&mut world)?) } else { view };
            animation.add_frame(world.pattern()?, view)?;
        }
        animation.finish()
    }

    /// The area that holds the live cells of every frame. It runs a copy of the world, which takes
    /// less memory than keeping the frames.
    fn area_of_all_frames(&self, world: &mut World, schedule: Schedule) -> Result<Rect> {
        let mut copy = world.try_clone()?;
        let mut area = Rect::default();
        for step in schedule.steps() {
            copy.advance(step)?;
            if self.follows {
                // A view that follows needs only the size of each frame, and not its place.
                let live = live_box(&mut copy)?;
                area = area.union(live.moved(-live.middle()));
            } else {
                area = area.union(copy.extent()?);
            }
        }
        Ok(area)
    }

    /// The view of the window, or else of a grid that is not followed, or else of the `live_area`
    /// with a margin.
    fn view(
        &self,
        world: &mut World,
        live_area: impl FnOnce(&mut World) -> Result<Rect>,
    ) -> Result<View> {
        let area = match (self.window, world.surface().grid()) {
            (Some(window), _) => window,
            (None, Some(grid)) if !self.follows => grid,
            (None, _) => live_area(world)?.in_range()?.grown(1),
        };
        if self.lines.is_some()
            && let Some(view) = View::with_lines(area, self.size)
        {
            return Ok(view);
        }
        Ok(View::new(area, self.size))
    }

    fn palette(&self, view: View) -> Vec<[u8; 3]> {
        let mut colours = vec![self.dead.0, self.live.0];
        if view.has_lines() {
            colours.extend(self.lines.map(|colour| colour.0));
        }
        colours
    }
}

/// The bounding box of the live cells, even on a grid.
fn live_box(world: &mut World) -> Result<Rect> {
    let cells = world.pattern()?;
    cells.crop(cells.area()?)?.bounds()?.in_range()
}
