//! The names of a request's fields. One that is unknown or repeated is an error, with a suggestion.

use bytes::Bytes;
use strum::IntoEnumIterator;

use super::request::{Field, Origin};
use super::{Declaration, Operation, Usage};
use crate::error::{Cause, Code, Error, Result, quote};

/// No word, number or list of numbers is longer.
const LONGEST_SHORT_VALUE: usize = 64 << 10;

/// Gives each field its declaration, and drops those that are null.
pub fn declare(
    given: Vec<(String, Bytes)>,
    origin: Origin,
    operation: Operation,
) -> Result<Vec<Field>> {
    let mut fields = Vec::with_capacity(given.len());
    for (at, (name, json)) in given.iter().enumerate() {
        let refuse = |detail| Err(origin.locate(name, Code::InvalidRequest.because(detail)));
        let is_matrix = json.starts_with(b"[") && json[1..].trim_ascii_start().starts_with(b"[");
        let declaration = operation.field(name);
        if is_matrix && declaration.is_none_or(Declaration::is_short) {
            return refuse(format!(
                "{} holds a matrix. Name it `board`, or `cells` if it lists live cells as [x, y].",
                quote(name)
            ));
        }
        let is_null = **json == *b"null";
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
        } else if declaration.is_short() && json.len() > LONGEST_SHORT_VALUE {
            return refuse(format!("`{name}` is {}, which is far too long for it.", quote(json)));
        }
        // A word may be in any letter case.
        let json = if declaration.choices.is_empty() {
            json.clone()
        } else {
            json.to_ascii_lowercase().into()
        };
        fields.push(Field { declaration, json, origin });
    }
    Ok(fields)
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

/// The known name that is most like `name`, if any is at all.
fn nearest<'a>(name: &str, known: &[&'a str]) -> Option<&'a str> {
    let name: String = name.chars().take(32).flat_map(char::to_lowercase).collect();
    let likenesses = known.iter().map(|known| (strsim::jaro(&name, known), *known));
    likenesses.max_by(|a, b| a.0.total_cmp(&b.0)).filter(|best| best.0 > 0.7).map(|best| best.1)
}
