//! From typed fields to a state: cells on a surface, with a rule and a counter.

mod agreement;
mod initial;
mod placement;
mod running;
mod source;
mod surface_choice;

pub use initial::InitialState;
pub use running::State;
pub use source::Source;
