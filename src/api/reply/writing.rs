//! Writing a state: JSON with its cells and its figures, or a bare file.

use serde::{Serialize, Serializer};

use super::options::OutputFormat;
use super::output::Output;
use super::target::{Encoding, Reply};
use crate::api::state::State;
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

/// The `rule` of a reply. It has a suffix if `topology`, `width` and `height` cannot describe the
/// surface alone.
#[derive(Clone, Copy)]
struct ReplyRule {
    rule: Rule,
    surface: Surface,
}

impl Serialize for ReplyRule {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let Self { rule, surface } = self;
        if surface.topology().is_common() {
            serializer.collect_str(rule)
        } else {
            serializer.collect_str(&format_args!("{rule}{}", Suffix(*surface)))
        }
    }
}

/// The fields of a JSON reply that follow its cells.
#[derive(Serialize)]
struct Tail<T> {
    #[serde(flatten)]
    figures: Figures,
    #[serde(flatten)]
    more: T,
}

impl Figures {
    /// Writes these fields and those of `more` into a JSON object that is open, and closes it.
    pub fn write(self, more: impl Serialize, sink: &mut Sink) -> Result<()> {
        let mut text = Vec::with_capacity(256);
        serde_json::to_writer(&mut text, &Tail { figures: self, more })
            .map_err(std::io::Error::from)?;
        text.push(b'\n');
        let after_opening_brace = &text[1..];
        sink.put(after_opening_brace)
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
        let bytes = if self.is_raw { self.file(state)? } else { self.json(state, more)? };
        reply.begin(self.encoding());
        reply.put(bytes)
    }

    fn encoding(&self) -> Encoding {
        if !self.is_raw {
            return Encoding::Json;
        }
        match self.format {
            OutputFormat::Board => Encoding::Csv,
            OutputFormat::Bits => Encoding::Pbm,
            _ => Encoding::Text,
        }
    }

    /// The state as a bare file.
    fn file(&self, state: &mut State) -> Result<Buffer<u8>> {
        let mut sink = Sink::new(state.limits.max_reply, state.world.budget());
        let area = self.area_to_show(&state.world, &sink)?;
        let subject = Subject::of(&mut state.world, area)?;
        if matches!(self.format, OutputFormat::Rle | OutputFormat::Cells) {
            golly::check_coordinates(subject.cells, subject.heading.surface)?;
        }
        subject.write_file(self.format, &mut sink)?;
        Ok(sink.finish())
    }

    /// The state as a line of JSON: the cells, their changes, the figures, and the fields of `more`.
    pub fn json(&self, state: &mut State, more: impl Serialize) -> Result<Buffer<u8>> {
        let mut sink = Sink::new(state.limits.max_reply, state.world.budget());
        let area = self.area_to_show(&state.world, &sink)?;
        sink.put("{")?;
        // Getting at the cells may make the engine convert them, which the figures do not need.
        if self.format != OutputFormat::None || self.before.is_some() {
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

    /// The figures that the state's JSON would have.
    pub fn figures(&self, state: &State) -> Result<Figures> {
        let sink = Sink::new(state.limits.max_reply, state.world.budget());
        let area = self.area_to_show(&state.world, &sink)?;
        self.figures_of(&state.world, area)
    }

    fn figures_of(&self, world: &World, area: Rect) -> Result<Figures> {
        let partial = self.window.is_some();
        let has_corner = partial || world.surface().grid().is_none();
        Ok(Figures {
            generation: world.generation(),
            population: world.population()?,
            rule: ReplyRule { rule: world.rule(), surface: world.surface() },
            topology: world.topology(),
            x: has_corner.then_some(area.left),
            y: has_corner.then_some(area.top),
            width: area.width(),
            height: area.height(),
            partial,
        })
    }

    /// The area that the reply shows. Fails if its size alone makes the reply too large for `sink`.
    fn area_to_show(&self, world: &World, sink: &Sink) -> Result<Rect> {
        let extent = world.extent()?.in_range()?;
        self.check_size(extent, sink)?;
        Ok(self.window.unwrap_or(extent))
    }
}

/// Writes the JSON fields `born` and `died`, each with its comma.
fn write_changes(before: Pattern, now: Pattern, sink: &mut Sink) -> Result<()> {
    sink.put(r#""born":"#)?;
    json::cells::write(now.without(before)?.pattern(), sink)?;
    sink.put(r#","died":"#)?;
    json::cells::write(before.without(now)?.pattern(), sink)?;
    sink.put(",")
}

/// The cells that a reply shows, with all that a file says about them.
#[derive(Clone, Copy)]
struct Subject<'a> {
    cells: Pattern<'a>,
    /// The area to show: the window, or else the grid, or else the cells' bounding box.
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
    fn write_field(self, format: OutputFormat, sink: &mut Sink) -> Result<()> {
        match format {
            OutputFormat::None | OutputFormat::Npy => return Ok(()),
            OutputFormat::Board => {
                sink.put(r#""board":"#)?;
                self.with_grid(|grid| json::board::write(grid, sink))?;
            }
            OutputFormat::Cells => {
                sink.put(r#""cells":"#)?;
                json::cells::write(self.cells, sink)?;
            }
            OutputFormat::Bits => {
                sink.put(r#""bits":""#)?;
                self.with_grid(|grid| bitmap::write_base64(grid, sink))?;
                sink.put("\"")?;
            }
            OutputFormat::Rle | OutputFormat::Plaintext | OutputFormat::Macrocell => {
                sink.put(r#""pattern":"#)?;
                json::write_string(sink, |sink| self.write_file(format, sink))?;
            }
        }
        sink.put(",")
    }

    fn write_file(self, format: OutputFormat, sink: &mut Sink) -> Result<()> {
        let Self { cells, area, heading } = self;
        match (format, cells) {
            (OutputFormat::None | OutputFormat::Npy, _) => Ok(()),
            (OutputFormat::Board, _) => self.with_grid(|grid| table::write(grid, sink)),
            (OutputFormat::Cells, _) => life::write_points(cells, heading, sink),
            (OutputFormat::Bits, _) => self.with_grid(|grid| pbm::write(grid, sink)),
            (OutputFormat::Rle, _) => rle::write(cells, area, heading, sink),
            (OutputFormat::Plaintext, _) => self.with_grid(|grid| plaintext::write(grid, sink)),
            (OutputFormat::Macrocell, Pattern::Tree(tree)) => macrocell::write(tree, heading, sink),
            (OutputFormat::Macrocell, Pattern::Grid(grid)) => {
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
