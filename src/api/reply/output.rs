//! How a request wants its reply.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::api::request::values::Window;
use crate::api::request::{Delivery, Given, Request};
use crate::api::state::{InitialState, Source, State};
use crate::error::{Cause, Code, Error, Result};
use crate::format::{Content, File, Sink, bitmap, golly, json, plaintext, table};
use crate::geometry::Rect;
use crate::pattern::Snapshot;
use crate::surface::Surface;

/// All the options of a reply that is a state. An operation may take only some of these groups.
#[derive(Deserialize, JsonSchema)]
pub struct OutputOptions {
    pub view: ViewOptions,
    pub difference: ChangesOption,
    pub bare_file: RawOption,
}

/// The options that say which cells a reply shows, and how.
#[derive(Deserialize, JsonSchema)]
pub struct ViewOptions {
    /// The form in which to write the cells. The default is the form nearest to the input's.
    output: Option<Given<OutputFormat>>,
    /// Write only the cells in this rectangle, given as x,y,width,height.
    window: Option<Given<Window>>,
}

/// The option of those operations that can tell what changed.
#[derive(Default, Deserialize, JsonSchema)]
pub struct ChangesOption {
    /// Add `born` and `died`: the cells that differ from the input, or from the frame before.
    #[serde(default)]
    changes: bool,
}

/// The option of those operations whose reply can be a file.
#[derive(Default, Deserialize, JsonSchema)]
pub struct RawOption {
    /// Write a bare file, with no JSON around it. A board is then CSV, cells are Life 1.06, and bits
    /// are PBM.
    #[schemars(extend("default" = false))]
    raw: Option<Given<bool>>,
}

impl ViewOptions {
    /// Refuses `output=npy` where the reply cannot be an array.
    pub fn check_npy_is_possible(&self, request: &Request) -> Result<()> {
        if let Some(output) = self.output
            && output.value == OutputFormat::Npy
            && !request.may_reply_npy
        {
            let detail = "This reply cannot be an array. Ask for another `output`.";
            return Err(request.refuse(output, detail));
        }
        Ok(())
    }
}

impl RawOption {
    /// Refuses `raw` in a batch.
    pub fn check_file_is_possible(&self, request: &Request) -> Result<()> {
        if let Some(raw) = self.raw
            && raw.value
            && request.delivery == Delivery::InABatch
        {
            let detail = "`raw` does not go with a batch, whose reply is JSON. Remove it.";
            return Err(request.refuse(raw, detail).caused_by(Cause::NeedsJson));
        }
        Ok(())
    }
}

/// The form of the cells in a reply.
#[derive(Clone, Copy, PartialEq, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum OutputFormat {
    Board,
    Cells,
    Rle,
    Plaintext,
    Macrocell,
    Bits,
    Npy,
    None,
}

impl OutputFormat {
    /// The form that is nearest to the one in which the cells came.
    fn like_input(initial: &InitialState, request: &Request) -> Self {
        if request.may_reply_npy && request.pattern_file().is_some_and(File::is_npy) {
            return Self::Npy;
        }
        match (initial.source, &initial.cells) {
            (Source::Bits(_), _) => Self::Bits,
            (Source::Hashsoup(_), _) => Self::Rle,
            (_, Content::Board(_) | Content::Stack(_) | Content::Soup(_)) => Self::Board,
            (_, Content::List(_)) => Self::Cells,
            (_, Content::File(..)) => Self::Rle,
            (_, Content::Macrocell(_)) => Self::Macrocell,
        }
    }
}

/// How a reply is to be written: options that are known to suit the state.
///
/// The methods that write are in [`super::writing`].
pub struct Output {
    pub format: OutputFormat,
    pub window: Option<Rect>,
    pub is_raw: bool,
    pub tells_changes: bool,
    /// The earlier cells with which `born` and `died` compare the present ones.
    pub before: Option<Snapshot>,
}

impl Output {
    /// Refuses, before the run, whatever the options or the surface rule out. This is the last step
    /// that needs the request, so it takes the request and frees its body.
    pub fn validate(
        options: OutputOptions,
        request: Request,
        initial: &InitialState,
    ) -> Result<Self> {
        let OutputOptions { view, difference, bare_file } = options;
        view.check_npy_is_possible(&request)?;
        bare_file.check_file_is_possible(&request)?;
        let format = match view.output {
            Some(output) => output.value,
            None => OutputFormat::like_input(initial, &request),
        };
        let output = Self {
            format,
            window: request.read_window(view.window)?,
            is_raw: bare_file.raw.is_some_and(|raw| raw.value),
            tells_changes: difference.changes,
            before: None,
        };
        if output.is_npy() {
            if output.tells_changes {
                return Err(changes_in_an_array(&view, &request));
            }
            return Ok(output);
        }
        let surface = initial.placement.surface;
        if output.is_raw {
            output.check_file(surface)?;
        }
        if let Some(area) = output.window.or(surface.grid()) {
            output.check_size(area, &Sink::new(initial.limits.max_reply, &initial.budget))?;
        }
        Ok(output)
    }

    pub fn is_npy(&self) -> bool {
        self.format == OutputFormat::Npy
    }

    /// Refuses what a bare file cannot hold.
    fn check_file(&self, surface: Surface) -> Result<()> {
        if self.tells_changes {
            return Err(raw_conflict("`changes`, for which a file has no place"));
        }
        if self.window.is_some() {
            return Err(raw_conflict("`window`, since a part would pass for the whole"));
        }
        match self.format {
            OutputFormat::None => Err(raw_conflict("the `output` none, which has no file")),
            OutputFormat::Rle | OutputFormat::Macrocell => golly::check_surface(surface),
            _ => Ok(()),
        }
    }

    /// Keeps the present cells, if the reply is to tell what changes.
    pub fn snapshot_for_changes(&mut self, state: &mut State) -> Result<()> {
        if self.tells_changes {
            // The old snapshot is freed first, so that there are never two.
            self.before = None;
            self.before = Some(Snapshot::of(state.world.pattern()?, self.window)?);
        }
        Ok(())
    }

    /// Refuses a state that covers `extent`, if that size alone makes its reply too large for `sink`.
    pub fn check_size(&self, extent: Rect, sink: &Sink) -> Result<()> {
        let area = self.window.unwrap_or(extent);
        match (self.format, self.is_raw) {
            (OutputFormat::Board, true) => table::check(area, sink),
            (OutputFormat::Board, false) => sink.check(json::board::length(area)),
            (OutputFormat::Plaintext, _) => sink.check(plaintext::length(area)),
            (OutputFormat::Bits, true) => sink.check(bitmap::length(area)),
            (OutputFormat::Bits, false) => sink.check(bitmap::base64_length(area)),
            _ => Ok(()),
        }
    }
}

/// The error for `raw` beside an option that only JSON can serve.
pub fn raw_conflict(option: &str) -> Error {
    let detail = format!("`raw` does not go with {option}. Remove one of them.");
    Code::InvalidRequest.because(detail).caused_by(Cause::NeedsJson).in_an_option()
}

/// The error for `changes` in a reply that is an array, whether by `output` or by default.
fn changes_in_an_array(view: &ViewOptions, request: &Request) -> Error {
    let detail = "An array has no place for `changes`. Ask for another `output`, such as board.";
    match view.output {
        Some(output) => request.refuse(output, detail),
        None => Code::InvalidRequest.because(detail),
    }
}
