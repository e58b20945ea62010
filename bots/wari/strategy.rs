//! Wari's knowledge: captures come first, and are played out.

use ludus::game::{Game, Step};
use ludus::games::mancala::Board;
use ludus::games::wari::Wari;
use ludus::search::{Selectivity, Strategy, URGENT};

use crate::mancala::index::seeds_in_play;

#[derive(Default)]
pub struct WariStrategy;

#[inline(always)]
fn captured(game: Wari, board: &Board, step: Step) -> i32 {
    (game.play(board, step).other.store() - board.own.store()) as i32
}

impl Strategy for WariStrategy {
    type Game = Wari;

    const SELECTIVITY: Selectivity = Selectivity {
        tt_depth: 2,
        aspiration: 23,
        quiescence_plies: 2,
        static_order_depth: 7,
        iir_depth: 11,
        lmr_percent: 89,
        lmr_eval_percent: 84,
        lmr_cut_percent: 89,
        singular_depth: 6,
        rfp_depth: 8,
        rfp_base: 20,
        rfp_margin: 22,
        razor_depth: 3,
        razor_percent: 197,
        probcut_depth: 7,
        probcut_margin: 84,
        uncertainty_percent: 93,
        ..Selectivity::SAFE
    };

    fn moves_left(_: &Wari, board: &Board) -> u32 {
        20 + seeds_in_play(board) / 3
    }

    #[inline(always)]
    fn max_plies(game: &Wari, board: &Board) -> i32 {
        game.plies_left(board).map_or(i32::MAX, |plies| plies as i32)
    }

    #[inline(always)]
    fn priority(game: &Wari, board: &Board, step: Step) -> i32 {
        match captured(*game, board, step) {
            0 => 0,
            seeds => URGENT + 4000 + 300 * seeds,
        }
    }

    #[inline(always)]
    fn noisy_steps(game: &Wari, board: &Board, mut visit: impl FnMut(Step)) {
        game.steps(
            board,
            #[inline(always)]
            |step| {
                if captured(*game, board, step) > 0 {
                    visit(step);
                }
            },
        );
    }
}
