//! The [`Fields`] of a request as a serde data format.
//!
//! serde_json would not do: it rounds `9007199254740993.0`, and options are not JSON. Here a number
//! is read exactly in any spelling, wherever it was given, and every error names its field.
//!
//! A struct within a request is a group of options that several operations share. Its fields are
//! looked up beside the others.

use std::fmt;

use serde::de::value::{SeqDeserializer, StrDeserializer};
use serde::de::{self, DeserializeOwned, DeserializeSeed, Expected, Unexpected, Visitor};

use super::fields::{Field, Fields, Origin};
use crate::error::{Cause, Code, Error, quote};
use crate::format::{json, number};

/// No word, number or list of numbers is longer.
const LONGEST_VALUE: usize = 64 << 10;

pub fn deserialize<T: DeserializeOwned>(fields: &Fields) -> Result<T, Error> {
    let all = fields.all()?;
    fields.check_names(&all)?;
    read(fields, &all)
}

/// Reads only those of the fields that come from `origin`.
pub fn deserialize_from<T: DeserializeOwned>(fields: &Fields, origin: Origin) -> Result<T, Error> {
    let mut some = fields.all()?;
    some.retain(|field| field.origin == origin);
    read(fields, &some)
}

fn read<T: DeserializeOwned>(fields: &Fields, all: &[Field]) -> Result<T, Error> {
    let request = Slot { all, index: None, operation: fields.operation.name() };
    T::deserialize(request).map_err(|refusal| match refusal {
        Refusal::Located(error) => error,
        refusal => Code::Internal.because(format!("A request is not {refusal}.")),
    })
}

/// Why a value was not taken. The text completes "it must be".
#[derive(Debug)]
pub enum Refusal {
    /// From `custom` and `invalid_type`.
    IsNot(String),
    /// From `invalid_value`: it is a number, but outside the range of all numbers.
    IsBeyond(String),
    Absent,
    Located(Error),
}

impl de::Error for Refusal {
    fn custom<T: fmt::Display>(expected: T) -> Self {
        Self::IsNot(expected.to_string())
    }

    fn invalid_type(_: Unexpected, expected: &dyn Expected) -> Self {
        Self::IsNot(expected.to_string())
    }

    fn invalid_value(_: Unexpected, range: &dyn Expected) -> Self {
        Self::IsBeyond(format!("within {range}"))
    }

    /// What a derived struct says when a field without a default is absent.
    fn invalid_length(_: usize, _: &dyn Expected) -> Self {
        Self::Absent
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::IsNot(expected) | Self::IsBeyond(expected) => f.write_str(expected),
            Self::Absent => f.write_str("present"),
            Self::Located(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Refusal {}

/// What one member of a struct is read from: the field of its name, if there is one.
#[derive(Clone, Copy)]
struct Slot<'a> {
    all: &'a [Field<'a>],
    index: Option<usize>,
    operation: &'static str,
}

impl<'a> Slot<'a> {
    fn field(self) -> Result<&'a Field<'a>, Refusal> {
        self.index.map(|index| &self.all[index]).ok_or(Refusal::Absent)
    }

    /// The value without any quotes round it.
    fn word(self) -> Result<std::borrow::Cow<'a, str>, Refusal> {
        let text = self.field()?.text;
        Ok(json::unquoted(if text.len() <= LONGEST_VALUE { text } else { "" }))
    }

    fn integer(self, text: &str) -> Option<i128> {
        match self.field().ok()?.origin {
            Origin::Body => number::integer(text.as_bytes()),
            // The plus of `1e+6` may have turned into a blank on its way.
            Origin::Option => number::integer(text.replace(' ', "+").as_bytes()),
        }
    }
}

impl<'de> de::Deserializer<'de> for Slot<'_> {
    type Error = Refusal;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        let mut members = Members { slot: self, names: names.iter(), last: "" };
        visitor.visit_seq(&mut members).map_err(|refusal| match refusal {
            Refusal::Absent => {
                let Members { last: name, slot: Slot { operation, .. }, .. } = members;
                let error = Code::InvalidRequest.because(format!("{operation} needs `{name}`."));
                Refusal::Located(error.caused_by(Cause::MissingOption { name, operation }))
            }
            refusal => refusal,
        })
    }

    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        if self.index.is_some() { visitor.visit_some(self) } else { visitor.visit_none() }
    }

    fn deserialize_bool<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        match self.field()?.text {
            text if text.eq_ignore_ascii_case("true") => visitor.visit_bool(true),
            text if text.eq_ignore_ascii_case("false") => visitor.visit_bool(false),
            _ => Err(de::Error::custom("true or false")),
        }
    }

    fn deserialize_i128<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        let integer = self.integer(&self.word()?);
        visitor.visit_i128(integer.ok_or_else(|| de::Error::custom("a whole number"))?)
    }

    fn deserialize_f64<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_f64(self.word()?.parse().map_err(|_| de::Error::custom("a number"))?)
    }

    /// Integers with commas between them, in brackets or not.
    fn deserialize_tuple<V: Visitor<'de>>(
        self,
        len: usize,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        let word = self.word()?;
        let items = word.strip_prefix('[').and_then(|rest| rest.strip_suffix(']')).unwrap_or(&word);
        let integers = items.split(',').map(|item| self.integer(&json::unquoted(item.trim())));
        match integers.take(len + 1).collect::<Option<Vec<_>>>() {
            Some(integers) if integers.len() == len => {
                visitor.visit_seq(SeqDeserializer::new(integers.into_iter()))
            }
            _ => Err(de::Error::custom(format_args!("{len} whole numbers"))),
        }
    }

    /// One of a few words, in any letter case.
    fn deserialize_enum<V: Visitor<'de>>(
        self,
        _: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        let word = self.word()?;
        match variants.iter().find(|variant| variant.eq_ignore_ascii_case(&word)) {
            Some(variant) => visitor.visit_enum(StrDeserializer::new(variant)),
            None => Err(de::Error::custom(format_args!("one of {}", variants.join(", ")))),
        }
    }

    /// A [`super::source::Deferred`] gets the index of its field.
    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        _: &'static str,
        visitor: V,
    ) -> Result<V::Value, Refusal> {
        visitor.visit_seq(SeqDeserializer::new([self.index.ok_or(Refusal::Absent)?].into_iter()))
    }

    fn deserialize_ignored_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        visitor.visit_unit()
    }

    /// All else is a short string.
    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Refusal> {
        let field = self.field()?;
        if field.origin == Origin::Body && !field.text.starts_with('"') {
            return Err(de::Error::custom("a string"));
        }
        visitor.visit_str(&self.word()?)
    }

    serde::forward_to_deserialize_any! {
        i8 i16 i32 i64 u8 u16 u32 u64 u128 f32 char str string bytes byte_buf unit unit_struct
        seq tuple_struct map identifier
    }
}

/// The members of one struct, in the order of their declaration.
struct Members<'a> {
    slot: Slot<'a>,
    names: std::slice::Iter<'static, &'static str>,
    last: &'static str,
}

impl<'de> de::SeqAccess<'de> for Members<'_> {
    type Error = Refusal;

    /// `None` leaves a member to its default.
    fn next_element_seed<S: DeserializeSeed<'de>>(
        &mut self,
        seed: S,
    ) -> Result<Option<S::Value>, Refusal> {
        self.last = self.names.next().ok_or(Refusal::Absent)?;
        let all = self.slot.all;
        let index = all.iter().rposition(|field| field.name == self.last);
        let slot = Slot { index: index.filter(|&index| !all[index].is_null()), ..self.slot };
        match (seed.deserialize(slot), slot.field()) {
            (Ok(value), _) => Ok(Some(value)),
            (Err(located @ Refusal::Located(_)), _) => Err(located),
            (Err(_), Err(_)) => Ok(None),
            (Err(refusal), Ok(field)) => {
                Err(Refusal::Located(field.locate(explain(field, &refusal))))
            }
        }
    }
}

fn explain(field: &Field, refusal: &Refusal) -> Error {
    let code =
        if let Refusal::IsBeyond(_) = refusal { Code::TooLarge } else { Code::InvalidRequest };
    code.because(format!("`{}` is {}, but must be {refusal}.", field.name, quote(field.text)))
}
