//! Reading the values of flags. Each error says what was expected.

use std::time::Duration;

use bytesize::ByteSize;

/// Less than this could not hold a typical request.
const MIN_MEMORY: usize = 1 << 20;

pub fn size(text: &str) -> Result<usize, String> {
    let bytes = text.parse::<ByteSize>().ok().and_then(|size| usize::try_from(size.0).ok());
    bytes
        .filter(|bytes| (1..=usize::MAX / 4).contains(bytes))
        .ok_or("expected a size such as 64MiB".into())
}

pub fn memory(text: &str) -> Result<usize, String> {
    Some(size(text)?).filter(|&bytes| bytes >= MIN_MEMORY).ok_or("expected at least 1MiB".into())
}

pub fn duration(text: &str) -> Result<Duration, String> {
    const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
    let duration =
        humantime::parse_duration(text).map_err(|_| "expected a time such as 30s or 500ms")?;
    // Longer times would overflow a deadline, and mean the same.
    Ok(duration.min(YEAR))
}

pub fn timeout(text: &str) -> Result<Duration, String> {
    Some(duration(text)?).filter(|time| !time.is_zero()).ok_or("expected a time above 0".into())
}

pub fn origin(text: &str) -> Result<String, String> {
    let origin = text.trim().trim_end_matches('/').to_ascii_lowercase();
    let is_origin = origin
        .split_once("://")
        .is_some_and(|(_, host)| !host.is_empty() && !host.contains(['/', '*']));
    if origin.is_empty()
        || origin == "*"
        || is_origin && origin.bytes().all(|byte| byte.is_ascii_graphic())
    {
        Ok(origin)
    } else {
        Err("expected * or an origin such as https://example.com".into())
    }
}
