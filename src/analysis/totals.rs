//! What many soups have left, added up. Nothing here depends on the order in which they were added.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::fate::Fate;
use super::objects::{Census, Species};
use crate::budget::{Budget, Buffer};
use crate::error::Result;

/// The number of soups that are listed: for each kind of object, as the longest lived, and as unsettled.
const SAMPLES: usize = 3;
const LONGEST: usize = 10;
const UNSETTLED: usize = 100;

pub struct Totals {
    /// How many soups had each fate, by its name.
    pub fates: BTreeMap<&'static str, u64>,
    /// The soups that took longest to settle: the longest first, and then in order of number.
    pub longest: Vec<Lifespan>,
    /// The first soups that did not settle, in order of number.
    pub unsettled: Vec<Unsettled>,
    census: Census,
    /// For each kind in the census, the numbers of the first soups that left it.
    samples: Buffer<Vec<u64>>,
}

#[derive(Clone, Copy)]
pub struct Lifespan {
    pub soup: u64,
    pub generation: u64,
}

#[derive(Clone, Copy)]
pub struct Unsettled {
    pub soup: u64,
    pub fate: Fate,
}

/// One kind of object, and the numbers of the first soups that left it.
pub struct SampledSpecies<'a> {
    pub species: &'a Species,
    pub samples: &'a [u64],
}

impl Totals {
    pub(super) fn new(budget: &Budget) -> Self {
        Self {
            fates: BTreeMap::new(),
            longest: Vec::new(),
            unsettled: Vec::new(),
            census: Census::new(budget),
            samples: Buffer::new(budget),
        }
    }

    /// Each kind of object, in the order of a census.
    pub fn finds(&self) -> Vec<SampledSpecies<'_>> {
        let kinds = self.census.kinds().iter().zip(self.samples.iter());
        let mut finds =
            Vec::from_iter(kinds.map(|(species, samples)| SampledSpecies { species, samples }));
        finds.sort_unstable_by_key(|find| find.species.rank());
        finds
    }

    /// Whether a soup that has settled by `generation` could be one of the longest lived.
    pub(super) fn may_be_among_the_longest(&self, generation: u64) -> bool {
        self.longest.get(LONGEST - 1).is_none_or(|last| generation >= last.generation)
    }

    pub(super) fn add_fate(&mut self, fate: Fate) {
        *self.fates.entry(fate.name()).or_default() += 1;
    }

    pub(super) fn add_lifespan(&mut self, soup: u64, generation: u64) {
        self.longest.push(Lifespan { soup, generation });
        self.longest.sort_by_key(|lifespan| (Reverse(lifespan.generation), lifespan.soup));
        self.longest.truncate(LONGEST);
    }

    pub(super) fn add_unsettled(&mut self, soup: u64, fate: Fate) {
        self.unsettled.push(Unsettled { soup, fate });
        self.unsettled.sort_by_key(|unsettled| unsettled.soup);
        self.unsettled.truncate(UNSETTLED);
    }

    pub(super) fn add_objects(&mut self, species: &Species, soup: u64) -> Result<()> {
        self.add_find(species, &[soup])
    }

    fn add_find(&mut self, species: &Species, soups: &[u64]) -> Result<()> {
        let kind = self.census.add(species)?;
        if kind == self.samples.len() {
            self.samples.push(Vec::new())?;
        }
        let samples = &mut self.samples[kind];
        for &soup in soups {
            if let Err(place @ ..SAMPLES) = samples.binary_search(&soup) {
                samples.insert(place, soup);
                samples.truncate(SAMPLES);
            }
        }
        Ok(())
    }

    pub(super) fn merge(&mut self, other: Self) -> Result<()> {
        for (&name, count) in &other.fates {
            *self.fates.entry(name).or_default() += count;
        }
        for &Lifespan { soup, generation } in &other.longest {
            self.add_lifespan(soup, generation);
        }
        for &Unsettled { soup, fate } in &other.unsettled {
            self.add_unsettled(soup, fate);
        }
        other.finds().iter().try_for_each(|find| self.add_find(find.species, find.samples))
    }
}
