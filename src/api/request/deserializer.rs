//! The serde `Deserializer` that turns a request's fields into an operation's struct.
//!
//! serde_json reads each value. This file adds three things that serde_json cannot do alone:
//!
//! - A struct within the struct takes its fields from the same flat request.
//! - A [`Given`](super::field::Given) value learns which field it came from, and so does an error.
//! - A unit struct, such as [`LongText`](super::values::LongText), leaves its value unread. That
//!   value may be nearly all of a large body.

use std::fmt::{self, Display};
use std::iter::Enumerate;
use std::slice;

use serde::de::{self, DeserializeOwned, DeserializeSeed, IntoDeserializer, Visitor};
use serde::{Deserializer, forward_to_deserialize_any};
use serde_json::de::SliceRead;

use super::Request;
use super::field::{FieldId, RawField};
use super::signature::Group;
use crate::error::{Cause, Code, Error, Result};

/// Deserializes those fields of `request` that are `included`. No two of them may have one name.
pub fn deserialize<T: DeserializeOwned>(
    request: &Request,
    included: &dyn Fn(&RawField) -> bool,
) -> Result<T> {
    let operation = request.signature.name;
    let groups = &request.signature.groups;
    T::deserialize(FieldStruct { request, included, groups }).map_err(|mismatch| match mismatch {
        Mismatch::Located(error) => error,
        Mismatch::Missing(name) => Code::InvalidRequest
            .because(format!("{operation} needs `{name}`."))
            .caused_by(Cause::MissingOption { name, operation }),
        Mismatch::Expected(what) => {
            Code::Internal.because(format!("A request could not be read: {what}."))
        }
    })
}

/// How a request fails to match its struct.
#[derive(Debug)]
enum Mismatch {
    /// A field that has no default is absent.
    Missing(&'static str),
    /// A value is not what this describes, such as "a whole number".
    Expected(String),
    /// The same, once it is known which field has that value.
    Located(Error),
}

impl de::Error for Mismatch {
    fn custom<T: Display>(expected: T) -> Self {
        Self::Expected(expected.to_string())
    }

    fn missing_field(name: &'static str) -> Self {
        Self::Missing(name)
    }
}

impl std::error::Error for Mismatch {}

impl Display for Mismatch {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{self:?}")
    }
}

/// The deserializer of an operation's struct, and of each struct of fields within it.
#[derive(Clone, Copy)]
struct FieldStruct<'de> {
    request: &'de Request,
    included: &'de dyn Fn(&RawField) -> bool,
    /// The members of this struct that are structs themselves.
    groups: &'de [Group],
}

impl<'de> Deserializer<'de> for FieldStruct<'de> {
    type Error = Mismatch;

    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        let groups = self.groups.iter();
        let fields = self.request.fields.iter().enumerate();
        visitor.visit_map(Members { of: self, names, groups, fields, current: None })
    }

    fn deserialize_any<V: Visitor<'de>>(self, _visitor: V) -> Result<V::Value, Mismatch> {
        Err(de::Error::custom("a group of fields must be a struct"))
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf option
        unit unit_struct newtype_struct seq tuple tuple_struct map enum identifier ignored_any
    }
}

/// The members of one struct: each field that the request gives, and each struct within it.
struct Members<'de> {
    of: FieldStruct<'de>,
    /// The names of all the members that the struct declares.
    names: &'static [&'static str],
    /// The groups and the request's fields that are yet to be looked at.
    groups: slice::Iter<'de, Group>,
    fields: Enumerate<slice::Iter<'de, RawField>>,
    /// The member whose name was given last, and whose value comes next.
    current: Option<Member<'de>>,
}

enum Member<'de> {
    Group(FieldStruct<'de>),
    Field(FieldValue<'de>),
}

impl<'de> de::MapAccess<'de> for Members<'de> {
    type Error = Mismatch;

    fn next_key_seed<K: DeserializeSeed<'de>>(
        &mut self,
        seed: K,
    ) -> Result<Option<K::Value>, Mismatch> {
        for group in &mut self.groups {
            let name = group.name.as_str();
            if self.names.contains(&name) {
                self.current =
                    Some(Member::Group(FieldStruct { groups: &group.groups, ..self.of }));
                return seed.deserialize(name.into_deserializer()).map(Some);
            }
        }
        for (at, field) in &mut self.fields {
            let name = field.name();
            if self.names.contains(&name) && (self.of.included)(field) {
                self.current = Some(Member::Field(FieldValue { id: FieldId(at), field }));
                return seed.deserialize(name.into_deserializer()).map(Some);
            }
        }
        Ok(None)
    }

    fn next_value_seed<V: DeserializeSeed<'de>>(&mut self, seed: V) -> Result<V::Value, Mismatch> {
        let value = match self.current.take().expect("serde asks for a name before its value") {
            Member::Group(group) => return seed.deserialize(group),
            Member::Field(value) => value,
        };
        seed.deserialize(value).map_err(|mismatch| match mismatch {
            Mismatch::Expected(expected) => {
                Mismatch::Located(value.field.refuse(Code::InvalidRequest, &expected))
            }
            other => other,
        })
    }
}

/// The deserializer of one field's value.
#[derive(Clone, Copy)]
struct FieldValue<'de> {
    id: FieldId,
    field: &'de RawField,
}

impl<'de> FieldValue<'de> {
    fn json(self) -> serde_json::Deserializer<SliceRead<'de>> {
        serde_json::Deserializer::from_slice(&self.field.json)
    }
}

impl<'de> Deserializer<'de> for FieldValue<'de> {
    type Error = Mismatch;

    /// The value is there, since a field that is null has been dropped.
    fn deserialize_option<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        visitor.visit_some(self)
    }

    fn deserialize_unit_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        visitor.visit_unit()
    }

    /// The only value that is a struct is a `Given`.
    fn deserialize_struct<V: Visitor<'de>>(
        self,
        _name: &'static str,
        _names: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        visitor.visit_seq(IdAndValue { id: Some(self.id), value: self })
    }

    fn deserialize_newtype_struct<V: Visitor<'de>>(
        self,
        name: &'static str,
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        self.json().deserialize_newtype_struct(name, visitor).map_err(de::Error::custom)
    }

    fn deserialize_enum<V: Visitor<'de>>(
        self,
        name: &'static str,
        variants: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mismatch> {
        self.json().deserialize_enum(name, variants, visitor).map_err(de::Error::custom)
    }

    fn deserialize_any<V: Visitor<'de>>(self, visitor: V) -> Result<V::Value, Mismatch> {
        self.json().deserialize_any(visitor).map_err(de::Error::custom)
    }

    forward_to_deserialize_any! {
        bool i8 i16 i32 i64 i128 u8 u16 u32 u64 u128 f32 f64 char str string bytes byte_buf
        unit seq tuple tuple_struct map identifier ignored_any
    }
}

/// The two members of a `Given`, in their order.
struct IdAndValue<'de> {
    /// The id, until it has been taken.
    id: Option<FieldId>,
    value: FieldValue<'de>,
}

impl<'de> de::SeqAccess<'de> for IdAndValue<'de> {
    type Error = Mismatch;

    fn next_element_seed<T: DeserializeSeed<'de>>(
        &mut self,
        seed: T,
    ) -> Result<Option<T::Value>, Mismatch> {
        match self.id.take() {
            Some(FieldId(index)) => seed.deserialize(index.into_deserializer()).map(Some),
            None => seed.deserialize(self.value).map(Some),
        }
    }
}
