//! The accounts that decide which engine runs next, and for how long.

use crate::cost::Work;
use crate::cost::tiles::CONVERT_LEAF;

/// HashLife's credit is at most this many turns.
const MAX_CREDIT_TURNS: Work = 8;
/// Its credit starts at no more than the work that is left, divided by this.
const CREDIT_DIVISOR: Work = 32;
const FIRST_STEP: u64 = 64;

#[derive(Clone, Copy)]
pub struct Turns {
    /// The work in the stepper's current turn, and how much of it is left.
    pub length: Work,
    pub left: Work,
    /// What one generation costs the stepper, once that is known.
    pub rate: Option<Work>,
    /// The rate at the end of the turn before.
    pub earlier_rate: Option<Work>,
    /// HashLife runs while this is above 0.
    pub credit: Work,
    /// HashLife's next step is at most this many generations, a power of two.
    pub max_step: u64,
    /// How much more tiles have lately cost than the dense engine would have.
    pub tile_excess: Work,
    /// The generations that later calls will likely ask for: at least as many as earlier ones did.
    pub expected: u64,
}

impl Turns {
    pub fn new(length: Work) -> Self {
        let (left, max_step) = (length, FIRST_STEP);
        Self {
            length,
            left,
            rate: None,
            earlier_rate: None,
            credit: 0,
            max_step,
            tile_excess: 0,
            expected: 0,
        }
    }

    /// The generations that are likely to come, if this call has `generations` left.
    pub fn horizon(&self, generations: u64) -> u64 {
        self.expected.saturating_add(generations)
    }

    /// What the stepper would spend on `generations`.
    pub fn work(&self, generations: u64) -> Work {
        self.rate.unwrap_or(0).saturating_mul(generations)
    }

    /// Gives the stepper a longer turn. Before it, HashLife gets some credit, if that is worth
    /// converting so many `leaves` for.
    pub fn end_turn(&mut self, leaves: Work, generations: u64) {
        let (rate, credit) = (self.work(1), self.work(self.horizon(generations)) / CREDIT_DIVISOR);
        let earlier = self.earlier_rate.replace(rate).unwrap_or(rate);
        let risk = match () {
            // A first step that fails wastes its whole length, which is little if the pattern grows.
            _ if rate / 5 * 4 > earlier => 0,
            // Chaos that is dying down has far less work left than its rate suggests.
            _ if earlier / 5 * 4 > rate => Work::MAX,
            _ => self.work(FIRST_STEP),
        };
        self.end_turn_with(if credit > risk.max(2 * leaves * CONVERT_LEAF) { credit } else { 0 });
    }

    /// Gives HashLife up to `credit`, and the stepper a longer turn after that.
    pub fn end_turn_with(&mut self, credit: Work) {
        self.set_credit(credit);
        self.length = self.length.saturating_mul(2);
        self.left = self.length;
    }

    /// Credit is capped, or a long regular phase would pay for any chaos after it.
    pub fn set_credit(&mut self, credit: Work) {
        self.credit = credit.min(self.length.saturating_mul(MAX_CREDIT_TURNS));
    }
}
