//! Whole numbers in any decimal spelling, read exactly.

/// Larger magnitudes are read as this, which is beyond every range that the API has.
const HUGE: i128 = 10i128.pow(30);

/// The value of `12`, `-3`, `+7`, `10.0` or `1e6`. `None` if it is no number or has a fraction.
pub fn integer(text: &[u8]) -> Option<i128> {
    let (sign, text) = signed(text);
    let (mantissa, exponent) = match text.iter().position(|byte| byte.eq_ignore_ascii_case(&b'e')) {
        Some(at) => {
            let (sign, digits) = signed(&text[at + 1..]);
            (&text[..at], sign * value_of(digits).filter(|_| !digits.is_empty())?)
        }
        None => (text, 0),
    };
    let (whole, fraction) = match mantissa.iter().position(|&byte| byte == b'.') {
        Some(at) => (&mantissa[..at], &mantissa[at + 1..]),
        None => (mantissa, &[][..]),
    };
    let count = whole.len() + fraction.len();
    let digits = whole.iter().chain(fraction);
    // The exponent moves the point. Every digit after it must be 0.
    let point = whole.len() as i128 + exponent;
    let before = point.clamp(0, count as i128) as usize;
    if count == 0 || digits.clone().skip(before).any(|&digit| digit != b'0') {
        return None;
    }
    let zeros = std::iter::repeat_n(&b'0', (point - count as i128).clamp(0, 30) as usize);
    Some(sign * value_of(digits.take(before).chain(zeros))?)
}

fn signed(text: &[u8]) -> (i128, &[u8]) {
    match text {
        [b'-', rest @ ..] => (-1, rest),
        [b'+', rest @ ..] => (1, rest),
        _ => (1, text),
    }
}

fn value_of<'a>(digits: impl IntoIterator<Item = &'a u8>) -> Option<i128> {
    digits.into_iter().try_fold(0, |value: i128, digit| {
        digit.is_ascii_digit().then(|| (10 * value + i128::from(digit - b'0')).min(HUGE))
    })
}

/// The state of a cell that is spelt as the number 0 or 1.
pub fn bit(text: &[u8]) -> Option<bool> {
    match text {
        b"0" | b"0.0" => Some(false),
        b"1" | b"1.0" => Some(true),
        _ => integer(text).filter(|value| matches!(value, 0 | 1)).map(|value| value == 1),
    }
}
