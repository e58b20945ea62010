//! Amazons has thousands of moves, so the search looks only at the few that evaluate best: the
//! best queen steps, and after each the best arrows.

use ludus::bits::Bits;
use ludus::cpu::Cpu;
use ludus::games::amazons::rays::region;
use ludus::games::amazons::{Amazons, Board};
use ludus::network::{Inputs, Shape};
use ludus::search::alphabeta::{Breadth, Selectivity, Strategy};

use crate::{evaluation, inputs};

#[derive(Default)]
pub struct AmazonsStrategy;

impl Strategy for AmazonsStrategy {
    type Game = Amazons;

    const SELECTIVITY: Selectivity = Selectivity {
        aspiration: 40,
        glance_depth: 1,
        reduction_percent: 80,
        shortfall_percent: 75,
        futility_depth: 3,
        futility_base: 15,
        futility_margin: 50,
        despair_depth: 1,
        despair_percent: 80,
        breadth: Breadth { least: 7, growth_percent: 170 },
        mid_move_breadth: Breadth { least: 5, growth_percent: 40 },
        root_breadth: 64,
        ..Selectivity::SAFE
    };
    const BENCH_DEPTH: u32 = 6;
    const NODES_PER_POLL: u64 = 256;
    const WEIGHTS: &[i32] = &include!("weights.in") as &[i32; evaluation::FEATURES];
    const NETWORK: Shape = inputs::SHAPE;
    const BUILT_IN_NETWORK: &[u8] = include_bytes!("network.bin");
    const TEACHING: Selectivity = Selectivity {
        glance_depth: 1,
        breadth: Breadth { least: 3, growth_percent: 100 },
        mid_move_breadth: Breadth { least: 2, growth_percent: 50 },
        root_breadth: 12,
        aspiration: 150,
        ..Selectivity::SAFE
    };
    const JUDGES_MID_MOVE: bool = true;
    const SYMMETRIES: u32 = 8;

    #[inline(always)]
    fn features<C: Cpu>(cpu: C, _: &Amazons, board: &Board, visit: impl FnMut(usize, i32)) {
        evaluation::features(cpu, board, visit);
    }

    #[inline(always)]
    fn inputs<C: Cpu>(cpu: C, game: &Amazons, board: &Board) -> Inputs {
        inputs::of(cpu, *game, board)
    }

    #[inline(always)]
    fn mirrored(game: &Amazons, board: &Board, symmetry: u32) -> Board {
        inputs::mirrored(*game, board, symmetry)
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
}

#[test]
fn symmetries_keep_the_game() {
    use ludus::notation::Notation;
    use ludus::options::Options;

    for size in ["6", "8", "10"] {
        let mut options = Options::new(Amazons::INFO.options);
        options.set("Size", size).unwrap();
        crate::symmetry_check::check::<AmazonsStrategy>(&Amazons::with_options(&options));
    }
}
