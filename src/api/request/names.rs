//! Matching the names in a request to the fields of its operation.
//!
//! A name that is unknown, repeated or in the wrong place is an error, with a suggestion.

use bytes::Bytes;

use super::field::{Origin, RawField};
use super::signature::{Declaration, Signature, Usage};
use crate::error::{Cause, Code, Error, Result, quote};
use crate::format::json;

/// The most bytes in a short value. No word, number or list of numbers is longer.
const LONGEST_SHORT_VALUE: usize = 64 << 10;

/// The names that a request may use.
#[derive(Clone, Copy)]
pub struct Names {
    /// The signature of the request's operation.
    pub own: &'static Signature,
    /// The signatures of all operations, since a name may belong to another.
    pub all: &'static [Signature],
}

impl Names {
    /// Adds the fields of a JSON body to `fields`, except those that are null.
    pub fn add_body(self, body: &[(String, Bytes)], fields: &mut Vec<RawField>) -> Result<()> {
        for (at, (name, json)) in body.iter().enumerate() {
            let earlier = &body[..at];
            let field = self.field_of_body(name, json, earlier);
            fields.extend(field.map_err(|error| Origin::Body.locate(name, error))?);
        }
        Ok(())
    }

    /// Adds the fields of a query to `fields`.
    pub fn add_query(self, query: &[(String, String)], fields: &mut Vec<RawField>) -> Result<()> {
        for (at, (name, text)) in query.iter().enumerate() {
            let earlier = &query[..at];
            let field = self.field_of_query(name, text, earlier);
            fields.push(field.map_err(|error| Origin::Query.locate(name, error))?);
        }
        Ok(())
    }

    fn field_of_body(
        self,
        name: &str,
        json: &Bytes,
        earlier: &[(String, Bytes)],
    ) -> Result<Option<RawField>> {
        let declaration = self.own.field(name);
        // A matrix in `window` is two corners, which its own error corrects.
        let may_be_a_misnamed_board =
            name != "window" && declaration.is_none_or(Declaration::is_short);
        if is_matrix(json) && may_be_a_misnamed_board && self.own.takes_cells() {
            return Err(Code::InvalidRequest.because(format!(
                "{} holds a matrix. Name it `board`, or `cells` if it lists live cells as [x, y].",
                quote(name)
            )));
        }
        check_not_repeated(name, earlier)?;
        // Null is the same as absent, even for a field of another operation.
        if **json == *b"null" && self.owners(name).next().is_some() {
            return Ok(None);
        }
        let declaration = declaration.ok_or_else(|| self.unknown(name))?;
        check_length(declaration, json)?;
        let as_given = json.clone();
        let json = respelt_word(declaration, json).unwrap_or_else(|| json.clone());
        Ok(Some(RawField { declaration, json, as_given, origin: Origin::Body }))
    }

    fn field_of_query(
        self,
        name: &str,
        text: &str,
        earlier: &[(String, String)],
    ) -> Result<RawField> {
        let declaration = self.own.field(name).ok_or_else(|| self.unknown(name))?;
        check_not_repeated(name, earlier)?;
        if declaration.usage == Usage::Cells {
            let detail = format!("`{name}` goes in the body. Elsewhere, use `pattern` or `soup`.");
            return Err(Code::InvalidRequest.because(detail));
        }
        if declaration.usage == Usage::Echo && !declaration.is_tolerated_in_the_query() {
            return Err(self.only_in_replies(declaration));
        }
        check_length(declaration, text.as_bytes())?;
        Ok(RawField {
            declaration,
            json: query_value_as_json(declaration, text),
            as_given: Bytes::copy_from_slice(text.as_bytes()),
            origin: Origin::Query,
        })
    }

    /// The names of the operations that take a field.
    fn owners(self, name: &str) -> impl Iterator<Item = &'static str> {
        let owners = self.all.iter().filter(|signature| signature.field(name).is_some());
        owners.map(|signature| signature.name)
    }

    /// The error for a field of replies in the query. It names the option that was probably meant.
    fn only_in_replies(self, field: &Declaration) -> Error {
        let advice = match field.meant_option() {
            None => "Remove it: analyze gives it wherever it applies.".to_owned(),
            Some(meant) if self.own.field(meant).is_some() => format!("Did you mean `{meant}`?"),
            Some(meant) => {
                let owners = Vec::from_iter(self.owners(meant)).join(" or ");
                format!("Did you mean `{meant}`, which is an option of {owners}?")
            }
        };
        let detail = format!("`{}` is a field of replies, and not an option. {advice}", field.name);
        Code::InvalidRequest.because(detail)
    }

    /// The error for a name that the operation does not take.
    fn unknown(self, name: &str) -> Error {
        let operation = self.own.name;
        let known = self.own.fields.iter().filter(|field| field.usage != Usage::Echo);
        let known: Vec<_> = known.map(|field| field.name.as_str()).collect();
        let owners: Vec<_> = self.owners(name).collect();
        if !owners.is_empty() {
            let cause = Cause::ForeignOption { name: name.to_owned(), operation, owners, known };
            let detail = format!("`{name}` is not an option of {operation}.");
            return Code::InvalidRequest.because(detail).caused_by(cause);
        }
        let mut detail = format!("The request has an unknown field {}.", quote(name));
        if let Some(nearest) = nearest(name, &known) {
            detail += &format!(" Did you mean `{nearest}`?");
        }
        Code::InvalidRequest.because(detail).caused_by(Cause::UnknownField { operation, known })
    }
}

fn is_matrix(json: &[u8]) -> bool {
    json.strip_prefix(b"[").is_some_and(|rest| rest.trim_ascii_start().starts_with(b"["))
}

fn check_not_repeated<T>(name: &str, earlier: &[(String, T)]) -> Result<()> {
    if earlier.iter().any(|(other, _)| other == name) {
        let detail = format!("The request has `{name}` twice. Keep one.");
        return Err(Code::InvalidRequest.because(detail));
    }
    Ok(())
}

fn check_length(field: &Declaration, value: &[u8]) -> Result<()> {
    if field.is_short() && value.len() > LONGEST_SHORT_VALUE {
        let detail = format!("`{}` is {}, which is far too long for it.", field.name, quote(value));
        return Err(Code::InvalidRequest.because(detail));
    }
    Ok(())
}

/// The choice that `word` names, in any letter case.
fn find_choice<'a>(field: &'a Declaration, word: &str) -> Option<&'a str> {
    field.choices.iter().map(String::as_str).find(|choice| choice.eq_ignore_ascii_case(word))
}

/// The JSON of the choice that a body's value names, if the body spells it otherwise.
fn respelt_word(field: &Declaration, json: &[u8]) -> Option<Bytes> {
    if field.choices.is_empty() {
        return None;
    }
    let word = json::unquoted(str::from_utf8(json).ok()?);
    let choice = find_choice(field, &word)?;
    if choice == word { None } else { Some(json_string(choice)) }
}

/// The text of a query's value as the JSON that a body would have. A number stays a string, which
/// every numeric type reads.
fn query_value_as_json(field: &Declaration, text: &str) -> Bytes {
    match field.usage {
        Usage::Switch if text.eq_ignore_ascii_case("true") => Bytes::from_static(b"true"),
        Usage::Switch if text.eq_ignore_ascii_case("false") => Bytes::from_static(b"false"),
        // A query turns a plus into a blank, as in `+5`, `1e+6` and `D4_+2`.
        Usage::Value if !field.choices.is_empty() => {
            let word = text.trim_start().replace(' ', "+");
            json_string(find_choice(field, &word).unwrap_or(text))
        }
        Usage::Value if text.contains(' ') => {
            json_string(&text.trim_start().to_ascii_lowercase().replace("e ", "e+"))
        }
        _ => json_string(text),
    }
}

fn json_string(text: &str) -> Bytes {
    serde_json::to_vec(text).expect("a string is always valid JSON").into()
}

/// The known name that is most like `name`, of those that are near it.
fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let name: String = name.chars().take(32).flat_map(char::to_lowercase).collect();
    let likeness = |known: &str| strsim::jaro(&name, known);
    let near = known.iter().copied().filter(|known| is_near(&name, known));
    near.max_by(|a, b| likeness(a).total_cmp(&likeness(b)))
}

/// Whether `name` is `known` mistyped (`heigth`), shortened (`gens`) or added to (`n_generations`).
fn is_near(name: &str, known: &str) -> bool {
    let is_mistyped = 3 * strsim::damerau_levenshtein(name, known) <= known.len();
    let stem = name.strip_suffix('s').unwrap_or(name);
    let is_shortened = stem.len() >= 3 && known.starts_with(stem);
    let is_added_to = known.len() >= 4 && name.contains(known);
    is_mistyped || is_shortened || is_added_to
}
