//! Forward pruning and reductions: cutting a node on an estimate, and searching a step less deeply.

use super::node::Node;
use super::ordering::Rated;
use super::picker::Stage;
use super::strategy::{Strategy, URGENT};
use super::worker::{Place, Worker};
use crate::eval::score::{Estimate, MAX_ESTIMATE, Score};
use crate::eval::{Evaluator, Position};
use crate::game::Game;
use crate::simd::Cpu;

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

/// What becomes of a step that may be skimped.
pub enum Outlook {
    /// It is first searched so many plies shallower.
    Reduced(i32),
    /// It is not searched, since it is unlikely to be worth more than `most`.
    Futile { most: Score, are_all_later: bool },
}

impl<S: Strategy, E: Evaluator<Game = S::Game>, C: Cpu> Worker<'_, S, E, C> {
    /// Reverse futility pruning and razoring: the evaluation, if it is so far outside the window
    /// that the plies left are unlikely to bring it back.
    #[inline(always)]
    pub fn static_cutoff(&mut self, position: &Position<S::Game>, node: &Node) -> Option<Score> {
        let depth = node.place.depth;
        let (may_cut, may_razor) =
            (depth <= self.selectivity.rfp_depth, depth <= self.selectivity.razor_depth);
        if !(may_cut || may_razor)
            || !node.may_prune()
            || self.game.is_mid_move(position)
            || S::is_threatened(&self.game, position, 0)
        {
            return None;
        }
        let Estimate { score, uncertainty } = self.evaluate(position);
        let margin = self.selectivity.margin(depth, uncertainty);
        let hope = margin * self.selectivity.razor_percent / 100;
        if may_cut && score - margin >= node.beta {
            return Some(score - margin);
        }
        (may_razor && score + hope <= node.alpha).then_some(score + hope)
    }

    /// The outlook of the step that leads to `next`, and is tried after `tried` others.
    #[inline(always)]
    pub fn outlook(
        &mut self,
        node: &Node,
        stage: Stage,
        rated: Rated,
        next: &Position<S::Game>,
        tried: usize,
    ) -> Outlook {
        let by_value = match stage {
            Stage::Evaluated => {
                let static_eval = self.with_uncertainty(rated.rating(), next);
                if let Some(most) = self.futile_step(node, static_eval) {
                    // The later steps look worse, but may be less certain.
                    let are_all_later = self.selectivity.uncertainty_percent == 0;
                    return Outlook::Futile { most, are_all_later };
                }
                self.reduction_by_evaluation(node, static_eval)
            }
            Stage::Forecast(forecast) => {
                if let Some(most) = self.futile_by_forecast(node, forecast, rated.rating()) {
                    return Outlook::Futile { most, are_all_later: true };
                }
                self.reduction_by_forecast(node, forecast, rated.rating())
            }
            _ if rated.rating() >= URGENT => return Outlook::Reduced(0),
            _ => 0,
        };
        Outlook::Reduced(self.late_move_reduction(node, tried, by_value))
    }

    /// Futility pruning: the test of razoring for a step, on the static evaluation of where it
    /// leads. It gives the most that the step is likely to be worth.
    #[inline(always)]
    fn futile_step(&self, node: &Node, static_eval: Estimate) -> Option<Score> {
        let depth = node.place.depth;
        let most = static_eval.score + self.selectivity.margin(depth, static_eval.uncertainty);
        (depth <= self.selectivity.rfp_depth && !node.is_principal && most <= node.alpha)
            .then_some(most)
    }

    /// A score of at least beta, if a search of half the depth finds one with a margin to spare.
    #[inline(always)]
    pub fn probcut(&mut self, position: &Position<S::Game>, node: &Node) -> Option<Score> {
        if node.place.depth < self.selectivity.probcut_depth
            || !node.may_prune()
            || self.game.is_mid_move(position)
        {
            return None;
        }
        let estimate = self.evaluate(position);
        let margin = self.selectivity.scaled(self.selectivity.probcut_margin, estimate.uncertainty);
        let raised = node.beta + margin;
        if estimate.score < node.beta || raised >= MAX_ESTIMATE {
            return None;
        }
        let place = Place { depth: node.place.depth / 2, ..node.place };
        let score = self.search(position, place, raised - 1, raised);
        (score >= raised).then(|| if score > MAX_ESTIMATE { score } else { score - margin })
    }

    /// The hundredths of a ply that are added to the reduction of a step whose static evaluation is
    /// surely below alpha.
    #[inline(always)]
    fn reduction_by_evaluation(&self, node: &Node, static_eval: Estimate) -> i32 {
        let unit = self.selectivity.scaled(100, static_eval.uncertainty).max(1);
        let shortfall = (node.alpha - static_eval.score) * 100 / unit;
        shortfall.clamp(0, 1000) * self.selectivity.lmr_eval_percent / 100
    }

    /// The plies by which the step tried after `tried` others is first searched shallower, given
    /// the hundredths of a ply for what is known of its value.
    #[inline(always)]
    pub fn late_move_reduction(&self, node: &Node, tried: usize, by_value: i32) -> i32 {
        let logarithm = |number: usize| i32::from(LOGARITHMS[number.min(LOGARITHMS.len() - 1)]);
        let depth = node.place.depth;
        let product = logarithm(depth as usize) * logarithm(tried + 1);
        let by_place = product * self.selectivity.lmr_percent / (32 * 32);
        let expects_cut = node.place.is_cut && !node.is_principal && tried > 0;
        let by_kind = i32::from(expects_cut) * self.selectivity.lmr_cut_percent;
        ((by_place + by_value + by_kind) / 100 - i32::from(node.is_principal)).clamp(0, depth - 1)
    }
}
