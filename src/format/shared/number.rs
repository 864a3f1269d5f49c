//! Whole numbers in any decimal spelling, read exactly.
//!
//! There is no budget here, so a number of millions of digits gets only a few vectorised passes.

/// The largest magnitude that is read. Larger ones are read as this, which is beyond every range
/// that the API has.
const HUGE: i128 = 10i128.pow(HUGE_ZEROS as u32);
const HUGE_ZEROS: usize = 30;

/// The value of `12`, `-3`, `+7`, `10.0` or `1e6`. `None` if it is no number or has a fraction.
pub fn integer(text: &[u8]) -> Option<i128> {
    let (sign, text) = signed(text);
    if (1..=19).contains(&text.len()) && text.iter().all(u8::is_ascii_digit) {
        let value = text.iter().fold(0, |value, digit| 10 * value + u64::from(digit - b'0'));
        return Some(sign * i128::from(value));
    }
    let (mantissa, exponent) = match memchr::memchr2(b'e', b'E', text) {
        Some(at) => (&text[..at], exponent(&text[at + 1..])?),
        None => (text, 0),
    };
    let (whole, fraction) = match memchr::memchr(b'.', mantissa) {
        Some(at) => (&mantissa[..at], &mantissa[at + 1..]),
        None => (mantissa, &[][..]),
    };
    let count = whole.len() + fraction.len();
    // The exponent moves the point. Every digit after it must be 0.
    let point = whole.len() as i128 + exponent;
    let before = point.clamp(0, count as i128) as usize;
    let (whole, whole_after) = whole.split_at(before.min(whole.len()));
    let (fraction, fraction_after) = fraction.split_at(before - whole.len());
    if count == 0 || !is_zeros(whole_after) || !is_zeros(fraction_after) {
        return None;
    }
    // A point beyond the last digit adds zeros.
    let added_zeros = (point - count as i128).clamp(0, HUGE_ZEROS as i128) as usize;
    let mut value = append(0, whole)?;
    value = append(value, fraction)?;
    value = append(value, &[b'0'; HUGE_ZEROS][..added_zeros])?;
    Some(sign * value)
}

/// The values of `words`, if those are two integers and no more.
pub fn two_integers<'a>(mut words: impl Iterator<Item = &'a [u8]>) -> Option<[i128; 2]> {
    let first = integer(words.next()?)?;
    let second = integer(words.next()?)?;
    words.next().is_none().then_some([first, second])
}

/// The value of what follows the `e` of a number.
fn exponent(text: &[u8]) -> Option<i128> {
    let (sign, digits) = signed(text);
    if digits.is_empty() {
        return None;
    }
    Some(sign * append(0, digits)?)
}

/// The sign of a number as 1 or -1, and the text after the sign.
fn signed(text: &[u8]) -> (i128, &[u8]) {
    match text {
        [b'-', rest @ ..] => (-1, rest),
        [b'+', rest @ ..] => (1, rest),
        _ => (1, text),
    }
}

/// `value` with `digits` written after it, up to [`HUGE`].
fn append(value: i128, digits: &[u8]) -> Option<i128> {
    if !is_all(digits, |byte| byte.is_ascii_digit()) {
        return None;
    }
    let (high, low) = digits.split_at(digits.len().saturating_sub(HUGE_ZEROS));
    let mut value = if is_zeros(high) { value } else { HUGE };
    for digit in low {
        value = (10 * value + i128::from(digit - b'0')).min(HUGE);
    }
    Some(value)
}

fn is_zeros(text: &[u8]) -> bool {
    is_all(text, |byte| byte == b'0')
}

/// Whether every byte passes `test`. Unlike `Iterator::all` this never stops early, which lets the
/// compiler use vectors.
fn is_all(text: &[u8], test: impl Fn(u8) -> bool) -> bool {
    text.iter().fold(true, |all, &byte| all & test(byte))
}

/// The state of a cell that is spelt as the number 0 or 1.
pub fn bit(text: &[u8]) -> Option<bool> {
    match text {
        b"0" | b"0.0" => Some(false),
        b"1" | b"1.0" => Some(true),
        _ => match integer(text)? {
            0 => Some(false),
            1 => Some(true),
            _ => None,
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_place_of_the_point_gives_the_same_value() {
        for value in [0, 1, 10, 9_007_199_254_740_993, 10i128.pow(19) - 1, 10i128.pow(19), 1 << 90]
        {
            let digits = value.to_string();
            assert_eq!(integer(digits.as_bytes()), Some(value));
            for point in 0..=digits.len() {
                let (whole, fraction) = digits.split_at(point);
                let text = format!("-0{whole}.{fraction}00E+{}", fraction.len());
                assert_eq!(integer(text.as_bytes()), Some(-value), "{text}");
                let text = format!("+{digits}{}e-{point}", "0".repeat(point));
                assert_eq!(integer(text.as_bytes()), Some(value), "{text}");
            }
        }
    }

    #[test]
    fn fractions_and_other_text_are_not_integers() {
        let fractions =
            ["0.5", "1e-1", "1.00000000000000000001", "1e-99999999999999999999999999999999"];
        let broken =
            ["", "-", ".", "e1", "1e", "1e+", "--1", "1.0.0", "1e1e1", "1e1.0", " 1", "0x1"];
        for text in fractions.iter().chain(&broken) {
            assert_eq!(integer(text.as_bytes()), None, "{text}");
        }
    }

    #[test]
    fn vast_values_saturate() {
        let nines = "9".repeat(100);
        assert_eq!(integer(nines.as_bytes()), Some(HUGE));
        assert_eq!(integer(format!("-1e{nines}").as_bytes()), Some(-HUGE));
        assert_eq!(integer(format!("0e{nines}").as_bytes()), Some(0));
        let zeros = "0".repeat(100);
        assert_eq!(integer(format!("1.{zeros}e100").as_bytes()), Some(HUGE));
        assert_eq!(integer(format!("{zeros}.{zeros}7{zeros}e{zeros}101").as_bytes()), Some(7));
    }

    #[test]
    fn a_bit_is_exactly_0_or_1() {
        let bits = ["-0", "0e5", "1.", "0.1e1", "-1", "2", "0.99"].map(|text| bit(text.as_bytes()));
        assert_eq!(bits, [Some(false), Some(false), Some(true), Some(true), None, None, None]);
    }
}
