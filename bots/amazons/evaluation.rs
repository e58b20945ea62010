//! Jens Lieberum's evaluation: territory by queen and king distance, a graded version of each, and
//! a penalty on cramped amazons, weighed by how much of the board is still contested.

use ludus::bits::Bits;
use ludus::cpu::Cpu;
use ludus::games::amazons::Board;
use ludus::games::amazons::rays::STRIDE;
use ludus::score::Score;

use crate::distances::{king_race, queen_race};

/// The contest at which the opening weights apply in full.
const FULL_CONTEST: i32 = 160;

/// Each term's weight with nothing contested, and at [`FULL_CONTEST`].
const QUEEN_TERRITORY: [i32; 2] = [100, 35];
const KING_TERRITORY: [i32; 2] = [0, 30];
const QUEEN_LEAD: [i32; 2] = [0, 4];
const KING_LEAD: [i32; 2] = [0, 5];
/// A square that both reach together leans to the side that moves first.
const TIED_SQUARE: [i32; 2] = [20, 7];
const CRAMP: [i32; 2] = [0, 10];

#[inline(always)]
pub fn evaluate<C: Cpu>(cpu: C, board: &Board) -> Score {
    let kings = king_race(board);
    let [own_region, other_region] = kings.reached;
    let queens = queen_race(cpu, board, own_region | other_region);
    let shared = own_region & other_region;
    let tied = (shared & !(queens.nearer[0] | queens.nearer[1])).count() as i32;
    let contest = (shared.count() as i32 + 3 * tied).min(FULL_CONTEST);
    let weight = |[settled, open]: [i32; 2]| settled * (FULL_CONTEST - contest) + open * contest;

    let weighed = weight(QUEEN_TERRITORY) * queens.territory()
        + weight(KING_TERRITORY) * kings.territory()
        + weight(QUEEN_LEAD) * queens.lead
        + weight(KING_LEAD) * kings.lead
        + weight(TIED_SQUARE) * tied
        + weight(CRAMP) * (cramp(board.other, own_region) - cramp(board.own, other_region));
    // With equal room and nothing to fight for, the side to move runs out first.
    weighed / FULL_CONTEST - if shared == 0 { 50 } else { 0 }
}

/// How near `amazons` are to being shut out of the squares that the opponent can reach.
#[inline(always)]
fn cramp(amazons: u128, contested: u128) -> i32 {
    /// Two ranks and two files from the corner, a word holds all squares within two steps.
    const CENTRE: u32 = 2 * STRIDE + 2;
    /// By liberties: twice the free neighbours, plus the squares one step further.
    const PENALTIES: [u8; 33] = {
        let mut penalties = [0; 33];
        let mut liberties = 0;
        while liberties < penalties.len() {
            penalties[liberties] = (400 / (liberties + 5)) as u8;
            liberties += 1;
        }
        penalties
    };
    let widen = |squares: u64| {
        let wide = squares | squares << 1 | squares >> 1;
        wide | wide << STRIDE | wide >> STRIDE
    };
    let mut total = 0;
    for square in amazons.cells() {
        let around = match square.checked_sub(CENTRE) {
            Some(corner) => (contested >> corner) as u64,
            None => (contested as u64) << (CENTRE - square),
        };
        let neighbours = widen(1 << CENTRE) & around;
        let liberties = neighbours.count() + (widen(neighbours) & around).count();
        total += i32::from(PENALTIES[liberties as usize]);
    }
    total
}
