//! Beyond the horizon: threats are answered and captures played out before a position is judged.

use super::MAX_HEIGHT;
use super::ordering::StepList;
use super::strategy::Strategy;
use super::worker::{Place, Worker};
use crate::eval::score::Score;
use crate::eval::{Evaluator, Position};
use crate::game::Game;
use crate::simd::Cpu;

impl<S: Strategy, E: Evaluator<Game = S::Game>, C: Cpu> Worker<'_, S, E, C> {
    pub fn quiesce(
        &mut self,
        position: &Position<S::Game>,
        place: Place,
        alpha: Score,
        beta: Score,
    ) -> Score {
        self.cpu.run(
            #[inline(always)]
            || self.quiesce_inline(position, place, alpha, beta),
        )
    }

    #[inline(always)]
    fn quiesce_inline(
        &mut self,
        position: &Position<S::Game>,
        place: Place,
        alpha: Score,
        beta: Score,
    ) -> Score {
        self.count_node();
        let (least, most) = self.bounds(position, place.ply);
        if least == most || least >= beta {
            return least;
        }
        if most <= alpha {
            return most;
        }
        let has_room = place.height < MAX_HEIGHT;
        let must_move = self.game.is_mid_move(position)
            || S::is_threatened(&self.game, position, -place.depth)
            || self.is_forced(position);
        let mut best = least;
        if !(must_move && has_room) {
            best = self.evaluate(position).score.clamp(least, most);
            if best >= beta || !has_room {
                return best;
            }
        }

        let mut steps = StepList::new();
        let game = &self.game;
        let add = {
            #[inline(always)]
            |step| steps.push(step, S::priority(game, position, step))
        };
        if must_move {
            S::candidates(game, position, add);
        } else if -place.depth < self.selectivity.quiescence_plies {
            S::noisy_steps(game, position, add);
        }
        while let Some(rated) = steps.pick() {
            let next = self.game.play(position, rated.step());
            let below = self.below(place, &next);
            best = best.max(self.descend(position, &next, below, alpha.max(best), beta));
            if best >= beta || self.is_aborted {
                break;
            }
        }
        best.min(most)
    }
}
