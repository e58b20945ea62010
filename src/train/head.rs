//! The training of a head: its logit on cross-entropy, and its doubt on the size of the logit's error.

use super::adam::{LIMIT, Parameters, Row, Rows, add_scaled, dot, keep_rows_whole, lanes, within};
use crate::eval::network::SIGNED_UNITS;
use crate::eval::score::{Estimate, SCORE_PER_LOGIT, logistic};
use crate::simd::LANES;

/// A head ends in the biases, outputs and doubts of its hidden units. A lesson, which a position
/// leaves for its head, is its products and then the loss's slopes by those rows.
pub const LAST_ROWS: usize = 3;

/// A head, laid out for both directions.
#[derive(Clone)]
pub struct Head {
    rows: Rows,
    /// For each sixteen products, each hidden unit's weights for them.
    transposed: Rows,
}

impl Head {
    pub fn new(parameters: &[Parameters]) -> Head {
        let mut head =
            Head { rows: Rows::zeros(parameters.len()), transposed: Rows::zeros(parameters.len()) };
        head.copy(parameters);
        head
    }

    #[inline(always)]
    fn copy(&mut self, parameters: &[Parameters]) {
        self.rows.iter_mut().zip(parameters).for_each(|(row, it)| *row = it.weights);
        let transposed = self.transposed.as_chunks_mut::<LANES>().0;
        for (block, rows) in transposed.iter_mut().zip(self.rows.as_chunks::<LANES>().0) {
            *block = lanes(|unit| lanes(|product| rows[product][unit]));
        }
    }

    /// Finishes a lesson that has its products, and gives the network's chance. It puts in
    /// `product_slopes` the loss's slope by each.
    #[inline(always)]
    pub fn learn(&self, lesson: &mut [Row], chance: f32, product_slopes: &mut [Row]) -> f32 {
        let (products, [bias_slopes, output_slopes, last_slopes]) =
            lesson.split_last_chunk_mut::<LAST_ROWS>().expect("a lesson has its last rows");
        let (rows, [biases, outputs, last]) = self.rows[..products.len() * LANES + LAST_ROWS]
            .split_last_chunk()
            .expect("a head has its last rows");
        // Four sums, so that each addition need not wait for the last.
        let mut parts = [*biases, [0.0; LANES], [0.0; LANES], [0.0; LANES]];
        for (rows, products) in
            rows.as_chunks::<4>().0.iter().zip(products.as_flattened().as_chunks::<4>().0)
        {
            keep_rows_whole();
            for at in 0..4 {
                add_scaled(&mut parts[at], &rows[at], products[at]);
            }
        }
        let sums: Row = lanes(|at| (parts[0][at] + parts[1][at]) + (parts[2][at] + parts[3][at]));
        let least: Row = lanes(|unit| if unit < SIGNED_UNITS { -LIMIT } else { 0.0 });
        let hidden: Row = lanes(|unit| within(sums[unit], least[unit], LIMIT));
        let logit = dot(&hidden, outputs) + last[0];
        let predicted = logistic(logit.into()) as f32;
        let doubts = unsigned(last);

        let error = predicted - chance;
        let doubt_slope = doubt_slope(dot(&hidden, &doubts) + last[1], logit, chance);
        let mut terms = unsigned(&lanes(|unit| hidden[unit] * doubt_slope));
        (terms[0], terms[1]) = (error, doubt_slope);
        (*last_slopes, *output_slopes) = (terms, lanes(|unit| hidden[unit] * error));
        #[expect(clippy::float_cmp, reason = "a sum that was not clipped is copied exactly")]
        let slopes: Row = lanes(|unit| {
            doubt_slope.mul_add(doubts[unit], error * outputs[unit])
                * f32::from(hidden[unit] == sums[unit])
        });
        *bias_slopes = slopes;
        let slopes = std::hint::black_box(&*bias_slopes);
        for (product_slopes, weights) in
            product_slopes.iter_mut().zip(self.transposed.as_chunks::<LANES>().0)
        {
            keep_rows_whole();
            let mut sums = [0.0; LANES];
            for (weights, &slope) in weights.iter().zip(slopes) {
                add_scaled(&mut sums, weights, slope);
            }
            *product_slopes = sums;
        }
        predicted
    }

    /// Steps its parameters by the sum of the lessons' gradients.
    #[inline(always)]
    pub fn step(&mut self, parameters: &mut [Parameters], lessons: &[&[Row]], rate: f32) {
        let (rows, last_rows) = parameters.split_at_mut(parameters.len() - LAST_ROWS);
        let count = rows.len() / LANES;
        for (index, tile) in rows.as_chunks_mut::<4>().0.iter_mut().enumerate() {
            let mut gradients = [[0.0; LANES]; 4];
            for lesson in lessons {
                keep_rows_whole();
                let slopes = lesson[count];
                let products = &lesson.as_flattened().as_chunks::<4>().0[index];
                for at in 0..4 {
                    add_scaled(&mut gradients[at], &slopes, products[at]);
                }
            }
            for (row, gradient) in tile.iter_mut().zip(&{ gradients }) {
                keep_rows_whole();
                row.step(gradient, rate, 1.0);
            }
        }
        for (index, row) in (count..).zip(last_rows) {
            let mut gradient = [0.0; LANES];
            for lesson in lessons {
                keep_rows_whole();
                add_scaled(&mut gradient, &lesson[index], 1.0);
            }
            row.step(&gradient, rate, 1.0);
        }
        self.copy(parameters);
    }
}

/// A row without the signed units, in whose places a head's last row has its two biases.
#[inline(always)]
fn unsigned(row: &Row) -> Row {
    lanes(|unit| if unit < SIGNED_UNITS { 0.0 } else { row[unit] })
}

/// The slope of the doubt's loss, for which the logit's error follows Laplace's distribution.
#[inline(always)]
fn doubt_slope(doubt: f32, logit: f32, chance: f32) -> f32 {
    /// Small, so that the logit has first call on the hidden units.
    const WEIGHT: f32 = 0.02;
    /// Beyond this, all logits mean the same.
    const SURE: f32 = 4.0;
    /// Without this, the doubt of a decided position would fall without end.
    const LEAST_ERROR: f32 = 0.05;
    /// One surprise should not outweigh a batch.
    const MAX_RATIO: f32 = 8.0;
    const USUAL_ERROR: f32 = Estimate::USUAL_UNCERTAINTY as f32 / SCORE_PER_LOGIT as f32;

    let label = libm::logf(chance / (1.0 - chance));
    let error = (within(logit, -SURE, SURE) - within(label, -SURE, SURE)).abs() + LEAST_ERROR;
    WEIGHT * (1.0 - within(error / (USUAL_ERROR * libm::exp2f(doubt)), 0.0, MAX_RATIO))
}

#[cfg(test)]
mod tests {
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;
    use crate::eval::network::{Accumulators, FIRST_UNIT, HEAD_UNIT, Inputs, Network, Shape};
    use crate::game::Side;
    use crate::simd::Portable;

    #[test]
    fn a_network_is_as_uncertain_as_its_labels_are_scattered() {
        let shape = Shape { words: 1, word_bits: 2, amounts: 0, width: 2 * LANES, heads: 1 };
        let scatters = [0.2, 1.5];
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let start: Vec<_> =
            (0..shape.head_weights()).map(|_| random.random_range(-250..250)).collect();
        let mut parameters: Vec<_> = Parameters::of(&start, HEAD_UNIT).collect();
        let mut head = Head::new(&parameters);
        for _ in 0..2000 {
            let mut lessons = Vec::new();
            for (flag, scatter) in scatters.into_iter().enumerate() {
                for logit in [-scatter, scatter] {
                    let mut lesson = [lanes(|at| f32::from(at == flag)); 1 + LAST_ROWS];
                    head.learn(&mut lesson, logistic(logit) as f32, &mut [[0.0; LANES]]);
                    lessons.push(lesson);
                }
            }
            let lessons: Vec<_> = lessons.iter().map(|it| &it[..]).collect();
            head.step(&mut parameters, &lessons, 0.002);
        }

        // Each flag makes one product 1.
        let mut weights = vec![0; shape.first_weights()];
        for flag in 0..scatters.len() {
            weights[flag * shape.width + flag] = FIRST_UNIT;
            weights[flag * shape.width + LANES + flag] = FIRST_UNIT;
        }
        weights.extend(parameters.iter().flat_map(|it| it.quantised(HEAD_UNIT)));
        let network = Network::new(shape, &weights);
        for (flag, scatter) in scatters.into_iter().enumerate() {
            let inputs = Inputs::new(&[1 << flag], &[], 0);
            let Estimate { score, uncertainty } = Accumulators::new(shape, &network).evaluate(
                Portable,
                shape,
                &network,
                Side::P1,
                &inputs,
            );
            let error = f64::from(uncertainty) / f64::from(SCORE_PER_LOGIT);
            assert!(score.abs() < 10 && (error - scatter).abs() < 0.2, "{score}, {uncertainty}");
        }
    }
}
