//! A request whose fields have been found, and what can be asked of it about a [`Given`] field.

use std::borrow::Cow;

use bytes::Bytes;

use super::field::{FieldId, Given, Origin, RawField};
use super::input::{Body, Delivery, Input, Limits};
use super::names::Names;
use super::signature::Signature;
use super::values::{JsonCells, LongText, Window};
use crate::budget::Budget;
use crate::error::{Cause, Code, Error, Result};
use crate::format::json::{self, Object, Rows};
use crate::format::{self, File};
use crate::geometry::Rect;
use crate::rule::{Spelling, Suffix};
use crate::surface::Surface;

/// A request whose body has been read and whose names have been checked.
///
/// Its method `deserialize` is in [`super::precedence`], since it decides between the query and the body.
///
/// It holds the body, which may be as large as the reply will be. So drop it before the run.
pub struct Request {
    /// The fields of the body, and then those of the query. None is null or unknown.
    pub(super) fields: Vec<RawField>,
    /// The rows of `board`, which the JSON reader packed into bits as it passed them.
    pub board: Option<Result<Rows>>,
    /// The text of the body, whether that is JSON or a pattern file. There is none if the body is a
    /// board that was read before.
    pub body: Option<File>,
    /// Whether the body consists of fields, as JSON does, and so is not a pattern file.
    pub body_has_fields: bool,
    pub signature: &'static Signature,
    pub delivery: Delivery,
    pub may_reply_npy: bool,
    pub limits: Limits,
    pub budget: Budget,
}

/// What a request's `rule` says.
#[derive(Clone, Copy)]
pub struct RequestedRule {
    pub spelling: Spelling,
    /// The surface that a suffix such as `:T30,20` names.
    pub suffix: Option<Surface>,
}

impl Request {
    /// Reads the input of the operation that has `signature`, which is one of `all`.
    pub fn read(
        input: Input,
        signature: &'static Signature,
        all: &'static [Signature],
    ) -> Result<Self> {
        let Input { body, options, delivery, may_reply_npy, limits, budget } = input;
        let (file, object) = match body {
            Body::Board(board) => (None, Some(Object::of_board(Ok(Rows::of_grid(board))))),
            Body::Bytes(bytes) => {
                let text = format::decode(bytes, limits.max_body, &budget)?;
                let file = File::recognise(text, &budget)?;
                let is_in_a_batch = delivery == Delivery::InABatch;
                let object = if is_in_a_batch { file.strict_object()? } else { file.object()? };
                (Some(file), object)
            }
        };
        let body_has_fields = object.is_some();
        let Object { fields: in_body, board } = object.unwrap_or_default();

        let names = Names { own: signature, all };
        let mut fields = Vec::with_capacity(in_body.len() + options.len());
        names.add_body(&in_body, &mut fields)?;
        names.add_query(&options, &mut fields)?;

        let request = Self {
            fields,
            board,
            body: file,
            body_has_fields,
            signature,
            delivery,
            may_reply_npy: may_reply_npy && signature.gives_arrays,
            limits,
            budget,
        };
        request.check_kind_of_body()?;
        Ok(request)
    }

    /// Refuses a request with nothing in it if the operation needs cells, and a file if it does not.
    fn check_kind_of_body(&self) -> Result<()> {
        if self.body_has_fields {
            return Ok(());
        }
        let has_a_file = self.pattern_file().is_some();
        let takes_cells = self.signature.takes_cells();
        if takes_cells && !has_a_file && self.fields.is_empty() {
            return Err(Self::no_input());
        }
        if has_a_file && !takes_cells {
            return Err(Code::InvalidRequest.because(format!(
                "{} takes no pattern. Give it a JSON object of options, or no input.",
                self.signature.name
            )));
        }
        Ok(())
    }

    /// The error for a request that needs a body, and has none.
    pub fn no_input() -> Error {
        Code::Malformed.because("The input is empty.").caused_by(Cause::NoInput)
    }

    /// The body, if it is neither JSON nor blank.
    pub fn pattern_file(&self) -> Option<&File> {
        if self.body_has_fields {
            return None;
        }
        self.body.as_ref().filter(|file| !file.is_blank())
    }

    pub(super) fn raw(&self, id: FieldId) -> &RawField {
        &self.fields[id.0]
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
    pub fn read_string<T, Read>(
        &self,
        field: Given<T>,
        read: impl FnOnce(Bytes) -> Result<Read>,
    ) -> Result<Read> {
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
