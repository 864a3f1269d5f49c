//! The fields of a request as text: the members of its JSON body, and then its options.

use std::borrow::Cow;

use bytes::Bytes;
use strum::IntoEnumIterator;

use super::{Declaration, Input, Limits, Operation, Options, Usage};
use crate::budget::Budget;
use crate::error::{Cause, Code, Error, Result, quote};
use crate::format;
use crate::format::json::{self, Rows};

/// It holds the body, which may be as large as the reply will be, so it is dropped early.
pub struct Fields {
    pub body: Bytes,
    /// `None` if the body is a file, or empty.
    json: Option<json::Body>,
    options: Options,
    pub operation: Operation,
    pub may_have_lost_line_breaks: bool,
    pub is_batch_line: bool,
    pub limits: Limits,
    pub budget: Budget,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Body,
    Option,
}

#[derive(Clone)]
pub struct Field<'a> {
    pub name: Cow<'a, str>,
    /// JSON if it comes from the body, and else plain text.
    pub text: &'a str,
    pub origin: Origin,
}

impl Fields {
    pub fn read(input: Input, operation: Operation) -> Result<Self> {
        let Input { mut body, options, may_have_lost_line_breaks, is_batch_line, limits, budget } =
            input;
        let mut syntax = Syntax::of(&body, &budget)?;
        if !matches!(syntax, Syntax::Json(_))
            && let Some(inside) = format::unwrap(&body, &budget)?
        {
            body = Bytes::from_owner(inside);
            syntax = Syntax::of(&body, &budget)?;
        }
        let json = match syntax {
            Syntax::Json(json) => Some(json),
            Syntax::Brackets(fault) => excuse_a_matrix(&body, fault, &budget).map(|()| None)?,
            Syntax::Other => None,
        };
        Ok(Self {
            body,
            json,
            options,
            operation,
            may_have_lost_line_breaks,
            is_batch_line,
            limits,
            budget,
        })
    }

    pub fn is_json(&self) -> bool {
        self.json.is_some()
    }

    /// The board, which the JSON reader packed into bits as it passed.
    pub fn take_board(&mut self) -> Option<Result<Rows>> {
        self.json.as_mut()?.board.take()
    }

    /// In order, so that a later one wins.
    pub fn all(&self) -> Result<Vec<Field<'_>>> {
        let members = self.json.iter().flat_map(|json| json.members(&self.body));
        let in_body = members.map(|member| {
            member.map(|(name, text)| Field {
                name: json::unquoted(name),
                text,
                origin: Origin::Body,
            })
        });
        let options = self.options.iter();
        let options = options
            .map(|(name, text)| Ok(Field { name: name.into(), text, origin: Origin::Option }));
        in_body.chain(options).collect()
    }

    pub fn has(&self, name: &str, origin: Origin) -> bool {
        let is_it =
            |field: &Field| field.name == name && field.origin == origin && !field.is_null();
        self.all().is_ok_and(|all| all.iter().any(is_it))
    }

    /// Only replies have a `population`.
    pub fn is_reply(&self) -> bool {
        self.has("population", Origin::Body)
    }

    /// Gives an error the place of the field that counts for `name`.
    pub fn locate(&self, name: &str, error: Error) -> Error {
        let all = self.all().unwrap_or_default();
        match all.iter().rfind(|field| field.name == name) {
            Some(field) => field.locate(error),
            None => error,
        }
    }

    /// Refuses the first field that is unknown, meant for another operation, or repeated.
    pub fn check_names(&self, all: &[Field]) -> Result<()> {
        (0..all.len()).try_for_each(|at| {
            self.check_name(&all[at], &all[..at]).map_err(|error| all[at].locate(error))
        })
    }

    fn check_name(&self, field: &Field, earlier: &[Field]) -> Result<()> {
        let (name, operation) = (&*field.name, self.operation.name());
        let refuse = |detail: String| Code::InvalidRequest.because(detail);
        let declaration = self.operation.field(name);
        let takes_a_matrix = |own: &Declaration| matches!(own.usage, Usage::BodyOnly | Usage::Echo);
        if field.is_matrix() && !declaration.is_some_and(takes_a_matrix) && name != "pattern" {
            return Err(refuse(format!(
                "{} holds a matrix. Name it `board`, or `cells` if it lists live cells as [x, y].",
                quote(name)
            )));
        }
        if declaration.is_none() {
            let owners = Operation::iter().filter(|other| other.field(name).is_some());
            let owners: Vec<_> = owners.map(Operation::name).collect();
            let known = self.operation.fields().iter().filter(|known| known.usage != Usage::Echo);
            let known: Vec<_> = known.map(|known| &*known.name).collect();
            if owners.is_empty() {
                let hint = nearest(name, &known).map(|near| format!(" Did you mean `{near}`?"));
                let (name, hint) = (quote(name), hint.unwrap_or_default());
                let error = refuse(format!("The request has an unknown field {name}.{hint}"));
                return Err(error.caused_by(Cause::UnknownField { operation, known }));
            } else if !field.is_null() {
                let error = refuse(format!("`{name}` is not an option of {operation}."));
                let name = name.to_owned();
                return Err(error.caused_by(Cause::ForeignOption {
                    name,
                    operation,
                    owners,
                    known,
                }));
            }
        }
        if earlier.iter().any(|other| other.name == name && other.origin == field.origin) {
            return Err(refuse(format!("The request has `{name}` twice. Keep one.")));
        }
        if field.origin == Origin::Option
            && declaration.is_some_and(|own| own.usage == Usage::BodyOnly)
        {
            return Err(refuse(format!(
                "`{name}` goes in the body. Elsewhere, use `pattern` or `soup`."
            )));
        }
        Ok(())
    }
}

/// The known name that is most like `name`, if any is at all.
fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let name: String = name.chars().take(32).flat_map(char::to_lowercase).collect();
    let likenesses = known.iter().map(|known| (strsim::jaro(&name, known), *known));
    likenesses.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 > 0.7).map(|best| best.1)
}

enum Syntax {
    Json(json::Body),
    /// It starts as JSON does, and has this fault. Pasted text may do that, but an object may not.
    Brackets(Error),
    Other,
}

impl Syntax {
    fn of(body: &[u8], budget: &Budget) -> Result<Self> {
        if !json::is_json(body, budget)? {
            return Ok(Self::Other);
        }
        match json::Body::read(body, budget) {
            Err(fault) if fault.code == Code::Malformed && !json::is_object(body, budget)? => {
                Ok(Self::Brackets(fault))
            }
            json => json.map(Self::Json),
        }
    }
}

/// Passes a body that is broken as JSON, if it is a matrix as programs print one.
fn excuse_a_matrix(body: &[u8], fault: Error, budget: &Budget) -> Result<()> {
    match format::check_matrix(body, budget) {
        Ok(true) => Ok(()),
        Err(error) if !error.code.is_about_input() => Err(error),
        Err(error) if fault.cause.is_none() => {
            Err(Code::Malformed.because(format!("{fault} Nor is it a program's matrix. {error}")))
        }
        _ => Err(fault),
    }
}

impl Field<'_> {
    /// Null is the same as absent.
    pub fn is_null(&self) -> bool {
        self.origin == Origin::Body && self.text == "null"
    }

    fn is_matrix(&self) -> bool {
        let rows = self.text.strip_prefix('[').filter(|_| self.origin == Origin::Body);
        rows.is_some_and(|rows| rows.trim_ascii_start().starts_with('['))
    }

    /// Gives an error the place of this field.
    pub fn locate(&self, error: Error) -> Error {
        const LONGEST_POINTER: usize = 64;
        match self.origin {
            Origin::Option => error.in_an_option(),
            Origin::Body if self.name.len() > LONGEST_POINTER => error,
            Origin::Body => {
                error.at(format!("/{}", self.name.replace('~', "~0").replace('/', "~1")))
            }
        }
    }
}
