//! Fanorona's knowledge: material, the points that diagonals pass through, and room to move.

use ludus::bits::Bits;
use ludus::cpu::Cpu;
use ludus::game::Step;
use ludus::games::fanorona::lines::{STRONG, neighbours};
use ludus::games::fanorona::{Board, Fanorona};
use ludus::score::Score;
use ludus::search::alphabeta::{Selectivity, Strategy};

const PIECE: Score = 80;
/// Shared out over the pieces on the board: a lead is worth more after each exchange.
const LEAD: Score = 500;
const STRONG_POINT: Score = 8;
/// For each empty point that a side reaches first. It drives the leader to close in.
const ROOM: Score = 3;

pub struct FanoronaStrategy;

/// The empty points within three steps that the mover reaches first, less the opponent's.
#[inline(always)]
fn room(game: &Fanorona, board: &Board) -> Score {
    let mut unclaimed = game.empty(board);
    let (mut own, mut other) = (board.own, board.other);
    for _ in 0..3 {
        let (own_next, other_next) = (neighbours(own) & unclaimed, neighbours(other) & unclaimed);
        own |= own_next & !other_next;
        other |= other_next & !own_next;
        unclaimed &= !(own_next | other_next);
    }
    (own ^ board.own).count() as Score - (other ^ board.other).count() as Score
}

impl Strategy for FanoronaStrategy {
    type Game = Fanorona;

    const SELECTIVITY: Selectivity = Selectivity {
        reduction_percent: 50,
        futility_depth: 3,
        futility_margin: 100,
        ..Selectivity::SAFE
    };
    const ASPIRATION: Score = 30;
    const BENCH_DEPTH: u32 = 11;

    #[inline(always)]
    fn evaluate<C: Cpu>(_: C, game: &Fanorona, board: &Board) -> Score {
        let (own, other) = (board.own.count() as Score, board.other.count() as Score);
        let strong =
            (board.own & STRONG).count() as Score - (board.other & STRONG).count() as Score;
        (own - other) * (PIECE + LEAD / (own + other))
            + STRONG_POINT * strong
            + ROOM * room(game, board)
    }

    /// Games are decided in the opening's exchanges, and then run long.
    fn moves_left(_: &Fanorona, board: &Board) -> u32 {
        30 - (board.own | board.other).count() / 3
    }

    #[inline(always)]
    fn priority(game: &Fanorona, board: &Board, step: Step) -> i32 {
        2500 * game.victims(board, step).count() as i32
    }

    #[inline(always)]
    fn noisy_steps(game: &Fanorona, board: &Board, _: i32, _: Score, visit: impl FnMut(Step)) {
        game.first_captures(board, visit);
    }
}
