//! A picture of a state, or an animation of a run.

use std::time::Duration;

use super::fields::Fields;
use super::schedule::Schedule;
use super::{Limits, Reply};
use crate::error::Result;
use crate::format::Sink;
use crate::geometry::{Rect, Topology};
use crate::render::View;
use crate::render::image::{self, Animation, Palette};
use crate::simulation::World;

const MAX_SIZE: u64 = 4096;

pub struct Picture {
    pub schedule: Schedule,
    is_animated: bool,
    size: u16,
    delay: Duration,
    palette: Palette,
}

impl Picture {
    pub fn read(fields: &Fields, schedule: Schedule, limits: Limits) -> Result<Self> {
        let format = fields.read("format", |value| value.choice(&["png", "gif"], |name| name))?;
        let is_animated = format == Some("gif");
        let size = fields.read("size", |value| value.count(1..=MAX_SIZE))?;
        let delay = fields
            .read("delay", |value| value.count(0..=image::LONGEST_DELAY.as_millis() as u64))?;
        let colour = |name| fields.read(name, |value| value.colour());
        Ok(Self {
            schedule: if is_animated { schedule.within(limits)? } else { schedule },
            is_animated,
            size: size.unwrap_or(512) as u16,
            delay: Duration::from_millis(delay.unwrap_or(100)),
            palette: [colour("dead")?.unwrap_or([0xff; 3]), colour("live")?.unwrap_or([0; 3])],
        })
    }

    pub fn render(self, mut world: World, window: Option<Rect>, limits: Limits) -> Result<Reply> {
        let mut sink = Sink::new(limits.max_reply, world.budget());
        let media_type = if self.is_animated {
            let view = self.view(&mut world, window)?;
            let mut animation = Animation::new(view, self.palette, self.delay, &mut sink)?;
            for step in [0].into_iter().chain(self.schedule) {
                world.advance(step)?;
                animation.add_frame(world.pattern()?)?;
            }
            animation.finish()?;
            "image/gif"
        } else {
            world.advance(self.schedule.generations)?;
            let view = self.view(&mut world, window)?;
            image::write_png(world.pattern()?, view, self.palette, &mut sink)?;
            "image/png"
        };
        Ok(Reply { media_type, is_gzipped: false, bytes: sink.finish(), frames: None })
    }

    /// The view for frames that begin with `world`.
    fn view(&self, world: &mut World, window: Option<Rect>) -> Result<View> {
        let mut area = world.pattern()?.area()?;
        if window.is_none() && world.topology() == Topology::Unbounded {
            if self.is_animated {
                // A rehearsal takes less memory than keeping every frame.
                let mut rehearsal = world.try_clone()?;
                for step in self.schedule {
                    rehearsal.advance(step)?;
                    area = area.union(rehearsal.pattern()?.area()?);
                }
            }
            area = area.in_range()?.grown(1);
        }
        Ok(View::new(window.unwrap_or(area), self.size))
    }
}
