//! From the bytes of a request to typed fields.
//!
//! 1. [`Request::read`] finds the fields of the body and of the query, and checks their names
//!    against the operation's [`Signature`].
//! 2. [`Request::deserialize`] gives them their types, as the struct that the operation declares.
//! 3. [`precedence`] decides what counts where the query, the body and a file all have a say.
//!
//! "The query" is whatever comes beside the body. On the command line, that is the flags.

pub mod claims;
mod deserializer;
mod field;
mod given;
mod input;
mod names;
pub mod precedence;
mod setting;
mod signature;
pub mod state_fields;
pub mod values;

pub use field::Given;
use field::RawField;
pub use input::{Body, Delivery, Input, Limits, Options};
use names::Names;
pub use setting::Size;
pub use signature::{Declaration, Signature, Usage};

use crate::budget::Budget;
use crate::error::{Cause, Code, Error, Result};
use crate::format::json::{Object, Rows};
use crate::format::{self, File};

/// A request whose body has been read and whose names have been checked.
///
/// Its method `deserialize` is in [`precedence`], since it decides between the query and the body.
///
/// It holds the body, which may be as large as the reply will be. So drop it before the run.
pub struct Request {
    /// The fields of the body, and then those of the query. None is null or unknown.
    fields: Vec<RawField>,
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
}
