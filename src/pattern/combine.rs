//! Combining two trees of one forest, cell by cell.

use super::Root;
use super::forest::{Forest, Id, try_quad};
use crate::budget::Map;
use crate::error::Result;

/// A function that combines two rows, cell by cell. Two dead cells must give a dead one.
pub(super) type Operator = fn(u64, u64) -> u64;

pub(super) const UNION: Operator = |first, second| first | second;
pub(super) const DIFFERENCE: Operator = |own, other| own & !other;

impl Forest {
    /// Combines the cells of two roots, which must have the same centre.
    pub(super) fn combine(
        &mut self,
        mut first: Root,
        mut second: Root,
        operator: Operator,
    ) -> Result<Root> {
        while first.level < second.level {
            first = self.pad(first)?;
        }
        while second.level < first.level {
            second = self.pad(second)?;
        }
        let mut known = Map::new(self.budget());
        let id = self.combine_nodes([first.id, second.id], operator, &mut known)?;
        Ok(Root { id, ..first })
    }

    /// Combines two nodes of one level. `known` has the pairs that are already combined.
    fn combine_nodes(
        &mut self,
        pair: [Id; 2],
        operator: Operator,
        known: &mut Map<[Id; 2], Id>,
    ) -> Result<Id> {
        let [first, second] = pair;
        if first == second || first.is_empty() || second.is_empty() {
            // All the live cells are in one node, and share one fate.
            let [in_first, in_second] = pair.map(|id| u64::from(!id.is_empty()));
            let live = if first.is_empty() { second } else { first };
            return Ok(if operator(in_first, in_second) == 0 { Id::EMPTY } else { live });
        }
        if let Some(&combined) = known.get(&pair) {
            return Ok(combined);
        }
        let combined = if first.is_leaf() {
            let [first, second] = pair.map(|id| self.leaf(id));
            let row = |y: usize| operator(first[y].into(), second[y].into()) as u16;
            self.add_leaf(std::array::from_fn(row))?
        } else {
            let [first, second] = pair.map(|id| self.quad(id));
            let quad = try_quad(|at| self.combine_nodes([first[at], second[at]], operator, known))?;
            self.join(quad)?
        };
        known.insert(pair, combined)?;
        Ok(combined)
    }
}
