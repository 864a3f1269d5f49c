//! Two-state rules on the eight neighbours. Each is a table, whatever notation it came in.

// What a rule is.
mod hensel;
mod neighbours;
mod table;

// How rules are written.
mod counts;
mod map;
mod names;
mod notation;
mod prose;
mod suffix;

pub use names::plain;
pub use notation::Spelling;
pub use prose::named_in;
pub use suffix::Suffix;
pub use table::Rule;
