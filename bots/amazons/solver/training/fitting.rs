//! Fitting a network's weights to samples.

use rand::RngExt;
use rand::seq::IndexedRandom;

use super::{Random, Sample, chance_of};
use crate::solver::network::Network;

const SAMPLES_PER_STEP: usize = 1024;
/// The draws for each sample.
const PASSES: usize = 4;
/// Even a few samples get so many steps, the first tenth of which warm up.
const LEAST_STEPS: usize = 1000;
const WEIGHT_DECAY: f32 = 0.02;
/// That of the error in the size, against that in the chance.
const SIZE_WEIGHT: f32 = 0.3;

impl<const FIRST: usize, const SECOND: usize, const ROWS: usize> Network<FIRST, SECOND, ROWS> {
    /// A pattern that is never seen adds nothing.
    pub(super) fn untrained(random: &mut Random) -> Self {
        let mut weights = vec![0.0; Self::WEIGHTS];
        weights[Self::FIRST_LAYER..].fill_with(|| random.random_range(-0.2..0.2));
        Network { weights }
    }

    /// Takes steps of `AdamW`, and gives the mean errors at the end: of the size, in doublings, and
    /// of the chance.
    #[inline(always)]
    pub(super) fn fit(&mut self, samples: &[Sample], rate: f32, random: &mut Random) -> [f32; 2] {
        let (mut means, mut squares) = (vec![0.0_f32; Self::WEIGHTS], vec![1.0_f32; Self::WEIGHTS]);
        let (mut gradient, mut errors) = (vec![0.0; Self::WEIGHTS], [0.0; 2]);
        let steps = (PASSES * samples.len() / SAMPLES_PER_STEP).max(LEAST_STEPS);
        let mut batch = Vec::new();
        for step in 0..steps {
            // Copied together, the samples are fetched from memory at once.
            batch.clear();
            batch.extend((0..SAMPLES_PER_STEP).filter_map(|_| samples.choose(random).cloned()));
            for sample in &batch {
                let [size, chance] = self.add_gradient(sample, &mut gradient);
                errors[0] += sample.log_size.map_or(0.0, |_| size.abs() - errors[0]) / 20_000.0;
                errors[1] += (chance.abs() - errors[1]) / 50_000.0;
            }
            let warmth = ((10 * step) as f32 / LEAST_STEPS as f32).min(1.0);
            let rate = rate * warmth * (1.0 - step as f32 / steps as f32);
            let averages = means.iter_mut().zip(&mut squares);
            for ((weight, slope), (mean, square)) in
                self.weights.iter_mut().zip(&mut gradient).zip(averages)
            {
                let slope = std::mem::take(slope);
                // The small terms keep the averages of a dead unit from becoming denormal.
                *mean += 0.1 * (slope + 1e-12 - *mean);
                *square += 0.01 * (slope * slope + 1e-3 - *square);
                *weight -= rate * (*mean / square.sqrt() + WEIGHT_DECAY * *weight);
            }
        }
        errors
    }

    /// Adds the slopes of the squared error of the size and of the cross-entropy of the chance, and
    /// gives the two errors.
    #[inline(always)]
    fn add_gradient(&self, sample: &Sample, gradient: &mut [f32]) -> [f32; 2] {
        let patterns = if ROWS == 0 { &[] } else { &sample.patterns[..] };
        let (first, second, estimate) = self.run(&sample.inputs, patterns);
        let errors = [
            sample.log_size.map_or(0.0, |log_size| estimate.log_size - log_size),
            chance_of(estimate.log_odds) - sample.chance,
        ];
        let slopes = [errors[0] * SIZE_WEIGHT, errors[1]];
        let second_slopes = back(&self.weights[Self::LAST_LAYER..], &second, &slopes);
        let first_slopes = back(&self.weights[Self::SECOND_LAYER..], &first, &second_slopes);
        add_products(&mut gradient[Self::LAST_LAYER..], &second, &slopes);
        add_products(&mut gradient[Self::SECOND_LAYER..], &first, &second_slopes);
        add_products(&mut gradient[Self::FIRST_LAYER..], &sample.inputs, &first_slopes);
        for &pattern in patterns {
            let row = &mut gradient.as_chunks_mut::<FIRST>().0[usize::from(pattern)];
            for unit in 0..FIRST {
                row[unit] += first_slopes[unit];
            }
        }
        errors
    }
}

/// Takes the slopes of a layer's sums, and gives those of the sums before it.
#[inline(always)]
fn back<const IN: usize, const OUT: usize>(
    weights: &[f32],
    inputs: &[f32; IN],
    slopes: &[f32; OUT],
) -> [f32; IN] {
    let mut earlier = [0.0; IN];
    for ((slope, row), &input) in earlier.iter_mut().zip(weights.as_chunks::<OUT>().0).zip(inputs) {
        let sum: f32 = row.iter().zip(slopes).map(|(weight, slope)| weight * slope).sum();
        *slope = if input > 0.0 { sum } else { 0.0 };
    }
    earlier
}

#[inline(always)]
fn add_products<const OUT: usize>(gradient: &mut [f32], inputs: &[f32], slopes: &[f32; OUT]) {
    for (row, input) in
        gradient.as_chunks_mut::<OUT>().0.iter_mut().zip(inputs.iter().chain(&[1.0]))
    {
        for unit in 0..OUT {
            row[unit] += input * slopes[unit];
        }
    }
}
