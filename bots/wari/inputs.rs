//! What Wari's network sees: the pits of any mancala game, and each side's captures and needs.

use ludus::eval::score::Score;
use ludus::eval::{Encoder, Features, Inputs, Shape};
use ludus::games::mancala::{Board, PITS};
use ludus::games::wari::{SEEDS, Wari};
use ludus::simd::Cpu;

use crate::evaluation::HandFeatures;
use crate::mancala::inputs as pits;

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

pub struct WariEncoder;

impl Encoder for WariEncoder {
    type Game = Wari;

    const SHAPE: Shape = pits::SHAPE;

    #[inline(always)]
    fn inputs<C: Cpu>(_: C, game: &Wari, board: &Board) -> Inputs {
        let sides = [side_words(board), side_words(&board.passed_on())];
        pits::inputs(board, (*game == Wari::Awari).into(), sides)
    }

    #[inline(always)]
    fn untrained<C: Cpu>(cpu: C, game: &Wari, board: &Board) -> Score {
        HandFeatures::evaluate(cpu, game, board)
    }
}
