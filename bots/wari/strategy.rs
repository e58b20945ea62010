//! Wari's knowledge: captures are played out, and quiet positions are judged pit by pit.

use std::sync::Arc;

use ludus::cpu::Cpu;
use ludus::game::{Game, Step};
use ludus::games::mancala::Board;
use ludus::games::wari::Wari;
use ludus::network::{Inputs, Shape};
use ludus::score::Score;
use ludus::search::alphabeta::{Selectivity, Strategy, URGENT};

use crate::mancala;
use crate::mancala::index::seeds_in_play;
use crate::mancala::table::estimate;
use crate::tables::{Entry, WariTable};

#[derive(Default)]
pub struct WariStrategy {
    pub table: Option<Arc<WariTable>>,
}

#[inline(always)]
fn captured(game: Wari, board: &Board, step: Step) -> i32 {
    (game.play(board, step).other.store() - board.own.store()) as i32
}

impl Strategy for WariStrategy {
    type Game = Wari;

    const SELECTIVITY: Selectivity = Selectivity {
        table_depth: 2,
        aspiration: 29,
        noisy_plies: 2,
        glance_depth: 6,
        stranger_depth: 11,
        reduction_percent: 92,
        shortfall_percent: 63,
        futility_depth: 8,
        futility_margin: 39,
        despair_depth: 1,
        despair_percent: 141,
        probe_depth: 7,
        probe_margin: 109,
        ..Selectivity::SAFE
    };
    const BENCH_DEPTH: u32 = 28;
    const WEIGHTS: &[i32] = &include!("weights.in") as &[i32; mancala::FEATURES];
    const NETWORK: Shape = mancala::inputs::SHAPE;
    const BUILT_IN_NETWORK: &[u8] = include_bytes!("network.bin");

    #[inline(always)]
    fn features<C: Cpu>(_: C, _: &Wari, board: &Board, visit: impl FnMut(usize, i32)) {
        mancala::features(board, visit);
    }

    #[inline(always)]
    fn inputs<C: Cpu>(_: C, game: &Wari, board: &Board) -> Inputs {
        mancala::inputs::inputs(board, (*game == Wari::Awari).into())
    }

    #[inline(always)]
    fn look_up(&self, _: &Wari, board: &Board) -> Option<Score> {
        Some(estimate(board, Entry::of(self.table.as_ref()?, board)?.margin()))
    }

    fn moves_left(_: &Wari, board: &Board) -> u32 {
        20 + seeds_in_play(board) / 3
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
