//! Ultimate's knowledge: the chance of each line of small boards, and the worth of a free choice.

use ludus::bits::Bits;
use ludus::cpu::Cpu;
use ludus::game::Step;
use ludus::games::ultimate::{Boards, Ultimate, completions, place, step_at};
use ludus::network::{Inputs, Shape};
use ludus::score::{Score, WIN, win_in};
use ludus::search::alphabeta::{Selectivity, Strategy, URGENT};

use crate::chances::{CERTAIN, CHANCES};
use crate::inputs;

const SIDE_FEATURES: usize = 6;
/// Each rule set has its own weights, for the sides' features, a free choice, and the turn.
const RULE_FEATURES: usize = SIDE_FEATURES + 2;

#[derive(Default)]
pub struct UltimateStrategy;

/// The cells that win a small board for a side.
#[inline(always)]
fn winning_cells(boards: &Boards, side: usize, board: u32) -> u16 {
    completions(boards.marks[side][board as usize]) & boards.empty(board as usize)
}

#[inline(always)]
fn side_features(boards: &Boards, side: usize, chance: &[i32; 9]) -> [i32; SIDE_FEATURES] {
    let through_centre = chance[0] * chance[8]
        + chance[1] * chance[7]
        + chance[2] * chance[6]
        + chance[3] * chance[5];
    let lines = chance[4] * through_centre
        + chance[0] * (chance[1] * chance[2] + chance[3] * chance[6])
        + chance[8] * (chance[7] * chance[6] + chance[5] * chance[2]);
    let won = boards.won[side];
    [
        lines / (CERTAIN * CERTAIN),
        chance[4],
        chance[0] + chance[2] + chance[6] + chance[8],
        chance[1] + chance[3] + chance[5] + chance[7],
        won.count() as i32,
        (completions(won) & boards.open).count() as i32,
    ]
}

impl Strategy for UltimateStrategy {
    type Game = Ultimate;

    const SELECTIVITY: Selectivity = Selectivity {
        table_depth: 2,
        aspiration: 24,
        noisy_plies: 0,
        glance_depth: 4,
        stranger_depth: 6,
        reduction_percent: 108,
        shortfall_percent: 30,
        futility_depth: 8,
        futility_base: 10,
        futility_margin: 22,
        despair_depth: 2,
        despair_percent: 170,
        probe_depth: 5,
        probe_margin: 75,
        ..Selectivity::SAFE
    };
    const BENCH_DEPTH: u32 = 19;
    const WEIGHTS: &[i32] = &include!("weights.in") as &[i32; 2 * RULE_FEATURES];
    const NETWORK: Shape = inputs::SHAPE;
    const BUILT_IN_NETWORK: &[u8] = include_bytes!("network.bin");
    const SYMMETRIES: u32 = 8;

    #[inline(always)]
    fn features<C: Cpu>(_: C, game: &Ultimate, boards: &Boards, mut visit: impl FnMut(usize, i32)) {
        let table = &*CHANCES;
        let mut chances = [[0; 9]; 2];
        for (board, (p1, p2)) in boards.marks[0].into_iter().zip(boards.marks[1]).enumerate() {
            let [p1, p2] = table.of([p1, p2]);
            (chances[0][board], chances[1][board]) = (p1.into(), p2.into());
        }
        let [own, other] =
            boards.mover.orient([0, 1].map(|side| side_features(boards, side, &chances[side])));
        let first = RULE_FEATURES * usize::from(*game == Ultimate::CodinGame);
        for index in 0..SIDE_FEATURES {
            visit(first + index, own[index] - other[index]);
        }
        visit(first + SIDE_FEATURES, i32::from(boards.allowed.count() > 1));
        visit(first + SIDE_FEATURES + 1, 1);
    }

    #[inline(always)]
    fn inputs<C: Cpu>(_: C, game: &Ultimate, boards: &Boards) -> Inputs {
        inputs::of(*game, boards)
    }

    #[inline(always)]
    fn mirrored(_: &Ultimate, boards: &Boards, symmetry: u32) -> Boards {
        inputs::mirrored(boards, symmetry)
    }

    fn moves_left(game: &Ultimate, boards: &Boards) -> u32 {
        (Self::max_plies(game, boards) / 3 - 4).max(5) as u32
    }

    #[inline(always)]
    fn max_plies(_: &Ultimate, boards: &Boards) -> i32 {
        let mut cells = 0;
        for board in 0..9 {
            cells += boards.empty(board).count() * u32::from(boards.open >> board & 1);
        }
        cells as i32
    }

    #[inline(always)]
    fn bounds(_: &Ultimate, boards: &Boards) -> (Score, Score) {
        let side = boards.mover as usize;
        for board in (completions(boards.won[side]) & boards.allowed).cells() {
            if winning_cells(boards, side, board) != 0 {
                return (win_in(1), win_in(1));
            }
        }
        (-WIN, WIN)
    }

    #[inline(always)]
    fn priority(_: &Ultimate, boards: &Boards, step: Step) -> i32 {
        let ((board, cell), side) = (place(step), boards.mover as usize);
        let marks = boards.marks[side][board];
        let at_home = if completions(marks).has(cell) {
            URGENT + 5000
        } else {
            let threatens = completions(marks | u16::bit(cell)) & boards.empty(board) != 0;
            let blocks = completions(boards.marks[1 - side][board]).has(cell);
            1200 * i32::from(threatens) + 1000 * i32::from(blocks)
        };
        let gives_choice = !boards.open.has(cell);
        let gives_board = !gives_choice && winning_cells(boards, 1 - side, cell) != 0;
        at_home - 3000 * i32::from(gives_choice) - 2000 * i32::from(gives_board)
    }

    #[inline(always)]
    fn noisy_steps(_: &Ultimate, boards: &Boards, mut visit: impl FnMut(Step)) {
        for board in boards.allowed.cells() {
            for cell in winning_cells(boards, boards.mover as usize, board).cells() {
                visit(step_at(board, cell));
            }
        }
    }
}

#[test]
fn symmetries_keep_the_game() {
    crate::symmetry_check::check::<UltimateStrategy>(&Ultimate::CodinGame);
}
