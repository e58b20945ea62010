//! Choosing a node's next step. Each stage of ordering costs more than the last, and is put off
//! until the steps of the earlier ones have failed to cut.

use super::forecast::Forecast;
use super::node::Node;
use super::ordering::{Rated, StepList};
use super::strategy::Strategy;
use super::worker::{Place, Worker};
use crate::eval::score::{Estimate, MAX_ESTIMATE, Score, of_outcome};
use crate::eval::{Evaluator, Position, value_key};
use crate::game::{Game, Step};
use crate::simd::Cpu;

/// Above every rating that a strategy, a policy or an evaluation gives.
pub const FIRST: i32 = MAX_ESTIMATE + 100;

/// How far a node has got in preparing its steps.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Stage {
    Stored,
    Listed,
    /// The ratings are the policy's, and no step will be evaluated for its place.
    Forecast(Forecast),
    /// One of the policy's first steps has been tried, since its evaluation promised a cutoff.
    Screened,
    /// The ratings are static evaluations.
    Evaluated,
}

impl<S: Strategy, E: Evaluator<Game = S::Game>, C: Cpu> Worker<'_, S, E, C> {
    #[inline(always)]
    pub fn next_step(
        &mut self,
        position: &Position<S::Game>,
        node: &Node,
        stored: Step,
        steps: &mut StepList,
        stage: &mut Stage,
    ) -> Option<Rated> {
        let depth = node.place.depth;
        // Where the children are leaves, to evaluate them is to search them.
        let evaluates = depth >= self.selectivity.static_order_depth
            && (depth > 1 || !self.game.is_mid_move(position));
        if *stage == Stage::Stored && steps.waiting().is_empty() {
            *stage = Stage::Listed;
            if self.has_policy() {
                let top = self.list_by_policy(position, stored, steps);
                if self.selectivity.forecast_logit != 0
                    && !evaluates
                    && !self.game.is_mid_move(position)
                {
                    self.add_history(position, node.place.height, steps);
                    *stage = Stage::Forecast(self.forecast(position, depth, top));
                }
            } else {
                self.list_by_history(position, node.place, stored, steps, evaluates);
            }
        }
        if !evaluates || matches!(*stage, Stage::Stored | Stage::Evaluated) {
            return steps.pick();
        }
        if self.has_policy() {
            *stage = self.evaluate_likely_steps(position, node, steps, *stage);
        } else if steps.waiting().iter().all(|rated| rated.rating() < FIRST) {
            *stage = Stage::Evaluated;
            for rated in steps.waiting() {
                *rated = Rated::new(rated.step(), self.evaluate_step(position, rated.step()));
            }
        }
        steps.pick()
    }

    #[inline(always)]
    fn list_by_history(
        &mut self,
        position: &Position<S::Game>,
        Place { depth, height, .. }: Place,
        stored: Step,
        steps: &mut StepList,
        evaluates: bool,
    ) {
        let (game, table, history) = (&self.game, self.table, &self.scratch.history);
        let prefetches = !evaluates && depth > self.selectivity.tt_depth;
        let (side, killers) = (game.mover(position), history.killers(height));
        S::candidates(
            game,
            position,
            #[inline(always)]
            |step| {
                if prefetches {
                    table.prefetch(value_key(game, &game.play(position, step)));
                }
                if step == stored {
                } else if evaluates {
                    steps.push(step, if step == killers[0] { FIRST } else { 0 });
                } else {
                    let merit = history.merit(side, height, step);
                    steps.push(step, S::priority(game, position, step) + merit);
                }
            },
        );
    }

    /// Rates the policy's first steps by their static evaluations, and the others as hopeless. Next
    /// to the horizon it stops at the first that promises a cutoff, and puts that first.
    #[inline(always)]
    fn evaluate_likely_steps(
        &mut self,
        position: &Position<S::Game>,
        node: &Node,
        steps: &mut StepList,
        stage: Stage,
    ) -> Stage {
        let depth = node.place.depth;
        let count = self.policy_steps(position, depth).min(steps.waiting().len());
        let is_hasty =
            stage == Stage::Listed && node.may_prune() && depth <= self.selectivity.hasty_depth;
        if is_hasty {
            for place in 0..count {
                let Some(rated) = steps.bring_to(place) else { break };
                if self.evaluate_step(position, rated.step())
                    >= node.beta + self.selectivity.hasty_margin
                {
                    *rated = Rated::new(rated.step(), FIRST);
                    return Stage::Screened;
                }
            }
        } else if count < steps.waiting().len() {
            (0..count).for_each(|place| _ = steps.bring_to(place));
        }
        let (likely, unlikely) = steps.waiting().split_at_mut(count);
        for rated in likely {
            *rated = Rated::new(rated.step(), self.evaluate_step(position, rated.step()));
        }
        for rated in unlikely {
            *rated = Rated::new(rated.step(), -MAX_ESTIMATE);
        }
        Stage::Evaluated
    }

    /// A step's static evaluation, with the uncertainty of `next` if that matters. The evaluator has
    /// just been asked, and will have kept its answer.
    #[inline(always)]
    pub fn with_uncertainty(&mut self, score: Score, next: &Position<S::Game>) -> Estimate {
        if self.selectivity.uncertainty_percent == 0 || self.game.outcome(next).is_some() {
            return score.into();
        }
        Estimate { score, ..self.evaluate(next) }
    }

    /// The evaluation after a step, for the side that makes it.
    #[inline(always)]
    fn evaluate_step(&mut self, position: &Position<S::Game>, step: Step) -> Score {
        self.count_node();
        let next = self.game.play(position, step);
        let estimate = match self.game.outcome(&next) {
            Some(outcome) => of_outcome(outcome, self.game.mover(&next)).signum() * MAX_ESTIMATE,
            None => self.evaluate(&next).score,
        };
        if self.game.mover(&next) == self.game.mover(position) { estimate } else { -estimate }
    }
}
