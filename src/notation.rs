//! What a game must provide as text.

use crate::error::MoveFault;
use crate::game::{Game, Move, Step};
use crate::grid::Grid;
use crate::options::{OptionSpec, Options};

/// A way of writing moves and positions. Input takes every dialect, and a game that has no form
/// of its own for one writes the standard.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Dialect {
    /// The first notation of each game.
    #[default]
    Standard,
    /// Cute Chess and Fairy-Stockfish: `P@d1`, `d1d7,d7g7`, and their position text.
    Cutechess,
    /// Connect Four by landing cell: `d1`.
    Cell,
    /// Amazons as Quarry writes it: `D1-D7-G7`.
    Quarry,
    /// Lists without spaces, as Aualé and Aalina write Wari: `FfBe`.
    Joined,
    /// Game records, which show captures: `a+2`, `d4d3(+2)c3(-1)`.
    Record,
}

impl Dialect {
    /// Every dialect, with its name in configuration.
    pub const NAMED: [(&'static str, Dialect); 6] = [
        ("standard", Dialect::Standard),
        ("cutechess", Dialect::Cutechess),
        ("cell", Dialect::Cell),
        ("quarry", Dialect::Quarry),
        ("joined", Dialect::Joined),
        ("record", Dialect::Record),
    ];
}

/// The names and rule options of a game.
#[derive(Debug)]
pub struct GameInfo {
    /// The name in commands and files: `connect4`.
    pub id: &'static str,
    /// The name for people: `Connect Four`.
    pub title: &'static str,
    /// What people call p1 and p2.
    pub sides: [&'static str; 2],
    /// The options that change the rules.
    pub options: &'static [OptionSpec],
    /// Whether every move is one character, so that a list needs no spaces.
    pub joins_moves: bool,
    /// The game's `UCI_Variant` in Cute Chess, if Cute Chess has rules for it.
    pub uci_variant: Option<&'static str>,
}

impl GameInfo {
    /// A game with no options and nothing special about its protocols.
    pub const fn new(id: &'static str, title: &'static str, sides: [&'static str; 2]) -> GameInfo {
        GameInfo { id, title, sides, options: &[], joins_moves: false, uci_variant: None }
    }

    /// What stands between the moves of a list.
    pub fn move_separator(&self, dialect: Dialect) -> &'static str {
        if self.joins_moves && dialect == Dialect::Joined { "" } else { " " }
    }
}

/// The text of a game: options, moves, positions and a drawn board.
pub trait Notation: Game {
    /// The game's names and options.
    const INFO: &'static GameInfo;

    /// The rules that valid values of [`GameInfo::options`] select.
    fn with_options(options: &Options) -> Self;

    /// Reads a move in any dialect. The caller checks that the steps are legal.
    fn parse_move(&self, position: &Self::Position, text: &str) -> Result<Move, MoveFault>;

    /// Writes a legal move.
    fn move_text(&self, position: &Self::Position, steps: &[Step], dialect: Dialect) -> String;

    /// Reads a position in any dialect, or says what is wrong with it. Whatever it accepts must be
    /// safe to search.
    fn parse_position(&self, text: &str) -> Result<Self::Position, String>;

    /// Writes a position between moves.
    fn position_text(&self, position: &Self::Position, dialect: Dialect) -> String;

    /// The board as one flat grid, if it is one.
    fn grid(&self, position: &Self::Position) -> Option<Grid>;

    /// The board, drawn in lines of plain text.
    fn diagram(&self, position: &Self::Position) -> String;
}

/// The move that consists of one step.
pub fn single_step(code: u32) -> Move {
    Move::from_iter([Step(code as u16)])
}
