//! A network in floating point, with its gradient. Sums are taken in a fixed order, so every CPU
//! gives the same bits.

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;

use super::logistic;
use crate::bits::Bits;
use crate::cpu::LANES;
use crate::network::{FIRST_UNIT, HEAD_UNIT, Inputs, MAX_VALUE, SIGNED_UNITS, Shape};

pub const LIMIT: f32 = MAX_VALUE as f32;
type Row = [f32; LANES];

/// Visits the first layer's rows that some inputs add, each with its factor.
#[inline(always)]
pub fn for_each_row(shape: Shape, inputs: &Inputs, mut visit: impl FnMut(usize, f32)) {
    for (word, flags) in inputs.words[..shape.words].iter().enumerate() {
        flags.cells().for_each(|bit| visit(shape.flag_row(word, bit), 1.0));
    }
    for (index, &amount) in inputs.amounts[..shape.amounts].iter().enumerate() {
        if amount != 0 {
            visit(shape.amount_row(index), amount.into());
        }
    }
    visit(shape.bias_row(), 1.0);
}

fn unit(shape: Shape, index: usize) -> f32 {
    f32::from(if index < shape.first_weights() { FIRST_UNIT } else { HEAD_UNIT })
}

pub fn quantised(shape: Shape, weights: &[f32]) -> Vec<i16> {
    (0..).zip(weights).map(|(index, weight)| (weight * unit(shape, index)).round() as i16).collect()
}

pub fn widened(shape: Shape, weights: &[i16]) -> Vec<f32> {
    (0..).zip(weights).map(|(index, &weight)| f32::from(weight) / unit(shape, index)).collect()
}

/// Weights to begin from. `scales` has the usual size of a step for each weight.
pub fn untrained(shape: Shape, scales: &[f32], random: &mut Xoshiro256PlusPlus) -> Vec<f32> {
    let mut within = |reach: f32| random.random_range(-reach..=reach);
    let (first, head) =
        scales[..shape.first_weights() + shape.head_weights()].split_at(shape.first_weights());
    let mut weights: Vec<f32> = first.iter().map(|scale| scale * within(0.05)).collect();
    // Halfway between the clips, every unit has a gradient.
    weights[shape.bias_row() * shape.width..].fill(0.5);
    let head: Vec<f32> = head.iter().map(|_| within(0.25)).collect();
    weights.extend(head.repeat(shape.heads));
    weights
}

/// The working memory for one position at a time.
pub struct Pass {
    rows: Vec<(usize, f32)>,
    sums: Vec<f32>,
    products: Vec<f32>,
}

#[inline(always)]
fn add_scaled(sums: &mut [f32], terms: &[f32], factor: f32) {
    sums.iter_mut().zip(terms).for_each(|(sum, term)| *sum += term * factor);
}

#[inline(always)]
fn dot(left: &Row, right: &Row) -> f32 {
    let eight: [f32; 8] =
        std::array::from_fn(|lane| left[lane] * right[lane] + left[lane + 8] * right[lane + 8]);
    let four: [f32; 4] = std::array::from_fn(|lane| eight[lane] + eight[lane + 4]);
    (four[0] + four[2]) + (four[1] + four[3])
}

#[inline(always)]
fn clipped(sum: f32) -> f32 {
    sum.clamp(0.0, 1.0)
}

impl Pass {
    pub fn new(shape: Shape) -> Pass {
        Pass {
            rows: Vec::new(),
            sums: vec![0.0; shape.width],
            products: vec![0.0; shape.width / 2],
        }
    }

    /// Adds the gradient of the cross-entropy against `chance`, and gives the network's own chance.
    #[inline(always)]
    pub fn learn(
        &mut self,
        shape: Shape,
        weights: &[f32],
        inputs: &Inputs,
        chance: f32,
        gradient: &mut [f32],
    ) -> f32 {
        let (width, half) = (shape.width, shape.width / 2);
        self.rows.clear();
        for_each_row(shape, inputs, |row, factor| self.rows.push((row * width, factor)));
        let (sums, products) = (&mut self.sums[..width], &mut self.products[..half]);
        // So many sums stay in registers.
        for (part, sums) in sums.as_chunks_mut::<32>().0.iter_mut().enumerate() {
            let mut held = [0.0; 32];
            for &(start, factor) in &self.rows {
                add_scaled(&mut held, &weights[start + 32 * part..][..32], factor);
            }
            *sums = held;
        }
        let (left, right) = sums.split_at_mut(half);
        for index in 0..half {
            products[index] = clipped(left[index]) * clipped(right[index]);
        }

        let head = shape.first_weights() + inputs.head * shape.head_weights();
        let predicted = learn_head(
            weights[head..][..shape.head_weights()].as_chunks().0,
            products,
            chance,
            gradient[head..][..shape.head_weights()].as_chunks_mut().0,
        );

        for index in 0..half {
            let (a, b, slope) = (clipped(left[index]), clipped(right[index]), products[index]);
            left[index] = if a > 0.0 && a < 1.0 { slope * b } else { 0.0 };
            right[index] = if b > 0.0 && b < 1.0 { slope * a } else { 0.0 };
        }
        for (part, &slopes) in sums.as_chunks::<32>().0.iter().enumerate() {
            for &(start, factor) in &self.rows {
                add_scaled(&mut gradient[start + 32 * part..][..32], &slopes, factor);
            }
        }
        predicted
    }
}

/// The same for one head. It leaves in each of `products` the loss's slope by it.
#[inline(always)]
fn learn_head(weights: &[Row], products: &mut [f32], chance: f32, gradient: &mut [Row]) -> f32 {
    let ([rows @ .., biases, outputs, bias], [row_slopes @ .., bias_slopes, output_slopes, slope]) =
        (weights, gradient)
    else {
        unreachable!("a head ends in three rows");
    };
    // Two sums, so that each addition need not wait for the last.
    let (mut sums, mut odd_sums) = (*biases, [0.0; LANES]);
    for (rows, products) in rows.as_chunks::<2>().0.iter().zip(products.as_chunks::<2>().0) {
        add_scaled(&mut sums, &rows[0], products[0]);
        add_scaled(&mut odd_sums, &rows[1], products[1]);
    }
    add_scaled(&mut sums, &odd_sums, 1.0);
    let hidden: Row = std::array::from_fn(|unit| {
        sums[unit].clamp(if unit < SIGNED_UNITS { -LIMIT } else { 0.0 }, LIMIT)
    });
    let predicted = logistic((dot(&hidden, outputs) + bias[0]).into()) as f32;

    let error = predicted - chance;
    slope[0] += error;
    add_scaled(output_slopes, &hidden, error);
    #[expect(clippy::float_cmp, reason = "a sum that was not clipped is copied exactly")]
    let slopes: Row =
        std::array::from_fn(
            |unit| {
                if hidden[unit] == sums[unit] { error * outputs[unit] } else { 0.0 }
            },
        );
    add_scaled(bias_slopes, &slopes, 1.0);
    for ((row, row_slopes), product) in rows.iter().zip(row_slopes).zip(products) {
        add_scaled(row_slopes, &slopes, *product);
        *product = dot(row, &slopes);
    }
    predicted
}
