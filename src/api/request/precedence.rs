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

use super::deserializer;
use super::field::{FieldId, Given, Origin, RawField};
use super::input::Delivery;
use super::signature::Usage;
use super::state_fields::{SettingFields, StateFields};
use super::untyped::Request;
use super::values::{Coordinate, MAX_COUNTER, Natural};
use crate::error::{Code, Error, Result, quote};
use crate::format::{Settings, json, number};
use crate::geometry::{MAX_COORDINATE, Point, Rect};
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

    fn is_in_query<T>(&self, field: Option<Given<T>>) -> bool {
        field.is_some_and(|field| self.raw(field.id).origin == Origin::Query)
    }

    /// `field`, unless it comes from the query.
    fn if_in_body<T>(&self, field: Option<Given<T>>) -> Option<Given<T>> {
        field.filter(|field| self.raw(field.id).origin == Origin::Body)
    }

    /// The fields of the setting as the body has them, even those that the query replaces.
    fn setting_in_body(&self) -> Result<SettingFields> {
        deserializer::deserialize(self, &|field| field.origin == Origin::Body)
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

/// A `width` and a `height`.
#[derive(Clone, Copy)]
pub struct Size {
    pub width: Given<Natural>,
    pub height: Given<Natural>,
}

impl Size {
    pub fn area(self) -> Rect {
        Rect::new(Point::ORIGIN, self.width.value.0, self.height.value.0)
    }
}

/// What a body says about its own cells, and so must be true of them. A field that the query
/// replaces claims nothing.
pub struct Claims {
    pub of_a_reply: Option<ReplyClaims>,
    pub corner: Option<CornerClaim>,
    pub board_size: Option<SizeClaim>,
}

/// The fields of a posted reply, which must agree with its cells, its file and its rule's suffix.
pub struct ReplyClaims {
    pub fields: SettingFields,
    /// Whether the reply is of the plane, a tube or a strip, where its size is that of its cells.
    pub is_endless: bool,
    /// Whether the reply's width or height is 0.
    pub has_an_empty_side: bool,
    /// Whether the pattern file is the reply's own, and not one from the query.
    pub has_its_own_file: bool,
}

/// An `x` and a `y` that say where a list of cells is, and so do not move it.
pub struct CornerClaim {
    pub x: Option<Given<Coordinate>>,
    pub y: Option<Given<Coordinate>>,
    /// Whether they must be right. Those of a reply need not, since any edit may move the corner.
    pub must_match: bool,
    /// Whether the body names the plane, a tube or a strip.
    pub is_endless: bool,
}

/// A size that a board may not exceed. A side in the query is no limit, and may cut a dead margin.
pub struct SizeClaim {
    pub area: Rect,
    pub width: Option<Given<Natural>>,
    pub height: Option<Given<Natural>>,
}

impl Merged {
    pub fn of(state: &StateFields, request: &Request) -> Result<Self> {
        let setting = state.setting;
        let is_posted_reply = request.is_posted_reply(state);
        let mut topology = setting.topology.map(|topology| topology.value);
        let mut size = read_size(setting, request)?;
        let corner = read_corner(setting, request)?;
        let generation = read_counter(setting, request)?;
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

impl Claims {
    fn of(
        state: &StateFields,
        is_posted_reply: bool,
        size: Option<Size>,
        request: &Request,
    ) -> Result<Self> {
        let setting = state.setting;
        let unreplaced = SettingFields {
            rule: request.if_in_body(setting.rule),
            topology: request.if_in_body(setting.topology),
            width: request.if_in_body(setting.width),
            height: request.if_in_body(setting.height),
            x: request.if_in_body(setting.x),
            y: request.if_in_body(setting.y),
            generation: request.if_in_body(setting.generation),
        };
        let has_its_own_file = !request.is_in_query(state.source.pattern);
        let mut claims = Self { of_a_reply: None, corner: None, board_size: None };
        if let Some(size) = size
            && has_its_own_file
        {
            let SettingFields { width, height, .. } = unreplaced;
            claims.board_size = Some(SizeClaim { area: size.area(), width, height });
        }
        if !is_posted_reply && setting.x.is_none() {
            return Ok(claims);
        }

        let body = request.setting_in_body()?;
        let is_endless = body.topology.is_some_and(|topology| {
            matches!(topology.value, Topology::Unbounded | Topology::Tube | Topology::Strip)
        });
        let has_corner = body.x.is_some() && body.y.is_some();
        let has_size = body.width.is_some() && body.height.is_some();
        if has_corner && (is_posted_reply || has_size) {
            let SettingFields { x, y, .. } = unreplaced;
            claims.corner = Some(CornerClaim { x, y, must_match: !is_posted_reply, is_endless });
        }
        if is_posted_reply {
            let mut sides = [body.width, body.height].into_iter().flatten();
            claims.of_a_reply = Some(ReplyClaims {
                fields: unreplaced,
                is_endless,
                has_an_empty_side: sides.any(|side| side.value.0 == 0),
                has_its_own_file,
            });
        }
        Ok(claims)
    }
}

fn read_size(setting: SettingFields, request: &Request) -> Result<Option<Size>> {
    for side in [setting.width, setting.height].into_iter().flatten() {
        if side.value.0 > 2 * MAX_COORDINATE + 1 {
            return Err(request.beyond_coordinates(side));
        }
    }
    match (setting.width, setting.height) {
        (Some(width), Some(height)) => Ok(Some(Size { width, height })),
        (None, None) => Ok(None),
        (Some(alone), None) | (None, Some(alone)) => {
            Err(request.refuse(alone, "Give both `width` and `height`, or neither."))
        }
    }
}

fn read_corner(setting: SettingFields, request: &Request) -> Result<Option<Point>> {
    for coordinate in [setting.x, setting.y].into_iter().flatten() {
        if coordinate.value.0.abs() > MAX_COORDINATE {
            return Err(request.beyond_coordinates(coordinate));
        }
    }
    match (setting.x, setting.y) {
        (Some(x), Some(y)) => Ok(Some(Point::new(x.value.0, y.value.0))),
        (None, None) => Ok(None),
        (Some(alone), None) | (None, Some(alone)) => {
            Err(request.refuse(alone, "Give both `x` and `y`, or neither."))
        }
    }
}

fn read_counter(setting: SettingFields, request: &Request) -> Result<Option<i128>> {
    let Some(counter) = setting.generation else { return Ok(None) };
    if counter.value.0 > MAX_COUNTER.into() {
        return Err(request.out_of_range(counter, "the counter's range of 0 to 9e18"));
    }
    Ok(Some(counter.value.0))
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
