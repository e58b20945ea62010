//! What Ultimate's network sees: a word for each small board, one for the large board, and three
//! on where moves lead.

use std::sync::LazyLock;

use ludus::eval::score::Score;
use ludus::eval::{Encoder, Features, Inputs, Shape};
use ludus::game::bits::Bits;
use ludus::games::ultimate::{Boards, LINES, NINE, Ultimate, completions};
use ludus::simd::Cpu;

use crate::chances::{CHANCES, PATTERNS, pattern};
use crate::destinations::{CellSets, Destinations};
use crate::evaluation::HandFeatures;

/// A side's marks, the cells that would win the board for it, and five flags.
const SIDE_BITS: usize = 23;

/// The head is the small board to play in, or the last for a free choice.
const SHAPE: Shape =
    Shape { words: 13, word_bits: 2 * SIDE_BITS, amounts: 0, width: 256, heads: 10 };

/// The word for each pattern of the mover's and the opponent's marks.
pub static SMALL_BOARDS: LazyLock<Vec<u64>> = LazyLock::new(|| {
    let mut words = vec![0; PATTERNS];
    for own in 0..=NINE {
        for other in (0..=NINE).filter(|other| own & other == 0) {
            words[pattern([own, other])] =
                side_bits(own, other) | side_bits(other, own) << SIDE_BITS;
        }
    }
    words
});

fn side_bits(own: u16, other: u16) -> u64 {
    let has_line = |marks: u16| LINES.iter().any(|line| line & !marks == 0);
    let empty = NINE ^ own ^ other;
    let is_closed = has_line(own) || has_line(other) || empty == 0;
    // The marks in a closed board no longer matter.
    let (marks, winning) = if is_closed { (0, 0) } else { (own, completions(own) & empty) };
    let chance = CHANCES.of([own, other])[0];
    let flags = [has_line(own), winning != 0, chance == 0, chance < 70, chance > 150];
    let flags = flags.into_iter().fold(0, |bits, flag| bits << 1 | u64::from(flag));
    u64::from(marks) | u64::from(winning) << 9 | flags << 18
}

/// The cells that win a small board for the mover and for the opponent, from its word.
#[inline(always)]
fn threats_in(word: u64) -> [u16; 2] {
    [(word >> 9) as u16 & NINE, (word >> (9 + SIDE_BITS)) as u16 & NINE]
}

pub struct UltimateEncoder;

impl Encoder for UltimateEncoder {
    type Game = Ultimate;

    const SHAPE: Shape = SHAPE;
    const SYMMETRIES: u32 = 8;

    #[inline(always)]
    fn inputs<C: Cpu>(_: C, &game: &Ultimate, boards: &Boards) -> Inputs {
        let (own, other) = (boards.mover as usize, !boards.mover as usize);
        let (table, mut words) = (&SMALL_BOARDS[..PATTERNS], [0; SHAPE.words]);
        let (mut empty, mut winning) = (CellSets::default(), [CellSets::default(); 2]);
        let mut winnable = [0; 2];
        for (board, word) in words[..9].iter_mut().enumerate() {
            *word = table[pattern([boards.marks[own][board], boards.marks[other][board]])];
            empty.insert(board, boards.empty(board) * (boards.open >> board & 1));
            for (side, cells) in threats_in(*word).into_iter().enumerate() {
                winning[side].insert(board, cells);
                winnable[side] |= u16::from(cells != 0) << board;
            }
        }
        let target = if boards.allowed.has_several() { 9 } else { boards.allowed.first() };
        let deciding = |side: usize| u64::from(completions(boards.won[side]) & boards.open);
        words[9] = deciding(own)
            | deciding(other) << 9
            | 1 << (18 + target)
            | u64::from(game == Ultimate::Standard) << 28;

        let (mut legal, mut decisive) = (0, [0; 2]);
        for board in boards.allowed.cells() {
            let [own, other] = threats_in(words[board as usize]);
            legal |= boards.empty(board as usize);
            decisive = [decisive[0] | own, decisive[1] | other];
        }
        let sent = Destinations::new(boards, other, winnable[1]);
        words[10] = sent.board_flags(empty, winning[0]);
        words[11] = Destinations::new(boards, own, winnable[0]).board_flags(empty, winning[1]);
        words[12] = sent.choice_flags(legal, decisive[0], decisive[1]);
        Inputs::new(&words, &[], target as usize)
    }

    #[inline(always)]
    fn mirrored(_: &Ultimate, boards: &Boards, symmetry: u32) -> Boards {
        let turn = |cells: u16| TURNED[symmetry as usize][usize::from(cells)];
        let mut image = *boards;
        for board in 0..9 {
            let target = turn(1 << board).first() as usize;
            for side in 0..2 {
                image.marks[side][target] = turn(boards.marks[side][board]);
            }
        }
        (image.won, image.open) = (boards.won.map(turn), turn(boards.open));
        image.allowed = turn(boards.allowed);
        image
    }

    #[inline(always)]
    fn untrained<C: Cpu>(cpu: C, game: &Ultimate, boards: &Boards) -> Score {
        HandFeatures::evaluate(cpu, game, boards)
    }
}

/// For each symmetry, where each set of a 3x3 board's cells goes.
static TURNED: [[u16; 512]; 8] = {
    let mut turned = [[0; 512]; 8];
    let mut index = 0;
    while index < 8 * 512 * 9 {
        let (symmetry, cells, cell) = (index / 9 / 512, index / 9 % 512, index % 9);
        let file = if symmetry & 1 == 0 { cell % 3 } else { 2 - cell % 3 };
        let rank = if symmetry & 2 == 0 { cell / 3 } else { 2 - cell / 3 };
        let image = if symmetry & 4 == 0 { 3 * rank + file } else { 3 * file + rank };
        turned[symmetry][cells] |= (cells as u16 >> cell & 1) << image;
        index += 1;
    }
    turned
};

#[test]
fn symmetries_keep_the_game() {
    crate::symmetry_check::check::<UltimateEncoder>(&Ultimate::CodinGame);
}
