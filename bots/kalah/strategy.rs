//! Kalah's knowledge: free turns and captures are played out, and quiet positions are judged pit
//! by pit.

use std::sync::Arc;

use ludus::cpu::Cpu;
use ludus::game::{Game, Step};
use ludus::games::kalah::Kalah;
use ludus::games::mancala::Board;
use ludus::network::{Inputs, Shape};
use ludus::score::Score;
use ludus::search::alphabeta::{Selectivity, Strategy, URGENT};

use crate::mancala;
use crate::mancala::index::seeds_in_play;
use crate::mancala::table::estimate;
use crate::tables::{self, KalahTable};

#[derive(Default)]
pub struct KalahStrategy {
    pub table: Option<Arc<KalahTable>>,
}

impl Strategy for KalahStrategy {
    type Game = Kalah;

    const SELECTIVITY: Selectivity = Selectivity {
        table_depth: 2,
        aspiration: 40,
        noisy_plies: 2,
        glance_depth: 7,
        reduction_percent: 101,
        futility_depth: 5,
        futility_base: 25,
        futility_margin: 66,
        probe_depth: 4,
        probe_margin: 144,
        ..Selectivity::SAFE
    };
    const BENCH_DEPTH: u32 = 20;
    const WEIGHTS: &[i32] = &include!("weights.in") as &[i32; mancala::FEATURES];
    const NETWORK: Shape = mancala::inputs::SHAPE;
    const BUILT_IN_NETWORK: &[u8] = include_bytes!("network.bin");

    #[inline(always)]
    fn features<C: Cpu>(_: C, _: &Kalah, board: &Board, visit: impl FnMut(usize, i32)) {
        mancala::features(board, visit);
    }

    #[inline(always)]
    fn inputs<C: Cpu>(_: C, game: &Kalah, board: &Board) -> Inputs {
        mancala::inputs::inputs(board, u64::from(game.empty_capture()) | 1 << game.pits())
    }

    #[inline(always)]
    fn look_up(&self, _: &Kalah, board: &Board) -> Option<Score> {
        Some(estimate(board, tables::margin(self.table.as_ref()?, board)?))
    }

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
