//! A request's fields, from its JSON body and from its options. serde turns them into types.

pub mod declaration;
pub mod input;
mod names;
pub mod values;

use std::any::TypeId;
use std::borrow::Cow;

use bytes::Bytes;
use serde::de::DeserializeOwned;
use serde::de::value::MapDeserializer;
use serde_json::value::RawValue;

use super::state::source;
use super::{Declaration, Delivery, Input, Limits, Operation};
use crate::budget::Budget;
use crate::error::{Cause, Code, Error, Result, quote};
use crate::format::json::{self, Object, Rows};
use crate::format::{self, File};

/// It holds the body, which may be as large as the reply will be, so it is dropped early.
pub struct Request {
    /// The body's, and then the options, which win. None is null, unknown or repeated.
    pub fields: Vec<Field>,
    /// The board, which the JSON reader packed into bits as it passed.
    pub board: Option<Result<Rows>>,
    /// The body. If it is JSON, all of it is in the two above.
    pub file: File,
    pub is_json: bool,
    pub delivery: Delivery,
    pub operation: Operation,
    pub may_reply_npy: bool,
    pub limits: Limits,
    pub budget: Budget,
}

pub struct Field {
    pub declaration: &'static Declaration,
    /// The value as it is read, in which the letter case of a word is gone.
    pub json: Bytes,
    /// The value as it was written, which errors quote: JSON in a body, and text in an option.
    pub as_given: Bytes,
    pub origin: Origin,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Body,
    Option,
}

impl Request {
    /// Reads the body, and checks the names of the fields. [`Self::options`] gives them their types.
    pub fn deserialize(input: Input, operation: Operation) -> Result<Self> {
        let Input { body, options, delivery, may_reply_npy, limits, budget } = input;
        let file = File::recognise(format::decode(body, limits.max_body, &budget)?, &budget)?;
        if options.is_empty() {
            source::check_not_empty(&file)?;
        }
        let object =
            if delivery == Delivery::InABatch { file.strict_object()? } else { file.object()? };
        let is_json = object.is_some();
        let Object { fields: in_body, board } = object.unwrap_or_default();

        let mut fields = names::declare(in_body, Origin::Body, operation)?;
        let options = options.iter().map(|(name, text)| (name.clone(), Bytes::from(text.clone())));
        fields.extend(names::declare(options.collect(), Origin::Option, operation)?);
        let request = Self {
            fields,
            board,
            file,
            is_json,
            delivery,
            operation,
            may_reply_npy,
            limits,
            budget,
        };
        match operation.fields().iter().find(|own| own.is_required && !request.has(&own.name)) {
            None => Ok(request),
            Some(Declaration { name, .. }) => Err(Code::InvalidRequest
                .because(format!("{} needs `{name}`.", operation.name()))
                .caused_by(Cause::MissingOption { name, operation: operation.name() })),
        }
    }

    /// A group of options, such as those of the output.
    pub fn options<T: DeserializeOwned + 'static>(&self) -> Result<T> {
        let wins =
            |field: &&Field| self.field(field.name()).is_some_and(|won| won.origin == field.origin);
        deserialize(self, wins)
    }

    /// The same, as the body alone gives it.
    pub fn options_in_body<T: DeserializeOwned + 'static>(&self) -> Result<T> {
        deserialize(self, |field| field.origin == Origin::Body)
    }

    /// The field that counts for `name`.
    pub fn field(&self, name: &str) -> Option<&Field> {
        self.fields.iter().rfind(|field| field.name() == name)
    }

    pub fn field_from(&self, name: &str, origin: Origin) -> Option<&Field> {
        self.fields.iter().find(|field| field.origin == origin && field.name() == name)
    }

    pub fn has(&self, name: &str) -> bool {
        self.field(name).is_some()
    }

    pub fn has_option(&self, name: &str) -> bool {
        self.field_from(name, Origin::Option).is_some()
    }

    /// Only replies have a `population`.
    pub fn is_reply(&self) -> bool {
        self.field_from("population", Origin::Body).is_some()
    }

    /// Gives an error the place of the field that counts for `name`.
    pub fn locate(&self, name: &str, error: Error) -> Error {
        match self.field(name) {
            Some(field) => field.origin.locate(name, error),
            None => error,
        }
    }
}

fn deserialize<'a, T: DeserializeOwned + 'static>(
    request: &'a Request,
    counts: impl Fn(&&'a Field) -> bool + Clone,
) -> Result<T> {
    let is_of_the_group = |own: &Declaration| own.group == TypeId::of::<T>() && own.is_short();
    let fields =
        request.fields.iter().filter(|field| is_of_the_group(field.declaration)).filter(counts);
    let entries = fields.clone().map(|field| {
        (field.name(), serde_json::from_slice::<&RawValue>(&field.json).unwrap_or(RawValue::NULL))
    });
    // Tracking the path is slow, and so is left to a second try.
    let tracked = |_| serde_path_to_error::deserialize(MapDeserializer::new(entries.clone()));
    T::deserialize(MapDeserializer::new(entries.clone())).or_else(tracked).map_err(|error| {
        let (name, error): (_, serde_json::Error) = (error.path().to_string(), error.into_inner());
        match fields.clone().find(|field| field.name() == name) {
            Some(field) => field.refuse(Code::InvalidRequest, &error.to_string()),
            None => Code::Internal.because(format!("A request could not be read: {error}.")),
        }
    })
}

impl Field {
    pub fn name(&self) -> &'static str {
        &self.declaration.name
    }

    /// A short value, without any quotes round it.
    pub fn text(&self) -> Cow<'_, str> {
        json::unquoted(str::from_utf8(&self.json).unwrap_or_default())
    }

    /// Gives `read` the text of a string of any length, and its faults the place of this field.
    pub fn read_string<T>(
        &self,
        budget: &Budget,
        read: impl FnOnce(Bytes) -> Result<T>,
    ) -> Result<T> {
        let text = json::string(&self.json, budget).map_err(|error| match error.code {
            Code::Malformed => {
                let error = error.prefaced(&format!("`{}` is not valid JSON.", self.name()));
                self.origin.locate(self.name(), error)
            }
            _ => error,
        })?;
        read(text.ok_or_else(|| self.refuse(Code::InvalidRequest, "a string"))?).map_err(|error| {
            let is_in_the_body = self.origin == Origin::Body && error.code.is_about_request();
            if is_in_the_body { self.origin.locate(self.name(), error) } else { error }
        })
    }

    /// The error for a value that is not what is `expected`.
    pub fn refuse(&self, code: Code, expected: &str) -> Error {
        let expected = self.declaration.words().unwrap_or_else(|| expected.into());
        let value = quote(&self.as_given);
        let detail = format!("`{}` is {value}, but must be {expected}.", self.name());
        self.origin.locate(self.name(), code.because(detail))
    }
}

impl Origin {
    /// Gives an error the place of the field `name`.
    pub fn locate(self, name: &str, error: Error) -> Error {
        const LONGEST_POINTER: usize = 64;
        match self {
            Self::Option => error.in_an_option(),
            Self::Body if name.len() > LONGEST_POINTER => error,
            Self::Body => error.at(format!("/{}", name.replace('~', "~0").replace('/', "~1"))),
        }
    }
}
