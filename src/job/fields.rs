//! The fields of a request, from its JSON and its query, checked by name and read by type.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use super::Route;
use crate::budget::Budget;
use crate::error::{Code, Error, Result, quote};
use crate::format::{json, number};

/// The fields of a state, which every route takes.
const STATE: &[&str] = &[
    "board",
    "cells",
    "pattern",
    "rule",
    "topology",
    "width",
    "height",
    "x",
    "y",
    "generation",
    "window",
];
/// Fields of replies, taken so that a reply can be posted back.
const ECHOED: &[&str] = &["population", "partial", "fate", "period", "displacement", "objects"];

fn own_options(route: Route) -> &'static [&'static str] {
    match route {
        Route::Next => &["output"],
        Route::Simulate => &["generations", "output"],
        Route::Analyze => &["max_generations", "output"],
        Route::Frames => &["generations", "every", "output"],
        Route::Render => &["generations", "every", "format", "size", "delay", "live", "dead"],
    }
}

pub struct Fields<'a> {
    pub route: Route,
    /// A later entry wins.
    entries: Vec<Entry<'a>>,
}

struct Entry<'a> {
    name: &'static str,
    text: Cow<'a, str>,
    in_json: bool,
}

impl<'a> Fields<'a> {
    pub fn new(route: Route) -> Self {
        Self { route, entries: Vec::new() }
    }

    /// Names and values are JSON text.
    pub fn add_json(&mut self, fields: &[(&str, &'a str)]) -> Result<()> {
        for &(name, value) in fields {
            let unescaped = (name.contains('\\') && name.len() < 256)
                .then(|| serde_json::from_str::<String>(name).ok());
            let unescaped = unescaped.flatten();
            self.add(unescaped.as_deref().unwrap_or(&name[1..name.len() - 1]), value.into(), true)?;
        }
        Ok(())
    }

    pub fn add_query(&mut self, query: &'a str) -> Result<()> {
        form_urlencoded::parse(query.as_bytes())
            .try_for_each(|(name, value)| self.add(&name, value, false))
    }

    fn add(&mut self, name: &str, text: Cow<'a, str>, in_json: bool) -> Result<()> {
        let place = if in_json { "body" } else { "query" };
        let refuse = |detail: String| {
            let error = Code::InvalidRequest.because(detail);
            let is_addressable = in_json && name.len() <= 64;
            Err(if is_addressable {
                error.at(format!("/{}", name.replace('~', "~0").replace('/', "~1")))
            } else {
                error
            })
        };
        let options = own_options(self.route);
        let Some(&name) = STATE.iter().chain(options).chain(ECHOED).find(|&&known| known == name)
        else {
            let owners = Route::ALL.into_iter().filter(|&route| own_options(route).contains(&name));
            let owners: Vec<_> = owners.map(Route::path).collect();
            let (name, path) = (quote(name), self.route.path());
            return if owners.is_empty() {
                let known = [STATE, options].concat().join(", ");
                refuse(format!("The {place} has an unknown field {name}. {path} takes: {known}."))
            } else if in_json && text == "null" {
                Ok(())
            } else {
                refuse(format!(
                    "{name} is not an option of {path}. Remove it, or use {}.",
                    owners.join(" or ")
                ))
            };
        };
        if self.entries.iter().any(|entry| entry.name == name && entry.in_json == in_json) {
            return refuse(format!("The {place} has `{name}` twice. Keep one."));
        }
        if !in_json && matches!(name, "board" | "cells") {
            return refuse(format!("`{name}` goes in the body. In a query, use `pattern`."));
        }
        self.entries.push(Entry { name, text, in_json });
        Ok(())
    }

    /// `None` if the field is absent or null.
    pub fn get(&self, name: &str) -> Option<Value<'_>> {
        let entry = self.entries.iter().rfind(|entry| entry.name == name)?;
        let value = Value { name: entry.name, text: &entry.text, in_json: entry.in_json };
        (!entry.in_json || entry.text != "null").then_some(value)
    }

    pub fn read<T>(&self, name: &str, read: impl FnOnce(Value) -> Result<T>) -> Result<Option<T>> {
        self.get(name).map(read).transpose()
    }

    /// Two fields that make sense only together.
    pub fn read_pair<T>(
        &self,
        names: [&str; 2],
        read: impl Fn(Value) -> Result<T>,
    ) -> Result<Option<(T, T)>> {
        match names.map(|name| self.get(name)) {
            [Some(first), Some(second)] => Ok(Some((read(first)?, read(second)?))),
            [Some(alone), None] | [None, Some(alone)] => {
                let detail = format!("Give both `{}` and `{}`, or neither.", names[0], names[1]);
                Err(alone.locate(Code::InvalidRequest.because(detail)))
            }
            [None, None] => Ok(None),
        }
    }
}

#[derive(Clone, Copy)]
pub struct Value<'a> {
    name: &'static str,
    /// JSON text, or the decoded text of a query parameter.
    text: &'a str,
    in_json: bool,
}

impl<'a> Value<'a> {
    pub fn raw(self) -> &'a [u8] {
        self.text.as_bytes()
    }

    /// Points an error at this field, unless it has a place already.
    pub fn locate(self, error: Error) -> Error {
        let is_placeless = error.pointer.is_none()
            && (error.code.is_about_input() || error.code == Code::InvalidRequest);
        if self.in_json && is_placeless { error.at(format!("/{}", self.name)) } else { error }
    }

    pub fn is_not(self, expected: &str) -> Error {
        let detail = format!("`{}` is {}, but must be {expected}.", self.name, quote(self.text));
        self.locate(Code::InvalidRequest.because(detail))
    }

    /// Gives `read` the text of a string.
    pub fn text<T>(self, budget: &Budget, read: impl FnOnce(&str) -> Result<T>) -> Result<T> {
        if !self.in_json {
            return read(self.text);
        }
        let (text, _memory) =
            json::string(self.text, budget)?.ok_or_else(|| self.is_not("a string"))?;
        read(&text).map_err(|error| self.locate(error))
    }

    /// One of a few named things, in any letter case.
    pub fn choice<T: Copy>(
        self,
        all: &[T],
        name: fn(T) -> &'static str,
        budget: &Budget,
    ) -> Result<T> {
        self.text(budget, |text| {
            all.iter().copied().find(|&choice| name(choice).eq_ignore_ascii_case(text)).ok_or_else(
                || {
                    let names: Vec<_> = all.iter().copied().map(name).collect();
                    self.is_not(&format!("one of {}", names.join(", ")))
                },
            )
        })
    }

    pub fn integer(self) -> Result<i128> {
        integer(self.text).ok_or_else(|| self.is_not("a whole number"))
    }

    pub fn natural(self) -> Result<i128> {
        integer(self.text)
            .filter(|&value| value >= 0)
            .ok_or_else(|| self.is_not("a whole number of 0 or more"))
    }

    pub fn count(self, range: RangeInclusive<u64>) -> Result<u64> {
        let count = integer(self.text).and_then(|value| u64::try_from(value).ok());
        let expected =
            || self.is_not(&format!("a whole number from {} to {}", range.start(), range.end()));
        count.filter(|count| range.contains(count)).ok_or_else(expected)
    }

    /// An array of `N` integers, or the same without the brackets.
    pub fn integers<const N: usize>(self) -> Option<[i128; N]> {
        let text = self.text.trim();
        let mut items =
            within(text, '[', ']').or(within(text, '"', '"')).unwrap_or(text).split(',');
        let integers: Vec<_> = items.by_ref().take(N).map(integer).collect::<Option<_>>()?;
        integers.try_into().ok().filter(|_| items.next().is_none())
    }
}

fn within(text: &str, open: char, close: char) -> Option<&str> {
    text.strip_prefix(open)?.strip_suffix(close)
}

/// A number, or a number in a string.
fn integer(text: &str) -> Option<i128> {
    let text = text.trim();
    let text = within(text, '"', '"').unwrap_or(text);
    // A query turns the plus of `1e+6` into a blank.
    let with_plus =
        || (text.len() < 64).then(|| number::integer(text.replace(' ', "+").as_bytes()));
    number::integer(text.as_bytes()).or_else(|| with_plus()?)
}
