//! The accounts that decide which engine runs next, and for how long.

use crate::cost::Work;
use crate::cost::tiles::CONVERT_LEAF;

/// HashLife's credit is at most this many turns.
const MAX_CREDIT_TURNS: Work = 8;
/// HashLife's credit starts at no more than the work that is left, divided by this.
const CREDIT_DIVISOR: Work = 32;
/// The most generations in HashLife's first step.
const FIRST_STEP: u64 = 64;

/// The accounts of the turns that the stepper and HashLife take.
#[derive(Clone, Copy)]
pub struct Turns {
    /// The work in the stepper's current turn.
    pub length: Work,
    /// The work that is left of that turn.
    pub left: Work,
    /// What one generation costs the stepper, once that is known.
    pub rate: Option<Work>,
    /// The rate at the end of the turn before.
    pub earlier_rate: Option<Work>,
    /// The work that HashLife may do beyond what the stepper would. It runs while this is above 0.
    pub credit: Work,
    /// The most generations in HashLife's next step. It is a power of two.
    pub max_step: u64,
    /// How much more tiles have lately cost than the dense engine would have.
    pub tile_excess: Work,
    /// The generations that later calls will likely ask for: at least as many as earlier ones did.
    pub expected: u64,
}

impl Turns {
    /// Accounts that start with a turn of this `length` for the stepper.
    pub fn new(length: Work) -> Self {
        Self {
            length,
            left: length,
            rate: None,
            earlier_rate: None,
            credit: 0,
            max_step: FIRST_STEP,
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

    /// Ends the stepper's turn, and gives it a longer one. Before that, HashLife gets some credit,
    /// if the credit is worth converting so many `leaves` for.
    pub fn end_turn(&mut self, leaves: Work, generations: u64) {
        let rate = self.work(1);
        let earlier_rate = self.earlier_rate.replace(rate).unwrap_or(rate);
        let is_growing = rate / 5 * 4 > earlier_rate;
        let is_dying_down = earlier_rate / 5 * 4 > rate;
        let risk = if is_growing {
            // A first step that fails wastes its whole length, which is little beside what is to
            // come.
            0
        } else if is_dying_down {
            // Such chaos has far less work left than its rate suggests.
            Work::MAX
        } else {
            self.work(FIRST_STEP)
        };
        let credit = self.work(self.horizon(generations)) / CREDIT_DIVISOR;
        let is_worth_trying = credit > risk.max(2 * leaves * CONVERT_LEAF);
        self.end_turn_with(if is_worth_trying { credit } else { 0 });
    }

    /// Gives HashLife up to `credit`, and the stepper a longer turn after that.
    pub fn end_turn_with(&mut self, credit: Work) {
        self.set_credit(credit);
        self.length = self.length.saturating_mul(2);
        self.left = self.length;
    }

    /// Sets HashLife's credit, up to a cap. Without the cap, a long regular phase would pay for any
    /// chaos after it.
    pub fn set_credit(&mut self, credit: Work) {
        self.credit = credit.min(self.length.saturating_mul(MAX_CREDIT_TURNS));
    }
}
