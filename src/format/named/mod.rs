//! Well-known patterns by name. A request may give a name in place of cells, and a census names its
//! objects from the same list.

mod entry;
mod list;

use std::sync::LazyLock;

pub use entry::{NamedPattern, PatternKind};
pub use list::PATTERNS;

use crate::rule;

/// A longer text is no name, however it is spelt. In bytes.
const LONGEST_NAME: usize = 100;

/// One of the names of a pattern: its usual one, or an alias.
struct KnownName {
    as_written: &'static str,
    /// The form in which names are compared.
    plain: String,
    pattern: &'static NamedPattern,
}

static KNOWN_NAMES: LazyLock<Vec<KnownName>> = LazyLock::new(|| {
    let mut known = Vec::new();
    for pattern in PATTERNS {
        for &name in std::iter::once(&pattern.name).chain(pattern.aliases) {
            known.push(KnownName { as_written: name, plain: rule::plain(name), pattern });
        }
    }
    known
});

/// The name of the object that has this apgcode in Life.
pub fn name_of(apgcode: &str) -> Option<&'static str> {
    let pattern = PATTERNS.iter().find(|pattern| pattern.apgcode == Some(apgcode))?;
    Some(pattern.name)
}

/// The pattern whose name is the whole of `text`.
pub(super) fn find(text: &[u8]) -> Option<&'static NamedPattern> {
    let wanted = plain_name(text)?;
    let known = KNOWN_NAMES.iter().find(|known| known.plain == wanted)?;
    Some(known.pattern)
}

/// The name of which `text` may be a misspelling.
pub(super) fn nearest(text: &[u8]) -> Option<&'static str> {
    const LEAST_LIKENESS: f64 = 0.8;
    let wanted = plain_name(text)?;
    let mut nearest = None;
    let mut best_likeness = LEAST_LIKENESS;
    for known in KNOWN_NAMES.iter() {
        let likeness = strsim::jaro(&wanted, &known.plain);
        if likeness > best_likeness {
            nearest = Some(known.as_written);
            best_likeness = likeness;
        }
    }
    nearest
}

/// `text` in the form in which names are compared, if it could be a name at all.
fn plain_name(text: &[u8]) -> Option<String> {
    let text = text.trim_ascii();
    if text.len() > LONGEST_NAME {
        return None;
    }
    str::from_utf8(text).ok().map(rule::plain)
}
