//! A picture of a state, or an animation of a run.

use std::time::Duration;

use super::fields::{Fields, Value};
use super::options::Schedule;
use super::state::State;
use super::{Limits, Reply};
use crate::budget::Budget;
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
    pub fn read(
        fields: &Fields,
        schedule: Schedule,
        limits: Limits,
        budget: &Budget,
    ) -> Result<Self> {
        let format =
            fields.read("format", |value| value.choice(&["png", "gif"], |name| name, budget))?;
        let is_animated = format == Some("gif");
        let size = fields.read("size", |value| value.count(1..=MAX_SIZE))?;
        let delay = fields
            .read("delay", |value| value.count(0..=image::LONGEST_DELAY.as_millis() as u64))?;
        let colour = |name| fields.read(name, |value| colour(value, budget));
        Ok(Self {
            schedule: if is_animated { schedule.within(limits)? } else { schedule },
            is_animated,
            size: size.unwrap_or(512) as u16,
            delay: Duration::from_millis(delay.unwrap_or(100)),
            palette: [colour("dead")?.unwrap_or([0xff; 3]), colour("live")?.unwrap_or([0; 3])],
        })
    }

    pub fn render(self, state: State, window: Option<Rect>, limits: Limits) -> Result<Reply> {
        let mut world = state.world;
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

fn colour(value: Value, budget: &Budget) -> Result<[u8; 3]> {
    value.text(budget, |text| {
        let digits = text.strip_prefix('#').unwrap_or(text);
        let is_hex = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
        let number = u32::from_str_radix(digits, 16).ok().filter(|_| is_hex);
        let [_, rgb @ ..] =
            number.ok_or_else(|| value.is_not("a colour as RRGGBB, such as 1f6feb"))?.to_be_bytes();
        Ok(rgb)
    })
}
