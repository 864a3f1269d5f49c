//! The one place that decides between the query, the body and a pattern file.
//!
//! **The query wins over the body, and the body over the file.** There are three exceptions:
//!
//! - The query may not change the size of `bits`, which would cut them into other rows.
//! - The query of a batch may not contradict a request, since people read it as a default.
//! - A body that has `population` is a reply that was posted back. Its fields describe its cells,
//!   and are not orders. So they give way to any query, and they become [`Claims`] that must agree
//!   with the cells and the file.

use serde::de::DeserializeOwned;

use super::Request;
use super::claims::Claims;
use super::deserializer;
use super::field::{FieldId, Given, Origin, RawField};
use super::input::Delivery;
use super::setting::Size;
use super::signature::Usage;
use super::state_fields::{SettingFields, StateFields};
use super::values::Natural;
use crate::error::{Code, Error, Result, quote};
use crate::format::{Settings, json, number};
use crate::geometry::Point;
use crate::rule::{Rule, Spelling, Suffix};
use crate::surface::{Surface, Topology};

impl Request {
    /// The request's fields as a struct. Where the query and the body both have a field, the
    /// query's is taken.
    ///
    /// `T` is the operation's own struct, or one of its groups that has no groups within it.
    pub fn deserialize<T: DeserializeOwned>(&self) -> Result<T> {
        deserializer::deserialize(self, &|field| self.winner_over(field).is_none())
    }

    /// The field of the query that replaces `field`, if `field` is in the body.
    fn winner_over(&self, field: &RawField) -> Option<FieldId> {
        if field.origin == Origin::Query {
            return None;
        }
        let is_winner =
            |other: &RawField| other.origin == Origin::Query && other.name() == field.name();
        self.fields.iter().position(is_winner).map(FieldId)
    }

    /// Whether the body is a reply that was posted back. Only replies have a `population`.
    fn is_posted_reply(&self, state: &StateFields) -> bool {
        let Some(population) = state.echoes.population else { return false };
        let name = self.name_of(population);
        self.fields.iter().any(|field| field.origin == Origin::Body && field.name() == name)
    }

    /// The `generation` that the client chose, as opposed to one that only came back with a reply.
    pub fn chosen_counter(&self, state: &StateFields) -> Option<Given<Natural>> {
        let counter = state.setting.generation;
        if self.is_posted_reply(state) && !self.is_in_query(counter) { None } else { counter }
    }
}

/// What the query and the body together ask for. A file may still fill in what they leave open.
pub struct Merged {
    pub spelling: Option<Spelling>,
    /// The surface that the suffix of the request's rule names.
    pub suffix: Option<Surface>,
    pub topology: Option<Topology>,
    pub size: Option<Size>,
    /// Where the input's top-left corner goes.
    pub corner: Option<Point>,
    generation: Option<i128>,
    pub claims: Claims,
}

/// The rule, the suffix and the counter of a state, once the file has had its say.
pub struct Decided {
    pub rule: Rule,
    /// A file's suffix may be wrong, which is an error only if the surface depends on it.
    pub suffix: Option<Result<Surface>>,
    pub generation: u64,
}

impl Merged {
    pub fn of(state: &StateFields, request: &Request) -> Result<Self> {
        let setting = state.setting;
        let is_posted_reply = request.is_posted_reply(state);
        let mut topology = setting.topology.map(|topology| topology.value);
        let mut size = setting.read_size(request)?;
        let corner = setting.read_corner(request)?;
        let generation = setting.read_counter(request)?;
        let rule = request.read_rule(setting.rule)?;
        let spelling = rule.map(|rule| rule.spelling);
        let suffix = rule.and_then(|rule| rule.suffix);
        check_contradictions(state, is_posted_reply, request)?;
        let claims = Claims::of(state, is_posted_reply, size, request)?;

        // A reply always names its surface, which must not hide one that the query's rule asks for.
        if is_posted_reply && suffix.is_some() && request.is_in_query(setting.rule) {
            if !request.is_in_query(setting.topology) {
                topology = None;
            }
            let is_asked =
                request.is_in_query(setting.width) || request.is_in_query(setting.height);
            if !is_asked && state.source.bits.is_none() {
                size = None;
            }
        }
        Ok(Self { spelling, suffix, topology, size, corner, generation, claims })
    }

    /// Takes from a `file` whatever the request leaves open.
    pub fn over_file(&self, file: &Settings) -> Decided {
        let spelling = self.spelling.or(file.spelling);
        let generation = self.generation.or(file.generation).unwrap_or(0);
        Decided {
            rule: spelling.map_or(Rule::LIFE, |spelling| spelling.rule),
            suffix: self.suffix.map(Ok).or_else(|| file.suffix.clone()),
            generation: generation.try_into().unwrap_or(u64::MAX),
        }
    }
}

/// Refuses a query that contradicts the body where it may not simply win.
fn check_contradictions(
    state: &StateFields,
    is_posted_reply: bool,
    request: &Request,
) -> Result<()> {
    let SettingFields { rule, topology, width, height, x, y, generation } = state.setting;
    let sides = [id(width), id(height)];
    let in_replies = [
        id(state.source.pattern),
        id(state.echoes.population),
        id(rule),
        id(topology),
        id(width),
        id(height),
        id(x),
        id(y),
        id(generation),
    ];
    for in_body in &request.fields {
        let Some(winner) = request.winner_over(in_body) else { continue };
        let gives_way = is_posted_reply && in_replies.contains(&Some(winner));
        let advice = if state.source.bits.is_some() && sides.contains(&Some(winner)) {
            "`bits` cannot be given another size, so drop it from the query."
        } else if request.delivery == Delivery::InABatch && !gives_way {
            "In a batch, give this field in the query or in the lines, but not in both."
        } else {
            continue;
        };
        let in_query = request.raw(winner);
        let agree = if id(rule) == Some(winner) {
            is_same_rule(&in_body.text(), &in_query.text())
        } else {
            meaning(in_body) == meaning(in_query)
        };
        if !agree {
            return Err(contradiction(in_body, in_query).followed_by(advice));
        }
    }
    Ok(())
}

fn id<T>(field: Option<Given<T>>) -> Option<FieldId> {
    field.map(|field| field.id)
}

fn is_same_rule(one: &str, other: &str) -> bool {
    let table = |text| Spelling::parse(text).ok().map(|spelling| spelling.rule.table());
    table(one) == table(other) && Suffix::parse(one).ok() == Suffix::parse(other).ok()
}

/// One text for all the spellings of a value, such as `4`, `"4"` and `4e0`.
fn meaning(field: &RawField) -> String {
    let text = field.text();
    if matches!(field.declaration.usage, Usage::Text | Usage::LongText) {
        return text.into_owned();
    }
    let items = text.trim_matches(['[', ']']).splitn(5, ',');
    Vec::from_iter(items.map(meaning_of_item)).join(",")
}

fn meaning_of_item(item: &str) -> String {
    let item = json::unquoted(item.trim());
    if let Some(integer) = number::integer(item.as_bytes()) {
        integer.to_string()
    } else if let Ok(fraction) = item.parse::<f64>() {
        fraction.to_string()
    } else {
        item.into_owned()
    }
}

fn contradiction(in_body: &RawField, in_query: &RawField) -> Error {
    let name = in_body.name();
    let own = quote(&*json::unquoted(&String::from_utf8_lossy(&in_body.as_given)));
    let asked = quote(&in_query.as_given);
    let detail = format!("`{name}` is {own} in the body, but {asked} in the query.");
    in_body.locate(Code::InvalidRequest.because(detail))
}
