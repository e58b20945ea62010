//! Fanorona's knowledge: the biggest captures come first, and exchanges are played out.

use std::sync::Arc;

use ludus::bits::Bits;
use ludus::cpu::Cpu;
use ludus::game::{Game, Step};
use ludus::games::fanorona::{Board, Fanorona};
use ludus::network::{Inputs, Shape};
use ludus::score::Score;
use ludus::search::alphabeta::{Selectivity, Strategy};
use ludus::solve::Verdict;

use crate::tables::Table;
use crate::{evaluation, inputs};

#[derive(Default)]
pub struct FanoronaStrategy {
    pub table: Option<Arc<Table>>,
}

impl Strategy for FanoronaStrategy {
    type Game = Fanorona;

    const SELECTIVITY: Selectivity = Selectivity {
        forced_lines: 1,
        aspiration: 33,
        noisy_plies: 1,
        glance_depth: 6,
        stranger_depth: 7,
        reduction_percent: 65,
        futility_depth: 6,
        futility_base: 70,
        futility_margin: 90,
        despair_depth: 3,
        despair_percent: 180,
        probe_depth: 7,
        probe_margin: 77,
        ..Selectivity::SAFE
    };
    const BENCH_DEPTH: u32 = 10;
    const WEIGHTS: &[i32] = &include!("weights.in") as &[i32; evaluation::FEATURES];
    const NETWORK: Shape = inputs::SHAPE;
    const BUILT_IN_NETWORK: &[u8] = include_bytes!("network.bin");
    const SYMMETRIES: u32 = 4;

    #[inline(always)]
    fn features<C: Cpu>(_: C, game: &Fanorona, board: &Board, visit: impl FnMut(usize, i32)) {
        evaluation::features(game, board, visit);
    }

    #[inline(always)]
    fn inputs<C: Cpu>(_: C, game: &Fanorona, board: &Board) -> Inputs {
        inputs::of(game, board)
    }

    #[inline(always)]
    fn mirrored(game: &Fanorona, board: &Board, symmetry: u32) -> Board {
        inputs::mirrored(game, board, symmetry)
    }

    #[inline(always)]
    fn look_up(&self, game: &Fanorona, board: &Board) -> Option<Score> {
        let (verdict, plies) =
            self.table.as_ref()?.get(board).filter(|_| !game.is_mid_move(board))?;
        let won = 20_000 - 200 * (board.own | board.other).count() as i32 - i32::from(plies);
        Some(match verdict {
            Verdict::Win => won,
            Verdict::Draw => 0,
            Verdict::Loss => -won,
        })
    }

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

#[test]
fn symmetries_keep_the_game() {
    use ludus::notation::Notation;
    use ludus::options::Options;

    for size in ["5x5", "9x5"] {
        let mut options = Options::new(Fanorona::INFO.options);
        options.set("Size", size).unwrap();
        crate::symmetry_check::check::<FanoronaStrategy>(&Fanorona::with_options(&options));
    }
}
