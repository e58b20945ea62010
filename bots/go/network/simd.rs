//! Arithmetic on sixteen floats at once, by AVX2 and FMA where the machine has them.
//!
//! As with `ludus::cpu`, a token proves that its instructions exist, and a function that is not
//! inlined wraps its body in [`Simd::run`].

use bytemuck::{Pod, Zeroable};

/// The channels in a [`Line`].
pub const LANES: usize = 16;

/// Sixteen channels, which fill a cache line.
#[derive(Clone, Copy, Default, Pod, Zeroable)]
#[repr(C, align(64))]
pub struct Line(pub [f32; LANES]);

impl Line {
    pub const ZERO: Line = Line([0.0; LANES]);

    /// These numbers, and zeros to fill the last line.
    pub fn pack(numbers: &[f32]) -> Vec<Line> {
        let mut lines = vec![Line::ZERO; numbers.len().div_ceil(LANES)];
        bytemuck::cast_slice_mut(&mut lines)[..numbers.len()].copy_from_slice(numbers);
        lines
    }
}

pub trait Simd: Copy {
    /// The most rows of a matrix product whose sums fit the registers.
    const ROWS: usize;

    /// Runs `work`, which should be `#[inline(always)]`, compiled for these instructions.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;
    fn splat(self, number: f32) -> Line;
    /// `a * b + c`.
    fn mul_add(self, a: Line, b: Line, c: Line) -> Line;
    fn add(self, a: Line, b: Line) -> Line;
    fn mul(self, a: Line, b: Line) -> Line;
    fn div(self, a: Line, b: Line) -> Line;
    fn min(self, a: Line, b: Line) -> Line;
    fn max(self, a: Line, b: Line) -> Line;
}

#[derive(Clone, Copy)]
pub struct Portable;

#[inline(always)]
fn each(a: Line, b: Line, combine: impl Fn(f32, f32) -> f32) -> Line {
    Line(std::array::from_fn(|lane| combine(a.0[lane], b.0[lane])))
}

impl Simd for Portable {
    const ROWS: usize = 2;

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn splat(self, number: f32) -> Line {
        Line([number; LANES])
    }

    #[inline(always)]
    fn mul_add(self, a: Line, b: Line, c: Line) -> Line {
        self.add(self.mul(a, b), c)
    }

    #[inline(always)]
    fn add(self, a: Line, b: Line) -> Line {
        each(a, b, |a, b| a + b)
    }

    #[inline(always)]
    fn mul(self, a: Line, b: Line) -> Line {
        each(a, b, |a, b| a * b)
    }

    #[inline(always)]
    fn div(self, a: Line, b: Line) -> Line {
        each(a, b, |a, b| a / b)
    }

    #[inline(always)]
    fn min(self, a: Line, b: Line) -> Line {
        each(a, b, |a, b| if a < b { a } else { b })
    }

    #[inline(always)]
    fn max(self, a: Line, b: Line) -> Line {
        each(a, b, |a, b| if a > b { a } else { b })
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    #[allow(
        clippy::wildcard_imports,
        reason = "the names of intrinsics say where they are from"
    )]
    use std::arch::x86_64::*;

    use bytemuck::cast;

    use super::{Line, Simd};

    /// Defines methods that apply an intrinsic to both of the registers that hold a line.
    macro_rules! by_halves {
        ($($name:ident($($line:ident),+) = $intrinsic:ident),+) => {$(
            #[inline(always)]
            fn $name(self, $($line: Line),+) -> Line {
                $(let $line: [__m256; 2] = cast($line);)+
                // SAFETY: `self` exists only where these instructions were detected.
                cast(unsafe { [$intrinsic($($line[0]),+), $intrinsic($($line[1]),+)] })
            }
        )+};
    }

    #[derive(Clone, Copy)]
    pub struct Avx2(());

    impl Avx2 {
        pub fn detect() -> Option<Avx2> {
            (is_x86_feature_detected!("avx2") && is_x86_feature_detected!("fma"))
                .then_some(Avx2(()))
        }
    }

    impl Simd for Avx2 {
        const ROWS: usize = 6;

        #[inline(always)]
        fn run<R>(self, work: impl FnOnce() -> R) -> R {
            #[target_feature(enable = "avx2,fma")]
            fn with_features<R>(work: impl FnOnce() -> R) -> R {
                work()
            }
            // SAFETY: `self` exists only where these features were detected.
            unsafe { with_features(work) }
        }

        #[inline(always)]
        fn splat(self, number: f32) -> Line {
            // SAFETY: `self` exists only where AVX2 was detected.
            cast([unsafe { _mm256_set1_ps(number) }; 2])
        }

        by_halves!(
            mul_add(a, b, c) = _mm256_fmadd_ps,
            add(a, b) = _mm256_add_ps,
            mul(a, b) = _mm256_mul_ps,
            div(a, b) = _mm256_div_ps,
            min(a, b) = _mm256_min_ps,
            max(a, b) = _mm256_max_ps
        );
    }
}

/// The instructions that a network runs on.
#[derive(Clone, Copy, Default)]
pub enum Instructions {
    #[default]
    Portable,
    #[cfg(target_arch = "x86_64")]
    Avx2(x86::Avx2),
}

impl Instructions {
    /// The best that this machine has.
    pub fn detect() -> Instructions {
        #[cfg(target_arch = "x86_64")]
        if let Some(simd) = x86::Avx2::detect() {
            return Instructions::Avx2(simd);
        }
        Instructions::Portable
    }
}
