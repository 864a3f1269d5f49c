//! Pictures of patterns: a [`View`] turns cells into pixels, and [`image`] encodes those.

pub mod image;
mod view;

pub use view::View;
