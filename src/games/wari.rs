//! Wari (Oware), under the Abapa rules of tournaments or the Awari rules of the Computer Olympiad.
//!
//! The two differ in the grand slam, a move that would take every enemy seed, and in repetition.

use super::mancala::{
    Board, Landing, PITS, Route, Row, SowingTable, notation, sowing_table, visit_pits,
};
use crate::error::MoveFault;
use crate::game::{Game, Move, Outcome, Side, Step};
use crate::grid::Grid;
use crate::notation::{Dialect, GameInfo, Notation};
use crate::options::{OptionKind, OptionSpec, Options};

/// The seeds in a game.
pub const SEEDS: u32 = 48;

static SOWINGS: SowingTable = sowing_table(PITS as u8, Route::SkippingOrigin);

/// The rules of Wari.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Wari {
    /// A grand slam takes nothing; the first repeat ends the game, and each side takes its row.
    Abapa,
    /// A grand slam needs every move to be one; a third occurrence splits the seeds in play.
    Awari,
}

impl Wari {
    /// Takes what the last seed of a sowing wins, even if that is every enemy seed.
    #[inline(always)]
    fn capture(sown: Board, last: Landing) -> Board {
        let Landing::Other(last) = last else { return sown };
        let mut board = sown;
        for pit in (0..=u32::from(last)).rev() {
            let seeds = board.other.seeds(pit);
            if seeds & !1 != 2 {
                break;
            }
            board.own = board.own.banking(seeds);
            board.other = board.other.emptied(pit);
        }
        board
    }

    /// The pits that may be sown, before any rule on grand slams.
    #[inline(always)]
    fn playable(board: &Board) -> u64 {
        let least = if board.other.pits() == 0 { Row::TO_LEAVE } else { Row::EACH_PIT };
        board.own.pits_with_at_least(least)
    }

    #[inline(always)]
    fn grand_slams(board: &Board, pits: u64) -> u64 {
        let mut slams = 0;
        visit_pits(pits, |step| {
            let (sown, last) = board.sown(&SOWINGS, step.0.into());
            slams |= u64::from(Wari::capture(sown, last).other.pits() == 0) << (8 * step.0 + 7);
        });
        slams
    }
}

impl Game for Wari {
    type Position = Board;
    const MAX_STEPS: usize = PITS as usize;

    #[inline(always)]
    fn ending_occurrence(&self) -> Option<u8> {
        Some(if *self == Wari::Abapa { 2 } else { 3 })
    }

    fn start(&self) -> Board {
        Board::filled(PITS, SEEDS / 2 / PITS)
    }

    #[inline(always)]
    fn mover(&self, board: &Board) -> Side {
        board.mover
    }

    #[inline(always)]
    fn steps(&self, board: &Board, visit: impl FnMut(Step)) {
        let mut pits = Wari::playable(board);
        if *self == Wari::Awari {
            let slams = Wari::grand_slams(board, pits);
            if slams != pits {
                pits &= !slams;
            }
        }
        visit_pits(pits, visit);
    }

    #[inline(always)]
    fn play(&self, board: &Board, step: Step) -> Board {
        let (sown, last) = board.sown(&SOWINGS, step.0.into());
        let captured = Wari::capture(sown, last);
        let is_void = captured.other.pits() == 0 && *self == Wari::Abapa;
        if is_void { sown } else { captured }.passed_on()
    }

    #[inline(always)]
    fn outcome(&self, board: &Board) -> Option<Outcome> {
        let is_over =
            board.own.store().max(board.other.store()) > SEEDS / 2 || Wari::playable(board) == 0;
        is_over.then(|| Outcome::by_totals(board.raked_totals()))
    }

    #[inline(always)]
    fn key(&self, board: &Board) -> u64 {
        board.key()
    }

    fn repetition_outcome(&self, board: &Board) -> Outcome {
        self.tally(board).map_or(Outcome::Draw, Outcome::by_totals)
    }

    fn tally(&self, board: &Board) -> Option<[f64; 2]> {
        if *self == Wari::Abapa || self.outcome(board).is_some() {
            return Some(board.raked_totals().map(f64::from));
        }
        let share = f64::from(board.own.seeds_in_play() + board.other.seeds_in_play()) / 2.0;
        Some(board.mover.orient([board.own, board.other]).map(|row| f64::from(row.store()) + share))
    }
}

impl Notation for Wari {
    const INFO: &'static GameInfo = &GameInfo {
        options: &[OptionSpec::new("Rules", OptionKind::Combo(&["abapa", "awari"]), "abapa")],
        joins_moves: true,
        ..GameInfo::new("wari", "Wari", notation::SIDES)
    };

    fn with_options(options: &Options) -> Wari {
        if options.text("Rules") == "awari" { Wari::Awari } else { Wari::Abapa }
    }

    fn parse_move(&self, board: &Board, text: &str) -> Result<Move, MoveFault> {
        notation::parse_move(board, PITS, text)
    }

    fn move_text(&self, board: &Board, steps: &[Step], dialect: Dialect) -> String {
        let pit = notation::move_text(board, PITS, steps[0]);
        let captured = self.play(board, steps[0]).other.store() - board.own.store();
        if dialect == Dialect::Record && captured > 0 { format!("{pit}+{captured}") } else { pit }
    }

    fn parse_position(&self, text: &str) -> Result<Board, String> {
        notation::parse_position(text, PITS, SEEDS)
    }

    fn position_text(&self, board: &Board, _: Dialect) -> String {
        notation::position_text(board, PITS)
    }

    fn grid(&self, _: &Board) -> Option<Grid> {
        None
    }

    fn diagram(&self, board: &Board) -> String {
        notation::diagram(board, PITS)
    }
}
