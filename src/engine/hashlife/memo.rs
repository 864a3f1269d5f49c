//! What is known of a branch's result. It lives in the branch's annotation, so a hit reads no other
//! memory: one word for a full step, and one for the latest shorter step.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};

use bytemuck::cast;

use crate::pattern::{Id, Survivors};

/// The low half of a word is 0, the id of the result plus one, or this: a thread has begun to
/// compute it, though it may have given up since.
const CLAIMED: u32 = u32::MAX;
/// Set until the result is used again. A collection prefers the results that have been.
const UNUSED: u64 = 1 << 32;
/// The bits from here on say which short step the word is about.
const TAG_SHIFT: u32 = 33;

/// Any thread may overwrite a word at any time, since all of them find the same result.
#[derive(Clone, Copy)]
pub struct Memo<'a> {
    word: &'a AtomicU64,
    tag: u64,
}

impl<'a> Memo<'a> {
    /// `tag` is 0 for a full step.
    #[inline(always)]
    pub fn new(annotation: &'a [AtomicU64; 2], tag: u32) -> Self {
        Self { word: &annotation[usize::from(tag != 0)], tag: u64::from(tag) << TAG_SHIFT }
    }

    /// The result, if it has been used before.
    #[inline(always)]
    pub fn reused_result(self) -> Option<Id> {
        decode(self.word.load(Acquire) ^ self.tag)
    }

    /// The result, which now counts as used again.
    #[inline(always)]
    pub fn reuse(self) -> Option<Id> {
        let word = self.word.load(Acquire);
        let result = decode(word & !UNUSED ^ self.tag)?;
        if word & UNUSED != 0 {
            self.set(result, true);
        }
        Some(result)
    }

    #[inline(always)]
    pub fn is_claimed(self) -> bool {
        self.word.load(Acquire) == self.tag | u64::from(CLAIMED)
    }

    #[inline(always)]
    pub fn claim(self) {
        self.word.store(self.tag | u64::from(CLAIMED), Release);
    }

    #[inline(always)]
    pub fn set(self, result: Id, is_reused: bool) {
        self.word.store(self.tag | if is_reused { 0 } else { UNUSED } | encode(result), Release);
    }
}

/// The results in an annotation, and whether each has been used again.
pub fn results(annotation: &[AtomicU64; 2]) -> impl Iterator<Item = (Id, bool)> {
    let words = annotation.iter().map(|word| word.load(Acquire));
    words.filter_map(|word| Some((decode(word % UNUSED)?, word & UNUSED == 0)))
}

/// The same word after a collection.
pub fn renumber(word: u64, survivors: &Survivors) -> u64 {
    let result = decode(word % UNUSED).and_then(|result| survivors.get(result));
    result.map_or(0, |result| word >> TAG_SHIFT << TAG_SHIFT | UNUSED | encode(result))
}

#[inline(always)]
fn encode(result: Id) -> u64 {
    u64::from(cast::<_, u32>(result)) + 1
}

/// Fails if any bit of the high half is set.
#[inline(always)]
fn decode(word: u64) -> Option<Id> {
    let id = word.wrapping_sub(1);
    (id < u64::from(CLAIMED) - 1).then_some(cast(id as u32))
}
