//! Choosing AVX2, BMI2 and POPCNT at run time.
//!
//! A [`Cpu`] is a token that only detection can create. Code is generic over it, and so is compiled
//! once for each path. A called function does not inherit its caller's target features, so every
//! function that is not inlined, above all a recursive one, wraps its body in [`Cpu::run`].

#[cfg(target_arch = "x86_64")]
mod avx2;
mod lanes;

use std::ops::{BitAnd, BitOr};

#[cfg(target_arch = "x86_64")]
pub use avx2::Avx2;
pub use lanes::{Block, LANES, Lanes};

/// Proof that a set of instructions is available.
pub trait Cpu: Copy + Send + Sync + 'static {
    /// Four words that are worked on at once.
    type Quad: Quad;
    /// A vector for networks.
    type Lanes: Lanes;

    /// Runs `work`, which should be `#[inline(always)]`, compiled for these instructions.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;

    /// Loads four words.
    fn quad(self, words: [u64; 4]) -> Self::Quad;

    /// Loads a vector.
    fn lanes(self, block: &Block) -> Self::Lanes;

    /// Fills a vector with copies of two numbers.
    fn pairs(self, pair: [i16; 2]) -> Self::Lanes;
}

/// Four 64-bit lanes.
pub trait Quad: Copy + BitAnd<Output = Self> + BitOr<Output = Self> {
    /// Shifts each lane up by its count, which is below 64.
    fn shift_up(self, counts: Self) -> Self;
    /// Shifts each lane down by its count, which is below 64.
    fn shift_down(self, counts: Self) -> Self;
    /// The union of the lanes.
    fn union(self) -> u64;
}

/// The instructions that this run uses.
#[derive(Clone, Copy, Debug)]
pub enum CpuPath {
    /// Those that every CPU has.
    Portable,
    /// AVX2, BMI1, BMI2, LZCNT and POPCNT.
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
}

impl CpuPath {
    /// The fastest path that this machine has.
    pub fn detect() -> CpuPath {
        #[cfg(target_arch = "x86_64")]
        if let Some(token) = Avx2::detect() {
            return CpuPath::Avx2(token);
        }
        CpuPath::Portable
    }

    /// `avx2` or `portable`.
    pub fn name(self) -> &'static str {
        match self {
            CpuPath::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            CpuPath::Avx2(_) => "avx2",
        }
    }
}

/// Evaluates an expression with the [`Cpu`] token of a [`CpuPath`].
#[macro_export]
macro_rules! on_cpu {
    ($path:expr, |$cpu:ident| $work:expr) => {
        match $path {
            $crate::cpu::CpuPath::Portable => {
                let $cpu = $crate::cpu::Portable;
                $work
            }
            #[cfg(target_arch = "x86_64")]
            $crate::cpu::CpuPath::Avx2($cpu) => $work,
        }
    };
}

/// The token for any CPU.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Cpu for Portable {
    type Quad = PortableQuad;
    type Lanes = Block;

    #[inline(always)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn quad(self, words: [u64; 4]) -> PortableQuad {
        PortableQuad(words)
    }

    #[inline(always)]
    fn lanes(self, block: &Block) -> Block {
        *block
    }

    #[inline(always)]
    fn pairs(self, pair: [i16; 2]) -> Block {
        Block(bytemuck::cast([pair; LANES / 2]))
    }
}

/// Four lanes as four plain words.
#[derive(Clone, Copy)]
pub struct PortableQuad([u64; 4]);

impl PortableQuad {
    #[inline(always)]
    fn zip(self, other: Self, combine: impl Fn(u64, u64) -> u64) -> Self {
        PortableQuad(std::array::from_fn(|lane| combine(self.0[lane], other.0[lane])))
    }
}

impl BitAnd for PortableQuad {
    type Output = Self;

    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        self.zip(other, u64::bitand)
    }
}

impl BitOr for PortableQuad {
    type Output = Self;

    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        self.zip(other, u64::bitor)
    }
}

impl Quad for PortableQuad {
    #[inline(always)]
    fn shift_up(self, counts: Self) -> Self {
        self.zip(counts, |lane, count| lane << count)
    }

    #[inline(always)]
    fn shift_down(self, counts: Self) -> Self {
        self.zip(counts, |lane, count| lane >> count)
    }

    #[inline(always)]
    fn union(self) -> u64 {
        self.0[0] | self.0[1] | self.0[2] | self.0[3]
    }
}

/// Starts to load `value` into the cache, where the CPU has a way to ask.
#[inline(always)]
pub fn prefetch<T>(value: &T) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch changes no state.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(std::ptr::from_ref(value).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = value;
}
