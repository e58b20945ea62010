//! Pruning and reducing by a policy. A node's evaluation, less what the policy holds against a
//! step, forecasts the step's value at a small part of the cost of evaluating it.

use super::node::Node;
use super::ordering::{Rated, StepList};
use super::strategy::Strategy;
use super::worker::Worker;
use crate::eval::network::RATING_PER_LOGIT;
use crate::eval::score::{Estimate, Score};
use crate::eval::{Evaluator, Position};
use crate::game::Game;
use crate::simd::Cpu;

/// An evaluation that is further than this from alpha changes a reduction no more.
const MOST_SHORTFALL: Score = 300;

/// What the steps of a node are measured against.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Forecast {
    /// The policy's best rating.
    top: i32,
    /// The node's evaluation.
    score: Score,
    margin: Score,
}

impl<S: Strategy, E: Evaluator<Game = S::Game>, C: Cpu> Worker<'_, S, E, C> {
    /// Adds to the policy's ratings a share of what the history says.
    #[inline(always)]
    pub fn add_history(&self, position: &Position<S::Game>, height: usize, steps: &mut StepList) {
        let side = self.game.mover(position);
        for rated in steps.waiting() {
            let merit = self.scratch.history.merit(side, height, rated.step());
            let bonus = merit * self.selectivity.policy_history_percent / 100;
            *rated = Rated::new(rated.step(), rated.rating() + bonus);
        }
    }

    #[inline(always)]
    pub fn forecast(&mut self, position: &Position<S::Game>, depth: i32, top: i32) -> Forecast {
        let Estimate { score, uncertainty } = self.evaluate(position);
        let margin = self.selectivity.margin(depth, uncertainty);
        Forecast { top, score, margin: margin * self.selectivity.forecast_margin_percent / 100 }
    }

    /// The most that a step is likely to be worth, if that is no more than alpha.
    #[inline(always)]
    pub fn futile_by_forecast(&self, node: &Node, it: Forecast, rating: i32) -> Option<Score> {
        let loss = (it.top - rating) * self.selectivity.forecast_logit / RATING_PER_LOGIT;
        let most = it.score - loss + it.margin;
        (!node.is_principal && most <= node.alpha).then_some(most)
    }

    /// The hundredths of a ply that are added to a step's reduction.
    #[inline(always)]
    pub fn reduction_by_forecast(&self, node: &Node, it: Forecast, rating: i32) -> i32 {
        let shortfall = (node.alpha - it.score).clamp(-MOST_SHORTFALL, MOST_SHORTFALL);
        (it.top - rating) * self.selectivity.lmr_policy_percent / RATING_PER_LOGIT
            + shortfall * self.selectivity.lmr_eval_percent / 100
            - self.selectivity.lmr_relief_percent
    }
}
