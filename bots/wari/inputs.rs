//! What Wari's network sees: the pits of any mancala game, and each side's captures, needs, seeds,
//! moves in hand and aims.

use ludus::eval::score::Score;
use ludus::eval::{Encoder, Features, Inputs, Shape};
use ludus::games::mancala::{Board, PITS, Row};
use ludus::games::wari::{SEEDS, Wari};
use ludus::simd::Cpu;

use crate::evaluation::HandFeatures;
use crate::mancala::inputs::{self as pits, pit_flags};
use crate::moves_in_hand::moves_in_hand;

/// For a capture of so many seeds, one of four flags, or none.
const SIZE_FLAGS: [u8; 9] = [0, 0, 1, 2, 2, 4, 4, 4, 8];

/// The seeds that the mover still needs, what each of its pits would capture, and the greatest and
/// the number of those captures.
#[inline(always)]
fn side_words(board: &Board) -> [u64; 3] {
    let (mut sizes, mut greatest, mut count) = (0, 0, 0);
    for pit in 0..PITS {
        let seeds = Wari::haul(board, pit);
        sizes |= u64::from(SIZE_FLAGS[seeds.min(8) as usize]) << (4 * pit);
        greatest = greatest.max(seeds);
        count += u32::from(seeds > 0);
    }
    [pits::needed(SEEDS, board), sizes, 1 << greatest | 1 << (21 + count.min(3))]
}

/// The opposing pits in which a move ends: those that have seeds, and then the empty ones, which
/// the opponent cannot safely sow.
#[inline(always)]
fn aims(board: &Board) -> u64 {
    let mut landings = 0;
    for pit in 0..PITS {
        landings |= Wari::landing(board, pit).0;
    }
    let (landings, occupied) = (pit_flags(Row(landings), 1), pit_flags(board.other, 1));
    landings & occupied | (landings & !occupied) << PITS
}

pub struct WariEncoder;

impl Encoder for WariEncoder {
    type Game = Wari;

    const SHAPE: Shape = Shape { words: pits::SHAPE.words + 5, ..pits::SHAPE };

    #[inline(always)]
    fn inputs<C: Cpu>(_: C, game: &Wari, board: &Board) -> Inputs {
        let sides = [side_words(board), side_words(&board.passed_on())];
        let (own, other) = (moves_in_hand(board.own), moves_in_hand(board.other));
        let more = [
            1 << own.min(12) | 1 << (13 + other.min(12)),
            1 << (12 + own).saturating_sub(other).min(24),
            1 << board.own.seeds_in_play().min(25),
            1 << board.other.seeds_in_play().min(25),
            aims(board) | aims(&board.passed_on()) << (2 * PITS),
        ];
        pits::inputs::<{ Self::SHAPE.words }>(board, (*game == Wari::Awari).into(), sides, &more)
    }

    #[inline(always)]
    fn untrained<C: Cpu>(cpu: C, game: &Wari, board: &Board) -> Score {
        HandFeatures::evaluate(cpu, game, board)
    }
}
