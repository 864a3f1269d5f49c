//! The fields of a request, from its JSON and its query, checked by name.

use std::borrow::Cow;

use super::Route;
use super::value::{Value, unquoted};
use crate::error::{Code, Result, quote};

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
        Route::Analyze => &["max_generations", "census", "output"],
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
    /// The names and values in `json` are JSON text.
    pub fn new(route: Route, json: &[(&str, &'a str)], query: &'a str) -> Result<Self> {
        let mut fields = Self { route, entries: Vec::new() };
        for &(name, value) in json {
            let name = unquoted(name);
            fields.add(&name, value.into(), true).map_err(|error| match name.len() {
                ..=64 => error.at(format!("/{}", name.replace('~', "~0").replace('/', "~1"))),
                _ => error,
            })?;
        }
        for (name, value) in form_urlencoded::parse(query.as_bytes()) {
            fields.add(&name, value, false)?;
        }
        Ok(fields)
    }

    fn add(&mut self, name: &str, text: Cow<'a, str>, in_json: bool) -> Result<()> {
        let refuse = |detail: String| Err(Code::InvalidRequest.because(detail));
        let place = if in_json { "body" } else { "query" };
        let (path, options) = (self.route.path(), own_options(self.route));
        let mut all = [STATE, ECHOED].into_iter().chain(Route::ALL.map(own_options)).flatten();
        let Some(&name) = all.find(|&&known| known == name) else {
            let (name, known) = (quote(name), [STATE, options].concat().join(", "));
            return refuse(format!(
                "The {place} has an unknown field {name}. {path} takes: {known}."
            ));
        };
        let owners = Route::ALL.into_iter().filter(|&route| own_options(route).contains(&name));
        let is_foreign = !options.contains(&name) && owners.clone().next().is_some();
        if is_foreign && !(in_json && text == "null") {
            let owners = owners.map(Route::path).collect::<Vec<_>>().join(" or ");
            return refuse(format!(
                "`{name}` is not an option of {path}. Remove it, or use {owners}."
            ));
        }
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
