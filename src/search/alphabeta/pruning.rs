//! Guesses that save work: cutting a node on an estimate, and searching a step less deeply.

use super::node::Node;
use super::strategy::{PositionOf, Strategy};
use super::worker::{Place, Worker};
use crate::cpu::Cpu;
use crate::game::Game;
use crate::score::{MAX_ESTIMATE, Score};

/// 32 times the natural logarithm, to within the straight line between powers of two.
static LOGARITHMS: [u8; 128] = {
    let mut logarithms = [0; 128];
    let mut number: usize = 1;
    while number < logarithms.len() {
        let whole = number.ilog2() as usize;
        logarithms[number] = ((whole * 32 + ((number << 5) >> whole) - 32) * 709 / 1024) as u8;
        number += 1;
    }
    logarithms
};

impl<S: Strategy, C: Cpu> Worker<'_, S, C> {
    /// The evaluation, if it is so far outside the window that the plies left are unlikely to
    /// bring it back.
    #[inline(always)]
    pub fn futile_score(&mut self, position: &PositionOf<S>, node: &Node) -> Option<Score> {
        let (depth, selectivity) = (node.place.depth, &self.selectivity);
        let (may_cut, may_despair) =
            (depth <= selectivity.futility_depth, depth <= selectivity.despair_depth);
        if !(may_cut || may_despair)
            || !node.allows_guess()
            || self.game.is_mid_move(position)
            || S::is_threatened(&self.game, position, 0)
        {
            return None;
        }
        let margin = selectivity.margin(depth);
        let hope = margin * selectivity.despair_percent / 100;
        let estimate = self.evaluate(position);
        if may_cut && estimate - margin >= node.beta {
            return Some(estimate - margin);
        }
        (may_despair && estimate + hope <= node.alpha).then_some(estimate + hope)
    }

    /// The same test for a position below a node, made on the glance at it. It gives the most that
    /// the step is likely to be worth.
    #[inline(always)]
    pub fn futile_glance(&self, node: &Node, glance: Score) -> Option<Score> {
        let depth = node.place.depth;
        let most = glance + self.selectivity.margin(depth);
        (depth <= self.selectivity.futility_depth && !node.is_principal && most <= node.alpha)
            .then_some(most)
    }

    /// A score of at least beta, if a search of half the depth finds one with a margin to spare.
    #[inline(always)]
    pub fn probe(&mut self, position: &PositionOf<S>, node: &Node) -> Option<Score> {
        let margin = self.selectivity.probe_margin;
        let raised = node.beta + margin;
        if node.place.depth < self.selectivity.probe_depth
            || !node.allows_guess()
            || raised >= MAX_ESTIMATE
            || self.game.is_mid_move(position)
            || self.evaluate(position) < node.beta
        {
            return None;
        }
        let place = Place { depth: node.place.depth / 2, ..node.place };
        let score = self.search(position, place, raised - 1, raised);
        (score >= raised).then(|| if score > MAX_ESTIMATE { score } else { score - margin })
    }

    /// The plies by which the step tried after `tried` others is first searched shallower, if a
    /// glance at it is `shortfall` below alpha.
    #[inline(always)]
    pub fn reduction(&self, node: &Node, tried: usize, shortfall: Score) -> i32 {
        let logarithm = |number: usize| i32::from(LOGARITHMS[number.min(LOGARITHMS.len() - 1)]);
        let depth = node.place.depth;
        let product = logarithm(depth as usize) * logarithm(tried + 1);
        let by_place = product * self.selectivity.reduction_percent / (32 * 32);
        let by_glance = shortfall.clamp(0, 1000) * self.selectivity.shortfall_percent / 100;
        ((by_place + by_glance) / 100 - i32::from(node.is_principal)).clamp(0, depth - 1)
    }
}
