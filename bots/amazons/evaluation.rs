//! Jens Lieberum's terms: territory by queen and king distance, a graded version of each, and a
//! penalty on cramped amazons, weighed by how much of the board is still contested.

use ludus::bits::Bits;
use ludus::cpu::Cpu;
use ludus::games::amazons::Board;
use ludus::games::amazons::rays::STRIDE;

use crate::distances::{king_race, queen_race};

const TERMS: usize = 9;
/// Each term has a weight at this many degrees of contest, and is interpolated between them.
const KNOTS: usize = 4;
const KNOT_SPACING: i32 = 8;
pub const FEATURES: usize = TERMS * KNOTS;

#[inline(always)]
pub fn features<C: Cpu>(cpu: C, board: &Board, mut visit: impl FnMut(usize, i32)) {
    let kings = king_race(board);
    let [own_region, other_region] = kings.reached;
    let queens = queen_race(cpu, board, own_region | other_region);
    let shared = own_region & other_region;
    let tied = (shared & !(queens.nearer[0] | queens.nearer[1])).count() as i32;
    let is_open = i32::from(shared != 0);
    let terms: [i32; TERMS] = [
        queens.territory(),
        // Graded terms would reward something other than room once the sides are walled off.
        is_open * kings.territory(),
        is_open * queens.lead,
        is_open * kings.lead,
        // A square that both reach together leans to the side that moves first.
        tied,
        is_open * (cramp(board.other, own_region) - cramp(board.own, other_region)),
        // Squares that only one side can ever reach are safer than those it is merely nearer to.
        own_region.count() as i32 - other_region.count() as i32,
        is_open,
        1,
    ];

    let contest =
        ((shared.count() as i32 + 3 * tied) / 8).min(KNOT_SPACING * (KNOTS as i32 - 1) - 1);
    let (knot, past_knot) = ((contest / KNOT_SPACING) as usize, contest % KNOT_SPACING);
    for (term, amount) in terms.into_iter().enumerate() {
        visit(knot * TERMS + term, amount * (KNOT_SPACING - past_knot));
        visit((knot + 1) * TERMS + term, amount * past_knot);
    }
}

/// How near `amazons` are to being shut out of the squares that the opponent can reach.
#[inline(always)]
fn cramp(amazons: u128, contested: u128) -> i32 {
    amazons.cells().map(|square| penalty(square, contested)).sum()
}

/// How near an amazon is to being shut out of some squares.
#[inline(always)]
pub fn penalty(square: u32, squares: u128) -> i32 {
    /// Two ranks and two files from the corner, a word holds all squares within two steps.
    const CENTRE: u32 = 2 * STRIDE + 2;
    let widen = |squares: u64| {
        let wide = squares | squares << 1 | squares >> 1;
        wide | wide << STRIDE | wide >> STRIDE
    };
    let around = match square.checked_sub(CENTRE) {
        Some(corner) => (squares >> corner) as u64,
        None => (squares as u64) << (CENTRE - square),
    };
    let neighbours = widen(1 << CENTRE) & around;
    let liberties = neighbours.count() + (widen(neighbours) & around).count();
    PENALTIES[liberties as usize].into()
}

/// By liberties: twice the free neighbours, plus the squares one step further. The last few
/// liberties matter most.
static PENALTIES: [u8; 33] = {
    let mut penalties = [0; 33];
    let mut liberties = 0;
    while liberties < penalties.len() {
        penalties[liberties] = (600 / (liberties + 8)) as u8;
        liberties += 1;
    }
    penalties
};
