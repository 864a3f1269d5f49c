//! A hash map that reserves its memory before it grows, and counts an insertion as work.

use std::hash::Hash;
use std::ops::Deref;

use hashbrown::HashMap;

use super::account::Budget;
use super::reservation::Reservation;
use crate::cost;
use crate::error::Result;

/// A hash map whose table is reserved from a job's budget.
pub struct Map<K, V> {
    entries: HashMap<K, V>,
    reservation: Reservation,
}

impl<K: Hash + Eq, V> Map<K, V> {
    pub fn new(budget: &Budget) -> Self {
        Self { entries: HashMap::new(), reservation: budget.reserve_nothing() }
    }

    /// An empty map with room for `count` entries.
    pub fn with_room_for(count: usize, budget: &Budget) -> Result<Self> {
        let slots = (count * 8).div_ceil(7).next_power_of_two().max(16);
        let reservation = budget.reserve(slots * (size_of::<(K, V)>() + 1))?;
        Ok(Self { entries: HashMap::with_capacity(slots / 8 * 7), reservation })
    }

    pub fn insert(&mut self, key: K, value: V) -> Result<()> {
        self.make_room()?;
        self.entries.insert(key, value);
        Ok(())
    }

    /// The value for `key`, which is inserted as the default if it is missing.
    pub fn get_or_default(&mut self, key: K) -> Result<&mut V>
    where
        V: Default,
    {
        self.make_room()?;
        Ok(self.entries.entry(key).or_default())
    }

    pub fn try_clone(&self) -> Result<Self>
    where
        K: Clone,
        V: Clone,
    {
        let reservation = self.reservation.budget().reserve(self.reservation.bytes())?;
        Ok(Self { entries: self.entries.clone(), reservation })
    }

    /// Makes room for one more entry, and counts the work of inserting it.
    #[inline]
    fn make_room(&mut self) -> Result<()> {
        if self.entries.len() == self.entries.capacity() {
            self.grow()?;
        }
        self.reservation.budget().spend(cost::collections::MAP_INSERT)
    }

    /// Doubles the table. It moves the entries one by one, because rehashing millions of them must
    /// be cancellable.
    #[cold]
    fn grow(&mut self) -> Result<()> {
        let larger = Self::with_room_for(2 * self.entries.len(), self.reservation.budget())?;
        let old = std::mem::replace(self, larger);
        for (key, value) in old.entries {
            self.reservation.budget().spend(cost::collections::MAP_REHASH)?;
            self.entries.insert(key, value);
        }
        Ok(())
    }
}

impl<K, V> Deref for Map<K, V> {
    type Target = HashMap<K, V>;

    fn deref(&self) -> &HashMap<K, V> {
        &self.entries
    }
}
