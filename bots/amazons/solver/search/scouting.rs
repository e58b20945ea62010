//! Better estimates for the moves whose proofs would be large.
//!
//! A network is often wrong by a factor of two, and such errors multiply down a line. A look ahead
//! at a sample of the loser's moves takes far less time than the proof that it chooses.

use std::ops::Range;

use ludus::simd::Cpu;

use super::win::{Candidate, least_cost};
use super::{NEVER, Search};
use crate::solver::position::Position;
use crate::solver::squares::Word;

/// The costs from which a scout looks one, two and three pairs of moves ahead.
const WORTHWHILE: [f32; 3] = [1e4, 3e5, 1e7];
/// The most candidates that are scouted. Each further depth has half as many.
const SCOUTED: usize = 24;
/// Where scouting is just worthwhile, a candidate may cost this many times as much as the best.
const HOPE: f32 = 2.0;

/// The pairs of moves to look ahead, for a proof of this cost.
#[inline(always)]
pub fn scouting_depth(cost: f32) -> u8 {
    WORTHWHILE.into_iter().filter(|&least| cost >= least).count() as u8
}

/// Divides so many moves, the most dangerous first, into ever longer runs of like danger.
pub fn strata(moves: usize) -> impl Iterator<Item = Range<usize>> {
    let from = move |first: usize| (first < moves).then(|| first..moves.min(first + 1 + first / 2));
    std::iter::successors(from(0), move |last| from(last.end))
}

impl<W: Word, C: Cpu> Search<'_, W, C> {
    /// Scouts the cheaper candidates to one depth after another. The cheapest is always among them.
    pub(super) fn scout(
        &mut self,
        position: &Position<W>,
        candidates: Range<usize>,
        deepest: u8,
        ply: usize,
    ) -> Option<()> {
        let mut order: Vec<usize> = candidates.collect();
        for (depth, worthwhile) in (1..=deepest).zip(WORTHWHILE) {
            order.sort_by_key(|&index| self.candidates[index].cost.to_bits());
            order.truncate(SCOUTED >> (depth - 1));
            let mut least = NEVER;
            for &index in &order {
                let Candidate { shot, mut cost, scouted } = self.candidates[index];
                // The larger the proof, the more a long shot may save.
                if cost > HOPE * least * (least / worthwhile).max(1.0).sqrt().sqrt() {
                    break;
                }
                if scouted < depth {
                    cost = self.scout_loss(&position.after(shot), depth, ply + 1)?;
                    self.candidates[index] = Candidate { shot, cost, scouted: depth };
                }
                least = least.min(cost);
            }
        }
        Some(())
    }

    /// The cost of the mover's loss, with one move standing for each stratum.
    fn scout_loss(&mut self, position: &Position<W>, depth: u8, ply: usize) -> Option<f32> {
        let position = self.simplified(position);
        let (shots, mut threats) = (position.shots(), Vec::new());
        self.cpu.run(
            #[inline(always)]
            || {
                for &shot in &shots {
                    let after = position.after(shot);
                    if !self.killers[ply + 1].have_win(&after, &mut self.filler) {
                        threats.push((self.networks.large.estimate(&after).log_odds, after));
                    }
                }
            },
        );
        self.nodes += shots.len() as u64;
        self.poll()?;
        threats.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut cost = shots.len() as f32;
        for stratum in strata(threats.len()) {
            let threat = threats[stratum.start + stratum.len() / 2].1;
            cost += stratum.len() as f32 * self.scout_win(&threat, depth - 1, ply + 1)?;
        }
        Some(cost)
    }

    /// The cost of the mover's cheapest win.
    fn scout_win(&mut self, position: &Position<W>, depth: u8, ply: usize) -> Option<f32> {
        let position = self.simplified(position);
        let Ok(answers) = self.list_answers(&position, ply) else { return Some(0.0) };
        let worthwhile = scouting_depth(least_cost(&self.candidates[answers.clone()]));
        self.scout(&position, answers.clone(), depth.min(worthwhile), ply)?;
        let cost = least_cost(&self.candidates[answers.clone()]);
        self.candidates.truncate(answers.start);
        Some(cost)
    }
}
