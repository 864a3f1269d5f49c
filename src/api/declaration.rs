//! What the request types say about their fields, for help and for errors.

use std::sync::LazyLock;

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;

use super::{Operation, analyze, frames, next, render, simulate};

pub struct Declaration {
    pub name: String,
    pub usage: Usage,
    /// Its JSON Schema, which has its doc comment as the description.
    pub(super) schema: Value,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// An option with a value.
    Value,
    /// An option that is true or false.
    Switch,
    /// Cells in JSON, which cannot be given as an option.
    BodyOnly,
    /// A field of replies, taken so that a reply is a valid request.
    Echo,
}

impl Declaration {
    fn new((name, schema): (&String, &Value)) -> Self {
        let usage = match schema["type"].as_str() {
            _ if schema["readOnly"] == true => Usage::Echo,
            _ if schema["x-body-only"] == true => Usage::BodyOnly,
            Some("boolean") => Usage::Switch,
            _ => Usage::Value,
        };
        Self { name: name.clone(), usage, schema: schema.clone() }
    }

    pub fn description(&self) -> &str {
        self.schema["description"].as_str().unwrap_or_default()
    }

    pub fn default(&self) -> Option<String> {
        let default = self.schema.get("default")?;
        Some(default.as_str().map_or_else(|| default.to_string(), str::to_owned))
    }

    /// Empty unless the value is one of a few words.
    pub fn choices(&self) -> Vec<&str> {
        self.schema["enum"].as_array().into_iter().flatten().filter_map(Value::as_str).collect()
    }
}

struct Declarations {
    summary: String,
    fields: Vec<Declaration>,
}

impl Declarations {
    fn of<T: JsonSchema>() -> Self {
        let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
        let schema = settings.into_generator().into_root_schema_for::<T>().to_value();
        let fields = schema["properties"].as_object().into_iter().flatten().map(Declaration::new);
        let summary = schema["description"].as_str().unwrap_or_default().to_owned();
        Self { summary, fields: fields.collect() }
    }
}

impl Operation {
    pub fn summary(self) -> &'static str {
        &self.declarations().summary
    }

    /// In the order of their declaration.
    pub fn fields(self) -> &'static [Declaration] {
        &self.declarations().fields
    }

    pub fn field(self, name: &str) -> Option<&'static Declaration> {
        self.fields().iter().find(|field| field.name == name)
    }

    fn declarations(self) -> &'static Declarations {
        static ALL: [LazyLock<Declarations>; 5] = [
            LazyLock::new(Declarations::of::<next::NextRequest>),
            LazyLock::new(Declarations::of::<simulate::SimulateRequest>),
            LazyLock::new(Declarations::of::<analyze::AnalyzeRequest>),
            LazyLock::new(Declarations::of::<frames::FramesRequest>),
            LazyLock::new(Declarations::of::<render::RenderRequest>),
        ];
        &ALL[self as usize]
    }
}
