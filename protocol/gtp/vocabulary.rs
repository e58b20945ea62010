//! How GTP names the sides and moves of each game.

use crate::error::MoveError;
use crate::game::{Move, Side, Step};
use crate::notation::{Dialect, GameInfo};
use crate::referee::Referee;

/// `black` or `white`. Black moves first, except in games whose first player is called White.
pub fn colour_name(game: &GameInfo, side: Side) -> &'static str {
    if (game.sides[0] == "White") == (side == Side::P1) { "white" } else { "black" }
}

/// Reads a colour or its first letter, in any letter case.
pub fn parse_colour(game: &GameInfo, text: &str) -> Option<Side> {
    Side::BOTH.into_iter().find(|&side| {
        let name = colour_name(game, side);
        text.eq_ignore_ascii_case(name) || text.eq_ignore_ascii_case(&name[..1])
    })
}

/// The dialect of moves under GTP, unless an engine is configured otherwise.
pub fn move_dialect(game: &GameInfo) -> Dialect {
    if game.id == "amazons" { Dialect::Quarry } else { Dialect::Cell }
}

/// Whether a move of a game other than Go is one cell of a flat board, and so a GTP vertex.
pub fn is_one_click(game: &GameInfo) -> bool {
    ["tictactoe", "supertictactoe", "ultimate", "connect4"].contains(&game.id)
}

/// A move's text as GTP has it: a vertex is in capitals, and its ninth column is J.
pub fn as_vertex(game: &GameInfo, text: &str) -> String {
    if is_one_click(game) { text.to_ascii_uppercase().replace('I', "J") } else { text.to_owned() }
}

/// Writes a legal move.
pub fn move_text(referee: &dyn Referee, steps: &[Step]) -> String {
    as_vertex(referee.info(), &referee.move_text(steps, move_dialect(referee.info())))
}

/// Reads a legal move, as [`move_text`] writes it or in any of the game's own notations.
pub fn parse_move(referee: &dyn Referee, text: &str) -> Result<Move, MoveError> {
    match text.strip_prefix(['J', 'j']).filter(|_| is_one_click(referee.info())) {
        Some(rank) => referee.parse_move(&format!("i{rank}")),
        None => referee.parse_move(text),
    }
}
