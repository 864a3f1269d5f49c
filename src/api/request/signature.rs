//! Which fields an operation takes, as schemars finds them in the operation's struct.
//!
//! So one declaration serves the body, the query, the flags, `--help` and the advice in errors.
//!
//! Three keys of lifed's own add to a field's JSON Schema:
//!
//! - `x-usage` gives the field's [`Usage`], where its JSON type does not show that.
//! - `x-meant` names the option that a client probably wants, if it puts a reply's field in the query.
//! - `x-tolerated-in-query` lets the query have a reply's field.

use schemars::JsonSchema;
use schemars::generate::SchemaSettings;
use serde_json::Value;

/// What an operation takes, and what it can give.
pub struct Signature {
    pub name: &'static str,
    /// Whether its reply can be a NumPy array.
    pub gives_arrays: bool,
    pub has_batches: bool,
    /// Every field, in the order of declaration.
    pub fields: Vec<Declaration>,
    /// The structs of fields within the operation's own struct.
    pub(super) groups: Vec<Group>,
}

/// A member of a struct of fields that is itself such a struct, as the state is.
///
/// Groups only let operations share fields. A request is flat, and never names a group.
pub(super) struct Group {
    pub name: String,
    /// The groups within this one.
    pub groups: Vec<Group>,
}

impl Signature {
    /// The signature of an operation whose struct of fields has this [schema](Self::schema_of).
    pub fn new(name: &'static str, schema: &Value, gives_arrays: bool, has_batches: bool) -> Self {
        let mut fields = Vec::new();
        let groups = declare_members(schema, &mut fields);
        Self { name, gives_arrays, has_batches, fields, groups }
    }

    /// The JSON Schema of a struct of fields, with no references in it.
    pub fn schema_of<Fields: JsonSchema>() -> Value {
        let settings = SchemaSettings::default().with(|settings| settings.inline_subschemas = true);
        settings.into_generator().into_root_schema_for::<Fields>().to_value()
    }

    pub fn field(&self, name: &str) -> Option<&Declaration> {
        self.fields.iter().find(|field| field.name == name)
    }

    /// Whether the operation takes a state, and not only options.
    pub fn takes_cells(&self) -> bool {
        self.fields.iter().any(|field| field.usage == Usage::Cells)
    }
}

/// Adds to `fields` all the fields of the struct that has `schema`, and returns the struct's groups.
fn declare_members(schema: &Value, fields: &mut Vec<Declaration>) -> Vec<Group> {
    let mut groups = Vec::new();
    for (name, member) in schema["properties"].as_object().into_iter().flatten() {
        if member["type"] == "object" {
            groups.push(Group { name: name.clone(), groups: declare_members(member, fields) });
        } else {
            fields.push(Declaration::new(name, member));
        }
    }
    groups
}

/// One field that an operation takes.
pub struct Declaration {
    pub name: String,
    pub usage: Usage,
    /// The words of which the value must be one. It is empty for any other kind of value.
    pub choices: Vec<String>,
    /// The field's JSON Schema, which has its doc comment as the description.
    pub schema: Value,
}

/// What kind of field it is, which decides where it may be given and how the query spells it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Usage {
    /// An option that is a number, a list of numbers, or one of a few words.
    Value,
    /// An option that is true or false.
    Switch,
    /// An option that is short text.
    Text,
    /// An option that is text of any length.
    LongText,
    /// Cells in JSON, which only a body can have.
    Cells,
    /// A field of replies. A body may have it, so that a reply is a valid request.
    Echo,
}

impl Declaration {
    fn new(name: &str, schema: &Value) -> Self {
        let words = schema["enum"].as_array().into_iter().flatten();
        let choices: Vec<_> = words.filter_map(Value::as_str).map(String::from).collect();
        let usage = match (schema["x-usage"].as_str(), json_type(schema)) {
            (Some("long-text"), _) => Usage::LongText,
            (Some("cells"), _) => Usage::Cells,
            (Some("echo"), _) => Usage::Echo,
            (None, Some("boolean")) => Usage::Switch,
            (None, Some("string")) if choices.is_empty() => Usage::Text,
            _ => Usage::Value,
        };
        Self { name: name.to_owned(), usage, choices, schema: schema.clone() }
    }

    /// Whether it is an option whose value is never more than a line.
    pub fn is_short(&self) -> bool {
        matches!(self.usage, Usage::Value | Usage::Switch | Usage::Text)
    }

    /// Whether it may also be in the query, or be a flag.
    pub fn is_option(&self) -> bool {
        self.is_short() || self.usage == Usage::LongText
    }

    pub fn description(&self) -> &str {
        self.schema["description"].as_str().unwrap_or_default()
    }

    pub fn default(&self) -> Option<String> {
        match self.schema.get("default")? {
            Value::String(text) => Some(text.clone()),
            other => Some(other.to_string()),
        }
    }

    /// What the value must be, if it is one of a few words.
    pub fn words(&self) -> Option<String> {
        if self.usage == Usage::Switch {
            Some("true or false".into())
        } else if self.choices.is_empty() {
            None
        } else {
            Some(format!("one of {}", self.choices.join(", ")))
        }
    }

    /// For a field of replies, the option that someone who puts it in the query probably means.
    pub fn meant_option(&self) -> Option<&str> {
        self.schema["x-meant"].as_str()
    }

    /// Whether it is a field of replies that the query may have too.
    pub fn is_tolerated_in_the_query(&self) -> bool {
        self.schema["x-tolerated-in-query"] == true
    }
}

/// The type of a value, without the null that follows it in the schema of an `Option`.
fn json_type(schema: &Value) -> Option<&str> {
    schema["type"].as_str().or(schema["type"][0].as_str())
}
