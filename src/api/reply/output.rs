//! How a reply is to be written, once its options have been checked against the state.

use super::options::{OutputFormat, OutputOptions, ViewOptions};
use crate::api::request::Request;
use crate::api::state::{InitialState, Source, State};
use crate::error::{Cause, Code, Error, Result};
use crate::format::{Content, File, Sink, bitmap, golly, json, plaintext, table};
use crate::geometry::Rect;
use crate::pattern::Snapshot;
use crate::surface::Surface;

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
        let OutputOptions { view, changes_group, raw_group } = options;
        view.check_npy_is_possible(&request)?;
        raw_group.check_file_is_possible(&request)?;
        let format = match view.output {
            Some(output) => output.value,
            None => OutputFormat::like_input(initial, &request),
        };
        let output = Self {
            format,
            window: request.read_window(view.window)?,
            is_raw: raw_group.raw.is_some_and(|raw| raw.value),
            tells_changes: changes_group.changes,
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
