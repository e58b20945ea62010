//! Inference. A search judges near relatives one after another, so the first layer's sums are kept
//! from the last position with the same mover, and corrected by the inputs that differ.

use bytemuck::Zeroable;

use super::{
    FIRST_UNIT, HEAD_UNIT, Head, Inputs, MAX_AMOUNTS, MAX_DOUBT, MAX_VALUE, MAX_WIDTH, MAX_WORDS,
    Network, SIGNED_UNITS, Shape,
};
use crate::eval::score::{Estimate, SCORE_PER_LOGIT, Score};
use crate::game::Side;
use crate::simd::{Block, Change, Changes, Cpu, LANES};

const MAX_BLOCKS: usize = MAX_WIDTH / Block::LANES;
const MAX_TILE: usize = 16;
const HEAD_BITS: u32 = HEAD_UNIT.ilog2();

/// The first layer for some inputs.
#[derive(Clone, Copy)]
struct Accumulator {
    /// Their flags, with as many words in one as fit.
    words: [u64; MAX_WORDS],
    amounts: [i16; MAX_AMOUNTS],
    sums: [Block; MAX_BLOCKS],
}

/// How an accumulator's inputs have just changed.
#[derive(Clone, Copy, Zeroable)]
struct Difference {
    /// Each twice over, so that it spreads across a vector as it is loaded.
    amounts: [[i16; 2]; MAX_AMOUNTS],
    changes: Changes,
}

/// One thread's use of a network. Every call passes the same network and shape, which as a
/// constant lets the compiler unroll the loops.
pub struct Accumulators {
    by_mover: [Accumulator; 2],
    /// Working memory, which on the stack would be cleared for every position.
    difference: Difference,
    products: [Block; MAX_BLOCKS / 2],
}

impl Accumulators {
    /// Those of a thread that has seen no position.
    pub fn new(shape: Shape, network: &Network) -> Accumulators {
        let (mut sums, blocks) = ([Block::default(); MAX_BLOCKS], shape.aligned().blocks());
        sums[..blocks].copy_from_slice(&network.first[shape.bias_row() * blocks..][..blocks]);
        Accumulators {
            by_mover: [Accumulator { words: [0; MAX_WORDS], amounts: [0; MAX_AMOUNTS], sums }; 2],
            difference: Difference::zeroed(),
            products: [Block::default(); MAX_BLOCKS / 2],
        }
    }

    /// The estimate for the mover, which does not depend on earlier calls or on the CPU.
    #[inline(always)]
    pub fn evaluate<C: Cpu>(
        &mut self,
        cpu: C,
        shape: Shape,
        network: &Network,
        mover: Side,
        inputs: &Inputs,
    ) -> Estimate {
        let (accumulator, shape) = (&mut self.by_mover[mover as usize], shape.aligned());
        // Only loops of a constant length read `inputs`, so its unused parts are never built.
        let (words_in_one, mut words) = (64 / shape.word_bits.max(1), [0; MAX_WORDS]);
        for (index, word) in inputs.words[..shape.words].iter().enumerate() {
            words[index / words_in_one] |= word << (index % words_in_one * shape.word_bits);
        }
        let words = &words[..shape.words.div_ceil(words_in_one)];
        let (difference, amounts) = (&mut self.difference, ..shape.amounts);
        let old = accumulator.amounts;
        accumulator.amounts[amounts].copy_from_slice(&inputs.amounts[amounts]);
        for (index, change) in difference.amounts[amounts].iter_mut().enumerate() {
            let found = accumulator.amounts[index].wrapping_sub(old[index]);
            *change = bytemuck::cast(u32::from(found as u16) * 0x1_0001);
        }
        let tile = shape.tile(C::SUMS.min(MAX_TILE));
        accumulator.update(
            cpu,
            shape,
            (&network.first, 0),
            Some((words, words_in_one * shape.word_bits)),
            difference,
        );
        accumulator.words[..words.len()].copy_from_slice(words);
        for index in 1..shape.blocks() / tile {
            accumulator.update(cpu, shape, (&network.first, index * tile), None, difference);
        }

        let half = shape.blocks() / 2;
        let (zero, one) = (cpu.pairs([0; 2]), cpu.pairs([FIRST_UNIT; 2]));
        for (index, product) in self.products[..half].iter_mut().enumerate() {
            let left = cpu.clamped(accumulator.sums[index], zero, one);
            let right = cpu.clamped(accumulator.sums[half + index], zero, one);
            *product = cpu.scaled_products(left, right);
        }
        // In memory, a pair spreads across a vector as it is loaded, at no cost.
        let products = std::hint::black_box(&self.products[..half]);
        network.heads[inputs.head].judge(cpu, &products[..half])
    }
}

impl Accumulator {
    /// Brings the tile of sums that begins at `start` up to the inputs. The first tile gets their
    /// words and the bits in each, and lists the changes, which its own work then hides.
    #[inline(always)]
    fn update<C: Cpu>(
        &mut self,
        cpu: C,
        shape: Shape,
        (first, start): (&[Block], usize),
        unlisted: Option<(&[u64], usize)>,
        difference: &mut Difference,
    ) {
        let (blocks, tile) = (shape.blocks(), shape.tile(C::SUMS.min(MAX_TILE)));
        let first = &first[..(shape.blank_row() + 1) * blocks];
        let mut sums = [cpu.pairs([0; 2]); MAX_TILE];
        for (sum, block) in sums.iter_mut().zip(&self.sums[start..][..tile]) {
            *sum = *block;
        }
        let mut apply = {
            #[inline(always)]
            |change: Change| match change {
                Change::One(row, factors) => {
                    let weights = &first[row * blocks + start..][..tile];
                    let factors = cpu.pairs(factors);
                    for index in 0..tile {
                        sums[index] = cpu.plus_products(sums[index], weights[index], factors);
                    }
                }
                Change::Pair(gained, lost) => {
                    let gained = &first[gained * blocks + start..][..tile];
                    let lost = &first[lost * blocks + start..][..tile];
                    for index in 0..tile {
                        sums[index] = cpu.minus(cpu.plus(sums[index], gained[index]), lost[index]);
                    }
                }
            }
        };

        // A call through `&mut` would not be inlined.
        let visit = {
            #[inline(always)]
            |change| apply(change)
        };
        if let Some((words, word_bits)) = unlisted {
            let (old, sizes) = (&self.words[..words.len()], [word_bits, shape.blank_row()]);
            cpu.list_changes([old, words], sizes, &mut difference.changes, visit);
        } else {
            cpu.for_each_change(&difference.changes, visit);
        }
        // Amounts change too often to be worth a test.
        for index in 0..shape.amounts {
            apply(Change::One(shape.amount_row(index), difference.amounts[index]));
        }
        for (block, sum) in self.sums[start..][..tile].iter_mut().zip(&sums) {
            *block = *sum;
        }
    }
}

impl Head {
    #[inline(always)]
    fn judge<C: Cpu>(&self, cpu: C, products: &[Block]) -> Estimate {
        // Several sums, so that each addition need not wait for the last.
        let mut sums = [cpu.pairs([0; 2]); 4];
        let pairs = &self.pairs[..products.len() * LANES];
        for (block, pairs) in products.iter().zip(pairs.as_chunks::<LANES>().0) {
            for (at, (&factors, &weights)) in block.0.as_chunks().0.iter().zip(pairs).enumerate() {
                sums[at % 4] = cpu.plus_pair_products(sums[at % 4], weights, cpu.pairs(factors));
            }
        }
        let sums = cpu.plus_sums(cpu.plus_sums(sums[0], sums[1]), cpu.plus_sums(sums[2], sums[3]));
        let most = i32::from(MAX_VALUE * HEAD_UNIT);
        let (mut total, mut doubt) = (self.output_bias << HEAD_BITS, self.doubt_bias << HEAD_BITS);
        for (unit, sum) in sums.sums().iter().enumerate() {
            let least = if unit < SIGNED_UNITS { -most } else { 0 };
            let hidden = ((sum >> HEAD_BITS) + self.biases[unit]).max(least).min(most);
            total = total.wrapping_add(hidden * self.outputs[unit]);
            doubt = doubt.wrapping_add(hidden * self.doubts[unit]);
        }
        let score = ((total >> HEAD_BITS) * SCORE_PER_LOGIT) >> HEAD_BITS;
        Estimate {
            score: score.clamp(-MAX_SCORE, MAX_SCORE),
            uncertainty: uncertainty(doubt >> HEAD_BITS),
        }
    }
}

/// The usual uncertainty times two to the power of `doubt`, with straight lines between the whole
/// powers.
#[inline(always)]
fn uncertainty(doubt: i32) -> Score {
    let one = i32::from(HEAD_UNIT);
    let raised = doubt.clamp(-MAX_DOUBT * one, MAX_DOUBT * one) + MAX_DOUBT * one;
    let factor = (one | raised & (one - 1)) << (raised >> HEAD_BITS);
    (Estimate::USUAL_UNCERTAINTY * factor) >> (HEAD_BITS + MAX_DOUBT as u32)
}

/// Beyond this a network has nothing to tell apart, and a table's word should count for more.
const MAX_SCORE: Score = 15 * SCORE_PER_LOGIT;
