//! The arena under loom, which tries every order of two threads' steps and every stale read.

use loom::sync::{Arc, atomic};

use crate::testing;

/// A hasher that gives every key the same hash, so that all of them contend, and each run is like
/// the last.
#[derive(Default)]
struct Collider;

type Hashing = std::hash::BuildHasherDefault<Collider>;

impl std::hash::Hasher for Collider {
    fn write(&mut self, _: &[u8]) {}

    fn finish(&self) -> u64 {
        u64::MAX
    }
}

#[path = "arena.rs"]
#[allow(dead_code, clippy::duplicate_mod, reason = "it is built on other atomics here")]
mod arena;

/// Each thread interns its keys, and gives their indices, or 0 once the arena is full.
fn race(capacity: usize, keys: [[u64; 2]; 2], check: fn(&arena::Arena<2>, [[u32; 2]; 2])) {
    loom::model(move || {
        let arena = Arc::new(arena::Arena::<2>::new(capacity, &testing::budget()).unwrap());
        let intern = |arena: &arena::Arena<2>, keys: [u64; 2]| {
            let mut places = 0..0;
            keys.map(|key| {
                let mut indices = [0];
                let Ok(()) = arena.intern(&[[key, !key]], &mut indices, &mut places) else {
                    return 0;
                };
                assert_eq!(arena.key(indices[0] as usize), [key, !key]);
                indices[0]
            })
        };
        let shared = arena.clone();
        let other = loom::thread::spawn(move || intern(&shared, keys[1]));
        check(&arena, [intern(&arena, keys[0]), other.join().unwrap()]);
    });
}

#[test]
fn two_threads_agree_on_the_index_of_each_key() {
    race(5, [[1, 2], [2, 1]], |arena, [[one, two], [their_two, their_one]]| {
        assert!(one != 0 && two != 0 && one != two);
        assert_eq!([one, two], [their_one, their_two]);
        // The loser of a race leaves no second copy, which a new table would take up.
        assert_eq!((1..arena.len()).filter(|&index| arena.key(index) != [0; 2]).count(), 2);
    });
}

#[test]
fn a_full_arena_gives_no_place_twice() {
    race(4, [[1, 2], [3, 4]], |_, indices| {
        let mut indices = indices.concat();
        indices.sort_unstable();
        assert_eq!(indices, [0, 1, 2, 3]);
    });
}
