//! Kalah. Each sowing is a move of its own, so a side that ends in its store moves twice running.

use super::mancala::{
    Board, Landing, PITS, Route, SowingTable, notation, sowing_table, visit_pits,
};
use crate::error::MoveFault;
use crate::game::{Game, Move, Outcome, Side, Step};
use crate::grid::Grid;
use crate::notation::{Dialect, GameInfo, Notation};
use crate::options::{OptionKind, OptionSpec, Options};

static SOWINGS_BY_PITS: [SowingTable; PITS as usize] = [
    sowing_table(1, Route::ThroughStore),
    sowing_table(2, Route::ThroughStore),
    sowing_table(3, Route::ThroughStore),
    sowing_table(4, Route::ThroughStore),
    sowing_table(5, Route::ThroughStore),
    sowing_table(6, Route::ThroughStore),
];

/// The rules of Kalah.
#[derive(Clone, Copy)]
pub struct Kalah {
    pits: u32,
    seeds_per_pit: u32,
    empty_capture: bool,
    sowings: &'static SowingTable,
}

impl Kalah {
    /// The pits in a row.
    #[inline(always)]
    pub fn pits(&self) -> u32 {
        self.pits
    }

    /// Whether a last seed is banked even where the opposite pit is empty.
    #[inline(always)]
    pub fn empty_capture(&self) -> bool {
        self.empty_capture
    }

    /// The seeds in a game.
    #[inline(always)]
    pub fn seeds(&self) -> u32 {
        2 * self.pits * self.seeds_per_pit
    }
}

impl Game for Kalah {
    type Position = Board;
    const MAX_STEPS: usize = PITS as usize;

    fn start(&self) -> Board {
        Board::filled(self.pits, self.seeds_per_pit)
    }

    #[inline(always)]
    fn mover(&self, board: &Board) -> Side {
        board.mover
    }

    #[inline(always)]
    fn steps(&self, board: &Board, visit: impl FnMut(Step)) {
        visit_pits(board.own.occupied(), visit);
    }

    #[inline(always)]
    fn play(&self, board: &Board, step: Step) -> Board {
        let (mut sown, last) = board.sown(self.sowings, step.0.into());
        match last {
            Landing::Store => return sown,
            Landing::Own(pit) if sown.own.seeds(pit.into()) == 1 => {
                let opposite = 2 * PITS - 1 - self.pits - u32::from(pit);
                let taken = sown.other.seeds(opposite);
                if taken > 0 || self.empty_capture {
                    sown.own = sown.own.emptied(pit.into()).banking(taken + 1);
                    sown.other = sown.other.emptied(opposite);
                }
            }
            _ => {}
        }
        sown.passed_on()
    }

    #[inline(always)]
    fn outcome(&self, board: &Board) -> Option<Outcome> {
        let is_over = board.own.pits() == 0 || board.other.pits() == 0;
        is_over.then(|| Outcome::by_totals(board.raked_totals()))
    }

    #[inline(always)]
    fn key(&self, board: &Board) -> u64 {
        board.key()
    }

    fn tally(&self, board: &Board) -> Option<[f64; 2]> {
        Some(board.raked_totals().map(f64::from))
    }
}

impl Notation for Kalah {
    const INFO: &'static GameInfo = &GameInfo {
        options: &[
            OptionSpec::new("Pits", OptionKind::Spin(1, 6), "6"),
            OptionSpec::new("Seeds", OptionKind::Spin(1, 6), "4"),
            OptionSpec::new("EmptyCapture", OptionKind::Check, "false"),
        ],
        joins_moves: true,
        ..GameInfo::new("kalah", "Kalah", notation::SIDES)
    };

    fn with_options(options: &Options) -> Kalah {
        let pits = options.value("Pits");
        Kalah {
            pits,
            seeds_per_pit: options.value("Seeds"),
            empty_capture: options.value("EmptyCapture"),
            sowings: &SOWINGS_BY_PITS[pits as usize - 1],
        }
    }

    fn parse_move(&self, board: &Board, text: &str) -> Result<Move, MoveFault> {
        notation::parse_move(board, self.pits, text)
    }

    fn move_text(&self, board: &Board, steps: &[Step], _: Dialect) -> String {
        notation::move_text(board, self.pits, steps[0])
    }

    fn parse_position(&self, text: &str) -> Result<Board, String> {
        notation::parse_position(text, self.pits, self.seeds())
    }

    fn position_text(&self, board: &Board, _: Dialect) -> String {
        notation::position_text(board, self.pits)
    }

    fn grid(&self, _: &Board) -> Option<Grid> {
        None
    }

    fn diagram(&self, board: &Board) -> String {
        notation::diagram(board, self.pits)
    }
}
