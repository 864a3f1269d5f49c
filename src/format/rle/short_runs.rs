//! The runs of fewer than ten cells that make up nearly all of a dense file.

use std::hint::select_unpredictable;

const NO_CELL: u8 = 2;

/// The state of each tag that is dead or live under every rule.
static STATES: [u8; 256] = {
    let mut states = [NO_CELL; 256];
    (states[b'b' as usize], states[b'.' as usize]) = (0, 0);
    (states[b'o' as usize], states[b'A' as usize]) = (1, 1);
    states
};

/// Passes as many short runs as fit in a word, and returns their cells and how many those are.
///
/// No branch depends on a run's state or on whether it has a count, which no processor could predict.
#[inline]
pub fn take(text: &mut &[u8]) -> (u64, u32) {
    let (mut at, mut cells, mut width) = (0, 0, 0);
    while let Some(&first) = text.get(at) {
        let has_count = matches!(first, b'1'..=b'9');
        let length = u32::from(select_unpredictable(has_count, first.wrapping_sub(b'0'), 1));
        let tag_at = at + usize::from(has_count);
        let state = text.get(tag_at).map_or(NO_CELL, |&tag| STATES[usize::from(tag)]);
        if state == NO_CELL || width + length > u64::BITS {
            break;
        }
        let live = u64::from(state);
        cells |= ((live << length) - live) << width;
        (at, width) = (tag_at + 1, width + length);
    }
    *text = &text[at..];
    (cells, width)
}
