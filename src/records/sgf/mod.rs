//! The Smart Game Format, FF\[4\], for Go (`GM[1]`) and Amazons (`GM[18]`).

mod read;
mod replay;
mod tree;
mod write;

pub use read::{load, take};
pub use tree::{charset, find_game};
pub use write::write;

use crate::game::Side;
use crate::grid::Cell;
use crate::notation::GameInfo;

/// Our own property, for a Go start whose ko, passes or prisoners SGF cannot set up.
const POSITION_PROPERTY: &str = "LUDUSPOS";

/// The side that SGF calls Black, which moves first in Go and second in Amazons.
fn black(game: &GameInfo) -> Side {
    if game.sides[0] == "Black" { Side::P1 } else { Side::P2 }
}

/// Two letters: the column from the left, and the row from the top.
fn point_text(cell: Cell, size: u32) -> String {
    [cell.file, size - 1 - cell.rank].map(|index| char::from(b'a' + index as u8)).iter().collect()
}

fn parse_point(letters: &[u8], size: u32) -> Option<Cell> {
    let index = |letter: u8| Some(u32::from(letter.checked_sub(b'a')?)).filter(|&at| at < size);
    let &[column, row] = letters else { return None };
    Some(Cell { file: index(column)?, rank: size - 1 - index(row)? })
}
