//! Strings, which may hold a whole file.

use std::borrow::Cow;

use bytes::Bytes;

use crate::budget::{Budget, Buffer};
use crate::cost::{self, Work};
use crate::error::{Code, Result};
use crate::format::shared::sink::Sink;

/// The text of a valid JSON value if it is a string.
pub fn string(value: &Bytes, budget: &Budget) -> Result<Option<Bytes>> {
    let [b'"', inner @ .., b'"'] = &value[..] else { return Ok(None) };
    if !inner.contains(&b'\\') {
        return Ok(Some(value.slice_ref(inner)));
    }
    // serde_json unescapes it in a buffer of its own, and then copies it.
    let memory = budget.reserve(2 * inner.len())?;
    // Reading the body has checked everything else about the string.
    let text: String = serde_json::from_slice(value).map_err(|_| {
        Code::Malformed.because(
            "A string has a lone surrogate: an escape from `\\ud800` to `\\udfff` without the other \
             half of its pair. Remove it, or complete the pair.",
        )
    })?;
    Ok(Some(Bytes::from_owner(Buffer::adopt(text.into_bytes(), memory))))
}

/// The text of a short JSON string, or else `text` as it is. A long one keeps its escapes, since it
/// is no name or word anyway.
pub fn unquoted(text: &str) -> Cow<'_, str> {
    const SHORT: usize = 1024;
    if text.len() <= SHORT
        && text.contains('\\')
        && let Ok(unescaped) = serde_json::from_str(text)
    {
        return Cow::Owned(unescaped);
    }
    let inside_quotes = text.strip_prefix('"').and_then(|rest| rest.strip_suffix('"'));
    Cow::Borrowed(inside_quotes.unwrap_or(text))
}

/// Wraps the file that `write` writes in a JSON string. Its line breaks are all that needs
/// escaping.
pub fn write_string(sink: &mut Sink, write: impl FnOnce(&mut Sink) -> Result<()>) -> Result<()> {
    sink.put("\"")?;
    let start = sink.len();
    let budget = sink.budget().clone();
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
        end = at;
        breaks -= 1;
    }
    sink.put("\"")
}
