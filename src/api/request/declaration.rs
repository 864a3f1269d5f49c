//! Which fields each operation takes. The types that declare them serve the body, the query, the
//! flags, help and errors alike.

use std::any::TypeId;
use std::sync::LazyLock;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde::de::DeserializeOwned;
use serde_json::Value;

use crate::api::analyze::AnalyzeOptions;
use crate::api::frames::FramesOptions;
use crate::api::render::RenderOptions;
use crate::api::reply::output::OutputOptions;
use crate::api::simulate::SimulateOptions;
use crate::api::state::source::SourceFields;
use crate::api::state::{Echoes, StateFields};
use crate::api::{Operation, Request};
use crate::error::Result;

pub struct Declaration {
    pub name: String,
    pub usage: Usage,
    pub is_required: bool,
    /// Empty unless the value is one of a few words.
    pub choices: Vec<String>,
    /// Its JSON Schema, which has its doc comment as the description.
    pub schema: Value,
    /// The type of the group of options that it belongs to, and a function that deserializes that.
    pub group: TypeId,
    pub check: fn(&Request) -> Result<()>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// An option with a short value.
    Value,
    /// An option that is true or false.
    Switch,
    /// An option with text of any length.
    Text,
    /// Cells in JSON, which cannot be given as an option.
    BodyOnly,
    /// A field of replies, taken so that a reply is a valid request.
    Echo,
}

impl Operation {
    /// In the order of their declaration.
    pub fn fields(self) -> &'static [Declaration] {
        static ALL: [LazyLock<Vec<Declaration>>; 5] = [
            LazyLock::new(|| with_state([group::<OutputOptions>()], &[])),
            LazyLock::new(|| {
                with_state([group::<SimulateOptions>(), group::<OutputOptions>()], &[])
            }),
            LazyLock::new(|| {
                with_state([group::<AnalyzeOptions>(), group::<OutputOptions>()], &["changes"])
            }),
            LazyLock::new(|| {
                with_state([group::<FramesOptions>(), group::<OutputOptions>()], &["raw"])
            }),
            LazyLock::new(|| with_state([group::<RenderOptions>()], &[])),
        ];
        &ALL[self as usize]
    }

    pub fn field(self, name: &str) -> Option<&'static Declaration> {
        self.fields().iter().find(|field| field.name == name)
    }
}

/// An operation's `own` groups and those of the state, without the fields that it does not take.
fn with_state<const N: usize>(own: [Vec<Declaration>; N], left_out: &[&str]) -> Vec<Declaration> {
    let state = [group::<SourceFields>(), group::<StateFields>(), group::<Echoes>()];
    own.into_iter()
        .chain(state)
        .flatten()
        .filter(|field| !left_out.contains(&&*field.name))
        .collect()
}

fn group<T: JsonSchema + DeserializeOwned + 'static>() -> Vec<Declaration> {
    let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
    let group = settings.into_generator().into_root_schema_for::<T>().to_value();
    let texts = |list: &Value| -> Vec<String> {
        list.as_array().into_iter().flatten().filter_map(Value::as_str).map(String::from).collect()
    };
    let declare = |(name, schema): (&String, &Value)| Declaration {
        name: name.clone(),
        usage: match schema["x-usage"].as_str().or(schema["type"].as_str()) {
            Some("text") => Usage::Text,
            Some("body-only") => Usage::BodyOnly,
            Some("echo") => Usage::Echo,
            Some("boolean") => Usage::Switch,
            _ => Usage::Value,
        },
        is_required: texts(&group["required"]).contains(name),
        choices: texts(&schema["enum"]),
        schema: schema.clone(),
        group: TypeId::of::<T>(),
        check: |request| request.options::<T>().map(drop),
    };
    group["properties"].as_object().into_iter().flatten().map(declare).collect()
}

impl Declaration {
    /// Whether serde reads it. The others may be most of a body, and are read by name or not at all.
    pub fn is_short(&self) -> bool {
        matches!(self.usage, Usage::Value | Usage::Switch)
    }

    pub fn is_option(&self) -> bool {
        self.is_short() || self.usage == Usage::Text
    }

    pub fn description(&self) -> &str {
        self.schema["description"].as_str().unwrap_or_default()
    }

    pub fn default(&self) -> Option<String> {
        let default = self.schema.get("default")?;
        Some(default.as_str().map_or_else(|| default.to_string(), str::to_owned))
    }

    /// What the value must be, if it is one of a few words.
    pub fn words(&self) -> Option<String> {
        match self.usage {
            Usage::Switch => Some("true or false".into()),
            _ => (!self.choices.is_empty()).then(|| format!("one of {}", self.choices.join(", "))),
        }
    }
}
