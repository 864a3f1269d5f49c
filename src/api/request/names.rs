//! The names of a request's fields. One that is unknown or repeated is an error, with a suggestion.

use bytes::Bytes;
use strum::IntoEnumIterator;

use super::{Field, Origin};
use crate::api::{Declaration, Operation, Usage};
use crate::error::{Cause, Code, Error, Result, quote};

/// No word, number or list of numbers is longer.
const LONGEST_SHORT_VALUE: usize = 64 << 10;

/// Gives each field its declaration, and drops those that are null. A value is JSON if it is from
/// the body, and else text.
pub fn declare(
    given: Vec<(String, Bytes)>,
    origin: Origin,
    operation: Operation,
) -> Result<Vec<Field>> {
    let mut fields = Vec::with_capacity(given.len());
    for (at, (name, as_given)) in given.iter().enumerate() {
        let refuse = |detail| Err(origin.locate(name, Code::InvalidRequest.because(detail)));
        let declaration = operation.field(name);
        let json = match origin {
            Origin::Body => as_given.clone(),
            Origin::Option => as_json(declaration, &String::from_utf8_lossy(as_given)),
        };
        let is_matrix = json.starts_with(b"[") && json[1..].trim_ascii_start().starts_with(b"[");
        if is_matrix && declaration.is_none_or(Declaration::is_short) {
            return refuse(format!(
                "{} holds a matrix. Name it `board`, or `cells` if it lists live cells as [x, y].",
                quote(name)
            ));
        }
        let is_null = *json == *b"null";
        if declaration.is_none() && !(is_null && owners(name).next().is_some()) {
            return Err(origin.locate(name, unknown(name, operation)));
        } else if given[..at].iter().any(|earlier| earlier.0 == *name) {
            return refuse(format!("The request has `{name}` twice. Keep one."));
        }
        let Some(declaration) = declaration.filter(|_| !is_null) else { continue };
        if origin == Origin::Option && declaration.usage == Usage::BodyOnly {
            return refuse(format!(
                "`{name}` goes in the body. Elsewhere, use `pattern` or `soup`."
            ));
        } else if origin == Origin::Option
            && declaration.usage == Usage::Echo
            && name != "population"
        {
            return refuse(only_in_replies(name, operation));
        } else if declaration.is_short() && json.len() > LONGEST_SHORT_VALUE {
            return refuse(format!(
                "`{name}` is {}, which is far too long for it.",
                quote(as_given)
            ));
        }
        // A word may be in any letter case.
        let json =
            if declaration.choices.is_empty() { json } else { json.to_ascii_lowercase().into() };
        fields.push(Field { declaration, json, as_given: as_given.clone(), origin });
    }
    Ok(fields)
}

/// An option's text as the JSON value that a body would have.
fn as_json(declaration: Option<&Declaration>, text: &str) -> Bytes {
    let is_bool = ["true", "false"].iter().any(|word| text.eq_ignore_ascii_case(word));
    match declaration.map(|declaration| declaration.usage) {
        Some(Usage::Switch) if is_bool => text.to_ascii_lowercase(),
        _ if text.bytes().all(|byte| byte.is_ascii_digit() || byte.is_ascii_lowercase()) => {
            ["\"", text, "\""].concat()
        }
        Some(Usage::Text) => serde_json::Value::from(text).to_string(),
        // The plus of `1e+6` may have turned into a blank on its way.
        _ => serde_json::Value::from(text.to_lowercase().replace("e ", "e+").trim_start())
            .to_string(),
    }
    .into()
}

/// Why a field of replies is refused as an option, with the option that makes a reply have it.
fn only_in_replies(name: &str, operation: Operation) -> String {
    let fault = format!("`{name}` is a field of replies, and not an option.");
    let meant = match name {
        "statistics" => "measure",
        "objects" => "census",
        "born" | "died" => "changes",
        "partial" => "window",
        _ => return format!("{fault} Remove it: analyze gives it wherever it applies."),
    };
    if operation.field(meant).is_some() {
        return format!("{fault} Did you mean `{meant}`?");
    }
    let owners = Vec::from_iter(owners(meant).map(Operation::name)).join(" or ");
    format!("{fault} Did you mean `{meant}`, which is an option of {owners}?")
}

/// The operations that take a field.
fn owners(name: &str) -> impl Iterator<Item = Operation> {
    Operation::iter().filter(|operation| operation.field(name).is_some())
}

fn unknown(name: &str, operation: Operation) -> Error {
    let known = operation.fields().iter().filter(|known| known.usage != Usage::Echo);
    let known: Vec<_> = known.map(|known| &*known.name).collect();
    let (owners, operation) = (Vec::from_iter(owners(name).map(Operation::name)), operation.name());
    if owners.is_empty() {
        let hint = nearest(name, &known).map(|near| format!(" Did you mean `{near}`?"));
        let detail = format!(
            "The request has an unknown field {}.{}",
            quote(name),
            hint.unwrap_or_default()
        );
        return Code::InvalidRequest
            .because(detail)
            .caused_by(Cause::UnknownField { operation, known });
    }
    Code::InvalidRequest
        .because(format!("`{name}` is not an option of {operation}."))
        .caused_by(Cause::ForeignOption { name: name.to_owned(), operation, owners, known })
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
