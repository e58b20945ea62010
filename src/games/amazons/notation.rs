//! Amazons text: moves like `d1-d7/g7`, and Fairy-Stockfish's positions.

use super::rays::STRIDE;
use super::{AMAZONS, Amazons, Board, arrow_step, origin, queen_step, target};
use crate::bits::Bits;
use crate::error::MoveFault;
use crate::game::{Move, Side, Step};
use crate::grid::{Cell, Content, Grid, Symbols};
use crate::notation::{Dialect, GameInfo, Notation};
use crate::options::{OptionKind, OptionSpec, Options};

const SYMBOLS: Symbols = Symbols { pieces: ["Q", "q"], blocked: "*", movers: ["wW", "bB"] };

impl Amazons {
    pub(super) fn standard_start(self) -> Board {
        let text = match self.size {
            6 => "1q2q1/q4q/6/6/Q4Q/1Q2Q1 w",
            8 => "2q2q2/8/q6q/8/8/Q6Q/8/2Q2Q2 w",
            _ => "3q2q3/10/10/q8q/10/10/Q8Q/10/10/3Q2Q3 w",
        };
        self.parse_position(text).expect("the standard starts are valid")
    }

    fn read_move(self, mut text: &str) -> Option<Move> {
        let mut squares = Vec::with_capacity(4);
        while !text.is_empty() && squares.len() < 4 {
            if !squares.is_empty() {
                text = text.strip_prefix(['-', '/', 'x', 'X', ',']).unwrap_or(text);
            }
            squares.push(Cell::take(&mut text, self.size, self.size)?.index(STRIDE));
        }
        let (from, to, arrow) = match squares[..] {
            [from, to, arrow] => (from, to, arrow),
            [from, to, shooter, arrow] if shooter == to && text.is_empty() => (from, to, arrow),
            _ => return None,
        };
        Some(Move::from_iter([queen_step(from, to), arrow_step(arrow)]))
    }

    fn board(self, board: &Board) -> Grid {
        Grid::from_fn(self.size, self.size, |cell| match cell.index(STRIDE) {
            square if board.empty.has(square) => Content::Empty,
            square if board.own.has(square) => Content::Piece(board.mover),
            square if board.other.has(square) => Content::Piece(!board.mover),
            _ => Content::Blocked,
        })
    }
}

impl Notation for Amazons {
    const INFO: &'static GameInfo = &GameInfo {
        options: &[OptionSpec::new("Size", OptionKind::Combo(&["10", "8", "6"]), "10")],
        ..GameInfo::new("amazons", "Amazons", ["White", "Black"])
    };

    fn with_options(options: &Options) -> Amazons {
        Amazons { size: options.value("Size") }
    }

    fn parse_move(&self, _: &Board, text: &str) -> Result<Move, MoveFault> {
        self.read_move(text).ok_or(MoveFault::Syntax("d1-d4/b4, on squares of the board"))
    }

    fn move_text(&self, _: &Board, steps: &[Step], dialect: Dialect) -> String {
        let [from, to, arrow] =
            [origin(steps[0]), target(steps[0]), target(steps[1])].map(|at| Cell::at(at, STRIDE));
        match dialect {
            Dialect::Cutechess => format!("{from}{to},{to}{arrow}"),
            Dialect::Quarry => format!("{from}-{to}-{arrow}").to_ascii_uppercase(),
            _ => format!("{from}-{to}/{arrow}"),
        }
    }

    fn parse_position(&self, text: &str) -> Result<Board, String> {
        let (grid, mover) = Grid::parse_with_mover(text, self.size, self.size, &SYMBOLS)?;
        let squares = |content| grid.find(content).map(|cell| u128::bit(cell.index(STRIDE))).sum();
        let amazons: [u128; 2] = Side::BOTH.map(|side| squares(Content::Piece(side)));
        if amazons.iter().any(|amazons| amazons.count() > AMAZONS) {
            return Err(format!("a side has at most {AMAZONS} amazons"));
        }
        Ok(Board::new(amazons, squares(Content::Blocked), squares(Content::Empty), mover))
    }

    fn position_text(&self, board: &Board, dialect: Dialect) -> String {
        let text = self.board(board).text_with_mover(&SYMBOLS, board.mover);
        if dialect == Dialect::Cutechess { text + " - - 0 1" } else { text }
    }

    fn grid(&self, board: &Board) -> Option<Grid> {
        Some(self.board(board))
    }

    fn diagram(&self, board: &Board) -> String {
        self.board(board).draw(&SYMBOLS)
    }
}
