//! One field of a request, before and after it has its type.

use std::borrow::Cow;

use bytes::Bytes;
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde::Deserialize;

use super::signature::Declaration;
use crate::error::{Code, Error, quote};
use crate::format::json;

/// A field's value, and which field gave it. An option needs this type if a check after
/// deserializing may refuse it, so that the error can name the field and give its JSON Pointer.
#[derive(Clone, Copy, Deserialize)]
pub struct Given<T> {
    pub(super) id: FieldId,
    pub value: T,
}

impl<T> Given<T> {
    /// The same field with another `value`, such as one that was worked out from its own.
    pub fn with<Other>(&self, value: Other) -> Given<Other> {
        Given { id: self.id, value }
    }
}

impl<T: JsonSchema> JsonSchema for Given<T> {
    fn schema_name() -> Cow<'static, str> {
        format!("Given_{}", T::schema_name()).into()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        T::json_schema(generator)
    }
}

/// The index of a field among those of its request.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(transparent)]
pub(super) struct FieldId(pub usize);

/// A field whose name is known, and whose value is still text.
pub(super) struct RawField {
    pub declaration: &'static Declaration,
    /// The value as JSON, even if it came in the query. A word is spelt as it is declared.
    pub json: Bytes,
    /// The value as it was written, which is what errors quote.
    pub as_given: Bytes,
    pub origin: Origin,
}

impl RawField {
    pub fn name(&self) -> &'static str {
        &self.declaration.name
    }

    /// A short value, without any quotes round it.
    pub fn text(&self) -> Cow<'_, str> {
        json::unquoted(str::from_utf8(&self.json).unwrap_or_default())
    }

    /// Gives an error the place of this field.
    pub fn locate(&self, error: Error) -> Error {
        self.origin.locate(self.name(), error)
    }

    /// The error for a value that is not what is `expected`.
    pub fn refuse(&self, code: Code, expected: &str) -> Error {
        let expected = self.declaration.words().unwrap_or_else(|| expected.into());
        let value = quote(&self.as_given);
        self.locate(code.because(format!("`{}` is {value}, but must be {expected}.", self.name())))
    }
}

/// Where a field was given.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Origin {
    Body,
    Query,
}

impl Origin {
    /// Gives an error the place of the field that the request calls `name`.
    pub fn locate(self, name: &str, error: Error) -> Error {
        const LONGEST_POINTER: usize = 64;
        match self {
            Self::Query => error.in_an_option(),
            Self::Body if name.len() > LONGEST_POINTER => error,
            Self::Body => error.at(format!("/{}", name.replace('~', "~0").replace('/', "~1"))),
        }
    }
}
