//! The list of the patterns that a request may name.

use serde::Serialize;

use crate::format::named::{PATTERNS, PatternKind};

/// One element of the list.
#[derive(Serialize)]
struct ListedPattern {
    name: &'static str,
    aliases: &'static [&'static str],
    kind: PatternKind,
    #[serde(skip_serializing_if = "Option::is_none")]
    discoverer: Option<&'static str>,
    pattern: &'static str,
}

/// The list as a JSON array. Each pattern has a line of its own, so that grep can search it.
pub fn list() -> String {
    let mut lines = Vec::new();
    for named in PATTERNS {
        let listed = ListedPattern {
            name: named.name,
            aliases: named.aliases,
            kind: named.kind,
            discoverer: named.discoverer,
            pattern: named.rle,
        };
        lines.push(serde_json::to_string(&listed).expect("every field is text"));
    }
    format!("[\n{}\n]\n", lines.join(",\n"))
}
