//! How a pattern ends.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::reply::Reply;
use super::reply::options::{ChangesOption, OutputOptions, RawOption, ViewOptions};
use super::reply::output::{self, Output};
use super::request::Request;
use super::request::state_fields::StateFields;
use super::request::values::{Generations, Population};
use super::state::{InitialState, State};
use crate::analysis::{self, Growth, SearchLimits, Species, Statistics};
use crate::error::{Error, Result};

/// The fields of a request to `analyze`.
#[derive(Deserialize, JsonSchema)]
pub struct AnalyzeFields {
    /// The most generations to run in search of a fate.
    #[serde(default = "Generations::of::<100_000>")]
    max_generations: Generations,
    /// Give up when the population is seen to be larger than this. By default there is no limit.
    max_population: Option<Population>,
    /// List the objects that the pattern leaves or emits.
    #[serde(default = "yes")]
    census: bool,
    /// Add the statistics of a still life, an oscillator or a spaceship.
    #[serde(default)]
    measure: bool,
    view: ViewOptions,
    raw_group: RawOption,
    state: StateFields,
}

fn yes() -> bool {
    true
}

pub fn run(mut request: Request, reply: &mut dyn Reply) -> Result<()> {
    let AnalyzeFields { max_generations, max_population, census, measure, view, raw_group, state } =
        request.deserialize()?;
    let initial = InitialState::validate(&state, &mut request)?;
    let options = OutputOptions { view, raw_group, changes_group: ChangesOption::default() };
    let output = Output::validate(options, request, &initial)?;
    if measure && output.is_raw {
        return Err(output::raw_conflict("`measure`, for which a file has no place"));
    }
    let state = initial.into_state()?;

    state.plan_at_most(max_generations.0)?;
    let limits = SearchLimits {
        max_generations: max_generations.0,
        max_population: max_population.map_or(u128::MAX, |most| most.0.into()),
    };
    let mut analysis = analysis::analyze(state.world, limits)?;
    let with_a_way_out = |error: Error| {
        error.prefaced("The fate is proved, and comes without its objects if `census` is false.")
    };
    let lists_objects = census && !output.is_raw;
    let objects = if lists_objects { analysis.objects().map_err(with_a_way_out)? } else { None };
    let emits = if lists_objects { analysis.emits()? } else { None };
    let verdict = Verdict {
        fate: analysis.fate.name(),
        period: analysis.fate.period(),
        displacement: analysis.fate.displacement().map(|by| [by.x, by.y]),
        growth: analysis.growth(),
        statistics: if measure { analysis.statistics()? } else { None },
        objects: objects.as_deref(),
        emits: emits.as_deref(),
    };

    let mut state = State { world: analysis.world, ..state };
    state.check_counter(0)?;
    output.write(&mut state, verdict, reply)
}

/// What an analysis adds to the state in its reply.
#[derive(Serialize)]
struct Verdict<'a> {
    fate: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    period: Option<u64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    displacement: Option<[i128; 2]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    growth: Option<Growth>,
    #[serde(skip_serializing_if = "Option::is_none")]
    statistics: Option<Statistics>,
    #[serde(skip_serializing_if = "Option::is_none")]
    objects: Option<&'a [Species]>,
    #[serde(skip_serializing_if = "Option::is_none")]
    emits: Option<&'a [Species]>,
}
