//! Inference. A search judges near relatives one after another, so the first layer's sums are kept
//! from the last position with the same mover, and corrected by the inputs that differ.

use super::{
    FIRST_UNIT, HEAD_UNIT, Head, Inputs, MAX_VALUE, MAX_WIDTH, MAX_WORDS, Network, SIGNED_UNITS,
    Shape,
};
use crate::cpu::{Block, Cpu, LANES, Lanes};
use crate::game::Side;
use crate::score::{SCORE_PER_LOGIT, Score};

const MAX_BLOCKS: usize = MAX_WIDTH / LANES;
const HEAD_BITS: u32 = HEAD_UNIT.ilog2();

/// The first layer for some inputs.
#[derive(Clone, Copy)]
struct Accumulator {
    inputs: Inputs,
    sums: [Block; MAX_BLOCKS],
}

/// One thread's use of a network. Every call passes the same shape, which as a constant lets the
/// compiler unroll the loops.
pub struct Evaluator<'a> {
    network: &'a Network,
    by_mover: [Accumulator; 2],
}

impl<'a> Evaluator<'a> {
    /// An evaluator that has seen no position.
    pub fn new(shape: Shape, network: &'a Network) -> Evaluator<'a> {
        let (mut sums, blocks) = ([Block::default(); MAX_BLOCKS], shape.width / LANES);
        sums[..blocks].copy_from_slice(&network.first[shape.bias_row() * blocks..]);
        Evaluator { network, by_mover: [Accumulator { inputs: Inputs::BLANK, sums }; 2] }
    }

    /// The score for the mover, which does not depend on earlier calls or on the CPU.
    #[inline(always)]
    pub fn evaluate<C: Cpu>(
        &mut self,
        cpu: C,
        shape: Shape,
        mover: Side,
        inputs: &Inputs,
    ) -> Score {
        let accumulator = &mut self.by_mover[mover as usize];
        accumulator.update(cpu, shape, &self.network.first, inputs);

        let half = shape.width / LANES / 2;
        let (zero, one) = (cpu.pairs([0; 2]), cpu.pairs([FIRST_UNIT; 2]));
        let mut products = [Block::default(); MAX_BLOCKS / 2];
        for (index, product) in products[..half].iter_mut().enumerate() {
            let left = cpu.lanes(&accumulator.sums[index]).clamped(zero, one);
            let right = cpu.lanes(&accumulator.sums[half + index]).clamped(zero, one);
            *product = left.scaled_products(right).block();
        }
        // In memory, a pair spreads across a vector as it is loaded, at no cost.
        let products = std::hint::black_box(&products[..half]);
        self.network.heads[inputs.head].judge(cpu, &products[..half])
    }
}

impl Accumulator {
    #[inline(always)]
    fn update<C: Cpu>(&mut self, cpu: C, shape: Shape, first: &[Block], inputs: &Inputs) {
        let blocks = shape.width / LANES;
        let mut sums = [cpu.pairs([0; 2]); MAX_BLOCKS];
        for (sum, block) in sums.iter_mut().zip(&self.sums[..blocks]) {
            *sum = cpu.lanes(block);
        }
        let mut add = {
            #[inline(always)]
            |row: usize, factor: i16| {
                let (weights, factors) = (&first[row * blocks..][..blocks], cpu.pairs([factor; 2]));
                for index in 0..blocks {
                    sums[index] = sums[index].plus_products(cpu.lanes(&weights[index]), factors);
                }
            }
        };

        // One loop over the changes in all words is mispredicted once, not once for each word.
        let (mut changes, mut changed_words) = ([0; MAX_WORDS], 0_u32);
        for (word, change) in changes[..shape.words].iter_mut().enumerate() {
            *change = self.inputs.words[word] ^ inputs.words[word];
            changed_words |= u32::from(*change != 0) << word;
            self.inputs.words[word] = inputs.words[word];
        }
        while changed_words != 0 {
            let word = changed_words.trailing_zeros() as usize % MAX_WORDS;
            let bit = changes[word].trailing_zeros() % u64::BITS;
            changes[word] &= changes[word] - 1;
            changed_words &= changed_words - u32::from(changes[word] == 0);
            add(shape.flag_row(word, bit), (self.inputs.words[word] >> bit & 1) as i16 * 2 - 1);
        }
        // Amounts change too often to be worth a test.
        for index in 0..shape.amounts {
            let former = std::mem::replace(&mut self.inputs.amounts[index], inputs.amounts[index]);
            add(shape.amount_row(index), inputs.amounts[index] - former);
        }
        for (block, sum) in self.sums[..blocks].iter_mut().zip(&sums) {
            *block = sum.block();
        }
    }
}

impl Head {
    #[inline(always)]
    fn judge<C: Cpu>(&self, cpu: C, products: &[Block]) -> Score {
        let mut sums = [cpu.pairs([0; 2]); 2];
        let pairs = &self.pairs[..products.len() * LANES / 2];
        for (block, pairs) in products.iter().zip(pairs.as_chunks::<{ LANES / 2 }>().0) {
            for (&factors, weights) in block.0.as_chunks().0.iter().zip(pairs) {
                let factors = cpu.pairs(factors);
                sums[0] = sums[0].plus_pair_products(cpu.lanes(&weights[0]), factors);
                sums[1] = sums[1].plus_pair_products(cpu.lanes(&weights[1]), factors);
            }
        }
        let (sums, most) = ([sums[0].sums(), sums[1].sums()], i32::from(MAX_VALUE * HEAD_UNIT));
        let mut total = self.output_bias << HEAD_BITS;
        for (unit, sum) in sums.as_flattened().iter().enumerate() {
            let least = if unit < SIGNED_UNITS { -most } else { 0 };
            let hidden = ((sum >> HEAD_BITS) + self.biases[unit]).max(least).min(most);
            total = total.wrapping_add(hidden * self.outputs[unit]);
        }
        (((total >> HEAD_BITS) * SCORE_PER_LOGIT) >> HEAD_BITS).clamp(-MAX_SCORE, MAX_SCORE)
    }
}

/// Beyond this a network has nothing to tell apart, and a table's word should count for more.
const MAX_SCORE: Score = 15 * SCORE_PER_LOGIT;
