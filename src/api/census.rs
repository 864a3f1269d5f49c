//! What many soups leave, added up.

use std::collections::BTreeMap;
use std::io;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::reply::{Encoding, Reply};
use super::request::values::{Generations, HashsoupSeed, LongText, Population, SoupCount};
use super::request::{Given, Request};
use crate::analysis::{SearchLimits, SoupSearch, Species, Totals};
use crate::budget::Budget;
use crate::error::{Cause, Code, Error, Limit, Result};
use crate::format::Sink;
use crate::pattern::{Hashsoup, Symmetry};
use crate::rule::Rule;
use crate::simulation::World;
use crate::surface::Surface;

/// The fields of a request to `census`. It takes no state.
#[derive(Deserialize, JsonSchema)]
pub struct CensusFields {
    /// The number of soups.
    #[serde(default = "SoupCount::of::<1000>")]
    soups: SoupCount,
    /// The text at the start of every seed. The seeds are this text and then a number, such as
    /// k_abc0, k_abc1 and so on. The default is no text.
    prefix: Option<Given<HashsoupSeed>>,
    /// The number in the first seed.
    #[serde(default = "SoupCount::of::<0>")]
    first: SoupCount,
    /// The symmetry of the soups. C1 is no symmetry.
    #[serde(default)]
    symmetry: Symmetry,
    /// The rule, such as B36/S23 or HighLife. The default is B3/S23.
    rule: Option<Given<LongText>>,
    /// The most generations to run each soup in search of its fate.
    #[serde(default = "Generations::of::<100_000>")]
    max_generations: Generations,
    /// Give up on a soup when its population is seen to be larger than this.
    #[serde(default = "Population::of::<100_000>")]
    max_population: Population,
}

pub fn run(request: Request, reply: &mut dyn Reply) -> Result<()> {
    let fields: CensusFields = request.deserialize()?;
    let rule = read_rule(&request, fields.rule)?;
    let numbers = fields.first.0..fields.first.0 + fields.soups.0;
    let prefix = read_prefix(&request, fields.prefix, numbers.end.saturating_sub(1))?;
    let symmetry = fields.symmetry;
    let seed = |number: u64| format!("{prefix}{number}");

    let soup = &|number, budget: &Budget| {
        let cells = Hashsoup::new(&seed(number), symmetry).to_tree(budget)?;
        Ok(World::of_tree(cells, Surface::PLANE, rule))
    };
    let limits = SearchLimits {
        max_generations: fields.max_generations.0,
        max_population: fields.max_population.0.into(),
    };
    let search = SoupSearch { numbers, rule, limits, soup };
    let totals =
        search.run(&request.budget).map_err(|error| with_progress(error, &request.budget))?;

    let report = Report {
        rule: rule.to_string(),
        symmetry,
        prefix: &prefix,
        first: fields.first.0,
        soups: fields.soups.0,
        fates: &totals.fates,
        objects: objects(&totals, seed),
        longest: longest(&totals, seed),
        unsettled: unsettled(&totals, seed),
    };
    let mut sink = Sink::new(request.limits.max_reply, &request.budget);
    serde_json::to_writer(&mut sink, &report).map_err(io::Error::from)?;
    sink.put("\n")?;
    reply.begin(Encoding::Json);
    reply.put(sink.finish())
}

/// The rule, if its objects have apgcodes and it can run on the plane.
fn read_rule(request: &Request, field: Option<Given<LongText>>) -> Result<Rule> {
    let (Some(field), Some(requested)) = (field, request.read_rule(field)?) else {
        return Ok(Rule::LIFE);
    };
    let rule = requested.spelling.rule;
    let fault = if requested.suffix.is_some() {
        "has a suffix, but a census runs on the unbounded plane. Remove the suffix"
    } else if rule.has_b0() {
        "has B0, which would fill the unbounded plane at once. Use a rule without B0"
    } else if !rule.is_isotropic() {
        "changes when it is turned or mirrored, so its objects have no apgcodes. Use an isotropic rule"
    } else {
        return Ok(rule);
    };
    Err(request.locate(field, Code::UnsupportedRule.because(format!("The rule {fault}."))))
}

/// The prefix, if even the seed with the `last` number is short enough to be a `hashsoup`.
fn read_prefix(request: &Request, field: Option<Given<HashsoupSeed>>, last: u64) -> Result<String> {
    let Some(field) = field else { return Ok(String::new()) };
    let prefix = field.value.0.clone();
    let length = prefix.chars().count() + last.to_string().len();
    if length > HashsoupSeed::LONGEST {
        let detail = format!(
            "With its number, the last seed has {length} characters, but a seed may have {}. Use a \
             shorter `prefix`.",
            HashsoupSeed::LONGEST
        );
        return Err(request.refuse(field, detail));
    }
    Ok(prefix)
}

/// Makes an error of the time limit say how many soups were done.
fn with_progress(error: Error, budget: &Budget) -> Error {
    if error.code != Code::TimeLimit {
        return error;
    }
    let done = budget.progress().position().unwrap_or(0);
    error.caused_by(Cause::Limit(Limit::CensusTime { done }))
}

/// The reply.
#[derive(Serialize)]
struct Report<'a> {
    rule: String,
    symmetry: Symmetry,
    prefix: &'a str,
    first: u64,
    soups: u64,
    fates: &'a BTreeMap<&'static str, u64>,
    objects: Vec<SampledObject<'a>>,
    longest: Vec<LongLife>,
    unsettled: Vec<UnsettledSoup>,
}

#[derive(Serialize)]
struct SampledObject<'a> {
    #[serde(flatten)]
    species: &'a Species,
    samples: Vec<String>,
}

#[derive(Serialize)]
struct LongLife {
    hashsoup: String,
    generation: u64,
}

#[derive(Serialize)]
struct UnsettledSoup {
    hashsoup: String,
    fate: &'static str,
}

fn objects(totals: &Totals, seed: impl Fn(u64) -> String) -> Vec<SampledObject<'_>> {
    let mut objects = Vec::new();
    for sampled in totals.sampled_species() {
        let samples = sampled.samples.iter().map(|&soup| seed(soup)).collect();
        objects.push(SampledObject { species: sampled.species, samples });
    }
    objects
}

fn longest(totals: &Totals, seed: impl Fn(u64) -> String) -> Vec<LongLife> {
    let lives = totals.longest.iter();
    lives.map(|life| LongLife { hashsoup: seed(life.soup), generation: life.generation }).collect()
}

fn unsettled(totals: &Totals, seed: impl Fn(u64) -> String) -> Vec<UnsettledSoup> {
    let soups = totals.unsettled.iter();
    soups.map(|one| UnsettledSoup { hashsoup: seed(one.soup), fate: one.fate.name() }).collect()
}
