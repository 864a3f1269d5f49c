//! How jobs share memory.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::{Budget, Buffer, Map, Memory};
use crate::error::Code;

const MIB: usize = 1 << 20;

fn refusal(budget: &Budget, bytes: usize) -> Option<Code> {
    budget.reserve(bytes).err().map(|error| error.code)
}

#[test]
fn what_never_fits_is_told_from_what_does_not_fit_now() {
    let memory = Arc::new(Memory::new(16 * MIB, 1));
    let first = Budget::new(memory.clone());
    let second = Budget::new(memory.clone());
    let held = first.reserve(10 * MIB).unwrap();
    assert_eq!(refusal(&first, 10 * MIB), Some(Code::TooLarge));
    assert_eq!(refusal(&second, 10 * MIB), Some(Code::Overloaded));
    assert_eq!(refusal(&second, usize::MAX), Some(Code::TooLarge));
    drop(held);
    assert_eq!(refusal(&second, 10 * MIB), None);
    assert_eq!(memory.reserved(), 0);
}

#[test]
fn large_jobs_leave_room_for_small_ones() {
    let memory = Arc::new(Memory::new(16 * MIB, 1));
    let first = Budget::new(memory.clone());
    let second = Budget::new(memory.clone());
    let _all_it_can = first.reserve(15 * MIB).unwrap();
    assert_eq!(refusal(&second, MIB / 2), Some(Code::Overloaded));
    assert_eq!(refusal(&second, 1024), None);
}

#[test]
fn a_block_that_is_copied_leaves_its_old_pages_resident() {
    let memory = Arc::new(Memory::new(16 * MIB, 1));
    let mut block = Budget::new(memory.clone()).reserve(2 * MIB).unwrap();
    for (bytes, resident) in [(4 * MIB, 6 * MIB), (5 * MIB, 7 * MIB)] {
        block.resize(bytes).unwrap();
        assert_eq!(memory.touched.load(Relaxed), resident);
    }
}

#[test]
fn a_fair_share_shrinks_as_other_jobs_grow() {
    let memory = Arc::new(Memory::new(16 * MIB, 7));
    let first = Budget::new(memory.clone());
    let second = Budget::new(memory.clone());
    let _held = first.reserve(14 * MIB).unwrap();
    assert_eq!([first.fair_share(), second.fair_share()], [8 * MIB, 2 * MIB]);
}

#[test]
fn collections_reserve_at_least_what_they_allocate() {
    let memory = Arc::new(Memory::new(16 * MIB, 1));
    let budget = Budget::new(memory.clone());
    let mut buffer = Buffer::new(&budget);
    let mut map = Map::new(&budget);
    for number in 0..50_000_u64 {
        buffer.push(number).unwrap();
        map.insert(number, number).unwrap();
        // A table also has a few control bytes that do not depend on its size.
        assert!(memory.reserved() + 64 >= size_of_val(&*buffer) + map.allocation_size());
    }
    drop((buffer, map));
    assert_eq!(memory.reserved(), 0);
}
