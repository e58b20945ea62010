//! Ultimate's knowledge: moves that win a small board come first, and those that give the
//! opponent one or a free choice last.

use ludus::eval::score::{Score, WIN, win_in};
use ludus::game::Step;
use ludus::game::bits::Bits;
use ludus::games::ultimate::{Boards, Ultimate, completions, place, step_at};
use ludus::search::{MoveCount, Selectivity, Strategy, URGENT};

/// Tuned for searches of 500 nodes.
pub const SELF_PLAY: Selectivity = Selectivity {
    aspiration: 69,
    quiescence_plies: 2,
    static_order_depth: 7,
    iir_depth: 6,
    lmr_percent: 49,
    lmr_eval_percent: 103,
    lmr_cut_percent: 20,
    rfp_depth: 8,
    rfp_base: 20,
    rfp_margin: 12,
    razor_depth: 5,
    razor_percent: 207,
    probcut_depth: 5,
    probcut_margin: 58,
    uncertainty_percent: 84,
    ..Selectivity::SAFE
};

#[derive(Default)]
pub struct UltimateStrategy;

/// The cells that win a small board for a side.
#[inline(always)]
fn winning_cells(boards: &Boards, side: usize, board: u32) -> u16 {
    completions(boards.marks[side][board as usize]) & boards.empty(board as usize)
}

impl Strategy for UltimateStrategy {
    type Game = Ultimate;

    const SELECTIVITY: Selectivity = Selectivity {
        tt_depth: 2,
        aspiration: 28,
        quiescence_plies: 0,
        static_order_depth: 15,
        iir_depth: 6,
        lmr_percent: 75,
        lmr_eval_percent: 30,
        lmr_cut_percent: 8,
        correction_rate: 9,
        rfp_depth: 8,
        rfp_base: 35,
        rfp_margin: 9,
        razor_depth: 5,
        razor_percent: 295,
        probcut_depth: 5,
        probcut_margin: 60,
        uncertainty_percent: 84,
        policy_steps: MoveCount { least: 4, growth_percent: 95 },
        forecast_logit: 24,
        forecast_margin_percent: 57,
        lmr_policy_percent: 88,
        lmr_relief_percent: 61,
        policy_history_percent: 16,
        ..Selectivity::SAFE
    };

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

    /// The large board, the marks where the mover must play, and the large board with that place.
    #[inline(always)]
    fn correction_features(_: &Ultimate, boards: &Boards) -> [u64; 3] {
        let packed = |[a, b, c]: [u16; 3]| u64::from(a) << 18 | u64::from(b) << 9 | u64::from(c);
        let target = boards.allowed.first().min(8) as usize;
        let large = packed([boards.open, boards.won[1], boards.won[0]]);
        let small = packed([boards.marks[0][target], boards.marks[1][target], boards.allowed]);
        [large, small, u64::from(boards.allowed) << 27 | large]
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
