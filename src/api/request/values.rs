//! The types of fields.
//!
//! A numeric type reads the text of its JSON value, so a number is exact in any spelling.

use std::borrow::Cow;
use std::fmt::Display;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::format::{json, number};
use crate::geometry::{MAX_COORDINATE, Point, Rect};

const MAX_GENERATIONS: u64 = 1_000_000_000_000_000_000;
/// The highest value of the generation counter.
pub const MAX_COUNTER: u64 = 9_000_000_000_000_000_000;

/// The length of a run.
pub type Generations = Count<0, MAX_GENERATIONS>;
/// The number of generations between two frames.
pub type Interval = Count<1, MAX_GENERATIONS>;
/// A number of live cells.
pub type Population = Count<0, 1_000_000_000_000_000_000>;
/// A number of soups, or the number of one soup in a census.
pub type SoupCount = Count<0, 1_000_000_000_000_000_000>;
/// The seed of a random board.
pub type SoupSeed = Count<0, { i64::MAX as u64 }>;

/// Text of any length. It stays in the request until `Request::read_string` is called for it.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[schemars(extend("type" = "string", "x-usage" = "long-text"))]
pub struct LongText;

/// Cells in a JSON body. They stay in the request, for a reader of their own.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[schemars(extend("x-usage" = "cells"))]
pub struct JsonCells;

/// The value of a field of replies, which may be anything.
#[derive(Clone, Copy, Deserialize, JsonSchema)]
#[schemars(extend("x-usage" = "echo"))]
pub struct Echo;

/// A whole number from `MIN` to `MAX`.
#[derive(Clone, Copy, Serialize)]
pub struct Count<const MIN: u64, const MAX: u64>(pub u64);

impl<const MIN: u64, const MAX: u64> Count<MIN, MAX> {
    /// The count `N`, as a function that serde can call for a default.
    pub fn of<const N: u64>() -> Self {
        Self(N)
    }
}

impl<'de, const MIN: u64, const MAX: u64> Deserialize<'de> for Count<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse(deserializer, format_args!("a whole number from {MIN} to {MAX}"), |json| {
            let count = u64::try_from(integer(json)?).ok()?;
            (MIN..=MAX).contains(&count).then_some(Self(count))
        })
    }
}

impl<const MIN: u64, const MAX: u64> JsonSchema for Count<MIN, MAX> {
    fn schema_name() -> Cow<'static, str> {
        format!("Count_{MIN}_{MAX}").into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({ "type": "integer", "minimum": MIN, "maximum": MAX })
    }
}

/// A size or a counter. Its upper limit is checked later, since passing that is `too_large`.
#[derive(Clone, Copy, JsonSchema)]
pub struct Natural(#[schemars(range(min = 0))] pub i128);

impl From<Natural> for i128 {
    fn from(number: Natural) -> Self {
        number.0
    }
}

impl<'de> Deserialize<'de> for Natural {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let natural = |json: &str| integer(json).filter(|&number| number >= 0).map(Self);
        parse(deserializer, "a whole number of 0 or more", natural)
    }
}

/// A column or a row. Its range is checked later, since leaving that is `too_large`.
#[derive(Clone, Copy, JsonSchema)]
pub struct Coordinate(
    #[schemars(range(min = -MAX_COORDINATE as i64, max = MAX_COORDINATE as i64))] pub i128,
);

impl From<Coordinate> for i128 {
    fn from(coordinate: Coordinate) -> Self {
        coordinate.0
    }
}

impl<'de> Deserialize<'de> for Coordinate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse(deserializer, "a whole number", |json| integer(json).map(Self))
    }
}

/// A rectangle, written as x, y, width and height: in an array, or in a string with commas.
#[derive(Clone, Copy, JsonSchema)]
#[schemars(extend("x-usage" = "value"))]
pub struct Window(#[schemars(with = "String")] pub Rect);

impl<'de> Deserialize<'de> for Window {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse(deserializer, "four whole numbers: x, y, a width and a height", |json| {
            let text = json::unquoted(json);
            let list = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
            let items = list.unwrap_or(&text).splitn(5, ',').map(|item| integer(item.trim()));
            let numbers: Vec<_> = items.collect::<Option<_>>()?;
            let [x, y, width, height] = numbers.try_into().ok()?;
            if width < 0 || height < 0 {
                return None;
            }
            Some(Self(Rect::new(Point::new(x, y), width, height)))
        })
    }
}

/// A probability, from 0 to 1.
#[derive(Clone, Copy, JsonSchema)]
pub struct Chance(#[schemars(range(min = 0, max = 1))] pub f64);

impl<'de> Deserialize<'de> for Chance {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse(deserializer, "a number from 0 to 1", |json| {
            let chance = json::unquoted(json).parse().ok()?;
            (0.0..=1.0).contains(&chance).then_some(Self(chance))
        })
    }
}

/// The seed of one of Catagolue's soups.
#[derive(Clone, JsonSchema)]
pub struct HashsoupSeed(pub String);

impl HashsoupSeed {
    /// The most characters in a seed.
    pub const LONGEST: usize = 100;
}

impl<'de> Deserialize<'de> for HashsoupSeed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let expected = format_args!("a string of up to {} characters", Self::LONGEST);
        parse(deserializer, expected, |json| {
            // Plain digits can stand for only one text, so they need no quotes.
            let is_digits = json.bytes().all(|byte| byte.is_ascii_digit());
            let seed = if is_digits { json.to_owned() } else { serde_json::from_str(json).ok()? };
            (seed.chars().count() <= Self::LONGEST).then_some(Self(seed))
        })
    }
}

/// A colour as its red, green and blue, written as RRGGBB.
#[derive(Clone, Copy, JsonSchema)]
pub struct Colour(#[schemars(with = "String")] pub [u8; 3]);

impl Colour {
    pub fn black() -> Self {
        Self([0; 3])
    }

    pub fn white() -> Self {
        Self([0xff; 3])
    }

    fn parse(text: &str) -> Option<Self> {
        let digits = text.strip_prefix('#').unwrap_or(text);
        let [_, rgb @ ..] = u32::from_str_radix(digits, 16).ok()?.to_be_bytes();
        (digits.len() == 6 && !digits.starts_with('+')).then_some(Self(rgb))
    }
}

impl<'de> Deserialize<'de> for Colour {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse(deserializer, r#"a colour as RRGGBB, such as "1f6feb""#, |json| {
            Self::parse(&serde_json::from_str::<String>(json).ok()?)
        })
    }
}

impl Serialize for Colour {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [red, green, blue] = self.0;
        serializer.collect_str(&format_args!("{red:02x}{green:02x}{blue:02x}"))
    }
}

/// Deserializes a value by giving `read` its JSON text. If that fails, the error's whole message is
/// what was `expected`.
fn parse<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    expected: impl Display,
    read: impl FnOnce(&str) -> Option<T>,
) -> Result<T, D::Error> {
    let json = <&RawValue>::deserialize(deserializer)?;
    read(json.get()).ok_or_else(|| Error::custom(expected))
}

/// The whole number in a JSON value, which may be a number or a string.
fn integer(json: &str) -> Option<i128> {
    number::integer(json::unquoted(json).as_bytes())
}
