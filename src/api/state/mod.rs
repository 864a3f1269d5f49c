//! The state that every operation takes: cells, with a rule, a topology and a counter.

mod agreement;
mod placement;
pub mod source;
mod surface_choice;

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::reply::array;
use super::request::values::{Coordinate, MAX_COUNTER, Natural, check_range};
use super::{Limits, Operation, Request};
use crate::budget::Budget;
use crate::error::{Code, Result};
use crate::format::{Content, Document, Settings};
use crate::geometry::{MAX_COORDINATE, Point, Rect};
use crate::rule::{Rule, Spelling, Suffix};
use crate::simulation::World;
use crate::surface::{Surface, Topology};
use agreement::Claims;
use placement::Placement;
use surface_choice::SurfaceChoice;

#[derive(Default, Deserialize, JsonSchema)]
pub struct StateFields {
    /// Such as B36/S23 or HighLife. The default is the file's, else B3/S23.
    #[schemars(with = "Option<String>", extend("x-usage" = "text"))]
    #[allow(dead_code, reason = "it may be long, and so is read by name")]
    rule: Option<IgnoredAny>,
    /// What lies beyond the edge. The default is that of the rule's suffix, else bounded if there
    /// is a size, else unbounded. The last six need their suffix.
    pub topology: Option<Topology>,
    /// The grid's columns. Give both width and height, or neither.
    pub width: Option<Natural>,
    /// The grid's rows.
    pub height: Option<Natural>,
    /// The column of the input's top-left corner. Give both x and y, or neither.
    pub x: Option<Coordinate>,
    /// The row of the input's top-left corner.
    pub y: Option<Coordinate>,
    /// Where the counter starts. The default is the file's, else 0.
    #[schemars(range(max = MAX_COUNTER))]
    pub generation: Option<Natural>,
}

/// The other fields of a reply, which are taken so that a reply is a valid request.
#[derive(Default, Deserialize, JsonSchema)]
#[serde(default)]
#[allow(dead_code, reason = "only their names matter")]
pub struct Echoes {
    partial: Echo,
    population: Echo,
    fate: Echo,
    period: Echo,
    displacement: Echo,
    objects: Echo,
    growth: Echo,
    statistics: Echo,
    born: Echo,
    died: Echo,
}

#[derive(Default, Deserialize, JsonSchema)]
#[schemars(extend("x-usage" = "echo"))]
struct Echo;

/// A request that is valid, but whose cells are not placed yet. A soup is not even drawn.
pub struct Start {
    pub cells: Content,
    pub placement: Placement,
    generation: u64,
    operation: Operation,
    pub limits: Limits,
    pub budget: Budget,
}

impl Start {
    /// Checks that a board is rectangular, or reads the other kinds of source, and chooses a surface.
    pub fn validate(request: &mut Request) -> Result<Self> {
        refuse_a_window(request)?;
        let fields: StateFields = request.options()?;
        let (size, corner, counter) =
            (fields.size(request)?, fields.corner(request)?, fields.counter(request)?);
        let (spelling, suffix) = read_rule(request)?;
        let choice =
            SurfaceChoice { suffix, topology: fields.topology, size }.over_a_reply(request);
        agreement::check_options(request)?;
        agreement::check_size_of_bits(request, size, suffix)?;

        let document = source::read(request, choice.size, Settings::new(spelling))?;
        let Document { content, settings } = &document;
        let claims = Claims::of(request, content)?;
        claims.check(&document)?;
        let surface = choice.surface(settings.suffix.clone(), content)?;
        let corner = claims.corner_for(content, corner, surface)?;

        request.file.check_prose(settings)?;
        let rule = settings.spelling.map_or(Rule::LIFE, |spelling| spelling.rule);
        let generation = counter.or(settings.generation).unwrap_or(0);
        let placement = Placement::new(surface, corner, rule)?;
        if let Err(too_large) = agreement::check_size_of_board(request, size, content) {
            // A live cell outside the grid is reported first.
            placement.world_of(document.content, &request.budget)?;
            return Err(too_large);
        }
        Ok(Self {
            placement,
            generation: generation.try_into().unwrap_or(u64::MAX),
            cells: document.content,
            operation: request.operation,
            limits: request.limits,
            budget: request.budget.clone(),
        })
    }

    pub fn into_state(self) -> Result<State> {
        if let Content::Stack(_) = self.cells {
            return Err(array::no_room_for_a_stack(self.operation));
        }
        let world = self.placement.world_of(self.cells, &self.budget)?;
        Ok(State { world: world.at_generation(self.generation), limits: self.limits })
    }
}

pub struct State {
    pub world: World,
    pub limits: Limits,
}

impl StateFields {
    fn size(&self, request: &Request) -> Result<Option<Rect>> {
        let sides = [self.width, self.height].map(|side| Some(side?.0));
        let size = both_or_neither(request, ["width", "height"], sides, 2 * MAX_COORDINATE + 1)?;
        Ok(size.map(|size| Rect::new(Point::ORIGIN, size.x, size.y)))
    }

    fn corner(&self, request: &Request) -> Result<Option<Point>> {
        both_or_neither(request, ["x", "y"], [self.x, self.y].map(|at| Some(at?.0)), MAX_COORDINATE)
    }

    fn counter(&self, request: &Request) -> Result<Option<i128>> {
        let counter = self.generation.map(|counter| counter.0);
        check_range(request, "generation", counter <= Some(MAX_COUNTER.into())).map(|()| counter)
    }
}

/// A pair of fields, of at most the `largest` magnitude.
fn both_or_neither(
    request: &Request,
    names @ [first, second]: [&str; 2],
    values: [Option<i128>; 2],
    largest: i128,
) -> Result<Option<Point>> {
    for (name, value) in names.into_iter().zip(values) {
        check_range(request, name, value.unwrap_or(0).abs() <= largest)?;
    }
    match values {
        [Some(x), Some(y)] => Ok(Some(Point::new(x, y))),
        [None, None] => Ok(None),
        [given, _] => {
            let detail = format!("Give both `{first}` and `{second}`, or neither.");
            let name = if given.is_some() { first } else { second };
            Err(request.locate(name, Code::InvalidRequest.because(detail)))
        }
    }
}

fn refuse_a_window(request: &Request) -> Result<()> {
    if request.field("partial").is_none_or(|partial| partial.text() == "false") {
        return Ok(());
    }
    let detail = "A `partial` reply is only a window on a state. Use a reply that had no `window`.";
    Err(request.locate("partial", Code::InvalidRequest.because(detail)))
}

pub fn read_rule(request: &Request) -> Result<(Option<Spelling>, Option<Surface>)> {
    let Some(rule) = request.field("rule") else { return Ok((None, None)) };
    rule.read_string(&request.budget, |text| {
        let text = String::from_utf8_lossy(&text);
        Ok((Some(Spelling::parse(&text)?), Suffix::parse(&text)?))
    })
}

impl State {
    pub fn advance(&mut self, generations: u64) -> Result<()> {
        self.plan(generations)?;
        self.world.advance(generations)
    }

    /// Announces a run of `generations`, if the counter allows it.
    pub fn plan(&self, generations: u64) -> Result<()> {
        self.plan_at_most(generations)?;
        self.check_counter(generations)
    }

    /// Announces a run that may end early.
    pub fn plan_at_most(&self, generations: u64) -> Result<()> {
        self.check_counter(0)?;
        let start = self.world.generation();
        self.world.budget().progress().plan(start..=start + generations);
        Ok(())
    }

    pub fn check_counter(&self, more: u64) -> Result<()> {
        if self.world.generation().saturating_add(more) > MAX_COUNTER {
            return Err(
                Code::TooLarge.because("The counter would pass 9e18. Set `generation` to 0.")
            );
        }
        Ok(())
    }
}
