//! The list of operations.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::Value;
use strum::{EnumIter, EnumMessage, IntoEnumIterator, IntoStaticStr};

use super::reply::Reply;
use super::request::{Declaration, Input, Request, Signature};
use super::{analyze, census, frames, next, render, simulate};
use crate::error::Result;

/// One thing that lifed can be asked to do. A variant's doc comment is its line in `--help`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, EnumIter, EnumMessage, IntoStaticStr)]
#[strum(serialize_all = "lowercase")]
pub enum Operation {
    /// The state one generation later
    Next,
    /// The state many generations later
    Simulate,
    /// How a pattern ends, and the state in which it settles
    Analyze,
    /// The states of a run, one JSON line each
    Frames,
    /// A PNG of the last state, or a GIF of the run
    Render,
    /// The objects that many random soups leave, added up
    Census,
}

impl Operation {
    fn definition(self) -> Definition {
        match self {
            Self::Next => Definition::new::<next::NextFields>(next::run),
            Self::Simulate => Definition::new::<simulate::SimulateFields>(simulate::run),
            Self::Analyze => Definition::new::<analyze::AnalyzeFields>(analyze::run),
            Self::Frames => Definition::new::<frames::FramesFields>(frames::run),
            Self::Render => Definition::new::<render::RenderFields>(render::run),
            Self::Census => Definition::new::<census::CensusFields>(census::run),
        }
    }

    /// Whether it can be run as a batch, which needs a reply of one line for each request.
    pub fn has_batches(self) -> bool {
        matches!(self, Self::Next | Self::Simulate | Self::Analyze)
    }

    /// Whether its reply can be a NumPy array.
    pub fn gives_arrays(self) -> bool {
        matches!(self, Self::Next | Self::Simulate | Self::Frames)
    }

    /// Whether it takes a state, and not only options.
    pub fn takes_cells(self) -> bool {
        self.signature().takes_cells()
    }

    pub fn name(self) -> &'static str {
        self.into()
    }

    /// Answers one request.
    pub fn run(self, input: Input, reply: &mut dyn Reply) -> Result<()> {
        let request = self.read(input)?;
        (self.definition().run)(request, reply)
    }

    /// Every field that it takes, in the order of declaration.
    pub fn fields(self) -> &'static [Declaration] {
        &self.signature().fields
    }

    pub fn field(self, name: &str) -> Option<&'static Declaration> {
        self.signature().field(name)
    }

    /// Reads the body of a request, and checks the names of its fields.
    pub(super) fn read(self, input: Input) -> Result<Request> {
        Request::read(input, self.signature(), &SIGNATURES)
    }

    /// Fails if a request cannot be deserialized. It runs nothing.
    pub(super) fn check_types(self, request: &Request) -> Result<()> {
        (self.definition().check_types)(request)
    }

    fn signature(self) -> &'static Signature {
        &SIGNATURES[self as usize]
    }
}

/// The signature of each operation, in the order of the enum.
static SIGNATURES: LazyLock<Vec<Signature>> = LazyLock::new(|| {
    let signature = |operation: Operation| {
        let schema = (operation.definition().schema)();
        Signature::new(operation.name(), &schema, operation.gives_arrays(), operation.has_batches())
    };
    Operation::iter().map(signature).collect()
});

type Run = fn(Request, &mut dyn Reply) -> Result<()>;

/// An operation's `run` function, and what follows from the struct of its fields.
struct Definition {
    run: Run,
    schema: fn() -> Value,
    check_types: fn(&Request) -> Result<()>,
}

impl Definition {
    fn new<Fields: DeserializeOwned + JsonSchema>(run: Run) -> Self {
        Self {
            run,
            schema: Signature::schema_of::<Fields>,
            check_types: |request| request.deserialize::<Fields>().map(drop),
        }
    }
}
