//! Jens Lieberum's terms: territory by queen and king distance, a graded version of each, and a
//! penalty on cramped amazons, weighed by how much of the board is still contested.

use ludus::eval::Features;
use ludus::game::bits::Bits;
use ludus::games::amazons::rays::STRIDE;
use ludus::games::amazons::{Amazons, Board};
use ludus::simd::Cpu;

use crate::plane::{CENTRE, Plane};
use crate::survey::Survey;

const TERMS: usize = 9;
/// Each term has a weight at this many degrees of contest, and is interpolated between them.
const KNOTS: usize = 4;
const KNOT_SPACING: i32 = 8;

#[derive(Default)]
pub struct HandFeatures;

impl Features for HandFeatures {
    type Game = Amazons;

    const WEIGHTS: &[i32] = &include!("weights.in") as &[i32; TERMS * KNOTS];

    #[inline(always)]
    fn features<C: Cpu>(cpu: C, _: &Amazons, board: &Board, mut visit: impl FnMut(usize, i32)) {
        let Survey { kings, queens, shared, tied, .. } = Survey::new(cpu, board);
        let ([own_region, other_region], tied) = (kings.reached, tied.count() as i32);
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
}

/// How near `amazons` are to being shut out of the squares that the opponent can reach.
#[inline(always)]
fn cramp(amazons: u128, contested: u128) -> i32 {
    let contested = Plane::new(contested);
    amazons.cells().map(|square| penalty(liberties(contested.around(square)))).sum()
}

/// How near an amazon with so many [`liberties`] is to being shut out.
#[inline(always)]
pub fn penalty(liberties: u32) -> i32 {
    PENALTIES[liberties as usize].into()
}

/// Twice the neighbours of [`CENTRE`] among some squares, plus those one step further: up to 32.
#[inline(always)]
pub fn liberties(around: u64) -> u32 {
    let widen = |squares: u64| {
        let wide = squares | squares << 1 | squares >> 1;
        wide | wide << STRIDE | wide >> STRIDE
    };
    let around = around & !(1 << CENTRE);
    let neighbours = widen(1 << CENTRE) & around;
    neighbours.count() + (widen(neighbours) & around).count()
}

/// By liberties, of which the last few matter most.
static PENALTIES: [u8; 33] = {
    let mut penalties = [0; 33];
    let mut liberties = 0;
    while liberties < penalties.len() {
        penalties[liberties] = (600 / (liberties + 8)) as u8;
        liberties += 1;
    }
    penalties
};
