//! What Kalah's network sees: the pits of any mancala game, and each side's turn and needs.

use ludus::eval::score::Score;
use ludus::eval::{Encoder, Features, Inputs, Shape};
use ludus::games::kalah::Kalah;
use ludus::games::mancala::{Board, Row};
use ludus::simd::Cpu;

use crate::evaluation::HandFeatures;
use crate::mancala::inputs as pits;
use crate::turn::Turn;

/// A bit for each pit of a row that has at least so many seeds.
#[inline(always)]
fn pit_flags(row: Row, least: u64) -> u64 {
    /// Brings the lowest bit of each pit's byte to the top byte.
    const GATHER: u64 = 0x0102_0408_1020_0000;
    (row.pits_with_at_least(least * Row::EACH_PIT) >> 7).wrapping_mul(GATHER) >> 56
}

/// The seeds that the mover still needs, where and how much it can capture at once, and the free
/// moves and greatest gain of its turn.
#[inline(always)]
fn side_words(game: &Kalah, board: &Board) -> [u64; 3] {
    let Turn { free_moves, greatest_gain, first_captures } = Turn::of(game, board);
    let flags = |least| pit_flags(first_captures, least);
    [
        pits::needed(game.seeds(), board),
        flags(1) | flags(4) << 6 | flags(8) << 12,
        1 << free_moves.min(7) | 1 << (8 + greatest_gain.min(17)),
    ]
}

pub struct KalahEncoder;

impl Encoder for KalahEncoder {
    type Game = Kalah;

    const SHAPE: Shape = pits::SHAPE;

    #[inline(always)]
    fn inputs<C: Cpu>(_: C, game: &Kalah, board: &Board) -> Inputs {
        let sides = [side_words(game, board), side_words(game, &board.passed_on())];
        pits::inputs(board, u64::from(game.empty_capture()) | 1 << game.pits(), sides)
    }

    #[inline(always)]
    fn untrained<C: Cpu>(cpu: C, game: &Kalah, board: &Board) -> Score {
        HandFeatures::evaluate(cpu, game, board)
    }
}
