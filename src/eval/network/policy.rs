//! The network that says which steps are worth a look.
//!
//! Each step has a few inputs of its own, whose rows are summed into one clipped layer. That is far
//! cheaper than judging the position that the step leads to.

use super::{FIRST_UNIT, HEAD_UNIT};
use crate::simd::{Block, Cpu};

/// The units of the layer.
pub const POLICY_WIDTH: usize = Block::LANES;
/// The rating of a step that is `e` times as likely as one of rating 0.
pub const RATING_PER_LOGIT: i32 = 256;
const MAX_RATING: i32 = 20_000;

/// What stands for 1 in a row. Training has finer weights, but in bytes more rows stay in the cache.
const ROW_UNIT: i16 = 64;

#[derive(Clone, Copy)]
#[repr(align(32))]
struct Row([i8; POLICY_WIDTH]);

impl Row {
    fn rounded(weights: &[i16; POLICY_WIDTH]) -> Row {
        Row(weights.map(|it| (f32::from(it) / f32::from(FIRST_UNIT / ROW_UNIT)).round() as i8))
    }

    #[inline(always)]
    fn widened(&self) -> Block {
        let mut block = Block::default();
        for (wide, &narrow) in block.0.iter_mut().zip(&self.0) {
            *wide = narrow.into();
        }
        block
    }
}

/// Its weights are those of the units in the result, and then a row for each input.
pub struct Policy {
    outputs: Block,
    rows: Vec<Row>,
}

impl Policy {
    /// The policy with these weights, if there are any.
    pub fn new(weights: &[i16]) -> Option<Policy> {
        let (&outputs, rows) = weights.as_chunks().0.split_first()?;
        Some(Policy { outputs: Block(outputs), rows: rows.iter().map(Row::rounded).collect() })
    }

    /// The rating of a step with these inputs, which does not depend on the CPU. `rows` is their
    /// number in all, which as a constant saves checking each.
    #[inline(always)]
    pub fn rate<C: Cpu>(&self, cpu: C, rows: usize, inputs: &[u16]) -> i32 {
        let (zero, one) = (cpu.pairs([0; 2]), cpu.pairs([ROW_UNIT; 2]));
        let (rows, mut sums) = (&self.rows[..rows], zero);
        for &input in inputs {
            sums = cpu.plus(sums, rows[usize::from(input)].widened());
        }
        let parts = cpu.plus_pair_products(zero, self.outputs, cpu.clamped(sums, zero, one));
        let unit = i32::from(ROW_UNIT) * i32::from(HEAD_UNIT) / RATING_PER_LOGIT;
        (cpu.total(parts) >> unit.ilog2()).clamp(-MAX_RATING, MAX_RATING)
    }
}
