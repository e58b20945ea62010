//! Weights in floating point, and their steps by Adam with weight decay.
//!
//! Products are always fused with their sums, so that every CPU gives the same bits.

use std::ops::{Deref, DerefMut};

use serde::{Deserialize, Serialize};

use crate::eval::network::MAX_VALUE;
use crate::simd::{Floats, LANES, prefetch};

pub const LIMIT: f32 = MAX_VALUE as f32;
const WEIGHT_DECAY: f32 = 0.03;

pub type Row = [f32; LANES];

/// Rows that each fill one cache line. In a plain vector, every access would straddle two.
#[derive(Clone)]
pub struct Rows(Vec<Floats>);

impl Rows {
    pub fn zeros(count: usize) -> Rows {
        Rows(vec![Floats::ZERO; count])
    }
}

impl Deref for Rows {
    type Target = [Row];

    #[inline(always)]
    fn deref(&self) -> &[Row] {
        bytemuck::cast_slice(&self.0)
    }
}

impl DerefMut for Rows {
    #[inline(always)]
    fn deref_mut(&mut self) -> &mut [Row] {
        bytemuck::cast_slice_mut(&mut self.0)
    }
}

/// `std::array::from_fn`, but always inlined: a call would run without the CPU's wide vectors.
#[inline(always)]
pub fn lanes<T: Copy + Default, const N: usize>(lane: impl Fn(usize) -> T) -> [T; N] {
    let mut all = [T::default(); N];
    for (at, it) in all.iter_mut().enumerate() {
        *it = lane(at);
    }
    all
}

/// Unlike `f32::clamp`, this is two vector instructions.
#[inline(always)]
pub fn within(value: f32, least: f32, most: f32) -> f32 {
    let value = if value > least { value } else { least };
    if value < most { value } else { most }
}

/// Rounds to the nearest 16-bit number. A cast would not be vectorised.
#[inline(always)]
pub fn rounded(value: f32) -> i16 {
    /// In a float of this size, the last bit stands for 1.
    const WHOLE: f32 = 12_582_912.0;
    (within(value, -32767.0, 32767.0) + WHOLE).to_bits() as i16
}

/// For the body of a loop over rows. With AVX-512, the compiler would otherwise make each vector of
/// one number from sixteen rows, by slow gathers and scatters.
#[inline(always)]
pub fn keep_rows_whole() {
    std::hint::black_box(());
}

#[inline(always)]
pub fn add_scaled(sums: &mut Row, terms: &Row, factor: f32) {
    *sums = lanes(|lane| terms[lane].mul_add(factor, sums[lane]));
}

#[inline(always)]
pub fn dot(left: &Row, right: &Row) -> f32 {
    let eight: [f32; 8] = lanes(|at| left[at].mul_add(right[at], left[at + 8] * right[at + 8]));
    let four: [f32; 4] = lanes(|at| eight[at] + eight[at + 4]);
    (four[0] + four[2]) + (four[1] + four[3])
}

/// Sixteen weights, with the running means of their gradients and of the squares of those.
#[derive(Clone, Copy, Default, Serialize, Deserialize)]
#[repr(align(64))]
pub struct Parameters {
    pub weights: Row,
    means: Row,
    squares: Row,
}

impl Parameters {
    /// Whole-number weights, of which `unit` stands for 1.
    pub fn of(weights: &[i16], unit: i16) -> impl Iterator<Item = Parameters> {
        weights.as_chunks::<LANES>().0.iter().map(move |row| Parameters {
            weights: row.map(|weight| f32::from(weight) / f32::from(unit)),
            ..Parameters::default()
        })
    }

    #[inline(always)]
    pub fn quantised(&self, unit: i16) -> [i16; LANES] {
        lanes(|lane| rounded(self.weights[lane] * f32::from(unit)))
    }

    #[inline(always)]
    pub fn prefetch(&self) {
        [&self.weights, &self.means, &self.squares].into_iter().for_each(prefetch);
    }

    /// Moves the weights against the gradient, by about `rate` times `scale`.
    #[inline(always)]
    pub fn step(&mut self, gradient: &Row, rate: f32, scale: f32) {
        /// Keeps the means from fading into the slow subnormal numbers.
        const FLOOR: f32 = 1e-12;
        let Parameters { weights, means, squares } = *self;
        let slopes: Row = lanes(|at| gradient[at] + FLOOR);
        let means: Row = lanes(|at| (slopes[at] - means[at]).mul_add(0.1, means[at]));
        let squares: Row =
            lanes(|at| slopes[at].mul_add(slopes[at], -squares[at]).mul_add(0.005, squares[at]));
        let weights = lanes(|at| {
            let change = scale * means[at] / (squares[at].sqrt() + 1e-4);
            let change = weights[at].mul_add(WEIGHT_DECAY, change);
            within(change.mul_add(-rate, weights[at]), -LIMIT, LIMIT)
        });
        *self = Parameters { weights, means, squares };
    }
}
