//! The small networks that judge positions.
//!
//! Inputs are summed into a first layer, whose halves are clipped and multiplied pair by pair. One
//! of several heads takes those products through sixteen hidden units to a logit, and to its
//! doubt: the binary logarithm of its uncertainty over the usual one.

mod file;
mod inference;
mod policy;

pub use file::{Format, Weights};
pub use inference::Accumulators;
pub use policy::{POLICY_WIDTH, Policy, RATING_PER_LOGIT};

use crate::simd::{Block, LANES};

/// The most words of flags, and the most amounts, that a position may have.
pub const MAX_WORDS: usize = 64;
/// See [`MAX_WORDS`].
pub const MAX_AMOUNTS: usize = 64;
const MAX_WIDTH: usize = 2048;

/// What stands for 1 in the first layer.
pub const FIRST_UNIT: i16 = 2048;
/// What stands for 1 in the products and the heads.
pub const HEAD_UNIT: i16 = 1024;
/// No weight or hidden unit exceeds this, which keeps a head's sums within 32 bits.
pub const MAX_VALUE: i16 = 8;
/// So many hidden units may be negative, and carry the broad trend straight to the result.
pub const SIGNED_UNITS: usize = 2;
/// No doubt is further from 0.
pub const MAX_DOUBT: i32 = 4;

/// The sizes of a game's network.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Shape {
    /// The words of flags in a position's [`Inputs`]: at most 64.
    pub words: usize,
    /// The low bits of each that are in use.
    pub word_bits: usize,
    /// The amounts in a position's [`Inputs`]: at most 64.
    pub amounts: usize,
    /// The units of the first layer: a multiple of 32, up to 2,048.
    pub width: usize,
    /// The heads to choose among.
    pub heads: usize,
}

impl Shape {
    /// Whether inference has room for a network of this shape.
    pub(crate) const fn is_supported(self) -> bool {
        self.words <= MAX_WORDS
            && self.word_bits <= u64::BITS as usize
            && self.amounts <= MAX_AMOUNTS
            && self.width.is_multiple_of(Block::LANES)
            && self.width <= MAX_WIDTH
            && self.width * self.heads > 0
    }

    /// The first layer is summed in equal tiles of at most so many vectors, which stay in
    /// registers. A loop here would not fold into a constant.
    #[inline(always)]
    pub(crate) const fn tile(self, most: usize) -> usize {
        match self.blocks() {
            blocks if blocks <= most => blocks,
            blocks if blocks % 8 == 0 && most >= 8 => 8,
            blocks if blocks % 6 == 0 && most >= 6 => 6,
            blocks if blocks % 4 == 0 && most >= 4 => 4,
            blocks if blocks % 3 == 0 && most >= 3 => 3,
            blocks if blocks % 2 == 0 && most >= 2 => 2,
            _ => 1,
        }
    }

    /// The vectors in a row of the first layer.
    #[inline(always)]
    pub(crate) const fn blocks(self) -> usize {
        self.width / Block::LANES
    }

    /// The shape that inference pads this one to, so that each half of a row is whole vectors.
    #[inline(always)]
    const fn aligned(self) -> Shape {
        Shape { width: self.width.next_multiple_of(2 * Block::LANES), ..self }
    }

    /// The first layer's row for a flag.
    #[inline(always)]
    pub(crate) const fn flag_row(self, word: usize, bit: u32) -> usize {
        word * self.word_bits + bit as usize
    }

    /// The first layer's row for an amount.
    #[inline(always)]
    pub(crate) const fn amount_row(self, amount: usize) -> usize {
        self.words * self.word_bits + amount
    }

    /// The first layer's last row, which is always added.
    #[inline(always)]
    pub(crate) const fn bias_row(self) -> usize {
        self.amount_row(self.amounts)
    }

    /// A row of zeros, which inference puts after the others.
    #[inline(always)]
    const fn blank_row(self) -> usize {
        self.bias_row() + 1
    }

    /// The row of this shape for a row of a smaller one.
    const fn row_for(self, smaller: Shape, row: usize) -> usize {
        match row.checked_sub(smaller.amount_row(0)) {
            None => row,
            Some(amount) if amount < smaller.amounts => self.amount_row(amount),
            Some(_) => self.bias_row(),
        }
    }

    /// The same function in this shape, whose further inputs and units have no weight.
    fn padded(self, smaller: Shape, weights: &[i16]) -> Vec<i16> {
        let mut padded = vec![0; self.weights()];
        let (first, heads) = weights.split_at(smaller.first_weights());
        let half = smaller.width / 2;
        for (index, units) in first.chunks(half).enumerate() {
            let start = (2 * self.row_for(smaller, index / 2) + index % 2) * (self.width / 2);
            padded[start..][..half].copy_from_slice(units);
        }
        let places = padded[self.first_weights()..].chunks_mut(self.head_weights());
        for (place, head) in places.zip(heads.chunks(smaller.head_weights())) {
            let (products, rest) = head.split_at(half * LANES);
            place[..products.len()].copy_from_slice(products);
            place[self.width / 2 * LANES..].copy_from_slice(rest);
        }
        padded
    }

    /// The weights of the first layer, which come first.
    #[doc(hidden)]
    #[inline(always)]
    pub const fn first_weights(self) -> usize {
        (self.bias_row() + 1) * self.width
    }

    /// The weights of one head, in rows of sixteen: one for each product, the hidden units' biases,
    /// their weights in the result, and a last one. That has the result's bias, the doubt's, and
    /// the doubt's weights for the hidden units that are not signed.
    #[doc(hidden)]
    #[inline(always)]
    pub const fn head_weights(self) -> usize {
        (self.width / 2 + 3) * LANES
    }

    /// All the weights.
    #[doc(hidden)]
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
    pub(crate) const BLANK: Inputs =
        Inputs { words: [0; MAX_WORDS], amounts: [0; MAX_AMOUNTS], head: 0 };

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
    /// For each two products, their weights side by side in each hidden unit.
    pairs: Vec<Block>,
    biases: [i32; LANES],
    outputs: [i32; LANES],
    output_bias: i32,
    doubts: [i32; LANES],
    doubt_bias: i32,
}

impl Network {
    /// Takes weights in the order that [`Shape`] describes.
    pub fn new(shape: Shape, weights: &[i16]) -> Network {
        let (weights, shape) = (shape.aligned().padded(shape, weights), shape.aligned());
        let (first, heads) = weights.split_at(shape.first_weights());
        let blank = std::iter::repeat_n(Block::default(), shape.blocks());
        Network {
            first: first.as_chunks().0.iter().copied().map(Block).chain(blank).collect(),
            heads: heads.chunks(shape.head_weights()).map(Head::new).collect(),
        }
    }
}

impl Head {
    fn new(weights: &[i16]) -> Head {
        let [products @ .., biases, outputs, last] = weights.as_chunks::<LANES>().0 else {
            unreachable!("a head ends in three rows");
        };
        let side_by_side =
            |pair: &[[i16; LANES]; 2]| Block(std::array::from_fn(|at| pair[at % 2][at / 2]));
        Head {
            pairs: products.as_chunks().0.iter().map(side_by_side).collect(),
            biases: biases.map(i32::from),
            outputs: outputs.map(i32::from),
            output_bias: last[0].into(),
            doubts: std::array::from_fn(|at| if at < SIGNED_UNITS { 0 } else { last[at].into() }),
            doubt_bias: last[1].into(),
        }
    }
}
