//! The types of options. A value that deserializes is in range.

use std::borrow::Cow;

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::de::{Error, Unexpected};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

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
        let count = i128::deserialize(deserializer).ok().and_then(|count| count.try_into().ok());
        let count = count.filter(|count| (MIN..=MAX).contains(count)).map(Self);
        count.ok_or_else(|| Error::custom(format_args!("a whole number from {MIN} to {MAX}")))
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

// A width or a height.
#[derive(Clone, Copy, JsonSchema)]
pub struct Length(#[schemars(range(min = 0))] pub i128);

impl<'de> Deserialize<'de> for Length {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let length = Some(natural(deserializer)?).filter(|&side| side <= 2 * MAX_COORDINATE + 1);
        length.map(Self).ok_or_else(|| beyond(COORDINATE_RANGE))
    }
}

fn natural<'de, D: Deserializer<'de>>(deserializer: D) -> Result<i128, D::Error> {
    let number = i128::deserialize(deserializer).ok().filter(|&number| number >= 0);
    number.ok_or_else(|| Error::custom("a whole number of 0 or more"))
}

// The number of a generation.
#[derive(Clone, Copy, JsonSchema)]
pub struct Counter(#[schemars(range(max = MAX_COUNTER))] pub u64);

impl<'de> Deserialize<'de> for Counter {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let counter = natural(deserializer)?.try_into().ok();
        let counter = counter.filter(|&counter| counter <= MAX_COUNTER);
        counter.map(Self).ok_or_else(|| beyond("the counter's range of 0 to 9e18"))
    }
}

#[derive(Clone, Copy, JsonSchema)]
pub struct Coordinate(
    #[schemars(range(min = -MAX_COORDINATE as i64, max = MAX_COORDINATE as i64))] pub i128,
);

const COORDINATE_RANGE: &str = "the coordinate range of -4e18 to 4e18";

impl<'de> Deserialize<'de> for Coordinate {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let coordinate = i128::deserialize(deserializer)?;
        let is_in_range = coordinate.abs() <= MAX_COORDINATE;
        is_in_range.then_some(Self(coordinate)).ok_or_else(|| beyond(COORDINATE_RANGE))
    }
}

#[derive(Clone, Copy, JsonSchema)]
pub struct Window(#[schemars(with = "String")] pub Rect);

impl<'de> Deserialize<'de> for Window {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let Ok([x, y, width @ (0..), height @ (0..)]) = <[i128; 4]>::deserialize(deserializer)
        else {
            return Err(Error::custom("four whole numbers: x, y, a width and a height"));
        };
        let window = Rect::new(Point::new(x, y), width, height);
        window.is_addressable().then_some(Self(window)).ok_or_else(|| beyond(COORDINATE_RANGE))
    }
}

#[derive(Clone, Copy, JsonSchema)]
pub struct Chance(#[schemars(range(min = 0, max = 1))] pub f64);

impl<'de> Deserialize<'de> for Chance {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let chance =
            f64::deserialize(deserializer).ok().filter(|chance| (0.0..=1.0).contains(chance));
        chance.map(Self).ok_or_else(|| Error::custom("a number from 0 to 1"))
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
        let colour = String::deserialize(deserializer).ok().and_then(|text| Self::parse(&text));
        colour.ok_or_else(|| Error::custom(r#"a colour as RRGGBB, such as "1f6feb""#))
    }
}

impl Serialize for Colour {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [red, green, blue] = self.0;
        serializer.collect_str(&format_args!("{red:02x}{green:02x}{blue:02x}"))
    }
}

/// The error for a number that is outside the range of all numbers, and not only of one option.
fn beyond<E: Error>(range: &str) -> E {
    E::invalid_value(Unexpected::Other("a larger number"), &range)
}
