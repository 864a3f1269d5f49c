//! How a pattern ends.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::reply::Reply;
use super::reply::output::{self, ChangesOption, Output, OutputOptions, RawOption, ViewOptions};
use super::request::Request;
use super::request::state_fields::StateFields;
use super::request::values::Generations;
use super::state::{InitialState, State};
use crate::analysis::{self, Fate, Growth, Species, Statistics};
use crate::error::{Error, Result};

/// The fields of a request to `analyze`.
#[derive(Deserialize, JsonSchema)]
pub struct AnalyzeFields {
    /// The most generations to run in search of a fate.
    #[serde(default = "Generations::of::<100_000>")]
    max_generations: Generations,
    /// List the objects that the pattern leaves.
    #[serde(default = "yes")]
    census: bool,
    /// Add the statistics of a still life, an oscillator or a spaceship.
    #[serde(default)]
    measure: bool,
    view: ViewOptions,
    bare_file: RawOption,
    state: StateFields,
}

fn yes() -> bool {
    true
}

pub fn run(mut request: Request, reply: &mut dyn Reply) -> Result<()> {
    let AnalyzeFields { max_generations, census, measure, view, bare_file, state } =
        request.deserialize()?;
    let initial = InitialState::validate(&state, &mut request)?;
    let options = OutputOptions { view, bare_file, difference: ChangesOption::default() };
    let output = Output::validate(options, request, &initial)?;
    if measure && output.is_raw {
        return Err(output::raw_conflict("`measure`, for which a file has no place"));
    }
    let state = initial.into_state()?;

    state.plan_at_most(max_generations.0)?;
    let mut analysis = analysis::analyze(state.world, max_generations.0)?;
    let with_a_way_out = |error: Error| {
        error.prefaced("The fate is proved, and comes without its objects if `census` is false.")
    };
    let lists_objects = census && !output.is_raw;
    let objects = if lists_objects { analysis.census().map_err(with_a_way_out)? } else { None };
    let statistics = if measure { analysis.statistics()? } else { None };

    let mut state = State { world: analysis.world, ..state };
    state.check_counter(0)?;
    let verdict = Verdict {
        growth: analysis.growth,
        statistics,
        ..Verdict::new(analysis.fate, objects.as_deref())
    };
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
    fn new(fate: Fate, census: Option<&'a [Species]>) -> Self {
        let (fate, period, displacement) = match fate {
            Fate::Extinct => ("extinct", None, None),
            Fate::StillLife => ("still_life", Some(1), None),
            Fate::Oscillator { period } => ("oscillator", Some(period), None),
            Fate::Spaceship { period, displacement: by } => {
                ("spaceship", Some(period), Some([by.x, by.y]))
            }
            Fate::Debris => ("debris", None, None),
            Fate::Undecided => ("undecided", None, None),
        };
        let object = |species: &'a Species| Object {
            apgcode: &species.apgcode,
            name: species.name,
            count: species.count,
        };
        let objects = census.map(|census| census.iter().map(object).collect());
        Self { fate, period, displacement, growth: None, statistics: None, objects }
    }
}
