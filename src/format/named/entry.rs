//! What is known of one named pattern.

use serde::Serialize;

/// A well-known pattern.
#[derive(PartialEq)]
pub struct NamedPattern {
    /// The name that a census gives.
    pub name: &'static str,
    /// Other names that a request may use.
    pub aliases: &'static [&'static str],
    pub kind: PatternKind,
    pub discoverer: Option<&'static str>,
    /// The code that a census of Life gives it. Only a pattern that recurs as a whole has one.
    pub apgcode: Option<&'static str>,
    /// An RLE file. Its header gives the size, and any rule other than Life.
    pub rle: &'static str,
}

/// What a named pattern does.
#[derive(Clone, Copy, PartialEq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum PatternKind {
    StillLife,
    Oscillator,
    Spaceship,
    /// A small pattern that takes long to settle.
    Methuselah,
    Gun,
    Puffer,
    Rake,
    Replicator,
}

impl NamedPattern {
    pub(super) const fn new(kind: PatternKind, name: &'static str, rle: &'static str) -> Self {
        Self { name, aliases: &[], kind, discoverer: None, apgcode: None, rle }
    }

    pub(super) const fn with_apgcode(self, apgcode: &'static str) -> Self {
        Self { apgcode: Some(apgcode), ..self }
    }

    pub(super) const fn also_called(self, aliases: &'static [&'static str]) -> Self {
        Self { aliases, ..self }
    }

    pub(super) const fn found_by(self, discoverer: &'static str) -> Self {
        Self { discoverer: Some(discoverer), ..self }
    }
}
