//! Two networks that estimate the work of proving that the mover loses.
//!
//! A proof wants the win that is cheapest to show, which is seldom the one with the widest margin,
//! and wants it in nanoseconds. The small network sifts the moves, and the large one judges the
//! better of them where the proof is worth the time.

use std::sync::LazyLock;

use super::inputs::{INPUTS, inputs};
use super::patterns::{PATTERNS, patterns};
use super::position::Position;
use super::squares::Word;

/// A stored weight of this size is 1.
const WEIGHT_UNIT: f32 = 4096.0;
/// An output of 1 is so many doublings.
const OUTPUT_SCALE: f32 = 8.0;

pub static BUILT_IN: LazyLock<Networks> =
    LazyLock::new(|| Networks::from_bytes(include_bytes!("networks.bin")));

pub type Small = Network<32, 8, 0>;
pub type Large = Network<64, 16, PATTERNS>;

pub struct Networks {
    pub small: Small,
    pub large: Large,
}

impl Networks {
    pub fn from_bytes(bytes: &[u8]) -> Networks {
        let weight = |&bytes| f32::from(i16::from_le_bytes(bytes)) / WEIGHT_UNIT;
        let mut small: Vec<f32> = bytes.as_chunks().0.iter().map(weight).collect();
        let large = small.split_off(Small::WEIGHTS);
        Networks { small: Network { weights: small }, large: Network { weights: large } }
    }

    pub fn to_bytes(&self) -> Vec<u8> {
        let weights = self.small.weights.iter().chain(&self.large.weights);
        weights.flat_map(|weight| ((weight * WEIGHT_UNIT).round() as i16).to_le_bytes()).collect()
    }
}

/// Its parameters are the widths of its two layers, and the patterns that it has a row for.
pub struct Network<const FIRST: usize, const SECOND: usize, const ROWS: usize> {
    pub weights: Vec<f32>,
}

impl<const FIRST: usize, const SECOND: usize, const ROWS: usize> Network<FIRST, SECOND, ROWS> {
    // The patterns' rows come first. Each layer then has a row for each input, and one of biases.
    pub const FIRST_LAYER: usize = ROWS * FIRST;
    pub const SECOND_LAYER: usize = Self::FIRST_LAYER + FIRST * (INPUTS + 1);
    pub const LAST_LAYER: usize = Self::SECOND_LAYER + SECOND * (FIRST + 1);
    pub const WEIGHTS: usize = Self::LAST_LAYER + 2 * (SECOND + 1);

    #[inline(always)]
    pub fn estimate<W: Word>(&self, position: &Position<W>) -> Estimate {
        let inputs = inputs(position);
        if ROWS == 0 { self.run(&inputs, &[]).2 } else { self.run(&inputs, &patterns(position)).2 }
    }

    /// What each layer gives.
    #[inline(always)]
    pub fn run(
        &self,
        inputs: &[f32; INPUTS],
        patterns: &[u16],
    ) -> ([f32; FIRST], [f32; SECOND], Estimate) {
        let weights = &self.weights[..Self::WEIGHTS];
        let mut sums = layer::<INPUTS, FIRST>(&weights[Self::FIRST_LAYER..], inputs);
        for &pattern in patterns {
            let row = &weights.as_chunks::<FIRST>().0[usize::from(pattern)];
            for unit in 0..FIRST {
                sums[unit] += row[unit];
            }
        }
        let first = rectified(sums);
        let second = rectified(layer::<FIRST, SECOND>(&weights[Self::SECOND_LAYER..], &first));
        // Left to itself, the compiler splits the second layer's vector to suit the last layer.
        let second = std::hint::black_box(second);
        let [size, odds] = layer::<SECOND, 2>(&weights[Self::LAST_LAYER..], &second);
        (first, second, Estimate { log_size: size * OUTPUT_SCALE, log_odds: odds * OUTPUT_SCALE })
    }
}

/// The sums of one layer. Nothing is fused, so every CPU gives the same bits.
#[inline(always)]
fn layer<const IN: usize, const OUT: usize>(weights: &[f32], inputs: &[f32; IN]) -> [f32; OUT] {
    let rows = &weights.as_chunks::<OUT>().0[..=IN];
    // Two chains of sums hide the latency of addition.
    let (mut even, mut odd) = (rows[IN], [0.0; OUT]);
    for (rows, inputs) in rows.as_chunks::<2>().0.iter().zip(inputs.as_chunks::<2>().0) {
        for unit in 0..OUT {
            even[unit] += rows[0][unit] * inputs[0];
        }
        for unit in 0..OUT {
            odd[unit] += rows[1][unit] * inputs[1];
        }
    }
    for unit in 0..OUT {
        even[unit] += odd[unit];
    }
    even
}

#[inline(always)]
fn rectified<const N: usize>(mut sums: [f32; N]) -> [f32; N] {
    for sum in &mut sums {
        *sum = if *sum > 0.0 { *sum } else { 0.0 };
    }
    sums
}

/// What a network expects of a proof that the mover loses. Logarithms are to base 2.
#[derive(Clone, Copy)]
pub struct Estimate {
    /// Of the moves that the proof answers, if there is one.
    pub log_size: f32,
    /// Of the odds that there is one.
    pub log_odds: f32,
}

impl Estimate {
    /// The size, divided by the square of the chance.
    #[inline(always)]
    pub fn cost(self) -> f32 {
        // Close to the logarithm of one over the chance.
        let near = (4.0 - self.log_odds).clamp(0.0, 8.0);
        let risk = near * near / 16.0 + (-4.0 - self.log_odds).max(0.0);
        rough_exp2(self.log_size.max(0.0) + 2.0 * risk)
    }
}

/// Two to a power, to within 7%.
#[inline(always)]
fn rough_exp2(power: f32) -> f32 {
    f32::from_bits(((power.min(60.0) + 127.0) * (1 << 23) as f32) as u32)
}
