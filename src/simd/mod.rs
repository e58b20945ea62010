//! Choosing vector instructions at run time.
//!
//! A [`Cpu`] is a token that only detection can create. Code is generic over it, and so is compiled
//! once for each path. A called function does not inherit its caller's target features, so every
//! function that is not inlined, above all a recursive one, wraps its body in [`Cpu::run`].
//!
//! Every vector fills a cache line, which is one, two or four registers.

/// Defines methods that do the same to each of the registers that hold a vector.
#[cfg(any(target_arch = "x86_64", target_arch = "aarch64"))]
macro_rules! by_registers {
    ($vector:ty as [$register:ty; $count:literal]:
     $($name:ident($($operand:ident),+) = $work:expr;)+) => {$(
        #[inline(always)]
        fn $name(self, $($operand: $vector),+) -> $vector {
            $(let $operand: [$register; $count] = bytemuck::cast($operand);)+
            let mut result: [$register; $count] = bytemuck::Zeroable::zeroed();
            for (at, register) in result.iter_mut().enumerate() {
                $(let $operand = $operand[at];)+
                // SAFETY: `self` exists only where these instructions were detected.
                *register = unsafe { $work };
            }
            bytemuck::cast(result)
        }
    )+};
}

#[cfg(target_arch = "x86_64")]
mod avx2;
#[cfg(target_arch = "x86_64")]
mod avx512;
mod blocks;
mod floats;
#[cfg(target_arch = "aarch64")]
mod neon;
mod words;

#[cfg(target_arch = "x86_64")]
#[doc(hidden)]
pub use avx2::Avx2;
#[cfg(target_arch = "x86_64")]
#[doc(hidden)]
pub use avx512::Avx512;
#[doc(hidden)]
pub use blocks::{Block, BlockMath};
#[doc(hidden)]
pub use floats::{FloatMath, Floats};
#[cfg(target_arch = "aarch64")]
#[doc(hidden)]
pub use neon::Neon;
#[doc(hidden)]
pub use words::{Change, Changes, WordMath, Words};

/// The 32-bit numbers in a vector.
#[doc(hidden)]
pub const LANES: usize = 16;

/// Proof that a set of instructions is available.
pub trait Cpu: BlockMath + FloatMath + WordMath + Send + Sync + 'static {
    /// The most vectors of running sums that fit the registers, beside their operands.
    #[doc(hidden)]
    const SUMS: usize;

    /// Runs `work`, which should be `#[inline(always)]`, compiled for these instructions.
    fn run<R>(self, work: impl FnOnce() -> R) -> R;
}

/// The instructions that this run uses.
#[derive(Clone, Copy, Debug)]
pub enum CpuPath {
    /// Those that every CPU has.
    Portable,
    /// AVX2, FMA, BMI1, BMI2, LZCNT and POPCNT.
    #[cfg(target_arch = "x86_64")]
    Avx2(Avx2),
    /// Those, and AVX-512 with VNNI and VBMI2, as since Ice Lake and Zen 4.
    #[cfg(target_arch = "x86_64")]
    Avx512(Avx512),
    /// The vectors of 64-bit ARM.
    #[cfg(target_arch = "aarch64")]
    Neon(Neon),
}

impl CpuPath {
    /// The fastest path that this machine has.
    pub fn detect() -> CpuPath {
        CpuPath::within(u32::MAX)
    }

    /// The fastest path whose registers have at most so many bits.
    pub(crate) fn within(bits: u32) -> CpuPath {
        let narrow_enough = CpuPath::all().filter(|path| path.register_bits() <= bits);
        narrow_enough.last().unwrap_or(CpuPath::Portable)
    }

    /// Every path that this machine has, from the slowest.
    #[doc(hidden)]
    pub fn all() -> impl Iterator<Item = CpuPath> {
        let paths = [
            Some(CpuPath::Portable),
            #[cfg(target_arch = "x86_64")]
            Avx2::detect().map(CpuPath::Avx2),
            #[cfg(target_arch = "x86_64")]
            Avx512::detect().map(CpuPath::Avx512),
            #[cfg(target_arch = "aarch64")]
            Neon::detect().map(CpuPath::Neon),
        ];
        paths.into_iter().flatten()
    }

    fn register_bits(self) -> u32 {
        match self {
            CpuPath::Portable => 0,
            #[cfg(target_arch = "x86_64")]
            CpuPath::Avx2(_) => 256,
            #[cfg(target_arch = "x86_64")]
            CpuPath::Avx512(_) => 512,
            #[cfg(target_arch = "aarch64")]
            CpuPath::Neon(_) => 128,
        }
    }

    /// `avx512`, `avx2`, `neon` or `portable`.
    pub fn name(self) -> &'static str {
        match self {
            CpuPath::Portable => "portable",
            #[cfg(target_arch = "x86_64")]
            CpuPath::Avx2(_) => "avx2",
            #[cfg(target_arch = "x86_64")]
            CpuPath::Avx512(_) => "avx512",
            #[cfg(target_arch = "aarch64")]
            CpuPath::Neon(_) => "neon",
        }
    }
}

/// Evaluates an expression with the [`Cpu`] token of a [`CpuPath`].
#[macro_export]
#[doc(hidden)]
macro_rules! on_cpu {
    ($path:expr, |$cpu:ident| $work:expr) => {
        match $path {
            $crate::simd::CpuPath::Portable => {
                let $cpu = $crate::simd::Portable;
                $work
            }
            #[cfg(target_arch = "x86_64")]
            $crate::simd::CpuPath::Avx2($cpu) => $work,
            #[cfg(target_arch = "x86_64")]
            $crate::simd::CpuPath::Avx512($cpu) => $work,
            #[cfg(target_arch = "aarch64")]
            $crate::simd::CpuPath::Neon($cpu) => $work,
        }
    };
}

/// The token for any CPU.
#[derive(Clone, Copy, Debug)]
pub struct Portable;

impl Cpu for Portable {
    const SUMS: usize = 2;

    /// Inlined, a recursive search would be compiled several times over.
    #[inline(never)]
    fn run<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }
}

/// Starts to load `value` into the cache, where the CPU has a way to ask.
#[inline(always)]
#[doc(hidden)]
pub fn prefetch<T>(value: &T) {
    let address = std::ptr::from_ref(value);
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 CPU has SSE, and a prefetch changes no state.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T0>(address.cast());
    }
    #[cfg(target_arch = "aarch64")]
    // SAFETY: a prefetch changes no state.
    unsafe {
        std::arch::asm!("prfm pldl1keep, [{}]", in(reg) address, options(nostack, readonly, preserves_flags));
    }
    let _ = address;
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    type Results = ([Block; 8], [Words; 3], [Words; 4], Vec<i16>);

    fn results<C: Cpu>(cpu: C, words: [[u64; 8]; 3]) -> Results {
        let [a, b, c]: [Block; 3] = words.map(bytemuck::cast);
        let [low, high] = [a, b].map(|it| cpu.clamped(it, cpu.pairs([0; 2]), cpu.pairs([2048; 2])));
        let blocks = [
            cpu.pairs(bytemuck::cast(cpu.total(a))),
            cpu.plus(a, b),
            cpu.minus(a, b),
            cpu.plus_sums(a, b),
            cpu.plus_products(a, b, c),
            cpu.plus_pair_products(a, b, c),
            low,
            cpu.scaled_products(low, high),
        ];
        let (a, b, counts) = (Words(words[0]), Words(words[1]), Words(words[2].map(|it| it % 64)));
        let (up, down) = (cpu.shift_up(a, counts), cpu.shift_down(a, counts));
        let logic = [cpu.and(a, b), cpu.or(a, b), cpu.and_not(a, b)];
        let (mut changes, scratch) = (vec![0; 513], &mut bytemuck::Zeroable::zeroed());
        let count = |changes: &mut [i16], change| match change {
            Change::One(place, [sign, _]) => changes[place] += sign,
            Change::Pair(gained, lost) => {
                changes[gained] += 1;
                changes[lost] -= 1;
            }
        };
        cpu.list_changes([&a.0, &b.0], [64, 512], scratch, |it| count(&mut changes, it));
        let mut again = vec![0; 513];
        cpu.for_each_change(scratch, |it| count(&mut again, it));
        assert_eq!(changes, again);
        changes.pop();
        let bit = |words: Words, place: usize| (words.0[place / 64] >> (place % 64) & 1) as i16;
        assert!((0..512).all(|place| changes[place] == bit(b, place) - bit(a, place)));
        (blocks, logic, [up, down, cpu.swap_words(a), cpu.swap_pairs(a)], changes)
    }

    #[test]
    fn whole_numbers_come_out_the_same_on_every_path() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let extremes = [0x8000_8000_8000_8000, 0x7fff_7fff_7fff_7fff, 0x0800_0001_07ff_0400];
        let cases = (0..500).map(|_| random.random()).chain(extremes.map(|it| [[it; 8]; 3]));
        for words in cases {
            for path in CpuPath::all() {
                let found = on_cpu!(path, |cpu| results(cpu, words));
                assert_eq!(found, results(Portable, words), "{}", path.name());
            }
        }
    }
}
