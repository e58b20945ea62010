//! Training a network on labelled positions, by Adam with weight decay and a falling rate.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::model::{self, LIMIT, Pass};
use crate::cpu::{Cpu, prefetch};
use crate::network::{Inputs, Shape};
use crate::search::alphabeta::{PositionOf, Strategy};

const BATCH: usize = 1024;
const PEAK_RATE: f32 = 0.003;
const WEIGHT_DECAY: f32 = 0.03;
/// The batches over which the rate rises, while Adam learns the sizes of the gradients.
const WARMING_BATCHES: f32 = 50.0;

/// A position, with the mover's chance of winning it.
pub struct Sample<P> {
    pub position: P,
    pub chance: f32,
    /// Its place among the rule sets.
    pub rules: u32,
}

/// Positions to learn from, of which there is at least one.
pub struct Lessons<'a, S: Strategy> {
    pub games: &'a [S::Game],
    pub samples: &'a [Sample<PositionOf<S>>],
}

impl<S: Strategy> Lessons<'_, S> {
    /// Visits random samples, each in a random one of its symmetries.
    #[inline(always)]
    fn draw<C: Cpu>(
        &self,
        cpu: C,
        count: usize,
        random: &mut Xoshiro256PlusPlus,
        mut visit: impl FnMut(&Inputs, f32),
    ) {
        let mut next = &self.samples[random.random_range(0..self.samples.len())];
        for _ in 0..count {
            let Sample { position, chance, rules } = next;
            next = &self.samples[random.random_range(0..self.samples.len())];
            prefetch(next);
            prefetch(&next.chance);
            let game = &self.games[*rules as usize];
            let position = S::mirrored(game, position, random.random_range(0..S::SYMMETRIES));
            visit(&S::inputs(cpu, game, &position), *chance);
        }
    }

    /// For each weight, a factor on its steps: a large amount needs small ones.
    fn step_scales<C: Cpu>(&self, cpu: C, random: &mut Xoshiro256PlusPlus) -> Vec<f32> {
        let shape = S::NETWORK;
        let mut squares = vec![(1.0_f32, 1.0_f32); shape.bias_row() + 1];
        self.draw(cpu, 4 * BATCH, random, |inputs, _| {
            model::for_each_row(shape, inputs, |row, factor| {
                squares[row] = (squares[row].0 + 1.0, squares[row].1 + factor * factor);
            });
        });
        let rows = squares.iter().map(|(count, sum)| (count / sum).sqrt());
        let mut scales: Vec<_> = rows.flat_map(|it| std::iter::repeat_n(it, shape.width)).collect();
        scales.resize(shape.weights(), 1.0);
        scales
    }

    /// Trains on `count` draws, from `start` or else from random weights. It gives the new weights,
    /// and the mean square error of their chances near the end.
    #[inline(always)]
    pub fn train<C: Cpu>(
        &self,
        cpu: C,
        start: Option<&[i16]>,
        count: usize,
        random: &mut Xoshiro256PlusPlus,
    ) -> (Vec<i16>, f32) {
        let (shape, batches) = (S::NETWORK, count.div_ceil(BATCH));
        let scales = self.step_scales(cpu, random);
        let mut weights = match start {
            Some(weights) => model::widened(shape, weights),
            None => model::untrained(shape, &scales, random),
        };
        let (mut adam, mut pass) = (Adam::new(shape, scales), Pass::new(shape));
        let (measured, mut squares) = (batches.div_ceil(20), 0.0);
        for batch in 0..batches {
            let mut batch_squares = 0.0;
            self.draw(
                cpu,
                BATCH,
                random,
                #[inline(always)]
                |inputs, chance| {
                    let predicted = pass.learn(shape, &weights, inputs, chance, &mut adam.gradient);
                    batch_squares += (predicted - chance) * (predicted - chance);
                },
            );
            squares += if batch + measured >= batches { batch_squares } else { 0.0 };
            let warmth = ((batch + 1) as f32 / WARMING_BATCHES).min(1.0);
            adam.step(&mut weights, PEAK_RATE * warmth * (1.0 - batch as f32 / batches as f32));
        }
        (model::quantised(shape, &weights), squares / (measured * BATCH) as f32)
    }
}

struct Adam {
    gradient: Vec<f32>,
    means: Vec<f32>,
    squares: Vec<f32>,
    scales: Vec<f32>,
}

impl Adam {
    fn new(shape: Shape, scales: Vec<f32>) -> Adam {
        let zeros = vec![0.0; shape.weights()];
        Adam { gradient: zeros.clone(), means: zeros.clone(), squares: zeros, scales }
    }

    /// Moves the weights against the gradient, and clears it.
    #[inline(always)]
    fn step(&mut self, weights: &mut [f32], rate: f32) {
        /// Keeps the averages of unused weights from fading into the slow subnormal numbers.
        const FLOOR: f32 = 1e-12;
        let moments = self.means.iter_mut().zip(&mut self.squares);
        let slopes = self.gradient.iter_mut().zip(&self.scales);
        for ((weight, (mean, square)), (slope, scale)) in
            weights.iter_mut().zip(moments).zip(slopes)
        {
            let slope = std::mem::take(slope) + FLOOR;
            *mean += 0.1 * (slope - *mean);
            *square += 0.005 * (slope * slope - *square);
            let change = scale * *mean / (square.sqrt() + 1e-4) + WEIGHT_DECAY * *weight;
            *weight = (*weight - rate * change).clamp(-LIMIT, LIMIT);
        }
    }
}
