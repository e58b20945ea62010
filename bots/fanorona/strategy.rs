//! Fanorona's knowledge: the biggest captures come first, and exchanges are played out.

use ludus::game::Step;
use ludus::game::bits::Bits;
use ludus::games::fanorona::{Board, Fanorona};
use ludus::search::{Selectivity, Strategy};

#[derive(Default)]
pub struct FanoronaStrategy;

impl Strategy for FanoronaStrategy {
    type Game = Fanorona;

    const SELECTIVITY: Selectivity = Selectivity {
        one_reply_extension: 1,
        aspiration: 33,
        quiescence_plies: 1,
        static_order_depth: 6,
        iir_depth: 7,
        lmr_percent: 65,
        rfp_depth: 6,
        rfp_base: 70,
        rfp_margin: 90,
        razor_depth: 3,
        razor_percent: 180,
        probcut_depth: 7,
        probcut_margin: 77,
        sharing_depth: 5,
        effort_percent: 120,
        ..Selectivity::SAFE
    };

    /// Games are decided in the opening's exchanges, and then run long.
    fn moves_left(_: &Fanorona, board: &Board) -> u32 {
        30 - (board.own | board.other).count() / 3
    }

    #[inline(always)]
    fn priority(game: &Fanorona, board: &Board, step: Step) -> i32 {
        2500 * game.victims(board, step).count() as i32
    }

    /// Sacrifices work by leaving a single capture, which looks like a gain.
    #[inline(always)]
    fn is_forced(game: &Fanorona, board: &Board) -> bool {
        let mut captures = 0;
        game.first_captures(board, |_| captures += 1);
        captures == 1
    }

    #[inline(always)]
    fn noisy_steps(game: &Fanorona, board: &Board, visit: impl FnMut(Step)) {
        game.first_captures(board, visit);
    }
}
