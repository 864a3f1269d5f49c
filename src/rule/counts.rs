//! Rules by the counts of neighbours that give birth and survival: `B3/S23`, `23/3`, `B2-a/S12`,
//! `B2/S34H` and `B13/S012V`.

use std::fmt;

use super::hensel::{self, Classes};
use super::neighbours::{HEXAGONAL, MOORE, Neighbours, VON_NEUMANN, first_neighbours};
use super::table::{Notation, Rule};

/// Reads a rule of counts. `text` must be in lower case, and have no blanks.
pub fn parse(text: &str) -> Option<Rule> {
    let (text, neighbourhood) = split_neighbourhood(text);
    let (first, second) = split_halves(text)?;
    // With no label to say otherwise, survival comes first.
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    let birth = birth.strip_prefix('b').unwrap_or(birth);
    let survival = survival.strip_prefix('s').unwrap_or(survival);
    // A smaller neighbourhood has no letters, and no counts above its size.
    let is_count = |mark: char| mark.is_digit(neighbourhood.count_ones() + 1);
    if neighbourhood != MOORE && !birth.chars().chain(survival.chars()).all(is_count) {
        return None;
    }
    let birth = parse_half(birth)?;
    let survival = parse_half(survival)?;
    Some(Rule::new(neighbourhood, Notation::Counts, |alive, neighbours| {
        let classes = if alive { survival } else { birth };
        classes & hensel::class_of(neighbours) != 0
    }))
}

/// A rule without any final `h` or `v`, and the neighbourhood that this letter names.
fn split_neighbourhood(text: &str) -> (&str, Neighbours) {
    if let Some(counts) = text.strip_suffix('h') {
        (counts, HEXAGONAL)
    } else if let Some(counts) = text.strip_suffix('v') {
        (counts, VON_NEUMANN)
    } else {
        (text, MOORE)
    }
}

/// The two halves of a rule, as they are written. They need no separator if they have labels, and
/// then the second may be missing.
fn split_halves(text: &str) -> Option<(&str, &str)> {
    if let Some(halves) = text.split_once(['/', '_']) {
        return Some(halves);
    }
    if !text.starts_with(['b', 's']) {
        return None;
    }
    match text.rfind(['b', 's']) {
        Some(second_label @ 1..) => Some(text.split_at(second_label)),
        _ => Some((text, "")),
    }
}

/// Reads counts, each with optional letters to keep or, after `-`, to drop.
fn parse_half(mut half: &str) -> Option<Classes> {
    let mut classes = 0;
    // All the classes of the counts that have come, and of those that came with letters.
    let mut seen = 0;
    let mut seen_with_letters = 0;
    while let Some(digit) = half.chars().next() {
        let all = hensel::with_count(digit.to_digit(9)?);
        let rest = &half[1..];
        let next_count = rest.find(|mark: char| mark.is_ascii_digit()).unwrap_or(rest.len());
        let letters = &rest[..next_count];
        half = &rest[next_count..];

        // Programs differ in what a count means that comes twice with letters.
        let has_letters = !letters.is_empty();
        if seen_with_letters & all != 0 || (has_letters && seen & all != 0) {
            return None;
        }
        seen |= all;
        if has_letters {
            seen_with_letters |= all;
        }
        classes |= match letters.strip_prefix('-') {
            Some("") => return None,
            Some(dropped) => all & !classes_named(dropped, all)?,
            None if has_letters => classes_named(letters, all)?,
            None => all,
        };
    }
    Some(classes)
}

/// The classes that `letters` name, among `all` the classes of one count.
fn classes_named(letters: &str, all: Classes) -> Option<Classes> {
    let mut classes = 0;
    for wanted in letters.chars() {
        let (_, class) = hensel::letters(all).find(|&(letter, _)| letter == wanted)?;
        classes |= class;
    }
    Some(classes)
}

/// Writes a rule of counts in its canonical spelling.
pub fn write(rule: &Rule, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    for (label, alive) in [("B", false), ("/S", true)] {
        f.write_str(label)?;
        for count in 0..=rule.neighbourhood.count_ones() {
            if rule.neighbourhood == MOORE {
                write_letters(count, |class| rule.next(alive, hensel::member(class)), f)?;
            } else if rule.next(alive, first_neighbours(count, rule.neighbourhood)) {
                write!(f, "{count}")?;
            }
        }
    }
    match rule.neighbourhood {
        HEXAGONAL => f.write_str("H"),
        VON_NEUMANN => f.write_str("V"),
        _ => Ok(()),
    }
}

/// Writes a count with the letters that it keeps or, if that is shorter, with those that it drops.
fn write_letters(
    count: u32,
    is_kept: impl Fn(Classes) -> bool,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let mut kept = String::new();
    let mut dropped = String::new();
    for (letter, class) in hensel::letters(hensel::with_count(count)) {
        if is_kept(class) {
            kept.push(letter);
        } else {
            dropped.push(letter);
        }
    }
    if kept.is_empty() {
        Ok(())
    } else if dropped.is_empty() {
        write!(f, "{count}")
    } else if kept.len() <= "-".len() + dropped.len() {
        write!(f, "{count}{kept}")
    } else {
        write!(f, "{count}-{dropped}")
    }
}
