//! What many soups have left, added up. Nothing here depends on the order in which they were added.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::fate::Fate;
use super::objects::{Census, Species};
use crate::budget::{Budget, Buffer};
use crate::error::Result;

const SAMPLES_PER_SPECIES: usize = 3;
const LONGEST_LIVED_LISTED: usize = 10;
const UNSETTLED_LISTED: usize = 100;

pub struct Totals {
    /// How many soups had each fate, by its name.
    pub fates: BTreeMap<&'static str, u64>,
    /// The soups that took longest to settle: the longest first, and then in order of number.
    pub longest: Vec<Lifespan>,
    /// The first soups that did not settle, in order of number.
    pub unsettled: Vec<Unsettled>,
    census: Census,
    /// For each species in the census, the numbers of the first soups that left it.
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

    /// Each species with its samples, in the order of a census.
    pub fn sampled_species(&self) -> Vec<SampledSpecies<'_>> {
        let mut all = Vec::new();
        for (species, samples) in self.census.species().iter().zip(self.samples.iter()) {
            all.push(SampledSpecies { species, samples });
        }
        all.sort_unstable_by_key(|sampled| sampled.species.rank());
        all
    }

    /// Whether a soup that has settled by `generation` could be one of the longest lived.
    pub(super) fn may_be_among_the_longest(&self, generation: u64) -> bool {
        self.longest.get(LONGEST_LIVED_LISTED - 1).is_none_or(|last| generation >= last.generation)
    }

    pub(super) fn add_fate(&mut self, fate: Fate) {
        *self.fates.entry(fate.name()).or_default() += 1;
    }

    pub(super) fn add_lifespan(&mut self, soup: u64, generation: u64) {
        self.longest.push(Lifespan { soup, generation });
        self.longest.sort_by_key(|lifespan| (Reverse(lifespan.generation), lifespan.soup));
        self.longest.truncate(LONGEST_LIVED_LISTED);
    }

    pub(super) fn add_unsettled(&mut self, soup: u64, fate: Fate) {
        self.unsettled.push(Unsettled { soup, fate });
        self.unsettled.sort_by_key(|unsettled| unsettled.soup);
        self.unsettled.truncate(UNSETTLED_LISTED);
    }

    /// Counts the objects of one species, which these `soups` left.
    pub(super) fn add_species(&mut self, species: &Species, soups: &[u64]) -> Result<()> {
        let index = self.census.add(species)?;
        if index == self.samples.len() {
            self.samples.push(Vec::new())?;
        }
        let samples = &mut self.samples[index];
        for &soup in soups {
            if let Err(place @ ..SAMPLES_PER_SPECIES) = samples.binary_search(&soup) {
                samples.insert(place, soup);
                samples.truncate(SAMPLES_PER_SPECIES);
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
        for SampledSpecies { species, samples } in other.sampled_species() {
            self.add_species(species, samples)?;
        }
        Ok(())
    }
}
