//! Arithmetic modulo the prime 2^61 - 1.

pub const PRIME: u64 = (1 << 61) - 1;

/// The remainder of `value` modulo [`PRIME`].
pub const fn reduce(value: u128) -> u64 {
    // 2^61 is 1 modulo the prime, so the high bits are added to the low ones.
    let value = (value >> 61) + (value & PRIME as u128);
    let value = (value >> 61) as u64 + (value as u64 & PRIME);
    if value >= PRIME { value - PRIME } else { value }
}

pub const fn add(a: u64, b: u64) -> u64 {
    reduce(a as u128 + b as u128)
}

/// The difference `a - b`. `b` must be less than [`PRIME`].
pub const fn subtract(a: u64, b: u64) -> u64 {
    add(a, PRIME - b)
}

pub const fn multiply(a: u64, b: u64) -> u64 {
    reduce(a as u128 * b as u128)
}

/// `base` to the power `exponent`. The exponent may be negative, since the powers of any base but 0
/// repeat after `PRIME - 1`.
pub const fn power(mut base: u64, exponent: i128) -> u64 {
    let mut exponent = exponent.rem_euclid(PRIME as i128 - 1) as u64;
    let mut result = 1;
    while exponent > 0 {
        if exponent & 1 == 1 {
            result = multiply(result, base);
        }
        base = multiply(base, base);
        exponent >>= 1;
    }
    result
}
