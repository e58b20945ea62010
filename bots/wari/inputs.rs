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

/// For each pit and its seeds, a bit for the opposing pit in which the last of them falls, if any.
static LANDINGS: [[u8; 64]; PITS as usize] = {
    const LAP: usize = 2 * PITS as usize - 1;
    let (mut landings, mut index) = ([[0; 64]; PITS as usize], 0);
    while index < 64 * PITS as usize {
        let (pit, seeds) = (index / 64, index % 64);
        if seeds > 0 {
            let last = pit + 1 + (seeds - 1) % LAP;
            landings[pit][seeds] = (1_u32 << last >> PITS) as u8 & 0x3f;
        }
        index += 1;
    }
    landings
};

/// The opposing pits in which a move ends: those that have seeds, and then the empty ones, which
/// the opponent cannot safely sow.
#[inline(always)]
fn aims(row: Row, opposing: Row) -> u64 {
    let mut landings = 0;
    for pit in 0..PITS {
        landings |= u64::from(LANDINGS[pit as usize][row.seeds(pit) as usize % 64]);
    }
    let occupied = pit_flags(opposing, 1);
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
            aims(board.own, board.other) | aims(board.other, board.own) << (2 * PITS),
        ];
        pits::inputs::<{ Self::SHAPE.words }>(board, (*game == Wari::Awari).into(), sides, &more)
    }

    #[inline(always)]
    fn untrained<C: Cpu>(cpu: C, game: &Wari, board: &Board) -> Score {
        HandFeatures::evaluate(cpu, game, board)
    }
}
