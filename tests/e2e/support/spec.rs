//! Holding real requests and replies to `openapi.yaml`.

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex};

use jsonschema::Validator;
use reqwest::blocking::RequestBuilder;
use reqwest::{Method, Url};
use serde_json::{Value, json};

use super::{Reply, Server};

pub static SPEC: LazyLock<Value> =
    LazyLock::new(|| serde_norway::from_str(include_str!("../../../openapi.yaml")).unwrap());

impl Server {
    /// Like `post`, but the exchange must also be one that the spec describes.
    #[track_caller]
    pub fn call(&self, path: &str, body: impl ToString) -> Reply {
        Reply::conforming(self.request(Method::POST, path).body(body.to_string()))
    }
}

impl Reply {
    /// The spec must describe the reply, and also the request if that succeeded.
    #[track_caller]
    pub fn conforming(request: RequestBuilder) -> Self {
        let sent = request.try_clone().unwrap().build().unwrap();
        let reply = Self::to(request);
        let operation = &SPEC["paths"][sent.url().path()][sent.method().as_str().to_lowercase()];
        if operation.is_null() {
            assert!(matches!(reply.status, 404 | 405), "the spec lacks {sent:?}");
            assert_valid(&reply.lines()[0], &json!({ "$ref": "#/components/schemas/Problem" }));
            return reply;
        }
        let response = resolve(&operation["responses"][reply.status.to_string()]);
        let media_type = reply.header("content-type").split(';').next().unwrap();
        let content = &response["content"][media_type];
        let is_a_file =
            response["x-files"].as_array().is_some_and(|files| files.contains(&media_type.into()));
        let status = reply.status;
        assert!(
            content.is_object() || is_a_file,
            "the spec lacks {status} {media_type} for {sent:?}"
        );
        if media_type.ends_with("json") {
            let schema = &content["schema"];
            for line in reply.lines() {
                assert_valid(&line, schema.get("items").unwrap_or(schema));
            }
        }
        if reply.status == 200 {
            let body = sent.body().and_then(|body| body.as_bytes()).unwrap_or_default();
            assert_described(operation, sent.url(), body);
        }
        reply
    }

    /// The JSON on each line, or the elements of an array.
    pub fn lines(&self) -> Vec<Value> {
        if self.body.starts_with(b"[") {
            return serde_json::from_slice(&self.body).unwrap();
        }
        self.text().lines().map(|line| serde_json::from_str(line).unwrap()).collect()
    }
}

#[track_caller]
fn assert_described(operation: &Value, url: &Url, body: &[u8]) {
    for (name, _) in url.query_pairs() {
        let mut parameters = operation["parameters"].as_array().unwrap().iter().map(resolve);
        assert!(parameters.any(|known| known["name"] == *name), "the spec lacks `{name}` in {url}");
    }
    if let Ok(json @ (Value::Object(_) | Value::Array(_))) = serde_json::from_slice(body)
        && !url.path().starts_with("/batch/")
    {
        assert_valid(&json, &operation["requestBody"]["content"]["application/json"]["schema"]);
    }
}

/// What a `$ref` points to, or else the value itself.
pub fn resolve(value: &Value) -> &Value {
    value["$ref"].as_str().map_or(value, |target| SPEC.pointer(&target[1..]).unwrap())
}

#[track_caller]
pub fn assert_valid(value: &Value, schema: &Value) {
    static VALIDATORS: LazyLock<Mutex<HashMap<String, Arc<Validator>>>> =
        LazyLock::new(Mutex::default);
    let validator = {
        let mut validators = VALIDATORS.lock().unwrap();
        validators.entry(schema.to_string()).or_insert_with(|| strict(schema).into()).clone()
    };
    if let Err(error) = validator.validate(value) {
        panic!("{error}, at `{}` of {schema}", error.instance_path());
    }
}

/// Clients must allow for new fields, fates and codes, but this release must list all of its own.
fn strict(schema: &Value) -> Validator {
    let mut root = schema.clone();
    root["unevaluatedProperties"] = false.into();
    root["components"] = json!({ "schemas": SPEC["components"]["schemas"] });
    for open_list in ["Problem/properties/code", "Analysis/allOf/1/properties/fate"] {
        let choices = root.pointer_mut(&format!("/components/schemas/{open_list}/anyOf")).unwrap();
        choices.as_array_mut().unwrap().truncate(1);
    }
    jsonschema::validator_for(&root).unwrap()
}
