//! A `u64` as a set of places from 0 to 63, where place 0 is the lowest bit.

/// The lowest bit of each byte.
pub const EACH_BYTE: u64 = u64::MAX / 0xff;

/// The places of the bits that are set, in order.
#[inline]
pub fn ones(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        if word == 0 {
            return None;
        }
        let place = word.trailing_zeros() as usize;
        word &= word - 1;
        Some(place)
    })
}

/// The word whose bits are set from place `start` up to, but not including, place `end`. Either
/// place may lie outside the word.
#[inline]
pub fn span(start: i128, end: i128) -> u64 {
    let below = |place: i128| !u64::MAX.unbounded_shl(place.clamp(0, 64) as u32);
    below(end) & !below(start)
}

/// The word whose bit n is set if `items[n]` is not 0. There may be at most 64 items.
#[inline(always)]
pub fn nonzero<T: Copy + Into<u64>>(items: &[T]) -> u64 {
    items.iter().rev().fold(0, |all, &item| all << 1 | u64::from(item.into() != 0))
}
