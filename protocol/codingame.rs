//! The turns of `CodinGame`'s Ultimate Tic-Tac-Toe, in which a cell is `row col` from the top left.

use std::fmt::{self, Display};

use crate::grid::Cell;

/// What stands for the opponent's move before the first move of the game.
pub const NO_MOVE: &str = "-1 -1";

/// Reads `row col`, passes over any remark after it, and gives the move in standard notation.
pub fn parse_move(line: &str) -> Option<String> {
    let mut numbers =
        line.split_whitespace().map(|word| word.parse().ok().filter(|&n: &u32| n < 9));
    let (row, file) = (numbers.next()??, numbers.next()??);
    Some(Cell { file, rank: 8 - row }.to_string())
}

/// Writes a legal move, given in standard notation, as `row col`.
pub fn move_line(standard: &str) -> String {
    let cell = Cell::parse(standard, 9, 9).expect("a legal move is a cell");
    format!("{} {}", 8 - cell.rank, cell.file)
}

/// What a host sends on a bot's turn. Moves are in standard notation.
#[derive(Clone, Copy, Debug)]
pub struct Turn<'a> {
    /// The opponent's move, unless the bot opens.
    pub last: Option<&'a str>,
    /// The moves that the bot may choose from.
    pub legal: &'a [String],
}

/// Every line of the turn, each with its end.
impl Display for Turn<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        writeln!(out, "{}", self.last.map_or(NO_MOVE.to_owned(), move_line))?;
        writeln!(out, "{}", self.legal.len())?;
        self.legal.iter().try_for_each(|standard| writeln!(out, "{}", move_line(standard)))
    }
}
