//! What is known of a branch's result. It lives in the branch's annotation, so a hit reads no other
//! memory: one word for a full step, and one for the latest shorter step.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::{Acquire, Release};

use bytemuck::cast;

use crate::pattern::{Id, Survivors};

/// The low half of a word whose result a thread has begun to compute, though it may have given up
/// since. Otherwise the low half is the id of the result plus one, or 0 if nothing is known.
const CLAIMED: u32 = u32::MAX;
/// The bits of a word that hold the result, or the claim.
const LOW_HALF: u64 = u32::MAX as u64;
/// The bit that is set until the result is used again. A collection prefers to keep reused results.
const UNUSED: u64 = 1 << 32;
/// The first bit of the tag, which says which short step the word is about.
const TAG_SHIFT: u32 = 33;

/// The word that holds one branch's result for one length of step.
///
/// Any thread may overwrite a word at any time, since all of them find the same result.
#[derive(Clone, Copy)]
pub struct Memo<'a> {
    word: &'a AtomicU64,
    /// The tag, shifted to its place in the word.
    tag: u64,
}

impl<'a> Memo<'a> {
    /// The memo in a branch's annotation for the step with this `tag`, which is 0 for a full step.
    #[inline(always)]
    pub fn new(annotation: &'a [AtomicU64; 2], tag: u32) -> Self {
        Self { word: &annotation[usize::from(tag != 0)], tag: u64::from(tag) << TAG_SHIFT }
    }

    /// The result, if it is known and already counts as reused.
    #[inline(always)]
    pub fn reused_result(self) -> Option<Id> {
        decode(self.word.load(Acquire) ^ self.tag)
    }

    /// The result, if it is known. From now on it counts as reused.
    #[inline(always)]
    pub fn reuse(self) -> Option<Id> {
        let word = self.word.load(Acquire);
        let result = decode((word & !UNUSED) ^ self.tag)?;
        if word & UNUSED != 0 {
            self.set(result, true);
        }
        Some(result)
    }

    /// Whether some thread has begun to compute the result.
    #[inline(always)]
    pub fn is_claimed(self) -> bool {
        self.word.load(Acquire) == self.tag | u64::from(CLAIMED)
    }

    /// Tells the other threads that this one begins to compute the result.
    #[inline(always)]
    pub fn claim(self) {
        self.word.store(self.tag | u64::from(CLAIMED), Release);
    }

    #[inline(always)]
    pub fn set(self, result: Id, is_reused: bool) {
        let unused = if is_reused { 0 } else { UNUSED };
        self.word.store(self.tag | unused | encode(result), Release);
    }
}

/// A result that a memo holds.
pub struct KnownResult {
    pub id: Id,
    pub is_reused: bool,
}

/// The results in an annotation, whatever their steps.
pub fn results(annotation: &[AtomicU64; 2]) -> impl Iterator<Item = KnownResult> {
    annotation.iter().filter_map(|word| {
        let word = word.load(Acquire);
        let id = decode(word & LOW_HALF)?;
        Some(KnownResult { id, is_reused: word & UNUSED == 0 })
    })
}

/// A memo's word after a collection: with its result's new id, or 0 if the result was not kept.
pub fn renumber(word: u64, survivors: &Survivors) -> u64 {
    let tag = word >> TAG_SHIFT << TAG_SHIFT;
    match decode(word & LOW_HALF).and_then(|result| survivors.get(result)) {
        Some(result) => tag | UNUSED | encode(result),
        None => 0,
    }
}

/// The low half of the word that holds `result`.
#[inline(always)]
fn encode(result: Id) -> u64 {
    u64::from(cast::<_, u32>(result)) + 1
}

/// The result in the low half of a word. There is none if any bit of the high half is set.
#[inline(always)]
fn decode(word: u64) -> Option<Id> {
    let id = word.wrapping_sub(1);
    (id < u64::from(CLAIMED) - 1).then_some(cast(id as u32))
}
