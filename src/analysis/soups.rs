//! Analysing many soups on all the idle workers, and adding up what they leave.

use std::ops::Range;
use std::sync::{Arc, Mutex};

use super::fate::{self, Analysis, Fate};
use super::objects::Catalogue;
use super::search::{FateSearch, Finding, SearchLimits};
use super::totals::Totals;
use crate::budget::Budget;
use crate::cost;
use crate::error::{Error, Result};
use crate::lock::lock;
use crate::rule::Rule;
use crate::simulation::World;

/// A search of the soups that have these `numbers`.
pub struct SoupSearch<'a> {
    pub numbers: Range<u64>,
    /// The rule, which must be isotropic.
    pub rule: Rule,
    pub limits: SearchLimits,
    /// Makes the soup that has a number, on the plane.
    pub soup: &'a (dyn Fn(u64, &Budget) -> Result<World> + Sync),
}

/// What the threads of a search share.
struct Shared {
    /// The numbers of the soups that nobody has taken.
    untaken: Range<u64>,
    done: u64,
    /// The searchers that no thread is using at the moment.
    idle: Vec<Searcher>,
    failure: Option<Error>,
}

/// What one thread needs, and keeps from one soup to the next.
struct Searcher {
    budget: Budget,
    catalogue: Catalogue,
    totals: Totals,
}

impl SoupSearch<'_> {
    /// Runs the search. The budget's progress counts the soups that are done.
    pub fn run(&self, budget: &Budget) -> Result<Totals> {
        budget.progress().plan_count(self.numbers.end - self.numbers.start);
        let shared = Shared { untaken: self.numbers.clone(), done: 0, idle: vec![], failure: None };
        let shared = Mutex::new(shared);
        let has_soups_to_share = || lock(&shared).untaken.clone().nth(1).is_some();
        budget.share(has_soups_to_share, || self.run_a_round(&shared, budget));

        let shared = &mut *lock(&shared);
        if let Some(error) = shared.failure.take() {
            return Err(error);
        }
        let mut totals = Totals::new(budget);
        for searcher in shared.idle.drain(..) {
            totals.merge(searcher.totals)?;
        }
        Ok(totals)
    }

    /// Analyses a few soups, and says whether any are left.
    fn run_a_round(&self, shared: &Mutex<Shared>, budget: &Budget) -> bool {
        let searcher = lock(shared).idle.pop();
        let mut searcher = searcher.unwrap_or_else(|| Searcher::new(self.rule, budget));
        let end_of_round = searcher.budget.spent() + cost::batch::ROUND;
        while searcher.budget.spent() < end_of_round {
            let Some(number) = lock(shared).untaken.next() else { break };
            let outcome = self.analyze(number, &mut searcher);
            let shared = &mut *lock(shared);
            if let Err(error) = outcome {
                shared.untaken = 0..0;
                shared.failure.get_or_insert(error);
                break;
            }
            shared.done += 1;
            budget.progress().reach(shared.done);
        }
        let shared = &mut *lock(shared);
        shared.idle.push(searcher);
        !shared.untaken.is_empty()
    }

    /// Takes the steps of `/analyze`, but leaves out the bisection where nothing depends on it.
    fn analyze(&self, number: u64, searcher: &mut Searcher) -> Result<()> {
        let Searcher { budget, catalogue, totals } = searcher;
        budget.spend(cost::batch::REQUEST)?;
        let mut search = FateSearch::new((self.soup)(number, budget)?, self.limits, catalogue)?;
        let finding = fate::find(&mut search)?;

        if let Finding::Ending(proof) = &finding
            && proof.generation == search.now.generation()
            && !totals.may_be_among_the_longest(proof.generation)
        {
            let fate = Fate::of_ending(&proof.ending, search.now.population()?);
            if proof.generation.saturating_add(fate.period().unwrap_or(0))
                <= search.last_generation()
            {
                totals.add_fate(fate);
                let add = |species: &_| totals.add_species(species, &[number]);
                return proof.ending.for_each_species(&mut search.now, add);
            }
        }

        let mut analysis = Analysis::new(search, finding)?;
        totals.add_fate(analysis.fate);
        let Some(objects) = analysis.objects()? else {
            totals.add_unsettled(number, analysis.fate);
            return Ok(());
        };
        totals.add_lifespan(number, analysis.world.generation());
        objects.iter().try_for_each(|species| totals.add_species(species, &[number]))
    }
}

impl Searcher {
    fn new(rule: Rule, whole_job: &Budget) -> Self {
        let budget = whole_job.dependant(Arc::new(whole_job.clone()));
        Self { catalogue: Catalogue::new(rule, &budget), totals: Totals::new(&budget), budget }
    }
}
