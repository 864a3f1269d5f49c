//! A word as a set of places, from 0 at its lowest bit.

/// The lowest bit of each byte.
pub const EACH_BYTE: u64 = u64::MAX / 0xff;

/// The places of the bits that are set, in order.
#[inline]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let place = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        place
    })
}

/// The word with the bits from `start` up to `end` set. Either may lie outside it.
#[inline]
pub fn span(start: i128, end: i128) -> u64 {
    let below = |place: i128| !u64::MAX.unbounded_shl(place.clamp(0, 64) as u32);
    below(end) & !below(start)
}

/// The word that has bit n set if item n of at most 64 is not 0.
#[inline(always)]
pub fn nonzero<T: Copy + Into<u64>>(items: &[T]) -> u64 {
    items.iter().rev().fold(0, |all, &item| all << 1 | u64::from(item.into() != 0))
}
