//! Wari's knowledge: captures first, then a row that is hard to attack and slow to run out of moves.

use ludus::cpu::Cpu;
use ludus::game::{Game, Step};
use ludus::games::mancala::{Board, Row};
use ludus::games::wari::{SEEDS_TO_CROSS, Wari};
use ludus::score::Score;
use ludus::search::alphabeta::{Selectivity, Strategy, URGENT};

const CAPTURED_SEED: Score = 100;
const SEED_IN_ROW: Score = 20;
/// A pit with seeds is a move to make.
const OCCUPIED_PIT: Score = 40;
/// A pit of three or more cannot be captured.
const SAFE_PIT: Score = 25;
/// A pit that laps the board can take a whole run of empty pits.
const LAPPING_PIT: Score = 40;
/// A move that stays in its own row gives nothing away.
const WAITING_MOVE: Score = 0;

pub struct WariStrategy;

#[inline(always)]
fn row_value(row: Row) -> Score {
    let pits_with =
        |seeds: u64| row.pits_with_at_least(seeds * Row::EACH_PIT).count_ones() as Score;
    let waiting = row.occupied() & !row.pits_with_at_least(SEEDS_TO_CROSS);
    CAPTURED_SEED * row.store() as Score
        + SEED_IN_ROW * row.seeds_in_play() as Score
        + OCCUPIED_PIT * pits_with(1)
        + SAFE_PIT * pits_with(3)
        + LAPPING_PIT * pits_with(12)
        + WAITING_MOVE * waiting.count_ones() as Score
}

#[inline(always)]
fn captured(game: Wari, board: &Board, step: Step) -> Score {
    (game.play(board, step).other.store() - board.own.store()) as Score
}

impl Strategy for WariStrategy {
    type Game = Wari;

    const SELECTIVITY: Selectivity = Selectivity {
        reduction_percent: 50,
        futility_depth: 4,
        futility_margin: 120,
        ..Selectivity::SAFE
    };
    const ASPIRATION: Score = 30;
    const BENCH_DEPTH: u32 = 22;

    #[inline(always)]
    fn evaluate<C: Cpu>(_: C, _: &Wari, board: &Board) -> Score {
        row_value(board.own) - row_value(board.other)
    }

    fn moves_left(_: &Wari, board: &Board) -> u32 {
        20 + (board.own.seeds_in_play() + board.other.seeds_in_play()) / 3
    }

    #[inline(always)]
    fn priority(game: &Wari, board: &Board, step: Step) -> i32 {
        let next = game.play(board, step);
        let gain = row_value(next.other) - row_value(next.own) - row_value(board.own)
            + row_value(board.other);
        let is_capture = next.other.store() > board.own.store();
        (8 * gain).clamp(-4000, 4000) + if is_capture { URGENT + 4096 } else { 0 }
    }

    #[inline(always)]
    fn noisy_steps(game: &Wari, board: &Board, _: i32, _: Score, mut visit: impl FnMut(Step)) {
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
