//! Correction history: how far searches have lately differed from the evaluation, in positions
//! that have some feature in common.

use super::node::Node;
use super::strategy::Strategy;
use super::worker::Worker;
use crate::eval::score::{SCORE_PER_LOGIT, Score};
use crate::eval::{Evaluator, Position};
use crate::game::Game;
use crate::simd::Cpu;

const FEATURES: usize = 3;
const SLOT_BITS: u32 = 12;
/// What stands for one point of a score.
const GRAIN: i32 = 64;
const MAX_CORRECTION: Score = 2 * SCORE_PER_LOGIT;
/// A score beyond this is a table's or a proof's, or as good as one.
const MAX_CORRECTED: Score = 1500;
/// From this depth, all searches count alike.
const FULL_WEIGHT_DEPTH: i32 = 8;
/// What stands for 1 in a rate of learning.
const RATE_UNIT: i32 = 128 * FULL_WEIGHT_DEPTH;

/// A table for each feature. A position's correction is the sum of its slots.
pub struct Corrections(Box<[[i16; 1 << SLOT_BITS]; FEATURES]>);

impl Corrections {
    pub fn new() -> Corrections {
        Corrections(bytemuck::zeroed_box())
    }
}

impl<S: Strategy, E: Evaluator<Game = S::Game>, C: Cpu> Worker<'_, S, E, C> {
    #[inline(always)]
    fn correction_slots(&self, position: &Position<S::Game>) -> [usize; FEATURES] {
        let mut slots = [self.game.mover(position) as usize; FEATURES];
        for (slot, feature) in slots.iter_mut().zip(S::correction_features(&self.game, position)) {
            let hash = (feature ^ feature >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
            *slot ^= (hash >> (u64::BITS - SLOT_BITS)) as usize;
        }
        slots
    }

    #[inline(always)]
    pub fn corrected(&self, position: &Position<S::Game>, estimate: Score) -> Score {
        if self.selectivity.correction_rate == 0 || estimate.abs() >= MAX_CORRECTED {
            return estimate;
        }
        let slots = self.scratch.corrections.0.iter().zip(self.correction_slots(position));
        estimate + slots.map(|(table, slot)| i32::from(table[slot])).sum::<i32>() / GRAIN
    }

    /// Moves the correction towards `best`, unless that is a bound which the evaluation is within.
    #[inline(always)]
    pub fn learn_correction(&mut self, position: &Position<S::Game>, node: &Node, best: Score) {
        if self.selectivity.correction_rate == 0 || best.abs() >= MAX_CORRECTED {
            return;
        }
        let estimate = self.evaluate(position).score;
        let is_refuted = if best > estimate { best > node.alpha } else { best < node.beta };
        if !is_refuted || estimate.abs() >= MAX_CORRECTED {
            return;
        }
        let rate = self.selectivity.correction_rate * node.place.depth.min(FULL_WEIGHT_DEPTH);
        let error = (best - estimate).clamp(-MAX_CORRECTION, MAX_CORRECTION) * GRAIN;
        let (slots, most) = (self.correction_slots(position), MAX_CORRECTION * GRAIN);
        for (table, slot) in self.scratch.corrections.0.iter_mut().zip(slots) {
            // Each slot also fades, so that none keeps what another explains.
            let value = i32::from(table[slot]);
            table[slot] =
                (value + (error - value / 2) * rate / RATE_UNIT).clamp(-most, most) as i16;
        }
    }
}
