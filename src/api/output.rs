//! How a request wants its reply.

use schemars::JsonSchema;
use serde::Deserialize;

use super::state::State;
use super::values::Window;
use crate::error::{Cause, Code, Result};
use crate::format::{Content, Sink, bitmap, plaintext, table};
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
            Content::Board(_) => Self::Board,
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
    /// The cells that changes are told from, if they are wanted.
    pub(super) before: Option<Snapshot>,
}

impl OutputOptions {
    pub fn validate(&self, state: &mut State) -> Result<Output> {
        let (format, window) =
            (self.output.unwrap_or(state.format), self.window.map(|window| window.0));
        let output = Output { format, window, is_raw: false, before: None };
        // A grid keeps its size, so a reply that is too large can be refused before the run.
        if let Some(grid) = state.world.surface().grid() {
            let sink = Sink::new(state.limits.max_reply, state.world.budget());
            output.check_size(grid, &sink)?;
        }
        Ok(output)
    }
}

impl OutputWithChanges {
    pub fn validate(&self, state: &mut State) -> Result<Output> {
        let mut output = self.options.validate(state)?;
        if self.changes {
            output.tell_changes_from(state)?;
        }
        Ok(output)
    }
}

impl JsonOrFile {
    pub fn validate(&self, state: &mut State) -> Result<Output> {
        let conflict = match self.json.options {
            _ if !self.raw => return self.json.validate(state),
            _ if self.json.changes => "`changes`, for which a file has no place",
            OutputOptions { window: Some(_), .. } => {
                "`window`, since a part would pass for the whole"
            }
            OutputOptions { output: Some(Format::None), .. } => {
                "the `output` none, which has no file"
            }
            _ => return Ok(Output { is_raw: true, ..self.json.validate(state)? }),
        };
        let detail = format!("`raw` does not go with {conflict}. Remove one of them.");
        Err(Code::InvalidRequest.because(detail).caused_by(Cause::NeedsJson).in_an_option())
    }
}

impl Output {
    pub fn tell_changes_from(&mut self, state: &mut State) -> Result<()> {
        self.before = None;
        self.before = Some(Snapshot::of(state.world.pattern()?, self.window)?);
        Ok(())
    }

    /// Refuses a state over `extent` if that alone makes its reply too large for `sink`.
    pub(super) fn check_size(&self, extent: Rect, sink: &Sink) -> Result<()> {
        let area = self.window.unwrap_or(extent);
        match self.format {
            Format::Board => sink.check(table::length(area)),
            Format::Plaintext => sink.check(plaintext::length(area)),
            Format::Bits => sink.check(bitmap::length(area)),
            _ => Ok(()),
        }
    }
}
