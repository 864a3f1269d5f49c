//! Validating the state that a request starts from.

use super::agreement;
use super::placement::Placement;
use super::running::State;
use super::source::Source;
use super::surface_choice::SurfaceChoice;
use crate::api::request::precedence::Merged;
use crate::api::request::state_fields::StateFields;
use crate::api::request::{Limits, Request, Signature, Size};
use crate::budget::Budget;
use crate::error::{Cause, Code, Error, Result};
use crate::format::{Content, Document, Settings};

/// The state that a request starts from. It is valid, but its cells are not on their surface yet,
/// and a soup is not even drawn. So a reply that would be too large can still be refused cheaply.
pub struct InitialState {
    pub cells: Content,
    pub source: Source,
    pub placement: Placement,
    generation: u64,
    signature: &'static Signature,
    pub limits: Limits,
    pub budget: Budget,
}

impl InitialState {
    /// Reads the cells from their source, and chooses a surface for them. A board must be rectangular.
    pub fn validate(fields: &StateFields, request: &mut Request) -> Result<Self> {
        refuse_a_partial_reply(fields, request)?;
        let asked = Merged::of(fields, request)?;
        let size = asked.size.map(Size::area);

        let source = Source::choose(&fields.source, request)?;
        agreement::check_size_of_bits(source, &asked, request)?;
        let document = source.read(request, size, Settings::new(asked.spelling))?;
        agreement::check_posted_reply(&asked.claims, &document, request)?;

        let Document { content: cells, settings: in_file } = document;
        let decided = asked.over_file(&in_file);
        let choice = SurfaceChoice { suffix: decided.suffix, topology: asked.topology, size };
        let surface = choice.surface(&cells)?;
        let corner = agreement::corner_for(&cells, &asked, surface, request)?;
        if let Some(body) = &request.body {
            body.check_prose(&in_file)?;
        }
        let placement = Placement::new(surface, corner, decided.rule)?;

        if let Err(too_large) = agreement::check_size_of_board(&asked.claims, &cells, request) {
            // A live cell outside the grid is reported first.
            placement.world_of(cells, &request.budget)?;
            return Err(too_large);
        }
        Ok(Self {
            cells,
            source,
            placement,
            generation: decided.generation,
            signature: request.signature,
            limits: request.limits,
            budget: request.budget.clone(),
        })
    }

    /// Puts the cells on their surface. It refuses a stack of boards, which only `reply/array.rs`
    /// can run.
    pub fn into_state(self) -> Result<State> {
        if let Content::Stack(_) = self.cells {
            return Err(no_room_for_a_stack(self.signature));
        }
        let world = self.placement.world_of(self.cells, &self.budget)?;
        Ok(State { world: world.at_generation(self.generation), limits: self.limits })
    }
}

fn refuse_a_partial_reply(fields: &StateFields, request: &Request) -> Result<()> {
    let Some(partial) = fields.echoes.partial else { return Ok(()) };
    if request.text_of(partial) == "false" {
        return Ok(());
    }
    let detail = "A `partial` reply is only a window on a state. Use a reply that had no `window`.";
    Err(request.refuse(partial, detail))
}

/// The error for a stack of boards whose reply is not to be an array.
fn no_room_for_a_stack(signature: &Signature) -> Error {
    let detail = "The array is a stack of boards, and this reply has room for one.";
    Code::InvalidRequest.because(detail).caused_by(Cause::Stack {
        operation: signature.name,
        gives_arrays: signature.gives_arrays,
        has_batches: signature.has_batches,
    })
}
