//! The x86-64 vector path.

#[allow(clippy::wildcard_imports, reason = "the names of intrinsics say where they are from")]
use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr};

use super::{Block, Cpu, LANES, Lanes, Quad};

/// The token for AVX2, BMI1, BMI2, LZCNT and POPCNT.
#[derive(Clone, Copy, Debug)]
pub struct Avx2(());

impl Avx2 {
    pub(super) fn detect() -> Option<Avx2> {
        let present = is_x86_feature_detected!("avx2")
            && is_x86_feature_detected!("bmi1")
            && is_x86_feature_detected!("bmi2")
            && is_x86_feature_detected!("lzcnt")
            && is_x86_feature_detected!("popcnt");
        present.then_some(Avx2(()))
    }
}

impl Cpu for Avx2 {
    type Quad = Avx2Quad;
    type Lanes = Avx2Lanes;

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists only where these features were detected.
        unsafe { with_features(work) }
    }

    #[inline(always)]
    fn quad(self, [a, b, c, d]: [u64; 4]) -> Avx2Quad {
        // SAFETY: `self` exists only where AVX2 was detected.
        Avx2Quad(unsafe { _mm256_set_epi64x(d as i64, c as i64, b as i64, a as i64) })
    }

    #[inline(always)]
    fn lanes(self, block: &Block) -> Avx2Lanes {
        Avx2Lanes(bytemuck::cast(block.0))
    }

    #[inline(always)]
    fn pairs(self, pair: [i16; 2]) -> Avx2Lanes {
        // SAFETY: `self` exists only where AVX2 was detected.
        Avx2Lanes(unsafe { _mm256_set1_epi32(bytemuck::cast(pair)) })
    }
}

/// Four lanes in one register. Only an [`Avx2`] token makes one, so it is proof of AVX2 too.
#[derive(Clone, Copy)]
pub struct Avx2Quad(__m256i);

impl BitAnd for Avx2Quad {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Avx2Quad(unsafe { _mm256_and_si256(self.0, other.0) })
    }
}

impl BitOr for Avx2Quad {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Avx2Quad(unsafe { _mm256_or_si256(self.0, other.0) })
    }
}

impl Quad for Avx2Quad {
    #[inline(always)]
    fn shift_up(self, counts: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Avx2Quad(unsafe { _mm256_sllv_epi64(self.0, counts.0) })
    }

    #[inline(always)]
    fn shift_down(self, counts: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Avx2Quad(unsafe { _mm256_srlv_epi64(self.0, counts.0) })
    }

    #[inline(always)]
    fn union(self) -> u64 {
        // SAFETY: `self` proves AVX2.
        unsafe {
            let upper = _mm256_extracti128_si256::<1>(self.0);
            let pair = _mm_or_si128(_mm256_castsi256_si128(self.0), upper);
            _mm_cvtsi128_si64(_mm_or_si128(pair, _mm_unpackhi_epi64(pair, pair))) as u64
        }
    }
}

/// Sixteen lanes in one register, and like a quad proof of AVX2.
#[derive(Clone, Copy)]
pub struct Avx2Lanes(__m256i);

impl Lanes for Avx2Lanes {
    #[inline(always)]
    fn block(self) -> Block {
        Block(bytemuck::cast(self.0))
    }

    #[inline(always)]
    fn plus_products(self, weights: Self, factors: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Avx2Lanes(unsafe { _mm256_add_epi16(self.0, _mm256_mullo_epi16(weights.0, factors.0)) })
    }

    #[inline(always)]
    fn clamped(self, least: Self, most: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Avx2Lanes(unsafe { _mm256_min_epi16(_mm256_max_epi16(self.0, least.0), most.0) })
    }

    #[inline(always)]
    fn scaled_products(self, other: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Avx2Lanes(unsafe { _mm256_mulhrs_epi16(_mm256_slli_epi16::<3>(self.0), other.0) })
    }

    #[inline(always)]
    fn plus_pair_products(self, weights: Self, factors: Self) -> Self {
        // SAFETY: `self` proves AVX2.
        Avx2Lanes(unsafe { _mm256_add_epi32(self.0, _mm256_madd_epi16(weights.0, factors.0)) })
    }

    #[inline(always)]
    fn sums(self) -> [i32; LANES / 2] {
        bytemuck::cast(self.0)
    }
}
