//! Whole numbers in any decimal spelling, read exactly.

/// Larger magnitudes are read as this, which is beyond every range that the API has.
const HUGE: i128 = 10i128.pow(30);

/// The value of `12`, `-3`, `+7`, `10.0` or `1e6`. `None` if it is no number or has a fraction.
pub fn integer(text: &[u8]) -> Option<i128> {
    let (sign, text) = signed(text);
    if (1..=19).contains(&text.len()) && text.iter().all(u8::is_ascii_digit) {
        let value = text.iter().fold(0, |value, digit| 10 * value + u64::from(digit - b'0'));
        return Some(sign * i128::from(value));
    }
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
    }

    #[test]
    fn a_bit_is_exactly_0_or_1() {
        let bits = ["-0", "0e5", "1.", "0.1e1", "-1", "2", "0.99"].map(|text| bit(text.as_bytes()));
        assert_eq!(bits, [Some(false), Some(false), Some(true), Some(true), None, None, None]);
    }
}
