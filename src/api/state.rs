//! The state that every operation takes: cells, with a rule, a topology and a counter.

use schemars::JsonSchema;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::Limits;
use super::agreement::{self, Claims};
use super::fields::Fields;
use super::output::Format;
use super::placement::{Placement, PlacementFields};
use super::source::{Deferred, SourceFields};
use super::values::{Counter, MAX_COUNTER};
use crate::budget::Budget;
use crate::error::{Code, Result};
use crate::format::{Content, Document, Settings};
use crate::rule::{Rule, Spelling, Suffix};
use crate::simulation::World;
use crate::surface::Surface;

#[derive(Deserialize, JsonSchema)]
pub struct StateFields {
    #[schemars(flatten)]
    source: SourceFields,
    /// Such as B36/S23 or HighLife. The default is the file's, else B3/S23.
    #[schemars(with = "Option<String>")]
    rule: Option<Deferred>,
    #[schemars(flatten)]
    placement: PlacementFields,
    /// Where the counter starts. The default is the file's, else 0.
    generation: Option<Counter>,
    #[schemars(flatten)]
    echoes: Echoes,
}

// The other fields of a reply, which are taken so that a reply is a valid request.
#[derive(Deserialize, JsonSchema)]
#[allow(dead_code, reason = "only their names matter")]
struct Echoes {
    #[schemars(with = "ReadOnly")]
    partial: Option<Deferred>,
    #[schemars(with = "ReadOnly")]
    population: IgnoredAny,
    #[schemars(with = "ReadOnly")]
    fate: IgnoredAny,
    #[schemars(with = "ReadOnly")]
    period: IgnoredAny,
    #[schemars(with = "ReadOnly")]
    displacement: IgnoredAny,
    #[schemars(with = "ReadOnly")]
    objects: IgnoredAny,
    #[schemars(with = "ReadOnly")]
    growth: IgnoredAny,
    #[schemars(with = "ReadOnly")]
    statistics: IgnoredAny,
    #[schemars(with = "ReadOnly")]
    born: IgnoredAny,
    #[schemars(with = "ReadOnly")]
    died: IgnoredAny,
}

#[derive(JsonSchema)]
#[schemars(extend("readOnly" = true))]
struct ReadOnly;

/// A request that is valid, but whose cells are not placed yet. A soup is not even drawn.
pub struct Start {
    cells: Content,
    pub placement: Placement,
    generation: u64,
    /// The format of a reply, unless another is asked for.
    pub format: Format,
    pub limits: Limits,
    pub budget: Budget,
}

impl Start {
    pub fn into_state(self) -> Result<State> {
        let world = self.placement.world_of(self.cells, &self.budget)?;
        Ok(State { world: world.at_generation(self.generation), limits: self.limits })
    }
}

pub struct State {
    pub world: World,
    pub limits: Limits,
}

impl StateFields {
    /// Checks that a board is rectangular, or reads the other kinds of source, and chooses a surface.
    pub fn validate(&self, mut fields: Fields) -> Result<Start> {
        self.refuse_a_window(&fields)?;
        let (spelling, suffix) = read_rule(self.rule, &fields)?;
        let choice = self.placement.surface_choice(suffix, &fields)?;
        let corner = self.placement.corner(&fields)?;
        agreement::check_options(&fields)?;

        let document = self.source.read(&mut fields, choice.size, Settings::new(spelling))?;
        let Document { content, settings } = &document;
        let claims = Claims::of(&fields, content)?;
        claims.check(&document)?;
        let surface = choice.surface(settings.suffix.clone(), content)?;
        let corner = claims.corner_for(content, corner, surface)?;

        let rule = settings.spelling.map_or(Rule::LIFE, |spelling| spelling.rule);
        let in_file =
            settings.generation.map(|generation| generation.try_into().unwrap_or(u64::MAX));
        Ok(Start {
            placement: Placement::new(surface, corner, rule)?,
            generation: self.generation.map(|counter| counter.0).or(in_file).unwrap_or(0),
            format: if self.source.is_bits() { Format::Bits } else { Format::of(content) },
            cells: document.content,
            limits: fields.limits,
            budget: fields.budget,
        })
    }

    fn refuse_a_window(&self, fields: &Fields) -> Result<()> {
        match self.echoes.partial.map(|partial| partial.field(fields)).transpose()? {
            Some(partial) if partial.text != "false" => Err(partial
                .locate(Code::InvalidRequest.because(
                "A `partial` reply is only a window on a state. Use a reply that had no `window`.",
            ))),
            _ => Ok(()),
        }
    }
}

pub fn read_rule(
    rule: Option<Deferred>,
    fields: &Fields,
) -> Result<(Option<Spelling>, Option<Surface>)> {
    let parse = |text: &str| Ok((Some(Spelling::parse(text)?), Suffix::parse(text)?));
    rule.map_or(Ok((None, None)), |rule| rule.read_string(fields, parse))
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
