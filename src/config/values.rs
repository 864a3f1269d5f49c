//! Reading the values of flags. Each error says what was expected.

use std::time::Duration;

use bytesize::ByteSize;

/// The smallest `--max-memory`. Less could not hold a typical request.
const MIN_MEMORY: usize = 1 << 20;

/// A number of bytes, such as `64MiB`.
pub fn size(text: &str) -> Result<usize, String> {
    if let Ok(size) = text.parse::<ByteSize>()
        && let Ok(bytes) = usize::try_from(size.as_u64())
        && (1..=usize::MAX / 4).contains(&bytes)
    {
        return Ok(bytes);
    }
    Err("expected a size such as 64MiB".into())
}

/// A size that is large enough for `--max-memory`.
pub fn memory(text: &str) -> Result<usize, String> {
    let bytes = size(text)?;
    if bytes < MIN_MEMORY {
        return Err("expected at least 1MiB".into());
    }
    Ok(bytes)
}

/// A length of time, such as `30s`. It may be 0.
pub fn duration(text: &str) -> Result<Duration, String> {
    const YEAR: Duration = Duration::from_secs(365 * 24 * 3600);
    let duration =
        humantime::parse_duration(text).map_err(|_| "expected a time such as 30s or 500ms")?;
    // A year is as good as for ever, and a longer time could overflow a deadline.
    Ok(duration.min(YEAR))
}

/// A length of time above 0.
pub fn timeout(text: &str) -> Result<Duration, String> {
    let time = duration(text)?;
    if time.is_zero() {
        return Err("expected a time above 0".into());
    }
    Ok(time)
}

/// An origin as a browser spells it: in lower case, and with no slash at its end. It may also be
/// `*` for any origin, or empty for none.
pub fn origin(text: &str) -> Result<String, String> {
    let origin = text.trim().trim_end_matches('/').to_ascii_lowercase();
    if origin.is_empty() || origin == "*" || is_one_origin(&origin) {
        Ok(origin)
    } else {
        Err("expected * or an origin such as https://example.com".into())
    }
}

fn is_one_origin(text: &str) -> bool {
    let Some((_scheme, host)) = text.split_once("://") else { return false };
    !host.is_empty()
        && !host.contains(['/', '*'])
        && text.bytes().all(|byte| byte.is_ascii_graphic())
}
