//! What Ultimate's network sees: each small board, the large board and its lines, the mover's
//! choice, and where moves lead.

use ludus::eval::score::Score;
use ludus::eval::{Encoder, Features, Inputs, Shape};
use ludus::game::Step;
use ludus::game::bits::Bits;
use ludus::games::ultimate::{Boards, Ultimate, completions};
use ludus::simd::Cpu;

use crate::chances::{PATTERNS, pattern};
use crate::destinations::{CellSets, Destinations};
use crate::evaluation::HandFeatures;
use crate::lines::line_flags;
use crate::policy;
use crate::small_boards::{SMALL_BOARDS, SmallBoard};

/// The head is the small board to play in, or the last for a free choice.
const SHAPE: Shape =
    Shape { words: 19, word_bits: SmallBoard::WORD_BITS, amounts: 0, width: 256, heads: 10 };

pub struct UltimateEncoder;

impl Encoder for UltimateEncoder {
    type Game = Ultimate;

    const SHAPE: Shape = SHAPE;
    const SYMMETRIES: u32 = 8;
    const POLICY_INPUTS: usize = policy::INPUTS;

    #[inline(always)]
    fn inputs<C: Cpu>(_: C, &game: &Ultimate, boards: &Boards) -> Inputs {
        let (own, other) = (boards.mover as usize, !boards.mover as usize);
        let (table, mut words) = (&SMALL_BOARDS[..PATTERNS], [0; SHAPE.words]);
        let mut small = [SmallBoard::default(); 9];
        let (mut empty, mut winning) = (CellSets::default(), [CellSets::default(); 2]);
        let (mut winnable, mut hopeless) = ([0; 2], [0; 2]);
        for (board, small) in small.iter_mut().enumerate() {
            *small = table[pattern([boards.marks[own][board], boards.marks[other][board]])];
            words[board] = small.word();
            words[13 + board / 3] |= small.grades() << (board % 3 * SmallBoard::GRADES_BITS);
            empty.insert(board, boards.empty(board) * (boards.open >> board & 1));
            for (side, cells) in small.threats().into_iter().enumerate() {
                winning[side].insert(board, cells);
                winnable[side] |= u16::from(cells != 0) << board;
                hopeless[side] |= u16::from(small.is_hopeless()[side]) << board;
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
            let [own, other] = small[board as usize].threats();
            legal |= boards.empty(board as usize);
            decisive = [decisive[0] | own, decisive[1] | other];
        }
        let sent = Destinations::new(boards, other, winnable[1]);
        words[10] = sent.board_flags(empty, winning[0]);
        words[11] = Destinations::new(boards, own, winnable[0]).board_flags(empty, winning[1]);
        words[12] = sent.choice_flags(legal, decisive[0], decisive[1]);
        // A unit can then pair a cell with the board that it sends to, wherever the mover plays.
        words[16] = u64::from(legal) | u64::from(decisive[0]) << 9 | u64::from(decisive[1]) << 18;
        words[17] = line_flags(boards.won[own], hopeless[0], boards.open);
        words[18] = line_flags(boards.won[other], hopeless[1], boards.open);
        Inputs::new(&words, &[], target as usize)
    }

    #[inline(always)]
    fn policy_inputs<C: Cpu>(_: C, _: &Ultimate, boards: &Boards, visit: impl FnMut(Step, &[u16])) {
        policy::visit_steps(boards, visit);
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
