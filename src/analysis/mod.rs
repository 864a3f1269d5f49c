//! How a pattern ends: its fate, the proof of that, its objects and its statistics.
//!
//! ```text
//! soups        many soups on many threads, and their `totals`
//! fate         the result, and bisection for the generation at which it begins
//! strides      when to look: every 60 generations, while the pattern is young and small
//! checkpoint   when to look after that, and how hard
//! search       the states that a search keeps, and what it may find
//! population   hints from the population, which say what to look for and prove nothing
//! growth       the steady rise that is reported for an undecided pattern
//! statistics   the measurements of a cycle, such as its heat
//! ending       the proof of a cycle or of debris
//! objects/     objects and emitters, and the proof that they never meet
//! ```

mod checkpoint;
mod ending;
mod fate;
mod growth;
mod objects;
mod population;
mod search;
mod soups;
mod statistics;
mod strides;
mod totals;

pub use fate::analyze;
pub use growth::Growth;
pub use objects::Species;
pub use search::SearchLimits;
pub use soups::SoupSearch;
pub use statistics::Statistics;
pub use totals::Totals;

#[cfg(test)]
mod tests;
