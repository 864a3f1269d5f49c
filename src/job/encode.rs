//! A state as a JSON reply: its cells in the format asked for, and then its figures.

use serde::Serialize;

use super::Limits;
use super::output::{Format, Output};
use super::state::State;
use crate::budget::Buffer;
use crate::error::Result;
use crate::format::{Heading, Sink, json, macrocell, plaintext, rle};
use crate::geometry::{Rect, Topology};
use crate::pattern::{Grid, Pattern, Tree};
use crate::rule::Suffix;
use crate::simulation::{Fate, Species};

#[derive(Serialize)]
struct Figures<'a> {
    generation: u64,
    population: u128,
    rule: String,
    topology: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    x: Option<i128>,
    #[serde(skip_serializing_if = "Option::is_none")]
    y: Option<i128>,
    width: i128,
    height: i128,
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    partial: bool,
    #[serde(flatten)]
    verdict: Option<Verdict<'a>>,
}

#[derive(Serialize)]
struct Verdict<'a> {
    fate: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    displacement: Option<[i64; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    objects: Option<Vec<Object<'a>>>,
}

#[derive(Serialize)]
struct Object<'a> {
    apgcode: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    name: Option<&'static str>,
    count: u64,
}

impl<'a> Verdict<'a> {
    fn new(fate: Fate, species: Option<&'a [Species]>) -> Self {
        let (fate, period, displacement) = match fate {
            Fate::Extinct => ("extinct", None, None),
            Fate::StillLife => ("still_life", Some(1), None),
            Fate::Oscillator { period } => ("oscillator", Some(period), None),
            Fate::Spaceship { period, displacement: by } => {
                ("spaceship", Some(period), Some([by.x as i64, by.y as i64]))
            }
            Fate::Debris => ("debris", None, None),
            Fate::Undecided => ("undecided", None, None),
        };
        let object = |kind: &'a Species| Object {
            apgcode: &kind.apgcode,
            name: kind.name,
            count: kind.count,
        };
        Self {
            fate,
            period,
            displacement,
            objects: species.map(|species| species.iter().map(object).collect()),
        }
    }
}

pub fn encode(
    state: &mut State,
    output: Output,
    analysis: Option<(Fate, Option<Buffer<Species>>)>,
    limits: Limits,
) -> Result<Buffer<u8>> {
    let (rule, topology) = (state.world.rule(), state.world.topology());
    let generation = state.world.generation();
    let whole = state.world.pattern()?;
    let extent = whole.area()?.in_range()?;
    let area = output.window.unwrap_or(extent);
    let grid = if topology == Topology::Unbounded { Rect::default() } else { extent };
    let heading = Heading { rule, suffix: Suffix { topology, grid }, generation };

    let mut sink = Sink::new(limits.max_reply, whole.budget());
    output.check_size(extent, &sink)?;
    sink.put("{")?;
    if output.format != Format::None {
        let cropped = output.window.map(|window| whole.crop(window)).transpose()?;
        let shown = cropped.as_ref().map_or(whole, Pattern::Tree);
        write_cells(shown, area, output.format, heading, &mut sink)?;
    }
    let corner =
        (topology == Topology::Unbounded || output.window.is_some()).then_some(area.corner());
    let figures = Figures {
        generation,
        population: whole.population()?,
        rule: rule.to_string(),
        topology: topology.name(),
        x: corner.map(|corner| corner.x),
        y: corner.map(|corner| corner.y),
        width: area.width(),
        height: area.height(),
        partial: output.window.is_some(),
        verdict: analysis.as_ref().map(|(fate, species)| Verdict::new(*fate, species.as_deref())),
    };
    // The figures' object is opened already.
    sink.put(&serde_json::to_vec(&figures).map_err(std::io::Error::from)?[1..])?;
    sink.put("\n")?;
    Ok(sink.finish())
}

/// Writes one field and its comma.
fn write_cells(
    pattern: Pattern,
    area: Rect,
    format: Format,
    heading: Heading,
    sink: &mut Sink,
) -> Result<()> {
    let write_grid = |sink: &mut Sink, write: fn(&Grid, &mut Sink) -> Result<()>| match pattern {
        Pattern::Grid(grid) => write(grid, sink),
        Pattern::Tree(tree) => write(&tree.to_grid(area)?, sink),
    };
    let (opening, closing) = match format {
        Format::Board => (r#""board":"#, ","),
        Format::Cells => (r#""cells":"#, ","),
        _ => (r#""pattern":""#, r#"","#),
    };
    sink.put(opening)?;
    match (format, pattern) {
        (Format::Board, _) => write_grid(sink, json::board::write),
        (Format::Plaintext, _) => write_grid(sink, plaintext::write),
        (Format::Cells, _) => json::cells::write(pattern, sink),
        (Format::Rle, _) => rle::write(pattern, area, heading, sink),
        (_, Pattern::Tree(tree)) => macrocell::write(tree, heading, sink),
        (_, Pattern::Grid(grid)) => macrocell::write(&Tree::from_grid(grid, area)?, heading, sink),
    }?;
    sink.put(closing)
}
