//! Telling 0 and 1 in every type of number, by their bits.

use std::ops::Range;

use npyz::{DType, Endianness, TypeChar};

use crate::budget::{Budget, Buffer};
use crate::cost;
use crate::error::{Result, quote};
use crate::format::shared::document::invalid;

/// The bits of 1.0 in IEEE's kind of `longdouble`.
const QUADRUPLE_ONE: u128 = 0x3fff << 112;
/// The bits of 1.0 in x86's kind of `longdouble`. That has 80 bits, and padding that may hold
/// anything.
const EXTENDED_ONE: u128 = 0x3fff_8000 << 48;

/// The type of an array's elements.
#[derive(Clone, Copy)]
pub struct NumberType {
    /// The size of one element, in bytes.
    pub size: usize,
    pub is_boolean: bool,
    is_float: bool,
    is_big_endian: bool,
}

impl NumberType {
    pub fn of(dtype: &DType) -> Result<Self> {
        use TypeChar::{Bool, Float, Int, Uint};
        if let DType::Plain(plain) = dtype
            && let kind @ (Bool | Int | Uint | Float) = plain.type_char()
            && let size @ (1 | 2 | 4 | 8 | 16) = plain.size_field() as usize
        {
            let is_big_endian = plain.endianness() == Endianness::Big;
            return Ok(Self {
                size,
                is_boolean: kind == Bool,
                is_float: kind == Float,
                is_big_endian,
            });
        }
        Err(invalid(format!(
            "The array's type is {}, but cells are booleans, integers or floats. Convert it \
             with `astype`.",
            quote(dtype.descr().trim_matches('\''))
        )))
    }

    /// Turns each number of two or more bytes into one byte: 0, 1, or 2 for any other value.
    pub fn narrow(self, data: &[u8], budget: &Budget) -> Result<Buffer<u8>> {
        match self.size {
            2 => self.narrow_each::<2>(data, 0x3c00, 16, budget),
            4 => self.narrow_each::<4>(data, 1f32.to_bits().into(), 32, budget),
            8 => self.narrow_each::<8>(data, 1f64.to_bits().into(), 64, budget),
            _ if self.is_quadruple(data) => {
                self.narrow_each::<16>(data, QUADRUPLE_ONE, 128, budget)
            }
            _ => self.narrow_each::<16>(data, EXTENDED_ONE, 80, budget),
        }
    }

    /// Whether floats of 16 bytes are IEEE's, and not x86's. The header does not say.
    ///
    /// A round IEEE number such as 2.0 has bits only where x86 has its padding, so x86 would read
    /// it as 0. But padding is whatever the memory held before, and seldom looks like such numbers.
    fn is_quadruple(self, data: &[u8]) -> bool {
        let mut numbers = data.as_chunks().0.iter().map(|&bytes| self.bits::<16>(bytes));
        numbers.clone().any(|bits| bits == QUADRUPLE_ONE) || numbers.all(is_round_quadruple)
    }

    /// Narrows numbers of `SIZE` bytes, of which the low `width` bits count. The last of those bits
    /// is the sign of a float, and `float_one` is the bits of 1.0.
    #[inline(always)]
    fn narrow_each<const SIZE: usize>(
        self,
        data: &[u8],
        float_one: u128,
        width: u32,
        budget: &Budget,
    ) -> Result<Buffer<u8>> {
        const PIECE: usize = 1 << 16;
        let all = u128::MAX >> (128 - width);
        let one = if self.is_float { float_one } else { 1 };
        let magnitude = if self.is_float { all >> 1 } else { all };
        let mut cells = Buffer::filled(0, data.len() / SIZE, budget)?;
        for (cells, numbers) in cells.chunks_mut(PIECE).zip(data.as_chunks().0.chunks(PIECE)) {
            budget.spend(cost::read::line(cells.len()))?;
            for (cell, &bytes) in cells.iter_mut().zip(numbers) {
                let bits = self.bits::<SIZE>(bytes) & all;
                *cell = u8::from(bits & magnitude != 0) << u8::from(bits != one);
            }
        }
        Ok(cells)
    }

    /// The bits of one number, whatever its byte order.
    #[inline(always)]
    fn bits<const SIZE: usize>(self, bytes: [u8; SIZE]) -> u128 {
        let mut wide = [0; 16];
        wide[..SIZE].copy_from_slice(&bytes);
        let bits = u128::from_le_bytes(wide);
        if self.is_big_endian { bits.swap_bytes() >> (128 - 8 * SIZE) } else { bits }
    }
}

/// Whether `bits` are an everyday IEEE number that has nothing in the 80 bits that x86 uses.
fn is_round_quadruple(bits: u128) -> bool {
    const INFINITY: u128 = 0x7fff << 112;
    const NAN: u128 = 0x7fff8 << 108;
    /// From 2^-14 to 2^128. Padding left by 8-byte floats of at most 1 reads as less than that.
    const EVERYDAY: Range<u128> = 0x3ff1 << 112..0x407f << 112;
    let magnitude = bits & (u128::MAX >> 1);
    bits.trailing_zeros() >= 80
        && (matches!(magnitude, 0 | INFINITY | NAN) || EVERYDAY.contains(&magnitude))
}
