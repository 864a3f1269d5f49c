//! A state as a reply: JSON with its cells and its figures, or a bare file.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::state::State;
use super::values::Window;
use super::{Encoding, Reply};
use crate::budget::Buffer;
use crate::error::{Code, Result};
use crate::format::{Content, Heading, Sink, json, life, macrocell, plaintext, rle, table};
use crate::geometry::{Rect, Topology};
use crate::pattern::{Grid, Pattern, Tree};
use crate::rule::Suffix;

#[derive(Deserialize, JsonSchema)]
pub struct OutputOptions {
    /// The form of the cells in the reply. The default follows the input.
    output: Option<Format>,
    /// Only this rectangle, as x,y,width,height.
    window: Option<Window>,
}

#[derive(Deserialize, JsonSchema)]
pub struct JsonOrFile {
    #[schemars(flatten)]
    options: OutputOptions,
    /// Give the bare file, with no JSON around it. A board is then CSV, and cells are Life 1.06.
    #[serde(default)]
    raw: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Board,
    Cells,
    Rle,
    Plaintext,
    Macrocell,
    None,
}

impl Format {
    /// The nearest to the one that `content` came in.
    pub fn of(content: &Content) -> Self {
        match content {
            Content::Board(_) => Self::Board,
            Content::List(_) => Self::Cells,
            Content::File(..) => Self::Rle,
            Content::Macrocell(_) => Self::Macrocell,
        }
    }
}

#[derive(Clone, Copy)]
pub struct Output {
    format: Format,
    window: Option<Rect>,
    is_raw: bool,
}

impl OutputOptions {
    pub fn validate(&self, state: &mut State) -> Result<Output> {
        let format = self.output.unwrap_or(state.format);
        let output = Output { format, window: self.window.map(|window| window.0), is_raw: false };
        // A grid keeps its size, so a reply that is too large can be refused before the run.
        if state.world.topology() != Topology::Unbounded {
            let sink = Sink::new(state.limits.max_reply, state.world.budget());
            output.check_size(state.world.pattern()?.area()?, &sink)?;
        }
        Ok(output)
    }
}

impl JsonOrFile {
    pub fn validate(&self, state: &mut State) -> Result<Output> {
        let conflict = match self.options {
            _ if !self.raw => return self.options.validate(state),
            OutputOptions { window: Some(_), .. } => {
                "`window`, since a part would pass for the whole"
            }
            OutputOptions { output: Some(Format::None), .. } => "`output=none`, which has no file",
            _ => return Ok(Output { is_raw: true, ..self.options.validate(state)? }),
        };
        let detail = format!("`raw` does not go with {conflict}. Remove one of them.");
        Err(Code::InvalidRequest.because(detail).in_an_option())
    }
}

#[derive(Serialize)]
struct Figures<T> {
    generation: u64,
    population: u128,
    rule: String,
    topology: Topology,
    #[serde(skip_serializing_if = "Option::is_none")]
    x: Option<i128>,
    #[serde(skip_serializing_if = "Option::is_none")]
    y: Option<i128>,
    width: i128,
    height: i128,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    partial: bool,
    #[serde(flatten)]
    more: T,
}

impl Output {
    pub fn write(self, state: &mut State) -> Result<Reply> {
        if !self.is_raw {
            return Ok(Reply::whole(Encoding::Json, self.json(state)?));
        }
        let Writer { whole, area, heading, mut sink } = self.writer(state)?;
        write_file(whole, area, heading, self.format, &mut sink)?;
        let encoding = if self.format == Format::Board { Encoding::Csv } else { Encoding::Text };
        Ok(Reply::whole(encoding, sink.finish()))
    }

    pub fn json(self, state: &mut State) -> Result<Buffer<u8>> {
        self.json_with(state, ())
    }

    /// One line: the cells, the figures, and the fields of `more`.
    pub fn json_with(self, state: &mut State, more: impl Serialize) -> Result<Buffer<u8>> {
        let mut writer = self.writer(state)?;
        let Writer { whole, area, heading, .. } = writer;
        writer.sink.put("{")?;
        if self.format != Format::None {
            let cropped = self.window.map(|window| whole.crop(window)).transpose()?;
            writer.json_field(cropped.as_ref().map_or(whole, Pattern::Tree), self.format)?;
        }
        let topology = heading.suffix.topology;
        let corner =
            (topology == Topology::Unbounded || self.window.is_some()).then_some(area.corner());
        let figures = Figures {
            generation: heading.generation,
            population: whole.population()?,
            rule: heading.rule.to_string(),
            topology,
            x: corner.map(|corner| corner.x),
            y: corner.map(|corner| corner.y),
            width: area.width(),
            height: area.height(),
            partial: self.window.is_some(),
            more,
        };
        // The object is open already.
        writer.sink.put(&serde_json::to_vec(&figures).map_err(std::io::Error::from)?[1..])?;
        writer.sink.put("\n")?;
        Ok(writer.sink.finish())
    }

    fn writer(self, state: &mut State) -> Result<Writer<'_>> {
        let world = &mut state.world;
        let (rule, topology, generation) = (world.rule(), world.topology(), world.generation());
        let whole = world.pattern()?;
        let extent = whole.area()?.in_range()?;
        let grid = if topology == Topology::Unbounded { Rect::default() } else { extent };
        let heading = Heading { rule, suffix: Suffix { topology, grid }, generation };
        let sink = Sink::new(state.limits.max_reply, whole.budget());
        self.check_size(extent, &sink)?;
        Ok(Writer { whole, area: self.window.unwrap_or(extent), heading, sink })
    }

    /// Refuses a state over `extent` if that alone makes its reply too large for `sink`.
    fn check_size(self, extent: Rect, sink: &Sink) -> Result<()> {
        let area = self.window.unwrap_or(extent);
        match self.format {
            Format::Board => sink.check(table::length(area)),
            Format::Plaintext => sink.check(plaintext::length(area)),
            _ => Ok(()),
        }
    }
}

struct Writer<'a> {
    whole: Pattern<'a>,
    /// The rectangle that is written: the window, the grid or the bounding box.
    area: Rect,
    heading: Heading,
    sink: Sink,
}

impl Writer<'_> {
    /// Writes the field of the cells, and its comma.
    fn json_field(&mut self, cells: Pattern, format: Format) -> Result<()> {
        let Self { area, heading, ref mut sink, .. } = *self;
        match format {
            Format::Board => {
                sink.put(r#""board":"#)?;
                with_grid(cells, area, |grid| json::board::write(grid, sink))?;
            }
            Format::Cells => {
                sink.put(r#""cells":"#)?;
                json::cells::write(cells, sink)?;
            }
            _ => {
                sink.put(r#""pattern":"#)?;
                json::write_string(sink, |sink| write_file(cells, area, heading, format, sink))?;
            }
        }
        sink.put(",")
    }
}

fn write_file(
    cells: Pattern,
    area: Rect,
    heading: Heading,
    format: Format,
    sink: &mut Sink,
) -> Result<()> {
    match format {
        Format::Board => with_grid(cells, area, |grid| table::write(grid, sink)),
        Format::Cells => life::write_points(cells, heading, sink),
        Format::Rle => rle::write(cells, area, heading, sink),
        Format::Plaintext => with_grid(cells, area, |grid| plaintext::write(grid, sink)),
        Format::Macrocell => match cells {
            Pattern::Tree(tree) => macrocell::write(tree, heading, sink),
            Pattern::Grid(grid) => macrocell::write(&Tree::from_grid(grid, area)?, heading, sink),
        },
        Format::None => Ok(()),
    }
}

fn with_grid(cells: Pattern, area: Rect, write: impl FnOnce(&Grid) -> Result<()>) -> Result<()> {
    match cells {
        Pattern::Grid(grid) => write(grid),
        Pattern::Tree(tree) => write(&tree.to_grid(area)?),
    }
}
