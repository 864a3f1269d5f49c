//! Taking a pattern apart into objects, and proving that they never meet.
//!
//! An *object* is a still life, an oscillator or a spaceship. It recurs when it is left alone, so its
//! cells are known for all time. [`Debris`] is only objects. An [`Emitter`] is one more kind of part:
//! it recurs too, and leaves new objects behind.

// From cells to groups.
mod cells;
mod groups;
mod partition;
mod sites;

// From groups to objects.
mod apgcode;
mod catalogue;
mod orbit;
mod species;
mod track;

// From objects to a proof.
mod approach;
mod debris;
mod emitter;
mod emitter_search;
mod meeting;
mod stream;

pub use catalogue::Catalogue;
pub use cells::Cells;
pub use debris::{Debris, Split};
pub use emitter::Emitter;
pub use emitter_search::{Effort, find_emitter};
pub use species::{Census, Species};
