//! Rule strings: `B3/S23`, `23/3`, `B2-a/S12`, `LifeHistory` and their other spellings.

use std::fmt;

use super::Rule;
use super::hensel::{self, Classes};
use crate::error::{Code, Result, quote};

/// What a rule string says, apart from its grid suffix.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Spelling {
    pub rule: Rule,
    /// A History or Super rule: its files have more states, of which the odd ones are live.
    pub annotated: bool,
}

impl Spelling {
    /// The most bytes in a rule string, suffix included. Parsing has no budget, so this bounds it.
    pub const LONGEST: usize = 64 << 10;

    pub fn parse(text: &str) -> Result<Self> {
        const LONGEST_NAME: usize = 1000;
        if text.len() > Self::LONGEST {
            let detail = format!("{} is too long for a rule. Use one such as B3/S23.", quote(text));
            return Err(Code::UnsupportedRule.because(detail));
        }
        let text = text.split(':').next().unwrap_or_default();
        let compact = text.chars().filter(|c| !c.is_whitespace()).take(LONGEST_NAME);
        let name: String = compact.map(|c| c.to_ascii_lowercase()).collect();
        let base = name.strip_suffix("history").or(name.strip_suffix("super"));
        match parse_rule(base.unwrap_or(&name)).filter(|_| name.len() < LONGEST_NAME) {
            Some(rule) => Ok(Self { rule, annotated: base.is_some() }),
            None => Err(Code::UnsupportedRule.because(format!(
                "{} {}. Use a two-state rule such as B3/S23 or B2-a/S12.",
                quote(text.trim()),
                diagnose(&name)
            ))),
        }
    }
}

fn parse_rule(name: &str) -> Option<Rule> {
    if name == "life" {
        return Some(Rule::LIFE);
    }
    let labelled = |half: &str| half.starts_with(['b', 's']);
    let (first, second) = match name.split_once(['/', '_']) {
        Some(halves) => halves,
        None if labelled(name) => {
            name.split_at(name.rfind(['b', 's']).filter(|&at| at > 0).unwrap_or(name.len()))
        }
        None => return None,
    };
    // With no label to say otherwise, survival comes first.
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    Some(Rule {
        birth: parse_half(birth.strip_prefix('b').unwrap_or(birth))?,
        survival: parse_half(survival.strip_prefix('s').unwrap_or(survival))?,
    })
}

/// Reads counts, each with optional letters to keep or, after `-`, to drop.
fn parse_half(mut half: &str) -> Option<Classes> {
    let mut classes = 0;
    while let Some(digit) = half.chars().next() {
        let all = hensel::with_count(digit.to_digit(9)?);
        let end = half[1..].find(|c: char| c.is_ascii_digit()).map_or(half.len(), |at| at + 1);
        let named = |letters: &str| {
            let class = |letter| Some(hensel::letters(all).find(|entry| entry.0 == letter)?.1);
            letters.chars().try_fold(0, |classes, letter| Some(classes | class(letter)?))
        };
        classes |= match &half[1..end] {
            "" => all,
            "-" => return None,
            letters => match letters.strip_prefix('-') {
                Some(dropped) => all & !named(dropped)?,
                None => named(letters)?,
            },
        };
        half = &half[end..];
    }
    Some(classes)
}

/// Names the family of a rule that did not parse.
fn diagnose(name: &str) -> &'static str {
    let then_digit = |mark: char| {
        name.strip_prefix(mark).is_some_and(|rest| rest.starts_with(|c: char| c.is_ascii_digit()))
    };
    let has_counts = name.contains('/') || then_digit('b') || then_digit('s');
    if name.is_empty() {
        "is an empty rule"
    } else if name.ends_with("investigator") {
        "is an Investigator rule, which has more states than dead and live"
    } else if name.starts_with("map") {
        "is a MAP rule, which lifed does not run"
    } else if name.contains(',') && (then_digit('r') || name.matches(',').count() == 4) {
        "is a Larger than Life rule, which lifed does not run"
    } else if name.matches('/').count() == 2 || then_digit('g') {
        "is a Generations rule, which lifed does not run"
    } else if has_counts && name.ends_with('h') {
        "is a hexagonal (H) rule, which lifed does not run"
    } else if has_counts && name.ends_with('v') {
        "is a von Neumann (V) rule, which lifed does not run"
    } else if has_counts {
        "is misspelt: counts go from 0 to 8, each with only its own Hensel letters"
    } else {
        "is not a rule that lifed runs; it has no rule tables"
    }
}

/// The canonical spelling.
impl fmt::Display for Rule {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (label, classes) in [("B", self.birth), ("/S", self.survival)] {
            f.write_str(label)?;
            for count in 0..=8 {
                let all = hensel::with_count(count);
                let (kept, dropped) = (all & classes, all & !classes);
                let spell = |some| hensel::letters(some).map(|entry| entry.0).collect::<String>();
                match (kept.count_ones(), dropped.count_ones()) {
                    (0, _) => {}
                    (_, 0) => write!(f, "{count}")?,
                    (keep, drop) if keep <= drop + 1 => write!(f, "{count}{}", spell(kept))?,
                    _ => write!(f, "{count}-{}", spell(dropped))?,
                }
            }
        }
        Ok(())
    }
}

impl serde::Serialize for Rule {
    fn serialize<S: serde::Serializer>(
        &self,
        serializer: S,
    ) -> std::result::Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}
