//! Any B/S rule, as a function of a cell and the total of its nine cells.
//!
//! The total has the bits `one`, `two`, `four` and `eight`. The rule is cut into five *terms*, each
//! a function of only the cell and `one`:
//!
//! ```text
//! next = term 0  ^  two & term 1  ^  four & (term 2  ^  two & term 3)  ^  eight & term 4
//! ```
//!
//! There are only sixteen functions of two bits, and none takes more than two gates. So each term
//! is a jump to the code for its function. The jumps go the same way for every cell, and the
//! processor predicts them. To compute a term from masks, with no jump, would take six gates.

use super::logic::{Logic, Pair, Triple, full_adder, half_adder};
use super::vector::{Isa, Vector, gate};
use crate::rule::Rule;

/// The truth table of a term. Its value for a cell is bit `2 * alive + one`.
type Term = u8;

/// A B/S rule, as its five terms.
#[derive(Clone)]
pub struct Totals {
    terms: [Term; 5],
}

impl Totals {
    pub fn new(rule: Rule) -> Self {
        // The rule's own table, for an even total and the odd one after it.
        let table = |even_total: u32| {
            let mut table: Term = 0;
            for alive in 0..2 {
                for one in 0..2 {
                    // A total of 0 with a live cell, or of 9 with a dead one, never occurs.
                    let count = (even_total + one).saturating_sub(alive).min(8);
                    let neighbours = ((1u32 << count) - 1) as u8;
                    table |= Term::from(rule.next(alive == 1, neighbours)) << (2 * alive + one);
                }
            }
            table
        };
        let [zero, two, four, six, eight] = [0, 2, 4, 6, 8].map(table);
        Self { terms: [zero, zero ^ two, zero ^ four, zero ^ two ^ four ^ six, zero ^ eight] }
    }

    /// The next state of `N` vectors of cells, which share the jumps.
    #[inline(always)]
    fn next_states<I: Isa, const N: usize>(&self, cells: [Counted<I>; N]) -> [Vector<I>; N] {
        let mut next = evaluate(self.terms[0], &cells);
        let term = evaluate(self.terms[1], &cells);
        for n in 0..N {
            next[n] = flip(next[n], cells[n].two, term[n]);
        }
        let low_term = evaluate(self.terms[2], &cells);
        let high_term = evaluate(self.terms[3], &cells);
        for n in 0..N {
            next[n] = flip(next[n], cells[n].four, flip(low_term[n], cells[n].two, high_term[n]));
        }
        let term = evaluate(self.terms[4], &cells);
        for n in 0..N {
            next[n] = flip(next[n], cells[n].eight, term[n]);
        }
        next
    }
}

impl<I: Isa> Logic<I> for Totals {
    #[inline(always)]
    fn next(&self, pair: Pair<I>, third: Triple<I>) -> Vector<I> {
        let [next] = self.next_states([Counted::new(pair, third)]);
        next
    }

    #[inline(always)]
    fn next_two(&self, west: Triple<I>, pair: Pair<I>, east: Triple<I>) -> [Vector<I>; 2] {
        self.next_states([Counted::new(pair, west), Counted::new(pair.flipped(), east)])
    }
}

/// A vector of cells, with the bits of their totals.
#[derive(Clone, Copy)]
struct Counted<I: Isa> {
    alive: Vector<I>,
    one: Vector<I>,
    two: Vector<I>,
    four: Vector<I>,
    eight: Vector<I>,
}

impl<I: Isa> Counted<I> {
    #[inline(always)]
    fn new(pair: Pair<I>, third: Triple<I>) -> Self {
        let [one, carry] = half_adder(pair.sum[0], third.sum[0]);
        let [two, carry] = full_adder(pair.sum[1], third.sum[1], carry);
        let [four, eight] = half_adder(pair.sum[2], carry);
        Self { alive: pair.cell(), one, two, four, eight }
    }
}

/// The value of a `term` for each vector of `cells`.
#[inline(always)]
fn evaluate<I: Isa, const N: usize>(term: Term, cells: &[Counted<I>; N]) -> [Vector<I>; N] {
    let dead = Vector::splat(cells[0].alive.isa(), 0);
    let mut values = [dead; N];
    // A closure would do, but might be compiled apart, without the instruction set.
    macro_rules! each {
        (|$alive:pat_param, $one:pat_param| $value:expr) => {
            for n in 0..N {
                let Counted { alive: $alive, one: $one, .. } = cells[n];
                values[n] = $value;
            }
        };
    }
    match term % 16 {
        0b0000 => each!(|_, _| dead),
        0b0001 => each!(|alive, one| !(alive | one)),
        0b0010 => each!(|alive, one| !alive & one),
        0b0011 => each!(|alive, _| !alive),
        0b0100 => each!(|alive, one| alive & !one),
        0b0101 => each!(|_, one| !one),
        0b0110 => each!(|alive, one| alive ^ one),
        0b0111 => each!(|alive, one| !(alive & one)),
        0b1000 => each!(|alive, one| alive & one),
        0b1001 => each!(|alive, one| !(alive ^ one)),
        0b1010 => each!(|_, one| one),
        0b1011 => each!(|alive, one| !alive | one),
        0b1100 => each!(|alive, _| alive),
        0b1101 => each!(|alive, one| alive | !one),
        0b1110 => each!(|alive, one| alive | one),
        _ => each!(|_, _| !dead),
    }
    values
}

/// `base`, with the bits of `change` flipped where `condition` is set.
#[inline(always)]
fn flip<I: Isa>(base: Vector<I>, condition: Vector<I>, change: Vector<I>) -> Vector<I> {
    gate!(|base, condition, change| base ^ (condition & change))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    fn every_rule_is_right_for_every_cell_and_count() {
        // Bit n of a vector is a cell with n % 9 neighbours. It is alive from bit 9 on.
        let cells = |is_alive: &dyn Fn(u32) -> bool| {
            let word = (0..18).map(|n| u64::from(is_alive(n)) << n).sum();
            Vector::splat(pulp::Scalar, word)
        };
        let neighbour = |nth: u32| cells(&|n| nth < n % 9);
        let west = Triple::new([neighbour(0), neighbour(1), neighbour(2)]);
        let middle = Triple::new([neighbour(3), cells(&|n| n >= 9), neighbour(4)]);
        let east = Triple::new([neighbour(5), neighbour(6), neighbour(7)]);

        // So the next states spell out the rule: its nine births, and then its nine survivals.
        let counts = |set: u64| -> String {
            (0..9).filter(|count| set >> count & 1 == 1).map(|count| count.to_string()).collect()
        };
        let halves: Vec<String> = (0..512).map(counts).collect();
        for (births, b) in halves.iter().enumerate() {
            for (survivals, s) in halves.iter().enumerate() {
                let totals = Totals::new(testing::rule(&format!("B{b}/S{s}")));
                let mut next = [0u64];
                totals.next(Pair::new(middle, east), west).store(&mut next);
                assert_eq!(next[0] % (1 << 18), (births | survivals << 9) as u64, "B{b}/S{s}");
            }
        }
    }
}
