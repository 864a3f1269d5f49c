//! A vector of bits, and the instruction sets that can hold one.
//!
//! The kernels are written once against [`Vector`]. An instruction set supplies only shifts, two
//! byte shuffles, a test for zero and, if it has one, a three-input gate. Everything here must
//! inline into the function that `pulp` compiles with that set enabled.

use std::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use bytemuck::{Pod, bytes_of, bytes_of_mut, cast};

use crate::bits::{EACH_BYTE, nonzero};

/// An instruction set that this processor is known to have.
#[derive(Clone, Copy, Debug)]
pub enum Cpu {
    #[cfg(target_arch = "x86_64")]
    Avx512(pulp::x86::V4),
    #[cfg(target_arch = "x86_64")]
    Avx2(pulp::x86::V3),
    #[cfg(target_arch = "aarch64")]
    Neon(pulp::aarch64::Neon),
    Portable(pulp::Scalar),
    #[cfg(test)]
    Emulated(pulp::Scalar512b),
}

impl Cpu {
    /// The instruction sets that this processor has, the fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let sets = [
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V4::try_new().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            pulp::x86::V3::try_new().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            pulp::aarch64::Neon::try_new().map(Self::Neon),
            Some(Self::Portable(pulp::Scalar)),
        ];
        sets.into_iter().flatten()
    }

    /// The fastest instruction set that this processor has.
    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::Portable(pulp::Scalar))
    }

    pub fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
            Self::Portable(_) => "portable",
            #[cfg(test)]
            Self::Emulated(_) => "emulated",
        }
    }
}

/// The most 64-bit lanes that a vector has.
pub const MAX_LANES: usize = 8;

/// An instruction set: the operations on a vector that `pulp` does not supply.
///
/// Shifts act on each 64-bit lane, and a shift by 64 clears it.
pub trait Isa: pulp::Simd {
    /// Whether one instruction computes any function of three vectors.
    const HAS_TERNARY: bool = false;

    fn shift_left(self, bits: Self::u64s, by: u32) -> Self::u64s;
    fn shift_right(self, bits: Self::u64s, by: u32) -> Self::u64s;

    /// Replaces each byte, which is below 128, with the entry of `table` that its low nibble names.
    #[inline(always)]
    fn look_up(self, mut bytes: Self::u64s, table: &[u8; 16]) -> Self::u64s {
        for byte in bytes_of_mut(&mut bytes) {
            *byte = table[usize::from(*byte % 16)];
        }
        bytes
    }

    /// Shifts each byte of `flags`, which is even, right by one. Its top bit is then set if that
    /// byte of `bytes`, which is at most 128, is 0.
    #[inline(always)]
    fn push_zero_flags(self, flags: Self::u64s, bytes: Self::u64s) -> Self::u64s {
        let carried = self.add_u64s(bytes, self.splat_u64s(0x7f * EACH_BYTE));
        let zeros = self.and_u64s(self.not_u64s(carried), self.splat_u64s(0x80 * EACH_BYTE));
        self.or_u64s(self.shift_right(flags, 1), zeros)
    }

    /// Takes each byte from `on` if that of `signs` has its top bit set, and else from `off`.
    #[inline(always)]
    fn blend(self, mut signs: Self::u64s, off: Self::u64s, on: Self::u64s) -> Self::u64s {
        for (at, byte) in bytes_of_mut(&mut signs).iter_mut().enumerate() {
            let chosen = if *byte < 128 { &off } else { &on };
            *byte = bytes_of(chosen)[at];
        }
        signs
    }

    /// One bit for each 32-bit half of a lane, which is set if that is not 0.
    #[inline(always)]
    fn nonzero_halves(self, bits: Self::u64s) -> u32 {
        let halves: &[u32] = bytemuck::cast_slice(std::slice::from_ref(&bits));
        nonzero(halves) as u32
    }

    /// The function with this truth table, if one instruction computes it.
    #[inline(always)]
    fn ternary<const TABLE: i32>(self, _: [Self::u64s; 3]) -> Option<Self::u64s> {
        None
    }
}

#[cfg(target_arch = "x86_64")]
impl Isa for pulp::x86::V4 {
    const HAS_TERNARY: bool = true;

    #[inline(always)]
    fn shift_left(self, bits: Self::u64s, by: u32) -> Self::u64s {
        cast(self.avx512f._mm512_sll_epi64(cast(bits), cast(u128::from(by))))
    }

    #[inline(always)]
    fn shift_right(self, bits: Self::u64s, by: u32) -> Self::u64s {
        cast(self.avx512f._mm512_srl_epi64(cast(bits), cast(u128::from(by))))
    }

    #[inline(always)]
    fn look_up(self, bytes: Self::u64s, table: &[u8; 16]) -> Self::u64s {
        cast(self.avx512bw._mm512_shuffle_epi8(cast([*table; 4]), cast(bytes)))
    }

    #[inline(always)]
    fn blend(self, signs: Self::u64s, off: Self::u64s, on: Self::u64s) -> Self::u64s {
        let signs = self.avx512bw._mm512_movepi8_mask(cast(signs));
        cast(self.avx512bw._mm512_mask_blend_epi8(signs, cast(off), cast(on)))
    }

    #[inline(always)]
    fn nonzero_halves(self, bits: Self::u64s) -> u32 {
        self.avx512f._mm512_test_epi32_mask(cast(bits), cast(bits)).into()
    }

    #[inline(always)]
    fn ternary<const TABLE: i32>(self, [a, b, c]: [Self::u64s; 3]) -> Option<Self::u64s> {
        Some(cast(self.avx512f._mm512_ternarylogic_epi64::<TABLE>(cast(a), cast(b), cast(c))))
    }
}

#[cfg(target_arch = "x86_64")]
impl Isa for pulp::x86::V3 {
    #[inline(always)]
    fn shift_left(self, bits: Self::u64s, by: u32) -> Self::u64s {
        cast(self.avx2._mm256_sll_epi64(cast(bits), cast(u128::from(by))))
    }

    #[inline(always)]
    fn shift_right(self, bits: Self::u64s, by: u32) -> Self::u64s {
        cast(self.avx2._mm256_srl_epi64(cast(bits), cast(u128::from(by))))
    }

    #[inline(always)]
    fn look_up(self, bytes: Self::u64s, table: &[u8; 16]) -> Self::u64s {
        cast(self.avx2._mm256_shuffle_epi8(cast([*table; 2]), cast(bytes)))
    }

    #[inline(always)]
    fn blend(self, signs: Self::u64s, off: Self::u64s, on: Self::u64s) -> Self::u64s {
        cast(self.avx2._mm256_blendv_epi8(cast(off), cast(on), cast(signs)))
    }

    #[inline(always)]
    fn push_zero_flags(self, flags: Self::u64s, bytes: Self::u64s) -> Self::u64s {
        let zeros = self.avx2._mm256_cmpeq_epi8(cast(bytes), cast([0u8; 32]));
        cast(self.avx2._mm256_avg_epu8(cast(flags), zeros))
    }

    #[inline(always)]
    fn nonzero_halves(self, bits: Self::u64s) -> u32 {
        let zeros = self.avx2._mm256_cmpeq_epi32(cast(bits), cast([0u8; 32]));
        self.avx._mm256_movemask_ps(cast(zeros)) as u32 ^ 0xff
    }
}

#[cfg(target_arch = "aarch64")]
impl Isa for pulp::aarch64::Neon {
    #[inline(always)]
    fn shift_left(self, bits: Self::u64s, by: u32) -> Self::u64s {
        cast(self.neon.vshlq_u64(cast(bits), cast([i64::from(by); 2])))
    }

    #[inline(always)]
    fn shift_right(self, bits: Self::u64s, by: u32) -> Self::u64s {
        cast(self.neon.vshlq_u64(cast(bits), cast([-i64::from(by); 2])))
    }

    #[inline(always)]
    fn look_up(self, bytes: Self::u64s, table: &[u8; 16]) -> Self::u64s {
        let nibbles = self.neon.vandq_u8(cast(bytes), cast([15u8; 16]));
        cast(self.neon.vqtbl1q_u8(cast(*table), nibbles))
    }

    #[inline(always)]
    fn blend(self, signs: Self::u64s, off: Self::u64s, on: Self::u64s) -> Self::u64s {
        cast(self.neon.vbslq_u8(self.neon.vcltzq_s8(cast(signs)), cast(on), cast(off)))
    }
}

impl Isa for pulp::Scalar {
    #[inline(always)]
    fn shift_left(self, bits: u64, by: u32) -> u64 {
        bits.unbounded_shl(by)
    }

    #[inline(always)]
    fn shift_right(self, bits: u64, by: u32) -> u64 {
        bits.unbounded_shr(by)
    }
}

/// One register of bits, with the proof that the processor has its instruction set.
///
/// The methods that have no comment here are those of [`Isa`].
#[derive(Clone, Copy)]
pub struct Vector<I: Isa> {
    isa: I,
    bits: I::u64s,
}

impl<I: Isa> Vector<I> {
    const BYTES: usize = size_of::<I::u64s>();

    /// How many of `T` a vector holds.
    pub const fn lanes<T>() -> usize {
        Self::BYTES / size_of::<T>()
    }

    #[inline(always)]
    pub fn isa(self) -> I {
        self.isa
    }

    /// The vector with `word` in every lane.
    #[inline(always)]
    pub fn splat(isa: I, word: u64) -> Self {
        Self { isa, bits: isa.splat_u64s(word) }
    }

    /// The vector with `byte` in every byte.
    #[inline(always)]
    pub fn splat_byte(isa: I, byte: u8) -> Self {
        Self::splat(isa, u64::from(byte) * EACH_BYTE)
    }

    /// Reads the start of `from`, at any alignment.
    #[inline(always)]
    pub fn load<T: Pod>(isa: I, from: &[T]) -> Self {
        let bytes = bytemuck::cast_slice(&from[..Self::lanes::<T>()]);
        Self { isa, bits: bytemuck::pod_read_unaligned(bytes) }
    }

    /// Writes over the start of `to`, at any alignment.
    #[inline(always)]
    pub fn store<T: Pod>(self, to: &mut [T]) {
        let bytes = bytemuck::cast_slice_mut(&mut to[..Self::lanes::<T>()]);
        bytes.copy_from_slice(bytes_of(&self.bits));
    }

    #[inline(always)]
    pub fn look_up(self, table: &[u8; 16]) -> Self {
        Self { bits: self.isa.look_up(self.bits, table), ..self }
    }

    #[inline(always)]
    pub fn push_zero_flags(self, bytes: Self) -> Self {
        Self { bits: self.isa.push_zero_flags(self.bits, bytes.bits), ..self }
    }

    #[inline(always)]
    pub fn blend(self, off: Self, on: Self) -> Self {
        Self { bits: self.isa.blend(self.bits, off.bits, on.bits), ..self }
    }

    #[inline(always)]
    pub fn nonzero_halves(self) -> u32 {
        self.isa.nonzero_halves(self.bits)
    }

    #[inline(always)]
    pub fn ternary<const TABLE: i32>(self, b: Self, c: Self) -> Option<Self> {
        let bits = self.isa.ternary::<TABLE>([self.bits, b.bits, c.bits])?;
        Some(Self { bits, ..self })
    }
}

/// Implements a binary operator for vectors.
macro_rules! operator {
    ($trait:ident, $method:ident, $right:ty, |$isa:ident, $bits:ident, $other:ident| $result:expr) => {
        impl<I: Isa> $trait<$right> for Vector<I> {
            type Output = Self;

            #[inline(always)]
            fn $method(self, $other: $right) -> Self {
                let Self { isa: $isa, bits: $bits } = self;
                Self { isa: $isa, bits: $result }
            }
        }
    };
}

operator!(BitAnd, bitand, Self, |isa, bits, other| isa.and_u64s(bits, other.bits));
operator!(BitOr, bitor, Self, |isa, bits, other| isa.or_u64s(bits, other.bits));
operator!(BitXor, bitxor, Self, |isa, bits, other| isa.xor_u64s(bits, other.bits));
operator!(Shl, shl, u32, |isa, bits, by| isa.shift_left(bits, by));
operator!(Shr, shr, u32, |isa, bits, by| isa.shift_right(bits, by));

impl<I: Isa> Not for Vector<I> {
    type Output = Self;

    #[inline(always)]
    fn not(self) -> Self {
        Self { bits: self.isa.not_u64s(self.bits), ..self }
    }
}

/// A function of three vectors: one instruction on AVX-512, and as it is written elsewhere.
///
/// The truth table is the same expression, evaluated on three bytes that between them hold all
/// eight combinations of inputs.
macro_rules! gate {
    (|$a:ident, $b:ident, $c:ident| $function:expr) => {{
        const TABLE: i32 = {
            let ($a, $b, $c) = (0xf0, 0xcc, 0xaa);
            $function & 0xff
        };
        match $a.ternary::<TABLE>($b, $c) {
            Some(result) => result,
            None => $function,
        }
    }};
}

pub(super) use gate;
