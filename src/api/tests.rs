//! The request types and `openapi.yaml` declare the same fields.

use std::collections::BTreeSet;

use serde_json::Value;
use strum::IntoEnumIterator;

use super::operation::Operation;

fn resolve<'a>(spec: &'a Value, value: &'a Value) -> &'a Value {
    value["$ref"].as_str().map_or(value, |target| spec.pointer(&target[1..]).unwrap())
}

fn spec() -> Value {
    serde_norway::from_str(include_str!("../../openapi.yaml")).unwrap()
}

#[test]
fn the_body_has_every_field_of_its_type() {
    let spec = spec();
    for operation in Operation::iter() {
        let post = &spec["paths"][format!("/{}", operation.name())]["post"];
        let request = &post["requestBody"]["content"]["application/json"]["schema"]["anyOf"][0];
        let parts = resolve(&spec, request)["allOf"].as_array().unwrap().iter();
        let described =
            parts.flat_map(|part| resolve(&spec, part)["properties"].as_object().unwrap().keys());
        let declared = operation.fields().iter().map(|field| &field.name);
        assert_eq!(BTreeSet::from_iter(described), declared.collect(), "{operation:?}");
    }
}

#[test]
fn the_query_has_every_option_with_its_type_and_range() {
    let spec = spec();
    for operation in Operation::iter() {
        let post = &spec["paths"][format!("/{}", operation.name())]["post"];
        let parameters =
            post["parameters"].as_array().unwrap().iter().map(|one| resolve(&spec, one));
        let described = parameters.clone().map(|parameter| parameter["name"].as_str().unwrap());
        let options = operation.fields().iter().filter(|field| field.is_option());
        let declared = options.map(|option| &*option.name);
        assert_eq!(BTreeSet::from_iter(described), declared.collect(), "{operation:?}");

        for parameter in parameters {
            let option = operation.field(parameter["name"].as_str().unwrap()).unwrap();
            let (name, schema) = (&option.name, resolve(&spec, &parameter["schema"]));
            // An optional value's type is a list that ends in null.
            let declared_type = option.schema["type"].get(0).unwrap_or(&option.schema["type"]);
            assert_eq!(declared_type, &schema["type"], "{name}");
            for bound in ["minimum", "maximum"] {
                assert_eq!(option.schema[bound], schema[bound], "{name}");
            }
            let choices = schema["enum"].as_array().into_iter().flatten().filter_map(Value::as_str);
            assert_eq!(option.choices, Vec::from_iter(choices), "{name}");
            assert!(!option.description().is_empty(), "{name}");
        }
    }
}

#[test]
fn a_field_of_replies_suggests_only_an_option_that_exists() {
    let fields = Operation::iter().flat_map(Operation::fields);
    for meant in fields.clone().filter_map(|field| field.meant_option()) {
        assert!(fields.clone().any(|field| field.name == meant && field.is_option()), "{meant}");
    }
}
