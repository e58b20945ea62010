//! Kalah's knowledge: banked seeds, seeds kept at home, and turns that come free.

use ludus::cpu::Cpu;
use ludus::game::{Game, Step};
use ludus::games::kalah::Kalah;
use ludus::games::mancala::{Board, Row};
use ludus::score::Score;
use ludus::search::alphabeta::{Selectivity, Strategy, URGENT};

const BANKED_SEED: Score = 100;
const SEED_IN_ROW: Score = 15;
/// The side that runs out of moves last keeps its row.
const OCCUPIED_PIT: Score = 25;
/// A pit whose last seed falls in the store is a seed and a turn in hand.
const FREE_TURN: Score = 30;
/// More than half the seeds in the store wins, though the game goes on.
const MAJORITY: Score = 10_000;
/// The seeds that take each pit exactly to the store.
const SEEDS_TO_STORE: u64 = 0x0102_0304_0506;

pub struct KalahStrategy;

#[inline(always)]
fn row_value(game: &Kalah, row: Row) -> Score {
    let free_turns = row.pits_with_at_least(SEEDS_TO_STORE)
        ^ row.pits_with_at_least(SEEDS_TO_STORE + Row::EACH_PIT);
    BANKED_SEED * row.store() as Score
        + SEED_IN_ROW * row.seeds_in_play() as Score
        + OCCUPIED_PIT * row.occupied().count_ones() as Score
        + FREE_TURN * free_turns.count_ones() as Score
        + MAJORITY * Score::from(2 * row.store() > game.seeds())
}

impl Strategy for KalahStrategy {
    type Game = Kalah;

    const SELECTIVITY: Selectivity = Selectivity {
        reduction_percent: 50,
        futility_depth: 4,
        futility_margin: 120,
        ..Selectivity::SAFE
    };
    const ASPIRATION: Score = 40;
    const BENCH_DEPTH: u32 = 16;

    #[inline(always)]
    fn evaluate<C: Cpu>(_: C, game: &Kalah, board: &Board) -> Score {
        row_value(game, board.own) - row_value(game, board.other)
    }

    fn moves_left(_: &Kalah, board: &Board) -> u32 {
        6 + (board.own.seeds_in_play() + board.other.seeds_in_play()) / 4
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
    fn noisy_steps(game: &Kalah, board: &Board, _: i32, _: Score, mut visit: impl FnMut(Step)) {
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
