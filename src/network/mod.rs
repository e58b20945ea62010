//! The small networks that judge positions.
//!
//! Inputs are summed into a first layer, whose halves are clipped and multiplied pair by pair. One
//! of several heads takes those products through sixteen hidden units to a logit.

mod evaluator;
mod file;

use crate::cpu::{Block, LANES};
pub use evaluator::Evaluator;
pub use file::NetworkError;

/// The most words of flags, and the most amounts, that a position may have.
pub const MAX_WORDS: usize = 16;
/// See [`MAX_WORDS`].
pub const MAX_AMOUNTS: usize = 48;
const MAX_WIDTH: usize = 256;

/// What stands for 1 in the first layer.
pub const FIRST_UNIT: i16 = 2048;
/// What stands for 1 in the products and the heads.
pub const HEAD_UNIT: i16 = 1024;
/// No weight or hidden unit exceeds this, so that a head's sums fit in 32 bits.
pub const MAX_VALUE: i16 = 8;
/// So many hidden units may be negative, and carry the broad trend straight to the result.
pub const SIGNED_UNITS: usize = 2;

/// The sizes of a game's network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The words of flags in a position's [`Inputs`].
    pub words: usize,
    /// The low bits of each that are in use.
    pub word_bits: usize,
    /// The amounts in a position's [`Inputs`].
    pub amounts: usize,
    /// The units of the first layer: a multiple of 32.
    pub width: usize,
    /// The heads to choose among.
    pub heads: usize,
}

impl Shape {
    /// Stands where a bot has no network.
    pub const NONE: Shape = Shape { words: 0, word_bits: 0, amounts: 0, width: 0, heads: 0 };

    /// The first layer's row for a flag.
    #[inline(always)]
    pub const fn flag_row(self, word: usize, bit: u32) -> usize {
        word * self.word_bits + bit as usize
    }

    /// The first layer's row for an amount.
    #[inline(always)]
    pub const fn amount_row(self, amount: usize) -> usize {
        self.words * self.word_bits + amount
    }

    /// The first layer's last row, which is always added.
    pub const fn bias_row(self) -> usize {
        self.amount_row(self.amounts)
    }

    /// The weights of the first layer, which come first.
    pub const fn first_weights(self) -> usize {
        (self.bias_row() + 1) * self.width
    }

    /// The weights of one head, in rows of sixteen: one for each product, the hidden units' biases,
    /// their weights in the result, and one that begins with the result's bias.
    pub const fn head_weights(self) -> usize {
        (self.width / 2 + 3) * LANES
    }

    /// All the weights.
    pub const fn weights(self) -> usize {
        self.first_weights() + self.heads * self.head_weights()
    }
}

/// A position as a network sees it, from the side of its mover. Only what differs from the last
/// position costs time, so a move should change little.
#[derive(Clone, Copy)]
pub struct Inputs {
    /// Flags, one for each bit.
    pub words: [u64; MAX_WORDS],
    /// Numbers, best kept within ±50.
    pub amounts: [i16; MAX_AMOUNTS],
    /// The head that judges the position.
    pub head: usize,
}

impl Inputs {
    /// No flag, and all amounts zero.
    pub const BLANK: Inputs = Inputs { words: [0; MAX_WORDS], amounts: [0; MAX_AMOUNTS], head: 0 };

    /// These inputs, and no others.
    #[inline(always)]
    pub fn new(words: &[u64], amounts: &[i32], head: usize) -> Inputs {
        let mut inputs = Inputs { head, ..Inputs::BLANK };
        inputs.words[..words.len()].copy_from_slice(words);
        for (narrow, &amount) in inputs.amounts.iter_mut().zip(amounts) {
            *narrow = amount as i16;
        }
        inputs
    }
}

/// Weights, arranged for inference.
pub struct Network {
    first: Vec<Block>,
    heads: Vec<Head>,
}

struct Head {
    /// For each two products, their weights side by side in hidden units 0 to 7, and then 8 to 15.
    pairs: Vec<[Block; 2]>,
    biases: [i32; LANES],
    outputs: [i32; LANES],
    output_bias: i32,
}

impl Network {
    /// Takes weights in the order that [`Shape`] describes.
    pub fn new(shape: Shape, weights: &[i16]) -> Network {
        let (first, heads) = weights.split_at(shape.first_weights());
        Network {
            first: first.as_chunks().0.iter().copied().map(Block).collect(),
            heads: heads.chunks(shape.head_weights()).map(Head::new).collect(),
        }
    }
}

impl Head {
    fn new(weights: &[i16]) -> Head {
        let [products @ .., biases, outputs, output_bias] = weights.as_chunks::<LANES>().0 else {
            unreachable!("a head ends in three rows");
        };
        let side_by_side = |pair: &[[i16; LANES]; 2]| {
            [0, LANES / 2]
                .map(|first| Block(std::array::from_fn(|at| pair[at % 2][first + at / 2])))
        };
        Head {
            pairs: products.as_chunks().0.iter().map(side_by_side).collect(),
            biases: biases.map(i32::from),
            outputs: outputs.map(i32::from),
            output_bias: output_bias[0].into(),
        }
    }
}
