//! What a JSON board means according to serde_json alone. The fuzzer holds the scanner to it too.

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::value::RawValue;

/// A board's rows, or the code of its first fault.
pub type Verdict = Result<Vec<Vec<u8>>, String>;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Body<'a> {
    #[serde(borrow)]
    board: &'a RawValue,
}

/// `None` for a body that is more or less than a board, or that may have a web page's blanks.
pub fn judge(body: &str) -> Option<Verdict> {
    let first = body.trim_ascii_start().chars().next();
    if !matches!(first, Some('[' | '{')) || !body.is_ascii() || body.to_uppercase().contains("[M2]")
    {
        None
    } else if serde_json::from_str::<IgnoredAny>(body).is_err() {
        // Text that is not JSON may still be a pasted form, unless it starts as an object.
        body.trim_ascii_start().starts_with("{\"").then(|| Err("malformed".into()))
    } else if first == Some('[') {
        Some(rows(body))
    } else {
        Some(rows(serde_json::from_str::<Body>(body).ok()?.board.get()))
    }
}

fn rows(board: &str) -> Verdict {
    let items = |array| serde_json::from_str::<Vec<&RawValue>>(array).or(Err("invalid_request"));
    let mut rows: Vec<Vec<u8>> = Vec::new();
    for row in items(board)? {
        let cells: Option<_> = items(row.get())?.iter().map(|item| cell(item.get())).collect();
        let cells: Vec<u8> = cells.ok_or("invalid_cell")?;
        if rows.first().is_some_and(|first| first.len() != cells.len()) {
            return Err("not_rectangular".into());
        }
        rows.push(cells);
    }
    Ok(rows)
}

fn cell(text: &str) -> Option<u8> {
    if let Ok(live) = text.parse::<bool>() {
        return Some(live.into());
    }
    // A float may round to 0 or 1, so the digits must agree with it.
    let value: f64 = text.parse().ok()?;
    match text.split(['e', 'E']).next()?.replace(['-', '.', '0'], "").as_str() {
        "" => Some(0),
        "1" if value == 1.0 => Some(1),
        _ => None,
    }
}
