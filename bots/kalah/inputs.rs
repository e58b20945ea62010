//! What Kalah's network sees: the pits of any mancala game, and each side's turn and needs.

use ludus::eval::score::Score;
use ludus::eval::{Encoder, Features, Inputs, Shape};
use ludus::games::kalah::Kalah;
use ludus::games::mancala::Board;
use ludus::simd::Cpu;

use crate::evaluation::HandFeatures;
use crate::mancala::inputs::{self as pits, pit_flags};
use crate::turn::Turn;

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
        let rules = u64::from(game.empty_capture()) | 1 << game.pits();
        pits::inputs::<{ Self::SHAPE.words }>(board, rules, sides, &[])
    }

    #[inline(always)]
    fn untrained<C: Cpu>(cpu: C, game: &Kalah, board: &Board) -> Score {
        HandFeatures::evaluate(cpu, game, board)
    }
}
