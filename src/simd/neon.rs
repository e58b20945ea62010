//! The path for 64-bit ARM.

#[allow(clippy::wildcard_imports, reason = "the names of intrinsics say where they are from")]
use std::arch::aarch64::*;

use super::{Block, BlockMath, Cpu, FloatMath, Floats, WordMath, Words};

/// The token for NEON.
#[derive(Clone, Copy, Debug)]
pub struct Neon(());

impl Neon {
    pub(super) fn detect() -> Option<Neon> {
        cfg!(target_feature = "neon").then_some(Neon(()))
    }
}

impl Cpu for Neon {
    const SUMS: usize = 6;

    /// The whole program is compiled for these instructions. If this were always inlined, a
    /// recursive search would be compiled several times over.
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

impl BlockMath for Neon {
    #[inline(always)]
    fn pairs(self, pair: [i16; 2]) -> Block {
        // SAFETY: `self` exists only where these instructions were detected.
        bytemuck::cast([unsafe { vdupq_n_s32(bytemuck::cast(pair)) }; 4])
    }

    #[inline(always)]
    fn total(self, a: Block) -> i32 {
        let [a, b, c, d]: [int32x4_t; 4] = bytemuck::cast(a);
        // SAFETY: `self` exists only where these instructions were detected.
        unsafe { vaddvq_s32(vaddq_s32(vaddq_s32(a, b), vaddq_s32(c, d))) }
    }

    by_registers! { Block as [int32x4_t; 4]:
        plus_sums(a, b) = vaddq_s32(a, b);
    }

    by_registers! { Block as [int16x8_t; 4]:
        plus(a, b) = vaddq_s16(a, b);
        minus(a, b) = vsubq_s16(a, b);
        plus_products(sums, a, b) = vmlaq_s16(sums, a, b);
        plus_pair_products(sums, a, b) = {
            let (low, high) = (vmull_s16(vget_low_s16(a), vget_low_s16(b)), vmull_high_s16(a, b));
            vreinterpretq_s16_s32(vaddq_s32(vreinterpretq_s32_s16(sums), vpaddq_s32(low, high)))
        };
        clamped(a, least, most) = vminq_s16(vmaxq_s16(a, least), most);
        scaled_products(a, b) = vqrdmulhq_s16(vshlq_n_s16::<3>(a), b);
    }
}

impl FloatMath for Neon {
    #[inline(always)]
    fn splat(self, number: f32) -> Floats {
        // SAFETY: `self` exists only where these instructions were detected.
        bytemuck::cast([unsafe { vdupq_n_f32(number) }; 4])
    }

    by_registers! { Floats as [float32x4_t; 4]:
        mul_add(a, b, c) = vfmaq_f32(c, a, b);
        add(a, b) = vaddq_f32(a, b);
        sub(a, b) = vsubq_f32(a, b);
        mul(a, b) = vmulq_f32(a, b);
        div(a, b) = vdivq_f32(a, b);
        min(a, b) = vminnmq_f32(a, b);
        max(a, b) = vmaxnmq_f32(a, b);
        converted(a) = vcvtq_f32_s32(vreinterpretq_s32_f32(a));
    }

    #[inline(always)]
    fn sum(self, a: Floats) -> f32 {
        let [a, b, c, d]: [float32x4_t; 4] = bytemuck::cast(a);
        // SAFETY: `self` exists only where these instructions were detected.
        unsafe { vaddvq_f32(vaddq_f32(vaddq_f32(a, b), vaddq_f32(c, d))) }
    }
}

impl WordMath for Neon {
    #[inline(always)]
    fn quads(self, [a, b]: [u64; 2]) -> Words {
        // SAFETY: `self` exists only where these instructions were detected.
        bytemuck::cast(unsafe { [[vdupq_n_u64(a); 2], [vdupq_n_u64(b); 2]] })
    }

    by_registers! { Words as [uint64x2_t; 4]:
        and(a, b) = vandq_u64(a, b);
        or(a, b) = vorrq_u64(a, b);
        and_not(a, b) = vbicq_u64(a, b);
        swap_words(a) = vextq_u64::<1>(a, a);
        shift_up(a, counts) = vshlq_u64(a, vreinterpretq_s64_u64(counts));
        shift_down(a, counts) = vshlq_u64(a, vnegq_s64(vreinterpretq_s64_u64(counts)));
    }

    #[inline(always)]
    fn swap_pairs(self, a: Words) -> Words {
        let [a, b, c, d]: [uint64x2_t; 4] = bytemuck::cast(a);
        bytemuck::cast([b, a, d, c])
    }
}
