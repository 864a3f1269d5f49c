//! The ways in which a table or a matrix spells one cell.

use super::number;

/// The state of the cell that a field spells, such as `1`, `0.0` or `TRUE`: true for live, false
/// for dead, and `None` if the field is no cell.
#[inline]
pub fn cell(field: &[u8]) -> Option<bool> {
    match field {
        // One arm for both digits avoids a branch that no processor could predict.
        [digit @ b'0'..=b'1'] => Some(*digit == b'1'),
        // `1,000` may be a thousand, and `01` may be two cells that lack a separator.
        b"1,000" | [b'0', b'0'..=b'9', ..] => None,
        [whole, b',', fraction @ ..] if fraction.len() < 32 => {
            number::bit(&[&[*whole, b'.'], fraction].concat())
        }
        _ if field.eq_ignore_ascii_case(b"true") => Some(true),
        _ if field.eq_ignore_ascii_case(b"false") => Some(false),
        _ => number::bit(field),
    }
}
