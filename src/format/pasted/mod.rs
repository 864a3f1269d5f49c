//! Text that people type or paste: pictures, matrices, the prose above them, and their wrappings.

pub mod declaration;
pub mod matrix;
pub mod picture;
pub mod prose;
pub mod unwrap;
