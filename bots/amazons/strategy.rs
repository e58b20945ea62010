//! Amazons has thousands of moves, so the search looks only at the few that evaluate best: the
//! best queen steps, and after each the best arrows.

use ludus::bits::Bits;
use ludus::cpu::Cpu;
use ludus::games::amazons::rays::region;
use ludus::games::amazons::{Amazons, Board};
use ludus::score::Score;
use ludus::search::alphabeta::{Selectivity, Strategy};

use crate::evaluation;

const QUEEN_STEPS: usize = 6;
const ARROWS: usize = 3;
const ROOT_MOVES: usize = 60;

#[derive(Default)]
pub struct AmazonsStrategy;

impl Strategy for AmazonsStrategy {
    type Game = Amazons;

    const SELECTIVITY: Selectivity =
        Selectivity { order_by_evaluation: true, reduction_percent: 0, ..Selectivity::SAFE };
    const ASPIRATION: Score = 150;
    const BENCH_DEPTH: u32 = 5;
    const NODES_PER_POLL: u64 = 256;
    const WEIGHTS: &[i32] = &include!("weights.in") as &[i32; evaluation::FEATURES];

    #[inline(always)]
    fn features<C: Cpu>(cpu: C, _: &Amazons, board: &Board, visit: impl FnMut(usize, i32)) {
        evaluation::features(cpu, board, visit);
    }

    /// Filling one's own territory takes no thought, so only shared squares count.
    fn moves_left(_: &Amazons, board: &Board) -> u32 {
        match (region(board.own, board.empty) & region(board.other, board.empty)).count() {
            0 => 30,
            shared => 8 + shared / 6,
        }
    }

    #[inline(always)]
    fn max_plies(_: &Amazons, board: &Board) -> i32 {
        board.empty.count() as i32
    }

    #[inline(always)]
    fn breadth(board: &Board, depth: i32) -> usize {
        match board.shooter {
            None => QUEEN_STEPS + depth as usize,
            // These arrows are leaves, and come in no order of value.
            Some(_) if depth == 1 => usize::MAX,
            Some(_) => ARROWS + depth as usize / 2,
        }
    }

    fn root_breadth(_: i32) -> usize {
        ROOT_MOVES
    }
}
