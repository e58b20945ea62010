//! One step of training for the network that judges positions, on cross-entropy.
//!
//! First, each slice of a batch runs its positions forwards and backwards. Then each row of weights,
//! and each head, gathers its gradient from the positions that used it. Threads share out those two
//! stages, and no sum depends on how. The first layer is in whole numbers both ways, which halves the
//! memory that it reads and trains the very weights that play.

use std::array::from_fn;

use rand::RngExt;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use super::adam::{Parameters, Row, Rows, lanes, rounded};
use super::dataset::Sample;
use super::head::{Head, LAST_ROWS};
use crate::eval::network::{FIRST_UNIT, HEAD_UNIT, Inputs, Shape};
use crate::eval::{Encoder, Position};
use crate::game::bits::Bits;
use crate::simd::{Block, Cpu, LANES};

pub const SLICES: usize = 16;
/// The positions of a slice, which have a bit each in a word.
pub const SLICE: usize = u64::BITS as usize;
pub const BATCH: usize = SLICES * SLICE;
/// What stands for 1 in the slopes of the first layer.
const SLOPE_UNIT: f32 = 8192.0;
const MAX_TILE: usize = 8;

/// All that training has learned.
#[derive(Serialize, Deserialize)]
pub struct ValueModel {
    /// In the order that [`Shape`] describes.
    parameters: Vec<Parameters>,
    /// For each row of the first layer, a factor on its steps: a large amount needs small ones.
    scales: Vec<f32>,
}

impl ValueModel {
    /// Begins from `start`, or else from random weights. `examples` show the sizes of the amounts.
    pub fn new(
        shape: Shape,
        start: Option<&[i16]>,
        examples: &[Inputs],
        random: &mut Xoshiro256PlusPlus,
    ) -> Self {
        let mut scales = vec![1.0; shape.bias_row() + 1];
        for index in 0..shape.amounts {
            let amounts =
                examples.iter().map(|it| f32::from(it.amounts[index])).filter(|&it| it != 0.0);
            let (count, squares) =
                amounts.fold((1.0, 1.0), |(count, sum), it| (count + 1.0, sum + it * it));
            scales[shape.amount_row(index)] = f32::sqrt(count / squares);
        }
        let mut weights = start.map_or_else(|| vec![0; shape.weights()], <[i16]>::to_vec);
        let (first, heads) = weights.split_at_mut(shape.first_weights());
        let mut draw =
            |reach: f32, unit: i16| rounded(random.random_range(-reach..=reach) * f32::from(unit));
        // A unit without weights is new, or pads a narrower network.
        for unit in 0..shape.width {
            if first[unit..].iter().step_by(shape.width).all(|&weight| weight == 0) {
                for (weight, scale) in first[unit..].iter_mut().step_by(shape.width).zip(&scales) {
                    *weight = draw(0.05 * scale, FIRST_UNIT);
                }
                // Halfway between the clips, it has a gradient.
                first[shape.bias_row() * shape.width + unit] = FIRST_UNIT / 2;
            }
        }
        if start.is_none() {
            let head: Vec<_> = (0..shape.head_weights()).map(|_| draw(0.25, HEAD_UNIT)).collect();
            heads.copy_from_slice(&head.repeat(shape.heads));
        }
        let parameters = Parameters::of(first, FIRST_UNIT).chain(Parameters::of(heads, HEAD_UNIT));
        ValueModel { parameters: parameters.collect(), scales }
    }

    pub fn has_shape(&self, shape: Shape) -> bool {
        (self.parameters.len() * LANES, self.scales.len())
            == (shape.weights(), shape.bias_row() + 1)
    }

    pub fn quantised(&self, shape: Shape) -> Vec<i16> {
        let (first, heads) = self.parameters.split_at(shape.first_weights() / LANES);
        let first = first.iter().flat_map(|it| it.quantised(FIRST_UNIT));
        first.chain(heads.iter().flat_map(|it| it.quantised(HEAD_UNIT))).collect()
    }
}

/// What a slice leaves for the rows, apart from its slopes, and its working memory.
#[derive(Clone)]
struct Slice {
    /// For each flag, the positions that have it.
    members: Vec<u64>,
    /// Each amount, in each position.
    amounts: Vec<[i16; SLICE]>,
    /// For each head, the positions that it judged.
    judged: Vec<u64>,
    lessons: Rows,
    square_error: f32,
    rows: Vec<u32>,
    product_slopes: Rows,
}

/// The model in the forms that a step reads, and the memory of a batch.
pub struct ValueLearner {
    first: Vec<Block>,
    heads: Vec<Head>,
    slices: Vec<Slice>,
    /// For each position, the loss's slope by each sum of the first layer.
    slopes: Vec<Block>,
}

impl ValueLearner {
    pub fn new(shape: Shape, model: &ValueModel) -> ValueLearner {
        let (first, heads) = model.parameters.split_at(shape.first_weights() / LANES);
        let (head_rows, half) = (shape.head_weights() / LANES, shape.width / LANES / 2);
        let slice = Slice {
            members: vec![0; shape.amount_row(0)],
            amounts: vec![[0; SLICE]; shape.amounts],
            judged: vec![0; shape.heads],
            lessons: Rows::zeros(SLICE * (half + LAST_ROWS)),
            square_error: 0.0,
            rows: vec![0; shape.amount_row(0)],
            product_slopes: Rows::zeros(half),
        };
        ValueLearner {
            first: first.as_chunks().0.iter().map(quantised).collect(),
            heads: heads.chunks(head_rows).map(Head::new).collect(),
            slices: vec![slice; SLICES],
            slopes: vec![Block::default(); BATCH * shape.blocks()],
        }
    }

    /// Trains on a batch, and gives the mean square error of the chances before it.
    pub fn step<E: Encoder, C: Cpu>(
        &mut self,
        cpu: C,
        model: &mut ValueModel,
        games: &[E::Game],
        batch: [&[Sample<Position<E::Game>>]; SLICES],
        rate: f32,
    ) -> f32 {
        let (blocks, head_rows) = (E::SHAPE.blocks(), E::SHAPE.head_weights() / LANES);
        let ValueLearner { first, heads, slices, slopes } = self;
        let work = slices.par_iter_mut().zip(slopes.par_chunks_mut(SLICE * blocks)).zip(batch);
        work.for_each(|((slice, slopes), samples)| {
            cpu.run(
                #[inline(always)]
                || slice.pass::<E, C>(cpu, (first, heads), games, samples, slopes),
            );
        });

        let (parameters, head_parameters) = model.parameters.split_at_mut(2 * first.len());
        let parameters = parameters.as_chunks_mut().0;
        let rows = parameters.par_chunks_mut(blocks).zip(first.par_chunks_mut(blocks)).enumerate();
        let step_rows = || {
            rows.with_max_len(16).for_each(|(row, weights)| {
                cpu.run(
                    #[inline(always)]
                    || {
                        step_row::<E, C>(
                            cpu,
                            row,
                            weights,
                            (slices, slopes),
                            rate,
                            model.scales[row],
                        );
                    },
                );
            });
        };
        let heads = head_parameters.par_chunks_mut(head_rows).zip(heads.par_iter_mut()).enumerate();
        let step_heads = || {
            heads.for_each(|(index, (parameters, head))| {
                let lessons: Vec<_> = slices.iter().flat_map(|it| it.lessons_of(index)).collect();
                cpu.run(
                    #[inline(always)]
                    || head.step(parameters, &lessons, rate),
                );
            });
        };
        rayon::join(step_rows, step_heads);
        slices.iter().map(|slice| slice.square_error).sum::<f32>() / BATCH as f32
    }
}

impl Slice {
    fn lessons_of(&self, head: usize) -> impl Iterator<Item = &[Row]> {
        let rows = self.lessons.len() / SLICE;
        self.judged[head].cells().map(move |place| &self.lessons[place as usize * rows..][..rows])
    }

    #[inline(always)]
    fn pass<E: Encoder, C: Cpu>(
        &mut self,
        cpu: C,
        (first, heads): (&[Block], &[Head]),
        games: &[E::Game],
        samples: &[Sample<Position<E::Game>>],
        slopes: &mut [Block],
    ) {
        let blocks = E::SHAPE.blocks();
        self.members.fill(0);
        self.judged.fill(0);
        self.square_error = 0.0;
        for (place, (sample, sums)) in
            samples.iter().zip(slopes.chunks_exact_mut(blocks)).enumerate()
        {
            let inputs = E::inputs(cpu, &games[sample.rules as usize], &sample.position);
            self.sum_first_layer::<E, C>(cpu, first, &inputs, place, sums);
            let clipped = |sums: &[i16; LANES]| -> Row {
                lanes(|at| f32::from(sums[at].clamp(0, FIRST_UNIT)) * (1.0 / f32::from(FIRST_UNIT)))
            };
            let (left, right) = bytemuck::cast_slice_mut(sums).split_at_mut(blocks);
            let lesson = &mut self.lessons[place * (blocks + LAST_ROWS)..][..blocks + LAST_ROWS];
            for (index, products) in lesson[..blocks].iter_mut().enumerate() {
                let (left, right) = (clipped(&left[index]), clipped(&right[index]));
                *products = lanes(|at| left[at] * right[at]);
            }
            self.judged[inputs.head] |= 1 << place;
            let product_slopes = &mut self.product_slopes[..blocks];
            let error =
                heads[inputs.head].learn(lesson, sample.chance, product_slopes) - sample.chance;
            self.square_error += error * error;
            for (index, slopes) in product_slopes.iter().enumerate() {
                let through = |own: &[i16; LANES], other: &Row| {
                    lanes(|at| {
                        #[expect(
                            clippy::needless_bitwise_bool,
                            reason = "a branch is not vectorised"
                        )]
                        let is_live = (own[at] > 0) & (own[at] < FIRST_UNIT);
                        rounded(slopes[at] * other[at] * SLOPE_UNIT) & -i16::from(is_live)
                    })
                };
                let (a, b) = (left[index], right[index]);
                (left[index], right[index]) =
                    (through(&a, &clipped(&b)), through(&b, &clipped(&a)));
            }
        }
    }

    #[inline(always)]
    fn sum_first_layer<E: Encoder, C: Cpu>(
        &mut self,
        cpu: C,
        first: &[Block],
        inputs: &Inputs,
        place: usize,
        sums: &mut [Block],
    ) {
        let shape = E::SHAPE;
        let (blocks, tile) = (shape.blocks(), shape.tile(C::SUMS.min(MAX_TILE)));
        let (first, mut count) = (&first[..shape.first_weights() / Block::LANES], 0);
        let (members, rows) = (&mut self.members[..shape.amount_row(0)], &mut self.rows[..]);
        for (word, flags) in inputs.words[..shape.words].iter().enumerate() {
            for bit in flags.cells() {
                members[shape.flag_row(word, bit)] |= 1 << place;
                rows[count] = shape.flag_row(word, bit) as u32;
                count += 1;
            }
        }
        for (amounts, &amount) in self.amounts[..shape.amounts].iter_mut().zip(&inputs.amounts) {
            amounts[place] = amount;
        }
        for start in (0..blocks).step_by(tile) {
            let weights = |row: usize| &first[row * blocks + start..][..tile];
            let mut held = [cpu.pairs([0; 2]); MAX_TILE];
            for (sum, block) in held.iter_mut().zip(weights(shape.bias_row())) {
                *sum = *block;
            }
            for &row in &rows[..count] {
                for (sum, block) in held.iter_mut().zip(weights(row as usize)) {
                    *sum = cpu.plus(*sum, *block);
                }
            }
            for (index, &amount) in inputs.amounts[..shape.amounts].iter().enumerate() {
                for (sum, block) in held.iter_mut().zip(weights(shape.amount_row(index))) {
                    *sum = cpu.plus_products(*sum, *block, cpu.pairs([amount; 2]));
                }
            }
            for (block, sum) in sums[start..][..tile].iter_mut().zip(&held) {
                *block = *sum;
            }
        }
    }
}

/// Steps a row of the first layer, unless no position used it.
#[inline(always)]
fn step_row<E: Encoder, C: Cpu>(
    cpu: C,
    row: usize,
    (parameters, weights): (&mut [[Parameters; 2]], &mut [Block]),
    (slices, slopes): (&[Slice], &[Block]),
    rate: f32,
    scale: f32,
) {
    let (blocks, tile) = (E::SHAPE.blocks(), gradient_tile::<E, C>());
    // The positions that have the flag, if the row is a flag's.
    let (mut users, mut count) = ([0_u16; BATCH], 0);
    let slopes = &slopes[..BATCH * blocks];
    let amount = row.checked_sub(E::SHAPE.amount_row(0));
    if amount.is_none() {
        // Read before any branch, so that the waits for memory overlap.
        let members: [u64; SLICES] = lanes(|slice| slices[slice].members[row]);
        for (first, members) in (0..).step_by(SLICE).zip(members) {
            for place in members.cells() {
                users[count % BATCH] = first + place as u16;
                count += 1;
            }
        }
        if count == 0 {
            return;
        }
    }
    // They have left the caches since the last batch, and come back while the gradient is summed.
    parameters.as_flattened()[..2 * blocks].iter().for_each(Parameters::prefetch);
    for start in (0..blocks).step_by(tile) {
        let mut sums = [[cpu.pairs([0; 2]); 2]; MAX_TILE];
        let mut add = {
            #[inline(always)]
            |position: usize, factor: i16| {
                let (as_even, as_odd) = (cpu.pairs([factor, 0]), cpu.pairs([0, factor]));
                let slopes = &slopes[position % BATCH * blocks + start..][..tile];
                for index in 0..const { gradient_tile::<E, C>() } {
                    let ([even, odd], block) = (&mut sums[index], slopes[index]);
                    *even = cpu.plus_pair_products(*even, block, as_even);
                    *odd = cpu.plus_pair_products(*odd, block, as_odd);
                }
            }
        };
        for &position in &users[..count] {
            add(position.into(), 1);
        }
        if let Some(amount) = amount {
            for (first, slice) in (0..).step_by(SLICE).zip(slices) {
                for (position, &factor) in
                    (first..).zip(slice.amounts.get(amount).unwrap_or(&[1; SLICE]))
                {
                    add(position, factor);
                }
            }
        }
        // Indexed by a variable, the vectors would be kept in memory all along.
        let totals: [_; MAX_TILE] = from_fn(|index| [sums[index][0], sums[index][1]]);
        for (index, &[even, odd]) in (start..start + tile).zip(&totals) {
            let unit = cpu.splat(1.0 / SLOPE_UNIT);
            let even = cpu.mul(cpu.converted(bytemuck::cast(even)), unit);
            let odd = cpu.mul(cpu.converted(bytemuck::cast(odd)), unit);
            // By `lanes`, this would be scalar stores in place of two shuffles.
            let gradient: [f32; Block::LANES] = from_fn(|at| [even, odd][at % 2].0[at / 2]);
            for (half, gradient) in parameters[index].iter_mut().zip(gradient.as_chunks().0) {
                half.step(gradient, rate, scale);
            }
            weights[index] = quantised(&parameters[index]);
        }
    }
}

/// A gradient takes two vectors of sums for each of weights.
const fn gradient_tile<E: Encoder, C: Cpu>() -> usize {
    E::SHAPE.tile(if C::SUMS / 2 < MAX_TILE { C::SUMS / 2 } else { MAX_TILE })
}

#[inline(always)]
fn quantised([low, high]: &[Parameters; 2]) -> Block {
    bytemuck::cast([low.quantised(FIRST_UNIT), high.quantised(FIRST_UNIT)])
}
