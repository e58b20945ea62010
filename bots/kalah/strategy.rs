//! Kalah's knowledge: free turns and captures come first, and are played out.

use ludus::game::{Game, Step};
use ludus::games::kalah::Kalah;
use ludus::games::mancala::Board;
use ludus::search::{Selectivity, Strategy, URGENT};

use crate::mancala::index::seeds_in_play;

#[derive(Default)]
pub struct KalahStrategy;

impl Strategy for KalahStrategy {
    type Game = Kalah;

    const SELECTIVITY: Selectivity = Selectivity {
        tt_depth: 2,
        aspiration: 33,
        quiescence_plies: 1,
        static_order_depth: 13,
        lmr_percent: 107,
        lmr_eval_percent: 15,
        lmr_cut_percent: 30,
        rfp_depth: 10,
        rfp_base: 48,
        rfp_margin: 27,
        razor_depth: 2,
        razor_percent: 310,
        probcut_depth: 4,
        probcut_margin: 72,
        uncertainty_percent: 60,
        ..Selectivity::SAFE
    };

    fn moves_left(_: &Kalah, board: &Board) -> u32 {
        6 + seeds_in_play(board) / 4
    }

    /// Free turns come first, and of those the one nearest the store, as it spoils no other.
    #[inline(always)]
    fn priority(game: &Kalah, board: &Board, step: Step) -> i32 {
        let (next, pit) = (game.play(board, step), i32::from(step.0));
        match (next.other.store() as i32 - board.own.store() as i32).min(20) {
            _ if next.mover == board.mover => URGENT + 5000 + 1000 * pit,
            banked @ 2.. => URGENT + 2500 + 300 * banked,
            _ => 200 * pit,
        }
    }

    /// Each free turn banks a seed, so they cannot go on for ever.
    #[inline(always)]
    fn is_extended(_: &Kalah, before: &Board, after: &Board) -> bool {
        before.mover == after.mover
    }

    #[inline(always)]
    fn noisy_steps(game: &Kalah, board: &Board, mut visit: impl FnMut(Step)) {
        game.steps(
            board,
            #[inline(always)]
            |step| {
                if Self::priority(game, board, step) >= URGENT {
                    visit(step);
                }
            },
        );
    }
}
