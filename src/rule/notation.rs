//! Rule strings in any notation, and why one is refused.

use std::fmt;

use super::table::{Notation, Rule};
use super::{counts, map, names};
use crate::error::{Code, Result, quote};

/// What a rule string says, apart from its grid suffix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spelling {
    pub rule: Rule,
    /// Whether it is a History or Super rule. The files of such a rule have more states, of which
    /// the odd ones are live.
    pub annotated: bool,
}

impl Spelling {
    /// The most bytes in a rule string, suffix included. Parsing has no budget, so this bounds it.
    pub const LONGEST: usize = 64 << 10;

    /// Reads a rule in any notation, or by its name. Any suffix is ignored.
    pub fn parse(text: &str) -> Result<Self> {
        if text.len() > Self::LONGEST {
            let detail = format!("{} is too long for a rule. Use one such as B3/S23.", quote(text));
            return Err(Code::UnsupportedRule.because(detail));
        }
        let text = text.split(':').next().unwrap_or_default();
        if let Some(spelling) = Self::without_suffix(text) {
            return Ok(spelling);
        }
        let quoted = quote(text.trim());
        Err(Code::UnsupportedRule.because(match diagnose_a_list(text) {
            Some(fault) => format!("{quoted} {fault}, but a run has one. Run each by itself."),
            None => format!(
                "{quoted} {}. Use a two-state rule such as B3/S23, B2-a/S12 or HighLife.",
                diagnose(&compact(text))
            ),
        }))
    }

    /// Reads a rule string that has no suffix.
    fn without_suffix(text: &str) -> Option<Self> {
        if let Some((start, table)) = text.trim_start().split_at_checked("map".len())
            && start.eq_ignore_ascii_case("map")
            && let Some(rule) = map::parse(table)
        {
            return Some(Self { rule, annotated: false });
        }
        let name = compact(text);
        if name.len() >= LONGEST_NAME {
            return None;
        }
        let base = name.strip_suffix("history").or(name.strip_suffix("super"));
        let plain = base.unwrap_or(&name);
        let rule = counts::parse(names::counts_of(plain).unwrap_or(plain))?;
        Some(Self { rule, annotated: base.is_some() })
    }
}

/// No rule but a `MAP` has this many characters.
const LONGEST_NAME: usize = 1000;

/// The start of a rule string, in lower case and without blanks.
fn compact(text: &str) -> String {
    let marks = text.chars().filter(|mark| !mark.is_whitespace()).take(LONGEST_NAME);
    marks.map(|mark| mark.to_ascii_lowercase()).collect()
}

/// Words for the error about a text that is several rules, if it is. They may be separated by
/// commas or the like, or else by blanks.
fn diagnose_a_list(text: &str) -> Option<&'static str> {
    const MARKS: [char; 3] = [',', ';', '|'];
    let separators: &[char] = if text.contains(MARKS) { &MARKS } else { &[' '] };
    let parts = text.split(separators).filter(|part| !part.trim().is_empty());
    let rules: Option<Vec<_>> = parts.take(3).map(Spelling::without_suffix).collect();
    match rules?.len() {
        0 | 1 => None,
        2 => Some("is two rules"),
        _ => Some("is several rules"),
    }
}

/// Words for the error about a rule that did not parse. They name its family.
fn diagnose(name: &str) -> &'static str {
    let starts_with_digit_after = |mark: char| {
        name.strip_prefix(mark).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let has_counts =
        name.contains('/') || starts_with_digit_after('b') || starts_with_digit_after('s');
    if name.is_empty() {
        "is an empty rule"
    } else if name.ends_with("investigator") {
        "is an Investigator rule, which has more states than dead and live"
    } else if name.starts_with("map") {
        "is not a MAP rule that lifed runs: those have 86 or 6 characters of base64, and not the 22 \
         of a hexagonal one"
    } else if name.contains(',') && (starts_with_digit_after('r') || name.matches(',').count() == 4)
    {
        "is a Larger than Life rule, which lifed does not run"
    } else if (name.matches('/').count() == 2 && !name.contains(','))
        || starts_with_digit_after('g')
    {
        "is a Generations rule, which lifed does not run"
    } else if has_counts && name.ends_with('h') {
        "is not a hexagonal rule that lifed runs: those have counts from 0 to 6, and no letters"
    } else if has_counts && name.ends_with('v') {
        "is misspelt: a von Neumann rule has counts from 0 to 4, and no letters"
    } else if starts_with_digit_after('w') {
        "is a one-dimensional rule, which lifed does not run"
    } else if has_counts {
        "is misspelt: counts go from 0 to 8, each with only its own Hensel letters, and only once if it has any"
    } else {
        "is not a name that lifed knows, and it runs no rule tables"
    }
}

/// The canonical spelling.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.notation {
            Notation::Counts if *self == Self::LIFE => f.write_str("B3/S23"),
            Notation::Counts => counts::write(self, f),
            Notation::Map { spare_bits } => map::write(self, spare_bits, f),
        }
    }
}
