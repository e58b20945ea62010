//! The x86-64 path for 512-bit registers.

#[allow(clippy::wildcard_imports, reason = "the names of intrinsics say where they are from")]
use std::arch::x86_64::*;

use super::{Avx2, Block, BlockMath, Change, Changes, Cpu, FloatMath, Floats, WordMath, Words};

/// The token for all that [`Avx2`] proves, and for AVX-512 F, BW, DQ, VL, VNNI and VBMI2.
#[derive(Clone, Copy, Debug)]
pub struct Avx512(());

impl Avx512 {
    pub(super) fn detect() -> Option<Avx512> {
        let present = Avx2::detect().is_some()
            && is_x86_feature_detected!("avx512f")
            && is_x86_feature_detected!("avx512bw")
            && is_x86_feature_detected!("avx512dq")
            && is_x86_feature_detected!("avx512vl")
            && is_x86_feature_detected!("avx512vnni")
            && is_x86_feature_detected!("avx512vbmi2");
        present.then_some(Avx512(()))
    }
}

impl Cpu for Avx512 {
    const SUMS: usize = 24;

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,fma,bmi1,bmi2,lzcnt,popcnt")]
        #[target_feature(enable = "avx512f,avx512bw,avx512dq,avx512vl,avx512vnni,avx512vbmi2")]
        fn with_features<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        // SAFETY: `self` exists only where these features were detected.
        unsafe { with_features(work) }
    }
}

impl BlockMath for Avx512 {
    #[inline(always)]
    fn pairs(self, pair: [i16; 2]) -> Block {
        // SAFETY: `self` exists only where these instructions were detected.
        bytemuck::cast([unsafe { _mm512_set1_epi32(bytemuck::cast(pair)) }; 1])
    }

    #[inline(always)]
    fn total(self, a: Block) -> i32 {
        // SAFETY: `self` exists only where these instructions were detected.
        unsafe { _mm512_reduce_add_epi32(bytemuck::cast(a)) }
    }

    by_registers! { Block as [__m512i; 1]:
        plus(a, b) = _mm512_add_epi16(a, b);
        minus(a, b) = _mm512_sub_epi16(a, b);
        plus_sums(a, b) = _mm512_add_epi32(a, b);
        plus_products(sums, a, b) = _mm512_add_epi16(sums, _mm512_mullo_epi16(a, b));
        plus_pair_products(sums, a, b) = _mm512_dpwssd_epi32(sums, a, b);
        clamped(a, least, most) = _mm512_min_epi16(_mm512_max_epi16(a, least), most);
        scaled_products(a, b) = _mm512_mulhrs_epi16(_mm512_slli_epi16::<3>(a), b);
    }
}

impl FloatMath for Avx512 {
    #[inline(always)]
    fn splat(self, number: f32) -> Floats {
        // SAFETY: `self` exists only where these instructions were detected.
        bytemuck::cast([unsafe { _mm512_set1_ps(number) }; 1])
    }

    by_registers! { Floats as [__m512; 1]:
        mul_add(a, b, c) = _mm512_fmadd_ps(a, b, c);
        add(a, b) = _mm512_add_ps(a, b);
        sub(a, b) = _mm512_sub_ps(a, b);
        mul(a, b) = _mm512_mul_ps(a, b);
        div(a, b) = _mm512_div_ps(a, b);
        min(a, b) = _mm512_min_ps(a, b);
        max(a, b) = _mm512_max_ps(a, b);
        converted(a) = _mm512_cvtepi32_ps(_mm512_castps_si512(a));
    }

    #[inline(always)]
    fn sum(self, a: Floats) -> f32 {
        // SAFETY: `self` exists only where these instructions were detected.
        unsafe { _mm512_reduce_add_ps(bytemuck::cast(a)) }
    }
}

impl WordMath for Avx512 {
    #[inline(always)]
    fn quads(self, [a, b]: [u64; 2]) -> Words {
        let (a, b) = (a as i64, b as i64);
        // SAFETY: `self` exists only where these instructions were detected.
        bytemuck::cast(unsafe { _mm512_set_epi64(b, b, b, b, a, a, a, a) })
    }

    by_registers! { Words as [__m512i; 1]:
        and(a, b) = _mm512_and_si512(a, b);
        or(a, b) = _mm512_or_si512(a, b);
        shift_up(a, counts) = _mm512_sllv_epi64(a, counts);
        shift_down(a, counts) = _mm512_srlv_epi64(a, counts);
        and_not(a, b) = _mm512_andnot_si512(b, a);
        swap_words(a) = _mm512_shuffle_epi32::<0b0100_1110>(a);
        swap_pairs(a) = _mm512_permutex_epi64::<0b0100_1110>(a);
    }

    /// Each word lists its changes at once, so none waits for the one before.
    #[inline(always)]
    fn list_changes(
        self,
        [old, new]: [&[u64]; 2],
        [word_bits, _]: [usize; 2],
        changes: &mut Changes,
        visit: impl FnMut(Change),
    ) {
        let (doubled, mut count): (__m512i, _) =
            (bytemuck::cast(std::array::from_fn::<u8, 64, _>(|bit| 2 * bit as u8)), 0);
        for (word, (&old, &new)) in old.iter().zip(new).enumerate() {
            let (changed, first) = (old ^ new, (2 * word * word_bits) as i16);
            // SAFETY: `self` exists only where these instructions were detected.
            let halves: [__m256i; 2] = bytemuck::cast(unsafe {
                let signed = _mm512_mask_add_epi8(doubled, new, doubled, _mm512_set1_epi8(1));
                _mm512_mask_compress_epi8(signed, changed, signed)
            });
            let mut list = {
                #[inline(always)]
                |start: usize, half: __m256i| {
                    // SAFETY: as above.
                    let half: [u16; 32] = bytemuck::cast(unsafe {
                        _mm512_add_epi16(_mm512_cvtepu8_epi16(half), _mm512_set1_epi16(first))
                    });
                    changes.places[start..][..32].copy_from_slice(&half);
                }
            };
            list(count, halves[0]);
            if word_bits > 32 && changed.count_ones() > 32 {
                list(count + 32, halves[1]);
            }
            count += changed.count_ones() as usize;
        }
        changes.count = count;
        self.for_each_change(changes, visit);
    }

    #[inline(always)]
    fn for_each_change(self, changes: &Changes, mut visit: impl FnMut(Change)) {
        static SIGNS: [[i16; 2]; 2] = [[-1; 2], [1; 2]];
        for &place in &changes.places[..changes.count] {
            visit(Change::One(usize::from(place) / 2, SIGNS[usize::from(place) % 2]));
        }
    }
}
