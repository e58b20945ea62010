//! Delta text: `b2` places, `b2b5` slides, and `b2b5/e1` slides and lifts.

use super::{DIRECTIONS, Delta, Parts, RESERVE, STONES, STRIDE, Stones};
use crate::bits::{Bits, has_four};
use crate::error::MoveFault;
use crate::game::{Move, Side, Step};
use crate::grid::{Cell, Content, Grid, Symbols, check_alternation};
use crate::notation::{Dialect, GameInfo, Notation};
use crate::options::Options;

const SIZE: u32 = 5;
const SYMBOLS: &Symbols = &Symbols::CROSSES;

fn read_parts(mut text: &str) -> Option<Parts> {
    let first = Cell::take(&mut text, SIZE, SIZE)?.index(STRIDE);
    if text.is_empty() {
        return Some(Parts { from: RESERVE, to: first, lifted: RESERVE });
    }
    let to = Cell::take(&mut text, SIZE, SIZE)?.index(STRIDE);
    let lifted = match text {
        "" => RESERVE,
        _ => Cell::parse(text.strip_prefix('/')?, SIZE, SIZE)?.index(STRIDE),
    };
    Some(Parts { from: first, to, lifted })
}

fn by_side(stones: &Stones) -> [u32; 2] {
    stones.mover.orient([stones.own, stones.other])
}

fn board(stones: &Stones) -> Grid {
    Grid::of_pieces(SIZE, SIZE, |side, cell| by_side(stones)[side as usize].has(cell.index(STRIDE)))
}

impl Notation for Delta {
    const INFO: &'static GameInfo = &GameInfo::new("delta", "Delta", ["X", "O"]);

    fn with_options(_: &Options) -> Delta {
        Delta
    }

    fn parse_move(&self, _: &Stones, text: &str) -> Result<Move, MoveFault> {
        let parts = read_parts(text).ok_or(MoveFault::Syntax("b2, b2b5 or b2b5/e1"))?;
        Ok(Move::from_iter([parts.step()]))
    }

    fn move_text(&self, _: &Stones, steps: &[Step], _: Dialect) -> String {
        let Parts { from, to, lifted } = Parts::of(steps[0]);
        let cell = |index| Cell::at(index, STRIDE);
        match (from, lifted) {
            (RESERVE, _) => cell(to).to_string(),
            (_, RESERVE) => format!("{}{}", cell(from), cell(to)),
            _ => format!("{}{}/{}", cell(from), cell(to), cell(lifted)),
        }
    }

    fn parse_position(&self, text: &str) -> Result<Stones, String> {
        let (grid, mover) = Grid::parse_with_mover(text, SIZE, SIZE, SYMBOLS)?;
        let by_side: [u32; 2] = Side::BOTH.map(|side| {
            grid.find(Content::Piece(side)).map(|cell| u32::bit(cell.index(STRIDE))).sum()
        });
        let counts = by_side.map(Bits::count);
        if counts.iter().any(|&count| count > STONES) {
            return Err(format!("a side has at most {STONES} stones"));
        }
        if counts != [STONES; 2] {
            check_alternation(counts, mover)?;
        }
        let [own, other] = mover.orient(by_side);
        if has_four(own, DIRECTIONS) {
            return Err("the side to move already has four in a row".to_owned());
        }
        Ok(Stones { own, other, mover })
    }

    fn position_text(&self, stones: &Stones, _: Dialect) -> String {
        board(stones).text_with_mover(SYMBOLS, stones.mover)
    }

    fn grid(&self, stones: &Stones) -> Option<Grid> {
        Some(board(stones))
    }

    fn diagram(&self, stones: &Stones) -> String {
        let [crosses, noughts] = by_side(stones).map(|stones| STONES - stones.count());
        format!("{}\nIn reserve: x {crosses}, o {noughts}", board(stones).draw(SYMBOLS))
    }
}
