//! A sort that can be stopped.

use std::cmp::Ordering;

use super::{Budget, Buffer};
use crate::cost::{self, Work};
use crate::error::Result;

/// The standard sort finishes this many items in about a millisecond.
const SHORT: usize = 1 << 13;

impl<T> Buffer<T> {
    pub fn try_sort(&mut self) -> Result<()>
    where
        T: Ord,
    {
        self.try_sort_by(T::cmp)
    }

    /// Equal items may change their order.
    pub fn try_sort_by(&mut self, compare: impl Fn(&T, &T) -> Ordering) -> Result<()> {
        let budget = self.budget().clone();
        quicksort(self, &compare, &budget)
    }
}

/// Partitions until the pieces are short enough for the standard sort.
fn quicksort<T>(
    mut items: &mut [T],
    compare: &impl Fn(&T, &T) -> Ordering,
    budget: &Budget,
) -> Result<()> {
    while items.len() > SHORT {
        let (before, after) = partition(items, compare, budget)?;
        // Only the shorter side recurses, which keeps the stack shallow.
        let (shorter, longer) =
            if before.len() < after.len() { (before, after) } else { (after, before) };
        quicksort(shorter, compare, budget)?;
        items = longer;
    }
    budget.spend(cost::collections::SORT_ITEM * items.len() as Work)?;
    items.sort_unstable_by(compare);
    Ok(())
}

/// Tony Hoare's partition. Returns the items on either side of the pivot.
fn partition<'a, T>(
    items: &'a mut [T],
    compare: &impl Fn(&T, &T) -> Ordering,
    budget: &Budget,
) -> Result<(&'a mut [T], &'a mut [T])> {
    let mut sample: [usize; 31] = std::array::from_fn(|at| at * (items.len() / 31));
    sample.sort_unstable_by(|&a, &b| compare(&items[a], &items[b]));
    items.swap(0, sample[sample.len() / 2]);

    let (mut low, mut high) = (1, items.len() - 1);
    for step in 0.. {
        if low > high {
            break;
        }
        if step % SHORT == 0 {
            budget.spend(cost::collections::PARTITION_ITEM * SHORT as Work)?;
        }
        if compare(&items[low], &items[0]).is_lt() {
            low += 1;
        } else if compare(&items[high], &items[0]).is_gt() {
            high -= 1;
        } else {
            items.swap(low, high);
            (low, high) = (low + 1, high - 1);
        }
    }
    items.swap(0, high);
    let (before, rest) = items.split_at_mut(high);
    Ok((before, &mut rest[1..]))
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use crate::error::Code;
    use crate::testing;

    fn scrambled(count: usize, distinct: u64) -> Buffer<u64> {
        let numbers =
            (1..=count as u64).map(|at| at.wrapping_mul(0x9e37_79b9_7f4a_7c15) % distinct);
        Buffer::collect(numbers, &testing::budget()).unwrap()
    }

    #[test]
    fn it_agrees_with_the_standard_sort() {
        for count in [0, SHORT, SHORT + 1, 9 * SHORT] {
            for distinct in [1, 2, 1000, u64::MAX] {
                let mut numbers = scrambled(count, distinct);
                let mut expected = numbers.to_vec();
                expected.sort();
                numbers.try_sort().unwrap();
                assert!(*numbers == expected, "{count} of {distinct}");
                numbers.try_sort_by(|a, b| b.cmp(a)).unwrap();
                assert!(numbers.iter().eq(expected.iter().rev()), "{count} of {distinct}");
            }
        }
    }

    #[test]
    fn it_stops_soon_after_it_is_cancelled() {
        let (mut numbers, comparisons) = (scrambled(100 * SHORT, u64::MAX), Cell::new(0));
        let budget = numbers.budget().clone();
        let outcome = numbers.try_sort_by(|a, b| {
            comparisons.set(comparisons.get() + 1);
            if comparisons.get() == 10 * SHORT {
                budget.cancel();
            }
            a.cmp(b)
        });
        assert_eq!(outcome.unwrap_err().code, Code::Cancelled);
        assert!(comparisons.get() <= 12 * SHORT, "{comparisons:?}");
    }
}
