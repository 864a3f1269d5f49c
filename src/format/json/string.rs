//! Strings, which may hold a whole file, in pieces small enough to stop between.

use std::borrow::Cow;

use super::syntax::malformed;
use crate::budget::{Budget, Reservation};
use crate::cost::{self, Work};
use crate::error::Result;
use crate::format::Sink;

const PIECE: usize = 16 << 10;

/// The text of a JSON string, or `None` for another kind of value.
pub fn string<'a>(value: &'a str, budget: &Budget) -> Result<Option<(Cow<'a, str>, Reservation)>> {
    let Some(inner) = value.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')) else {
        return Ok(None);
    };
    if memchr::memchr(b'\\', inner.as_bytes()).is_none() {
        return Ok(Some((inner.into(), budget.reserve_nothing())));
    }
    let memory = budget.reserve(inner.len())?;
    let mut text = String::with_capacity(inner.len());
    for piece in pieces(inner.as_bytes(), budget) {
        // The syntax check has already found any other fault of a string.
        text += &serde_json::from_slice::<String>(&piece?)
            .map_err(|_| malformed("a string has half of a surrogate pair"))?;
    }
    Ok(Some((text.into(), memory)))
}

/// The text of a short JSON string, or else `text` as it is. A long one keeps its escapes, since it
/// is no name or word anyway.
pub fn unquoted(text: &str) -> Cow<'_, str> {
    const SHORT: usize = 1024;
    let has_escapes = text.len() <= SHORT && text.contains('\\');
    match has_escapes.then(|| serde_json::from_str(text)) {
        Some(Ok(unescaped)) => Cow::Owned(unescaped),
        _ => text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"')).unwrap_or(text).into(),
    }
}

/// Wraps the file that `write` writes in a JSON string. Its line breaks are all that needs escaping.
pub fn write_string(sink: &mut Sink, write: impl FnOnce(&mut Sink) -> Result<()>) -> Result<()> {
    sink.put("\"")?;
    let (start, budget) = (sink.len(), sink.budget().clone());
    write(sink)?;
    let mut breaks = memchr::memchr_iter(b'\n', sink.since(start)).count();
    let mut end = sink.since(start).len();
    // In place, from the last line back: each moves right by the number of breaks before it.
    let text = sink.extend_from(start, breaks)?;
    while let Some(at) = memchr::memrchr(b'\n', &text[..end]) {
        let copying = (end - at) as Work / cost::memory::COPIED_BYTES_PER_UNIT;
        budget.spend(cost::write::JSON_LINE_BREAK + copying)?;
        text.copy_within(at + 1..end, at + 1 + breaks);
        text[at + breaks - 1..][..2].copy_from_slice(br"\n");
        (end, breaks) = (at, breaks - 1);
    }
    sink.put("\"")
}

/// The inside of a string, cut between characters, with quotes round each piece.
pub fn pieces(mut rest: &[u8], budget: &Budget) -> impl Iterator<Item = Result<Vec<u8>>> {
    std::iter::from_fn(move || {
        let piece = rest.split_off(..piece_length(rest)).filter(|piece| !piece.is_empty())?;
        let work = cost::read::JSON_STRING_BYTE * piece.len() as Work;
        Some(budget.spend(work).map(|()| [b"\"", piece, b"\""].concat()))
    })
}

/// About [`PIECE`] bytes, extended so as not to cut an escape or a character in two.
fn piece_length(text: &[u8]) -> usize {
    let Some(head) = text.get(..PIECE) else { return text.len() };
    let mut end = 0;
    for at in memchr::memchr_iter(b'\\', head) {
        if at >= end {
            end = at + escape_length(&text[at..]);
        }
    }
    let end = end.clamp(PIECE, text.len());
    let is_continuation = |byte: &&u8| matches!(byte, 0x80..0xc0);
    end + text[end..].iter().take(3).take_while(is_continuation).count()
}

/// A surrogate pair counts as one escape.
fn escape_length(escape: &[u8]) -> usize {
    match escape {
        [_, b'u', b'd' | b'D', b'8' | b'9' | b'a' | b'b' | b'A' | b'B', _, _, b'\\', b'u', ..] => {
            12
        }
        [_, b'u', ..] => 6,
        _ => 2,
    }
}

#[cfg(test)]
mod tests {
    use super::super::syntax::value_length;
    use super::*;
    use crate::testing::budget;

    #[test]
    fn a_cut_may_fall_anywhere() {
        let tail = r#"\\\"\ud83d\ude00\u00e9é😀\\u\n\\"#;
        for plain in PIECE - tail.len() - 2..PIECE + 2 {
            let value = format!("\"{}{tail}\"", "o".repeat(plain));
            let expected: String = serde_json::from_str(&value).unwrap();
            assert!(string(&value, &budget()).unwrap().unwrap().0 == expected, "{plain}");
            let length = |text: &str| value_length(text.as_bytes(), &budget()).unwrap();
            assert_eq!(length(&value), Some(value.len()));
            assert_eq!(length(&format!(r#"{value},"x":"\n"}}"#)), Some(value.len()));
            assert_eq!(length(&value[..value.len() - 1]), None);
        }
    }
}
