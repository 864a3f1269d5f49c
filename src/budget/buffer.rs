//! A `Vec` that reserves its memory before it grows.

use std::ops::{Deref, DerefMut};

use super::account::Budget;
use super::allocator::{LARGE_BLOCK, prefer_huge_pages};
use super::reservation::Reservation;
use crate::cost::{self, Work};
use crate::error::Result;

/// A `Vec` whose capacity is reserved from a job's budget. Each way of growing it can fail.
pub struct Buffer<T> {
    items: Vec<T>,
    reservation: Reservation,
}

impl<T> Buffer<T> {
    pub fn new(budget: &Budget) -> Self {
        Self { items: Vec::new(), reservation: budget.reserve_nothing() }
    }

    /// An empty buffer with room for `count` items.
    pub fn with_room_for(count: usize, budget: &Budget) -> Result<Self> {
        let mut buffer = Self::new(budget);
        buffer.reserve_exact(count)?;
        Ok(buffer)
    }

    /// A buffer of `len` copies of `value`.
    pub fn filled(value: T, len: usize, budget: &Budget) -> Result<Self>
    where
        T: Clone,
    {
        let reservation = budget.reserve(len.saturating_mul(size_of::<T>()))?;
        let items = vec![value; len];
        prefer_huge_pages(&items);
        Ok(Self { items, reservation })
    }

    /// Takes over a `Vec` that a library made, and the memory that was reserved for that.
    pub fn adopt(mut items: Vec<T>, mut reservation: Reservation) -> Self {
        items.shrink_to_fit();
        reservation.shrink_to(items.capacity() * size_of::<T>());
        Self { items, reservation }
    }

    /// A buffer of all `items`. Collecting them counts as work, so the job can be stopped
    /// meanwhile.
    pub fn collect(items: impl IntoIterator<Item = T>, budget: &Budget) -> Result<Self> {
        const BATCH: Work = 1024;
        let items = items.into_iter();
        let mut buffer = Self::with_room_for(items.size_hint().0, budget)?;
        for (at, item) in (1..).zip(items) {
            if at % BATCH == 0 {
                budget.spend(cost::collections::COLLECT_ITEM * BATCH)?;
            }
            buffer.push(item)?;
        }
        Ok(buffer)
    }

    pub fn budget(&self) -> &Budget {
        self.reservation.budget()
    }

    /// The bytes that are reserved, including any unused capacity.
    pub fn bytes(&self) -> usize {
        self.reservation.bytes()
    }

    #[inline]
    pub fn push(&mut self, item: T) -> Result<()> {
        self.reserve(1)?;
        self.items.push(item);
        Ok(())
    }

    #[inline]
    pub fn extend(&mut self, items: &[T]) -> Result<()>
    where
        T: Copy,
    {
        self.reserve(items.len())?;
        self.items.extend_from_slice(items);
        Ok(())
    }

    /// Appends `count` copies of `item`.
    pub fn extend_with(&mut self, item: T, count: usize) -> Result<()>
    where
        T: Copy,
    {
        self.reserve(count)?;
        self.items.resize(self.items.len() + count, item);
        Ok(())
    }

    /// Makes room for at least `more` further items.
    #[inline]
    pub fn reserve(&mut self, more: usize) -> Result<()> {
        if self.has_room(more) { Ok(()) } else { self.grow(more, usize::MAX) }
    }

    /// Makes room for `more` further items, and for no more than that.
    pub fn reserve_exact(&mut self, more: usize) -> Result<()> {
        let capacity = self.items.len().saturating_add(more);
        if capacity > self.items.capacity() {
            let old_block = self.items.as_ptr();
            let old_bytes = self.bytes();
            self.reservation.resize(capacity.saturating_mul(size_of::<T>()))?;
            self.items.reserve_exact(more);
            // Even a large block is copied if it lay in a gap between small ones.
            if old_bytes >= LARGE_BLOCK && self.items.as_ptr() != old_block {
                self.budget().0.memory.touch(old_bytes);
            }
            prefer_huge_pages(&self.items);
        }
        Ok(())
    }

    /// Makes room for at least `more` further items, in a buffer that is expected to reach the
    /// length `goal`. A small buffer grows fourfold, in steps that end at the goal, so at most a
    /// third of it is ever copied.
    pub fn reserve_towards(&mut self, more: usize, goal: usize) -> Result<()> {
        let len = self.items.len();
        let mut capacity = goal.min(LARGE_BLOCK / size_of::<T>());
        while capacity / 4 > len + more {
            capacity /= 4;
        }
        self.reserve_exact(capacity.saturating_sub(len))?;
        if self.has_room(more) { Ok(()) } else { self.grow(more, goal) }
    }

    #[inline]
    fn has_room(&self, more: usize) -> bool {
        more <= self.items.capacity() - self.items.len()
    }

    /// Makes room for `more` items, and for some spare ones as long as the length stays within
    /// `longest`. A small buffer doubles. A large one grows by an eighth, so that little is
    /// reserved and unused.
    #[cold]
    fn grow(&mut self, more: usize, longest: usize) -> Result<()> {
        let len = self.items.len();
        let step = if self.bytes() < LARGE_BLOCK { len.max(16) } else { len / 8 };
        self.reserve_exact(more.max(step.min(longest.saturating_sub(len))))
    }

    /// Grows or shrinks the buffer to `len` items, and leaves no spare capacity.
    pub fn resize_exact(&mut self, len: usize, make: impl FnMut() -> T) -> Result<()> {
        self.reserve_exact(len.saturating_sub(self.items.len()))?;
        self.items.resize_with(len, make);
        self.items.shrink_to_fit();
        self.reservation.shrink_to(len * size_of::<T>());
        Ok(())
    }

    pub fn truncate(&mut self, len: usize) {
        self.items.truncate(len);
    }

    pub fn clear(&mut self) {
        self.items.clear();
    }
}

impl<T: Copy> Buffer<T> {
    /// A copy of the buffer. It is made a piece at a time, so that copying gigabytes can be
    /// cancelled.
    pub fn try_clone(&self) -> Result<Self> {
        let mut copy = Self::with_room_for(self.len(), self.budget())?;
        for piece in self.chunks(1 << 16) {
            self.budget()
                .spend(size_of_val(piece) as Work / cost::memory::COPIED_BYTES_PER_UNIT)?;
            copy.extend(piece)?;
        }
        Ok(copy)
    }
}

impl<T> Deref for Buffer<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items
    }
}

impl<T> DerefMut for Buffer<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items
    }
}

impl<T> AsRef<[T]> for Buffer<T> {
    fn as_ref(&self) -> &[T] {
        self
    }
}

impl<T> IntoIterator for Buffer<T> {
    type Item = T;
    type IntoIter = IntoIter<T>;

    fn into_iter(self) -> IntoIter<T> {
        IntoIter { items: self.items.into_iter(), _reservation: self.reservation }
    }
}

/// The items of a [`Buffer`], which keep their memory reserved until this iterator is dropped.
pub struct IntoIter<T> {
    items: std::vec::IntoIter<T>,
    _reservation: Reservation,
}

impl<T> Iterator for IntoIter<T> {
    type Item = T;

    fn next(&mut self) -> Option<T> {
        self.items.next()
    }
}
