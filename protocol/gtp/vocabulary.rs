//! How GTP names the sides and moves of each game.

use crate::game::Side;
use crate::notation::{Dialect, GameInfo};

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
