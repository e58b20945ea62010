//! What a mancala network sees: the seeds in each pit, the lead in the stores, and what its game
//! adds about each side.

use ludus::eval::{Inputs, Shape};
use ludus::games::mancala::{Board, PITS, Row};

use super::index::seeds_in_play;
use super::tablebase::{banked_lead, row_lead};

const COUNTS: u32 = 26;
const PIT_WORDS: usize = 2 * PITS as usize;
const SIDE_WORDS: usize = 3;

pub const SHAPE: Shape = Shape {
    words: PIT_WORDS + 2 + 2 * SIDE_WORDS,
    word_bits: COUNTS as usize,
    amounts: 2,
    width: 256,
    heads: 4,
};

/// A bit for each pit of a row that has at least so many seeds.
#[inline(always)]
pub fn pit_flags(row: Row, least: u64) -> u64 {
    /// Brings the lowest bit of each pit's byte to the top byte.
    const GATHER: u64 = 0x0102_0408_1020_0000;
    (row.pits_with_at_least(least * Row::EACH_PIT) >> 7).wrapping_mul(GATHER) >> 56
}

/// A flag for the seeds that the mover still needs, to have half of those in a game.
#[inline(always)]
pub fn needed(seeds: u32, board: &Board) -> u64 {
    1 << (seeds / 2).saturating_sub(board.own.store()).min(COUNTS - 1)
}

/// `rules` has a few flags that tell the rule sets apart. `own` and `other` are the game's own, and
/// so are `more`, which bring the words to `WORDS`.
#[inline(always)]
pub fn inputs<const WORDS: usize>(
    board: &Board,
    rules: u64,
    [own, other]: [[u64; SIDE_WORDS]; 2],
    more: &[u64],
) -> Inputs {
    let mut words = [rules; WORDS];
    words[SHAPE.words..].copy_from_slice(more);
    for pit in 0..PITS {
        words[pit as usize] = 1 << board.own.seeds(pit).min(COUNTS - 1);
        words[(PITS + pit) as usize] = 1 << board.other.seeds(pit).min(COUNTS - 1);
    }
    words[PIT_WORDS] = 1 << (banked_lead(board).clamp(-12, 12) + 12);
    for kind in 0..SIDE_WORDS {
        words[PIT_WORDS + 2 + 2 * kind] = own[kind];
        words[PIT_WORDS + 3 + 2 * kind] = other[kind];
    }
    let stage = (seeds_in_play(board).saturating_sub(10) / 9).min(3);
    Inputs::new(&words, &[banked_lead(board), row_lead(board)], stage as usize)
}
