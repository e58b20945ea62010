//! The positions that games start from, and `ludus openings`.

mod file;
mod generate;
mod random;

use std::fmt::{self, Display};

pub use file::load;
pub use generate::{Args, run};
use ludus::notation::Dialect;
use ludus::referee::Referee;
pub use random::Varied;
use serde::{Deserialize, Serialize};

/// A position and moves from it, in the standard dialect. The default is the standard start.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Opening {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    pub moves: Vec<String>,
}

impl Opening {
    fn of(referee: &dyn Referee) -> Opening {
        let start = referee.start_text(Dialect::Standard);
        Opening { start, moves: referee.played_texts(Dialect::Standard) }
    }
}

/// One line of an openings file.
impl Display for Opening {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (&self.start, self.moves.join(" ").as_str()) {
            (None, "") => out.write_str("startpos"),
            (None, moves) => out.write_str(moves),
            (Some(start), "") => write!(out, "fen {start}"),
            (Some(start), moves) => write!(out, "fen {start} moves {moves}"),
        }
    }
}
