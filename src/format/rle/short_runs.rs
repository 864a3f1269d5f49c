//! The runs of fewer than ten cells that make up nearly all of a dense file.

use std::hint::select_unpredictable;

/// The entry in [`STATES`] for any other byte.
const NO_CELL: u8 = 2;

/// The state of each tag that is dead or live under every rule.
static STATES: [u8; 256] = {
    let mut states = [NO_CELL; 256];
    states[b'b' as usize] = 0;
    states[b'.' as usize] = 0;
    states[b'o' as usize] = 1;
    states[b'A' as usize] = 1;
    states
};

/// The cells of some short runs that follow each other.
pub struct ShortRuns {
    /// A bit for each cell, from the lowest.
    pub cells: u64,
    /// The number of cells, dead or live.
    pub width: u32,
}

/// Passes as many short runs as fit in a word.
///
/// No branch depends on a run's state or on whether it has a count, which no processor could
/// predict.
#[inline]
pub fn take(text: &mut &[u8]) -> ShortRuns {
    let mut at = 0;
    let mut cells = 0;
    let mut width = 0;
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
        at = tag_at + 1;
        width += length;
    }
    *text = &text[at..];
    ShortRuns { cells, width }
}
