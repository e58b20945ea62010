//! What the Amazons network sees: where the amazons stand, how cramped each is, and counts from
//! the races of both sides to every square.

use ludus::bits::Bits;
use ludus::cpu::Cpu;
use ludus::games::amazons::rays::{STRIDE, neighbourhood, queen_reach};
use ludus::games::amazons::{Amazons, Board};
use ludus::network::{Inputs, Shape};

use crate::distances::{king_race, queen_race};
use crate::evaluation::penalty;

const HALF_BOARD: u32 = 5 * STRIDE;

/// Each degree of contest has a head for whole moves, and one for an arrow that is still to come.
pub const SHAPE: Shape =
    Shape { words: 5, word_bits: HALF_BOARD as usize, amounts: 28, width: 64, heads: 8 };

/// The penalties of four amazons, the least first.
#[inline(always)]
fn penalties(mut amazons: u128, contested: u128) -> [i32; 4] {
    let mut found = [0; 4];
    for slot in &mut found {
        *slot = penalty(amazons.first() % u128::BITS, contested) / 2 - 18;
        amazons &= amazons.wrapping_sub(1);
    }
    for (low, high) in [(0, 1), (2, 3), (0, 2), (1, 3), (1, 2)] {
        (found[low], found[high]) = (found[low].min(found[high]), found[low].max(found[high]));
    }
    found
}

#[inline(always)]
pub fn of<C: Cpu>(cpu: C, game: Amazons, board: &Board) -> Inputs {
    let count = |squares: u128| squares.count() as i32;
    let lead = |[own, other]: [u128; 2]| count(own) - count(other);
    let kings = king_race(board);
    let [own_region, other_region] = kings.reached;
    let queens = queen_race(cpu, board, own_region | other_region);
    let ([own_nearer, other_nearer], [own_first, other_first]) = (queens.nearer, queens.first);
    let shared = own_region & other_region;
    let tied = shared & !(own_nearer | other_nearer);
    let own = penalties(board.own, other_region);
    let other = penalties(board.other, own_region);
    let in_range = board.shooter.map_or(0, |square| queen_reach(square.into(), board.empty));
    let amounts: [i32; SHAPE.amounts] = [
        queens.territory(),
        kings.territory(),
        queens.lead / 4,
        kings.lead / 4,
        lead(kings.reached),
        count(tied) / 2,
        count(shared) / 4,
        count(own_first) / 2 - 10,
        count(other_first) / 2 - 10,
        count(own_first & !other_first) - count(other_first & !own_first),
        // Squares that are a side's by both measures are the safest, and those at a border least so.
        lead([own_nearer & kings.nearer[0], other_nearer & kings.nearer[1]]),
        count(own_nearer & !neighbourhood(other_nearer | tied)) / 2,
        count(other_nearer & !neighbourhood(own_nearer | tied)) / 2,
        count(own_first & kings.nearer[1]),
        count(other_first & kings.nearer[0]),
        count(own_first & neighbourhood(board.other)),
        count(other_first & neighbourhood(board.own)),
        count(in_range & other_first),
        count(in_range & neighbourhood(board.other)),
        count(in_range & kings.nearer[1]),
        own[0],
        own[1],
        own[2],
        own[3],
        other[0],
        other[1],
        other[2],
        other[3],
    ];

    let half =
        |squares: u128, half: u32| (squares >> (half * HALF_BOARD)) as u64 % (1 << HALF_BOARD);
    let flags = 1 << (game.size() / 2) | u64::from(shared == 0) | u64::from(tied.count() % 2) << 1;
    let words =
        [half(board.own, 0), half(board.own, 1), half(board.other, 0), half(board.other, 1), flags];
    let contest = ((shared.count() + 3 * tied.count() + 36) / 48).min(3) as usize;
    Inputs::new(&words, &amounts, 2 * contest + usize::from(board.shooter.is_some()))
}

#[inline(always)]
pub fn mirrored(game: Amazons, board: &Board, symmetry: u32) -> Board {
    let flip =
        |line: u32, bit: u32| if symmetry & bit == 0 { line } else { game.size() - 1 - line };
    let turn = |square: u32| {
        let (file, rank) = (flip(square % STRIDE, 1), flip(square / STRIDE, 2));
        if symmetry & 4 == 0 { STRIDE * rank + file } else { STRIDE * file + rank }
    };
    let mut image = *board;
    [image.own, image.other, image.empty] = [board.own, board.other, board.empty]
        .map(|squares| squares.cells().map(|square| u128::bit(turn(square))).sum());
    image.shooter = board.shooter.map(|square| turn(square.into()) as u8);
    image
}
