//! Writing a state: JSON with its cells and its figures, or a bare file.

use serde::{Serialize, Serializer};

use super::output::{Format, Output};
use crate::api::state::State;
use crate::api::{Encoding, Reply};
use crate::budget::Buffer;
use crate::error::Result;
use crate::format::{
    Heading, Sink, bitmap, golly, json, life, macrocell, pbm, plaintext, rle, table,
};
use crate::geometry::Rect;
use crate::pattern::{Grid, Pattern, Tree};
use crate::rule::{Rule, Suffix};
use crate::simulation::World;
use crate::surface::{Surface, Topology};

/// What a JSON reply says besides the cells.
#[derive(Clone, Copy, Serialize)]
pub struct Figures {
    pub generation: u64,
    pub population: u128,
    rule: ReplyRule,
    topology: Topology,
    #[serde(skip_serializing_if = "Option::is_none")]
    x: Option<i128>,
    #[serde(skip_serializing_if = "Option::is_none")]
    y: Option<i128>,
    width: i128,
    height: i128,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    partial: bool,
}

/// It keeps its suffix where `topology`, `width` and `height` do not say all.
#[derive(Clone, Copy)]
struct ReplyRule(Rule, Surface);

impl Serialize for ReplyRule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self(rule, surface) = self;
        if surface.topology().is_common() {
            serializer.collect_str(rule)
        } else {
            serializer.collect_str(&format_args!("{rule}{}", Suffix(*surface)))
        }
    }
}

#[derive(Serialize)]
struct Tail<T> {
    #[serde(flatten)]
    figures: Figures,
    #[serde(flatten)]
    more: T,
}

impl Figures {
    /// Ends an object that is open already, with these fields and those of `more`.
    pub fn write(self, more: impl Serialize, sink: &mut Sink) -> Result<()> {
        let mut text = Vec::with_capacity(256);
        serde_json::to_writer(&mut text, &Tail { figures: self, more })
            .map_err(std::io::Error::from)?;
        text.push(b'\n');
        sink.put(&text[1..])
    }
}

impl Output {
    /// Writes the state as JSON, with the fields of `more`, or as a bare file.
    pub fn write(
        &self,
        state: &mut State,
        more: impl Serialize,
        reply: &mut dyn Reply,
    ) -> Result<()> {
        let (encoding, bytes) = match self.format {
            _ if !self.is_raw => (Encoding::Json, self.json(state, more)?),
            Format::Board => (Encoding::Csv, self.file(state)?),
            Format::Bits => (Encoding::Pbm, self.file(state)?),
            _ => (Encoding::Text, self.file(state)?),
        };
        reply.begin(encoding);
        reply.put(bytes)
    }

    fn file(&self, state: &mut State) -> Result<Buffer<u8>> {
        let (area, mut sink) = self.prepare(state)?;
        let subject = Subject::of(&mut state.world, area)?;
        if matches!(self.format, Format::Rle | Format::Cells) {
            golly::check_coordinates(subject.cells, subject.heading.surface)?;
        }
        subject.write_file(self.format, &mut sink)?;
        Ok(sink.finish())
    }

    /// One line: the cells, their changes, the figures, and the fields of `more`.
    pub fn json(&self, state: &mut State, more: impl Serialize) -> Result<Buffer<u8>> {
        let (area, mut sink) = self.prepare(state)?;
        sink.put("{")?;
        // The figures alone need no change of the engine's layout.
        if self.format != Format::None || self.before.is_some() {
            let whole = Subject::of(&mut state.world, area)?;
            let cropped = self.window.map(|window| whole.cells.crop(window)).transpose()?;
            let shown =
                Subject { cells: cropped.as_ref().map_or(whole.cells, Pattern::Tree), ..whole };
            shown.write_field(self.format, &mut sink)?;
            if let Some(before) = &self.before {
                write_changes(before.pattern(), shown.cells, &mut sink)?;
            }
        }
        self.figures_of(&state.world, area)?.write(more, &mut sink)?;
        Ok(sink.finish())
    }

    pub fn figures(&self, state: &State) -> Result<Figures> {
        self.figures_of(&state.world, self.prepare(state)?.0)
    }

    fn figures_of(&self, world: &World, area: Rect) -> Result<Figures> {
        let (topology, partial) = (world.topology(), self.window.is_some());
        let corner = (world.surface().grid().is_none() || partial).then_some(area.corner());
        Ok(Figures {
            generation: world.generation(),
            population: world.population()?,
            rule: ReplyRule(world.rule(), world.surface()),
            topology,
            x: corner.map(|corner| corner.x),
            y: corner.map(|corner| corner.y),
            width: area.width(),
            height: area.height(),
            partial,
        })
    }

    /// The area that the reply shows, and a sink that may hold it.
    fn prepare(&self, state: &State) -> Result<(Rect, Sink)> {
        let extent = state.world.extent()?.in_range()?;
        let sink = Sink::new(state.limits.max_reply, state.world.budget());
        self.check_size(extent, &sink)?;
        Ok((self.window.unwrap_or(extent), sink))
    }
}

fn write_changes(before: Pattern, now: Pattern, sink: &mut Sink) -> Result<()> {
    for (name, having, lacking) in [(r#""born":"#, now, before), (r#""died":"#, before, now)] {
        sink.put(name)?;
        json::cells::write(having.without(lacking)?.pattern(), sink)?;
        sink.put(",")?;
    }
    Ok(())
}

/// What is to be written.
#[derive(Clone, Copy)]
struct Subject<'a> {
    cells: Pattern<'a>,
    /// The window, else the grid, else the bounding box.
    area: Rect,
    heading: Heading,
}

impl<'a> Subject<'a> {
    fn of(world: &'a mut World, area: Rect) -> Result<Self> {
        let heading = Heading {
            rule: world.rule(),
            surface: world.surface(),
            generation: world.generation(),
        };
        Ok(Self { cells: world.pattern()?, area, heading })
    }

    /// Writes the JSON field of the cells, and its comma.
    fn write_field(self, format: Format, sink: &mut Sink) -> Result<()> {
        match format {
            Format::None | Format::Npy => return Ok(()),
            Format::Board => {
                sink.put(r#""board":"#)?;
                self.with_grid(|grid| json::board::write(grid, sink))?;
            }
            Format::Cells => {
                sink.put(r#""cells":"#)?;
                json::cells::write(self.cells, sink)?;
            }
            Format::Bits => {
                sink.put(r#""bits":""#)?;
                self.with_grid(|grid| bitmap::write_base64(grid, sink))?;
                sink.put("\"")?;
            }
            Format::Rle | Format::Plaintext | Format::Macrocell => {
                sink.put(r#""pattern":"#)?;
                json::write_string(sink, |sink| self.write_file(format, sink))?;
            }
        }
        sink.put(",")
    }

    fn write_file(self, format: Format, sink: &mut Sink) -> Result<()> {
        let Self { cells, area, heading } = self;
        match (format, cells) {
            (Format::None | Format::Npy, _) => Ok(()),
            (Format::Board, _) => self.with_grid(|grid| table::write(grid, sink)),
            (Format::Cells, _) => life::write_points(cells, heading, sink),
            (Format::Bits, _) => self.with_grid(|grid| pbm::write(grid, sink)),
            (Format::Rle, _) => rle::write(cells, area, heading, sink),
            (Format::Plaintext, _) => self.with_grid(|grid| plaintext::write(grid, sink)),
            (Format::Macrocell, Pattern::Tree(tree)) => macrocell::write(tree, heading, sink),
            (Format::Macrocell, Pattern::Grid(grid)) => {
                macrocell::write(&Tree::from_grid(grid, area)?, heading, sink)
            }
        }
    }

    fn with_grid(self, write: impl FnOnce(&Grid) -> Result<()>) -> Result<()> {
        match self.cells {
            Pattern::Grid(grid) => write(grid),
            Pattern::Tree(tree) => write(&tree.to_grid(self.area)?),
        }
    }
}
