//! Rules by the counts of neighbours that give birth and survival: `B3/S23`, `23/3`, `B2-a/S12`,
//! `B2/S34H` and `B13/S012V`.

use std::fmt;

use super::hensel::{self, Classes};
use super::{HEXAGONAL, MOORE, Neighbours, Notation, Rule, VON_NEUMANN};
use crate::bits;

const MARKS: [(char, Neighbours); 2] = [('h', HEXAGONAL), ('v', VON_NEUMANN)];

/// `text` is in lower case, and has no blanks.
pub fn parse(text: &str) -> Option<Rule> {
    let marked = MARKS.iter().find_map(|&(mark, cells)| Some((text.strip_suffix(mark)?, cells)));
    let (text, neighbourhood) = marked.unwrap_or((text, MOORE));
    let labelled = |half: &str| half.starts_with(['b', 's']);
    let (first, second) = match text.split_once(['/', '_']) {
        Some(halves) => halves,
        None if labelled(text) => {
            text.split_at(text.rfind(['b', 's']).filter(|&at| at > 0).unwrap_or(text.len()))
        }
        None => return None,
    };
    // With no label to say otherwise, survival comes first.
    let birth_first = first.starts_with('b') || second.starts_with('s');
    let (birth, survival) = if birth_first { (first, second) } else { (second, first) };
    let halves =
        [birth.strip_prefix('b').unwrap_or(birth), survival.strip_prefix('s').unwrap_or(survival)];
    let is_count = |mark: char| mark.is_digit(neighbourhood.count_ones() + 1);
    if neighbourhood != MOORE && !halves.iter().all(|half| half.chars().all(is_count)) {
        return None;
    }
    let classes = [parse_half(halves[0])?, parse_half(halves[1])?];
    Some(Rule::new(neighbourhood, Notation::Counts, |alive, neighbours| {
        classes[usize::from(alive)] & hensel::class_of(neighbours) != 0
    }))
}

/// Reads counts, each with optional letters to keep or, after `-`, to drop.
fn parse_half(mut half: &str) -> Option<Classes> {
    let (mut classes, mut seen, mut seen_with_letters) = (0, 0, 0);
    while let Some(digit) = half.chars().next() {
        let all = hensel::with_count(digit.to_digit(9)?);
        let end = half[1..].find(|c: char| c.is_ascii_digit()).map_or(half.len(), |at| at + 1);
        let named = |letters: &str| {
            let class = |letter| Some(hensel::letters(all).find(|entry| entry.0 == letter)?.1);
            letters.chars().try_fold(0, |classes, letter| Some(classes | class(letter)?))
        };
        // Programs differ in what a count means that comes twice with letters.
        let has_letters = end > 1;
        if all & if has_letters { seen } else { seen_with_letters } != 0 {
            return None;
        }
        (seen, seen_with_letters) =
            (seen | all, seen_with_letters | if has_letters { all } else { 0 });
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

/// The first `count` cells of a `neighbourhood`.
pub fn first(count: u32, neighbourhood: Neighbours) -> Neighbours {
    bits::ones(neighbourhood.into()).take(count as usize).map(|at| 1 << at).sum()
}

pub fn write(rule: &Rule, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    for (label, alive) in [("B", false), ("/S", true)] {
        f.write_str(label)?;
        for count in 0..=rule.neighbourhood.count_ones() {
            if rule.neighbourhood == MOORE {
                write_letters(count, |class| rule.next(alive, hensel::member(class)), f)?;
            } else if rule.next(alive, first(count, rule.neighbourhood)) {
                write!(f, "{count}")?;
            }
        }
    }
    let mark = MARKS.iter().find(|mark| mark.1 == rule.neighbourhood);
    mark.map_or(Ok(()), |mark| write!(f, "{}", mark.0.to_ascii_uppercase()))
}

/// A count with the letters that it keeps or, if that is shorter, with those that it drops.
fn write_letters(
    count: u32,
    is_kept: impl Fn(Classes) -> bool,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    let all = hensel::with_count(count);
    let kept: Classes =
        hensel::letters(all).map(|entry| entry.1).filter(|&class| is_kept(class)).sum();
    let spell = |some| hensel::letters(some).map(|entry| entry.0).collect::<String>();
    match (kept.count_ones(), (all & !kept).count_ones()) {
        (0, _) => Ok(()),
        (_, 0) => write!(f, "{count}"),
        (keep, drop) if keep <= drop + 1 => write!(f, "{count}{}", spell(kept)),
        _ => write!(f, "{count}-{}", spell(all & !kept)),
    }
}
