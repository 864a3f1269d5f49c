//! The options with which a request chooses its reply.

use schemars::JsonSchema;
use serde::Deserialize;

use crate::api::request::values::Window;
use crate::api::request::{Delivery, Given, Request};
use crate::error::{Cause, Result};

/// All the options of a reply that is a state. An operation may take only some of these groups.
///
/// A group's name is no field of the request, and must differ from the name of every field.
#[derive(Deserialize, JsonSchema)]
pub struct OutputOptions {
    pub view: ViewOptions,
    pub changes_group: ChangesOption,
    pub raw_group: RawOption,
}

/// The options that say which cells a reply shows, and how.
#[derive(Deserialize, JsonSchema)]
pub struct ViewOptions {
    /// The form in which to write the cells. The default is the form nearest to the input's.
    pub output: Option<Given<OutputFormat>>,
    /// Write only the cells in this rectangle, given as x,y,width,height.
    pub window: Option<Given<Window>>,
}

/// The option of those operations that can tell what changed.
#[derive(Default, Deserialize, JsonSchema)]
pub struct ChangesOption {
    /// Add `born` and `died`: the cells that differ from the input, or from the frame before.
    #[serde(default)]
    pub changes: bool,
}

/// The option of those operations whose reply can be a file.
#[derive(Default, Deserialize, JsonSchema)]
pub struct RawOption {
    /// Write a bare file, with no JSON around it. A board is then CSV, cells are Life 1.06, and bits
    /// are PBM.
    #[schemars(extend("default" = false))]
    pub raw: Option<Given<bool>>,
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
