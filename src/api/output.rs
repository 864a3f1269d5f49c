//! How a request wants its reply.

use schemars::JsonSchema;
use serde::Deserialize;

use super::state::{Start, State};
use super::values::Window;
use crate::error::{Cause, Code, Result};
use crate::format::{Content, Sink, bitmap, golly, json, plaintext, table};
use crate::geometry::Rect;
use crate::pattern::Snapshot;

#[derive(Deserialize, JsonSchema)]
pub struct OutputOptions {
    /// The form of the cells in the reply. The default follows the input.
    output: Option<Format>,
    /// Only this rectangle, as x,y,width,height.
    window: Option<Window>,
}

#[derive(Deserialize, JsonSchema)]
pub struct OutputWithChanges {
    #[schemars(flatten)]
    options: OutputOptions,
    /// Add `born` and `died`: the cells that differ from the input, or from the frame before.
    #[serde(default)]
    changes: bool,
}

#[derive(Deserialize, JsonSchema)]
pub struct JsonOrFile {
    #[schemars(flatten)]
    json: OutputWithChanges,
    /// Give the bare file, with no JSON around it: a board as CSV, cells as Life 1.06, bits as PBM.
    #[serde(default)]
    raw: bool,
}

#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Format {
    Board,
    Cells,
    Rle,
    Plaintext,
    Macrocell,
    Bits,
    None,
}

impl Format {
    /// The nearest to the one that `content` came in.
    pub fn of(content: &Content) -> Self {
        match content {
            Content::Board(_) | Content::Soup(_) => Self::Board,
            Content::List(_) => Self::Cells,
            Content::File(..) => Self::Rle,
            Content::Macrocell(_) => Self::Macrocell,
        }
    }
}

/// The options, once they are known to suit the state. [`super::reply`] writes by it.
pub struct Output {
    pub(super) format: Format,
    pub(super) window: Option<Rect>,
    pub(super) is_raw: bool,
    pub(super) tells_changes: bool,
    /// The cells that changes are told from.
    pub(super) before: Option<Snapshot>,
}

impl OutputOptions {
    pub fn validate(&self, start: &Start) -> Result<Output> {
        self.output(start, false).checked(start)
    }

    fn output(&self, start: &Start, tells_changes: bool) -> Output {
        let (format, window) =
            (self.output.unwrap_or(start.format), self.window.map(|window| window.0));
        Output { format, window, is_raw: false, tells_changes, before: None }
    }
}

impl OutputWithChanges {
    pub fn validate(&self, start: &Start) -> Result<Output> {
        self.options.output(start, self.changes).checked(start)
    }
}

impl JsonOrFile {
    pub fn validate(&self, start: &Start) -> Result<Output> {
        let conflict = match self.json.options {
            _ if !self.raw => return self.json.validate(start),
            _ if self.json.changes => "`changes`, for which a file has no place",
            OutputOptions { window: Some(_), .. } => {
                "`window`, since a part would pass for the whole"
            }
            OutputOptions { output: Some(Format::None), .. } => {
                "the `output` none, which has no file"
            }
            _ => {
                return Output { is_raw: true, ..self.json.options.output(start, false) }
                    .checked(start);
            }
        };
        let detail = format!("`raw` does not go with {conflict}. Remove one of them.");
        Err(Code::InvalidRequest.because(detail).caused_by(Cause::NeedsJson).in_an_option())
    }
}

impl Output {
    /// Refuses before the run what the surface alone rules out.
    fn checked(self, start: &Start) -> Result<Self> {
        let surface = start.placement.surface;
        if self.is_raw && matches!(self.format, Format::Rle | Format::Macrocell) {
            golly::check_surface(surface)?;
        }
        if let Some(area) = self.window.or(surface.grid()) {
            self.check_size(area, &Sink::new(start.limits.max_reply, &start.budget))?;
        }
        Ok(self)
    }

    /// Keeps the present cells, if the reply is to tell what changes.
    pub fn remember(&mut self, state: &mut State) -> Result<()> {
        if self.tells_changes {
            self.before = None;
            self.before = Some(Snapshot::of(state.world.pattern()?, self.window)?);
        }
        Ok(())
    }

    /// Refuses a state over `extent` if that alone makes its reply too large for `sink`.
    pub(super) fn check_size(&self, extent: Rect, sink: &Sink) -> Result<()> {
        let area = self.window.unwrap_or(extent);
        match (self.format, self.is_raw) {
            (Format::Board, true) => table::check(area, sink),
            (Format::Board, false) => sink.check(json::board::length(area)),
            (Format::Plaintext, _) => sink.check(plaintext::length(area)),
            (Format::Bits, true) => sink.check(bitmap::length(area)),
            (Format::Bits, false) => sink.check(bitmap::base64_length(area)),
            _ => Ok(()),
        }
    }
}
