//! What the Amazons policy sees of a step: the surroundings of the square that it leaves, and of
//! the one that it takes, and the rays that it opens and cuts. A step must cost far less than an
//! evaluation, so the races are run once for all.

use ludus::game::bits::Bits;
use ludus::game::{Game, Step};
use ludus::games::amazons::rays::{SQUARES, queen_reach};
use ludus::games::amazons::{Amazons, Board, arrow_step, queen_step};
use ludus::simd::Cpu;

use crate::evaluation::liberties;
use crate::input_ranges::firsts;
use crate::plane::{CENTRE, PATTERNS, Plane};
use crate::survey::Survey;
use crate::team::crowd;

/// The different values of each input, for the origin and then for the target.
const ORIGIN: [usize; 3] = [PATTERNS, PATTERNS, 33 * 16];
const TARGET: [usize; 7] = [SQUARES, PATTERNS, PATTERNS, PATTERNS, PATTERNS, 33 * 9, 6 * 8 * 8];

const ORIGIN_FIRSTS: ([usize; ORIGIN.len()], usize) = firsts(ORIGIN, 0);
const TARGET_FIRSTS: ([usize; TARGET.len()], usize) = firsts(TARGET, ORIGIN_FIRSTS.1);
/// Queen steps have the first half of those inputs, and arrows the second.
const LOCAL_INPUTS: usize = 2 * TARGET_FIRSTS.1;
/// Those about rays follow: three for a queen step, and three for an arrow.
const RAYS: [usize; 6] = [16 * 8, 16 * 8, 12 * 8, 16 * 8, PATTERNS, PATTERNS];
const RAY_FIRSTS: ([usize; RAYS.len()], usize) = firsts(RAYS, LOCAL_INPUTS);
/// Those about company come last, again in two halves: two for the origin, and one for the target.
const COMPANY: [usize; 3] = [9 * 9 * 6, 13 * 13, PATTERNS];
const COMPANY_FIRSTS: ([usize; COMPANY.len()], usize) = firsts(COMPANY, 0);
pub const INPUTS: usize = RAY_FIRSTS.1 + 2 * COMPANY_FIRSTS.1;
/// Where they are among the inputs of a step.
const COMPANY_PLACE: usize = ORIGIN.len() + TARGET.len() + RAYS.len() / 2;

#[inline(always)]
pub fn visit_steps<C: Cpu>(
    cpu: C,
    game: &Amazons,
    board: &Board,
    mut visit: impl FnMut(Step, &[u16]),
) {
    let survey = Survey::new(cpu, board);
    let Survey { kings, queens, .. } = &survey;
    let (other, other_first) = (Plane::new(board.other), Plane::new(queens.first[1]));
    let (contested, other_nearer) = (Plane::new(kings.reached[1]), Plane::new(kings.nearer[1]));
    let not_own = Plane::new(board.empty & !queens.nearer[0]);
    let stage = (board.empty.count() * 8 / (game.size() * game.size())).min(7);
    let is_arrow = game.is_mid_move(board);
    let first = if is_arrow { LOCAL_INPUTS / 2 } else { 0 };
    // For each side, two bits count the squares beyond its ground that a piece would cut off.
    let [one, two, three] = survey.gates(cpu, board);
    let cuts = [one[0] ^ two[0] ^ three[0], two[0], one[1] ^ two[1] ^ three[1], two[1]];
    let (cuts, other_gates) = (cuts.map(Plane::new), Plane::new(one[1]));
    let (mut once, mut twice) = (0, 0);
    for from in if is_arrow { 0 } else { board.own }.cells() {
        let reach = queen_reach(from, board.empty);
        (once, twice) = (once | reach, twice | once & reach);
    }
    let guarded = Plane::new(kings.reached[1] & queens.nearer[0]);
    let company_firsts =
        COMPANY_FIRSTS.0.map(|it| RAY_FIRSTS.1 + usize::from(is_arrow) * COMPANY_FIRSTS.1 + it);
    let mut inputs = [0; COMPANY_PLACE + COMPANY.len()];
    for from in board.shooter.map_or(board.own, |square| u128::bit(square.into())).cells() {
        let vacated = if is_arrow { 0 } else { u128::bit(from) };
        let (empty, friends) = (Plane::new(board.empty | vacated), Plane::new(board.own ^ vacated));
        let room = liberties(contested.around(from));
        let origin = [
            empty.pattern(from),
            not_own.pattern(from),
            room * 16 + stage * 2 + u32::from(game.size() == 10),
        ];
        for (at, value) in origin.into_iter().enumerate() {
            inputs[at] = (first + ORIGIN_FIRSTS.0[at] + value as usize) as u16;
        }
        let crowds = crowd(friends.near(from), other.near(from)) * 9
            + crowd(friends.adjacent(from), other.adjacent(from));
        let company = [
            crowds * 6 + other_first.adjacent(from).min(5),
            guarded.near(from).div_ceil(2) * 13 + not_own.near(from).div_ceil(2),
        ];
        for (at, value) in company.into_iter().enumerate() {
            inputs[COMPANY_PLACE + at] = (company_firsts[at] + value as usize) as u16;
        }
        let reach = queen_reach(from, board.empty);
        let unguarded = kings.reached[1] & (!once | reach & !twice);
        let given_up = ((reach & unguarded).count() / 2).min(7);
        for to in reach.cells() {
            let company = friends.near(to).min(2) * 2 + u32::from(other.near(to) > 1);
            let target = [
                to,
                empty.pattern(to),
                other_first.pattern(to),
                other.pattern(to),
                other_nearer.pattern(to),
                liberties(contested.around(to)) * 9 + room / 4,
                company * 64
                    + (other_nearer.near(to) / 3).min(7) * 8
                    + (not_own.near(to) / 3).min(7),
            ];
            for (at, value) in target.into_iter().enumerate() {
                inputs[ORIGIN.len() + at] = (first + TARGET_FIRSTS.0[at] + value as usize) as u16;
            }
            let cut =
                cuts.iter().fold(0, |bits, it| bits << 1 | (it.around(to) >> CENTRE) as u32 & 1);
            let rays = if is_arrow {
                [cut * 8 + stage, other_gates.pattern(to), not_own.pattern(to)]
            } else {
                let view = queen_reach(to, board.empty | vacated);
                let (guarded, invaded) = (view & unguarded, view & queens.nearer[1]);
                [
                    cut * 8 + stage,
                    guarded.count().min(15) * 8 + given_up,
                    invaded.count().min(11) * 8 + stage,
                ]
            };
            for (at, value) in rays.into_iter().enumerate() {
                let first = RAY_FIRSTS.0[3 * usize::from(is_arrow) + at];
                inputs[ORIGIN.len() + TARGET.len() + at] = (first + value as usize) as u16;
            }
            inputs[COMPANY_PLACE + 2] = (company_firsts[2] + friends.pattern(to) as usize) as u16;
            visit(if is_arrow { arrow_step(to) } else { queen_step(from, to) }, &inputs);
        }
    }
}
