//! The types of options. Each reads the text of its JSON value, so a number is exact in any spelling.

use std::borrow::Cow;
use std::fmt::Display;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use serde_json::value::RawValue;

use crate::api::Request;
use crate::error::{Code, Result};
use crate::format::{json, number};
use crate::geometry::{MAX_COORDINATE, Point, Rect};

const MAX_GENERATIONS: u64 = 1_000_000_000_000_000_000;
pub const MAX_COUNTER: u64 = 9_000_000_000_000_000_000;

pub type Generations = Count<0, MAX_GENERATIONS>;
pub type Interval = Count<1, MAX_GENERATIONS>;

/// A whole number from `MIN` to `MAX`.
#[derive(Clone, Copy, Serialize)]
pub struct Count<const MIN: u64, const MAX: u64>(pub u64);

impl<const MIN: u64, const MAX: u64> Count<MIN, MAX> {
    /// For defaults.
    pub fn of<const N: u64>() -> Self {
        Self(N)
    }
}

impl<'de, const MIN: u64, const MAX: u64> Deserialize<'de> for Count<MIN, MAX> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse(deserializer, format_args!("a whole number from {MIN} to {MAX}"), |json| {
            integer(json)?.try_into().ok().filter(|count| (MIN..=MAX).contains(count)).map(Self)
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

// A size or a counter. Its upper limit is that of all numbers, which `check_range` applies.
#[derive(Clone, Copy, JsonSchema)]
pub struct Natural(#[schemars(range(min = 0))] pub i128);

impl<'de> Deserialize<'de> for Natural {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let natural = |json: &str| integer(json).filter(|&number| number >= 0).map(Self);
        parse(deserializer, "a whole number of 0 or more", natural)
    }
}

#[derive(Clone, Copy, JsonSchema)]
pub struct Coordinate(
    #[schemars(range(min = -MAX_COORDINATE as i64, max = MAX_COORDINATE as i64))] pub i128,
);

impl<'de> Deserialize<'de> for Coordinate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse(deserializer, "a whole number", |json| integer(json).map(Self))
    }
}

#[derive(Clone, Copy, JsonSchema)]
pub struct Window(#[schemars(with = "String")] pub Rect);

impl Window {
    pub fn in_range(self, request: &Request) -> Result<Rect> {
        check_range(request, "window", self.0.is_addressable()).map(|()| self.0)
    }
}

impl<'de> Deserialize<'de> for Window {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse(deserializer, "four whole numbers: x, y, a width and a height", |json| {
            let text = json::unquoted(json);
            let list = text.strip_prefix('[').and_then(|rest| rest.strip_suffix(']'));
            let items = list.unwrap_or(&text).splitn(5, ',').map(|item| integer(item.trim()));
            let [x, y, width @ (0..), height @ (0..)] = items.collect::<Option<Vec<_>>>()?[..]
            else {
                return None;
            };
            Some(Self(Rect::new(Point::new(x, y), width, height)))
        })
    }
}

#[derive(Clone, Copy, JsonSchema)]
pub struct Chance(#[schemars(range(min = 0, max = 1))] pub f64);

impl<'de> Deserialize<'de> for Chance {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        parse(deserializer, "a number from 0 to 1", |json| {
            json::unquoted(json)
                .parse()
                .ok()
                .filter(|chance| (0.0..=1.0).contains(chance))
                .map(Self)
        })
    }
}

// Red, green and blue.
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

/// Gives `read` a value's JSON text. The error's whole message is what was `expected`.
fn parse<'de, D: Deserializer<'de>, T>(
    deserializer: D,
    expected: impl Display,
    read: impl FnOnce(&str) -> Option<T>,
) -> Result<T, D::Error> {
    read(<&RawValue>::deserialize(deserializer)?.get()).ok_or_else(|| Error::custom(expected))
}

/// A number, or a string that holds one.
fn integer(json: &str) -> Option<i128> {
    number::integer(json::unquoted(json).as_bytes())
}

/// Refuses a value that is outside the range of all numbers, and not only of its own field.
pub fn check_range(request: &Request, name: &str, is_in_range: bool) -> Result<()> {
    let range = match name {
        "generation" => "within the counter's range of 0 to 9e18",
        _ => "within the coordinate range of -4e18 to 4e18",
    };
    let beyond = request.field(name).filter(|_| !is_in_range);
    beyond.map_or(Ok(()), |field| Err(field.refuse(Code::TooLarge, range)))
}
