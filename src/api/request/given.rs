//! What can be asked of a request about a [`Given`] field: its name, its text and its errors.

use std::borrow::Cow;

use bytes::Bytes;

use super::Request;
use super::field::{FieldId, Given, Origin, RawField};
use super::values::{JsonCells, LongText, Window};
use crate::error::{Code, Error, Result};
use crate::format::json;
use crate::geometry::Rect;
use crate::rule::{Spelling, Suffix};
use crate::surface::Surface;

/// What a request's `rule` says.
#[derive(Clone, Copy)]
pub struct RequestedRule {
    pub spelling: Spelling,
    /// The surface that a suffix such as `:T30,20` names.
    pub suffix: Option<Surface>,
}

impl Request {
    pub(super) fn raw(&self, id: FieldId) -> &RawField {
        &self.fields[id.0]
    }

    pub(super) fn is_in_query<T>(&self, field: Option<Given<T>>) -> bool {
        field.is_some_and(|field| self.raw(field.id).origin == Origin::Query)
    }

    /// `field`, unless it comes from the query.
    pub(super) fn if_in_body<T>(&self, field: Option<Given<T>>) -> Option<Given<T>> {
        field.filter(|field| self.raw(field.id).origin == Origin::Body)
    }

    pub fn name_of<T>(&self, field: Given<T>) -> &'static str {
        self.raw(field.id).name()
    }

    /// A short value as text, without any quotes round it.
    pub fn text_of<T>(&self, field: Given<T>) -> Cow<'_, str> {
        self.raw(field.id).text()
    }

    pub fn json_of(&self, field: Given<JsonCells>) -> &[u8] {
        &self.raw(field.id).json
    }

    /// An `invalid_request` at the place of `field`.
    pub fn refuse<T>(&self, field: Given<T>, detail: impl Into<String>) -> Error {
        self.raw(field.id).locate(Code::InvalidRequest.because(detail))
    }

    /// Gives any other error the place of `field`.
    pub fn locate<T>(&self, field: Given<T>, error: Error) -> Error {
        self.raw(field.id).locate(error)
    }

    /// The error for a value outside a `range` that limits all numbers of its kind.
    pub fn out_of_range<T>(&self, field: Given<T>, range: &str) -> Error {
        self.raw(field.id).refuse(Code::TooLarge, &format!("within {range}"))
    }

    /// The error for a size or a position that no coordinates can hold.
    pub fn beyond_coordinates<T>(&self, field: Given<T>) -> Error {
        self.out_of_range(field, "the coordinate range of -4e18 to 4e18")
    }

    /// The rectangle of a `window`, if the request has one.
    pub fn read_window(&self, field: Option<Given<Window>>) -> Result<Option<Rect>> {
        let Some(field) = field else { return Ok(None) };
        let Window(area) = field.value;
        if !area.is_addressable() {
            return Err(self.beyond_coordinates(field));
        }
        Ok(Some(area))
    }

    /// Parses a `rule`, if the request has one.
    pub fn read_rule(&self, field: Option<Given<LongText>>) -> Result<Option<RequestedRule>> {
        let Some(field) = field else { return Ok(None) };
        self.read_string(field, |text| {
            let text = String::from_utf8_lossy(&text);
            let spelling = Spelling::parse(&text)?;
            let suffix = Suffix::parse(&text)?;
            Ok(Some(RequestedRule { spelling, suffix }))
        })
    }

    /// Gives `read` the text of a string of any length, and gives its errors the field's place.
    pub fn read_string<T, Parsed>(
        &self,
        field: Given<T>,
        read: impl FnOnce(Bytes) -> Result<Parsed>,
    ) -> Result<Parsed> {
        let field = self.raw(field.id);
        let text = match json::string(&field.json, &self.budget) {
            Ok(Some(text)) => text,
            Ok(None) => return Err(field.refuse(Code::InvalidRequest, "a string")),
            Err(error) if error.code == Code::Malformed => {
                let preface = format!("`{}` is not valid JSON.", field.name());
                return Err(field.locate(error.prefaced(&preface)));
            }
            Err(error) => return Err(error),
        };
        read(text).map_err(|error| {
            let is_in_the_body = field.origin == Origin::Body && error.code.is_about_request();
            if is_in_the_body { field.locate(error) } else { error }
        })
    }
}
