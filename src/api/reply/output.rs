//! How a request wants its reply.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::api::Request;
use crate::api::request::values::Window;
use crate::api::state::{Start, State};
use crate::error::{Cause, Code, Error, Result};
use crate::format::{Content, Sink, bitmap, golly, json, plaintext, table};
use crate::geometry::Rect;
use crate::pattern::Snapshot;
use crate::surface::Surface;

#[derive(Deserialize, JsonSchema)]
pub struct OutputOptions {
    /// The form of the cells in the reply. The default follows the input.
    output: Option<Format>,
    /// Only this rectangle, as x,y,width,height.
    window: Option<Window>,
    /// Add `born` and `died`: the cells that differ from the input, or from the frame before.
    #[serde(default)]
    changes: bool,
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
    Npy,
    None,
}

impl Format {
    /// The nearest to the one that the `cells` came in.
    fn of(cells: &Content, request: &Request) -> Self {
        match cells {
            _ if request.has("bits") => Self::Bits,
            _ if request.file.is_npy() && request.may_reply_npy => Self::Npy,
            Content::Board(_) | Content::Stack(_) | Content::Soup(_) => Self::Board,
            Content::List(_) => Self::Cells,
            Content::File(..) => Self::Rle,
            Content::Macrocell(_) => Self::Macrocell,
        }
    }
}

/// The options, once they are known to suit the state. [`super::writing`] writes by it.
pub struct Output {
    pub format: Format,
    pub window: Option<Rect>,
    pub is_raw: bool,
    pub tells_changes: bool,
    /// The cells that changes are told from.
    pub before: Option<Snapshot>,
}

impl Output {
    /// Refuses before the run what the options or the surface rule out. It is the last to need the
    /// request, and so frees its body.
    pub fn validate(request: Request, start: &Start) -> Result<Self> {
        let OutputOptions { output, window, changes, raw } = request.options()?;
        let window = window.map(|window| window.in_range(&request)).transpose()?;
        let format = output.unwrap_or(Format::of(&start.cells, &request));
        let output = Self { format, window, is_raw: raw, tells_changes: changes, before: None };
        let surface = start.placement.surface;
        if output.is_npy() {
            return check_npy(&request, changes).map(|()| output);
        } else if raw {
            output.check_file(surface)?;
        }
        if let Some(area) = window.or(surface.grid()) {
            output.check_size(area, &Sink::new(start.limits.max_reply, &start.budget))?;
        }
        Ok(output)
    }

    pub fn is_npy(&self) -> bool {
        self.format == Format::Npy
    }

    fn check_file(&self, surface: Surface) -> Result<()> {
        let conflict = match self.format {
            _ if self.tells_changes => "`changes`, for which a file has no place",
            _ if self.window.is_some() => "`window`, since a part would pass for the whole",
            Format::None => "the `output` none, which has no file",
            Format::Rle | Format::Macrocell => return golly::check_surface(surface),
            _ => return Ok(()),
        };
        Err(raw_conflict(conflict))
    }

    /// Keeps the present cells, if the reply is to tell what changes.
    pub fn snapshot_for_changes(&mut self, state: &mut State) -> Result<()> {
        if self.tells_changes {
            self.before = None;
            self.before = Some(Snapshot::of(state.world.pattern()?, self.window)?);
        }
        Ok(())
    }

    /// Refuses a state over `extent` if that alone makes its reply too large for `sink`.
    pub fn check_size(&self, extent: Rect, sink: &Sink) -> Result<()> {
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

/// The error for `raw` beside an option that only JSON can serve.
pub fn raw_conflict(option: &str) -> Error {
    let detail = format!("`raw` does not go with {option}. Remove one of them.");
    Code::InvalidRequest.because(detail).caused_by(Cause::NeedsJson).in_an_option()
}

pub fn check_npy(request: &Request, tells_changes: bool) -> Result<()> {
    let detail = match () {
        _ if !request.may_reply_npy => "This reply cannot be an array. Ask for another `output`.",
        _ if tells_changes => {
            "An array has no place for `changes`. Ask for another `output`, such as board."
        }
        _ => return Ok(()),
    };
    Err(request.locate("output", Code::InvalidRequest.because(detail)))
}
