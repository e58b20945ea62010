//! Delta's knowledge: a slide adds two stones to a line, and a side with no slide has lost.

use ludus::bits::{Bits, has_four, open_lines};
use ludus::cpu::{Cpu, Portable};
use ludus::game::{Game, Step};
use ludus::games::delta::{DIRECTIONS, Delta, Stones, for_each_slide};
use ludus::score::{Score, WIN, win_in};
use ludus::search::alphabeta::{Selectivity, Strategy};

const SIDE_FEATURES: usize = 5;
/// The nine cells that are not on the edge.
const INNER: u32 = 0o16_16_16_00;
/// The plies past the horizon in which threats are still answered; they can go on for ever.
const THREAT_PLIES: i32 = 4;

#[derive(Default)]
pub struct DeltaStrategy;

/// Whether one slide makes four. With nine stones there is always a spare one to lift.
#[inline(always)]
pub fn can_win(stones: u32, empty: u32) -> bool {
    let mut wanted = 0;
    for direction in DIRECTIONS {
        let lines = open_lines(stones, empty, direction).1;
        let pairs = lines | lines << direction;
        wanted |= pairs | pairs << (2 * direction);
    }
    let mut wins = false;
    if wanted != 0 {
        for_each_slide(
            stones,
            empty,
            #[inline(always)]
            |slide| {
                let arrivals = u32::bit(slide.to) | u32::bit(slide.drop);
                wins |= arrivals & wanted != 0
                    && has_four(stones ^ u32::bit(slide.from) | arrivals, DIRECTIONS);
            },
        );
    }
    wins
}

#[inline(always)]
fn side_features(stones: u32, empty: u32) -> [i32; SIDE_FEATURES] {
    let (mut slides, mut lines, mut lines_of_two) = (0, 0, 0);
    for direction in DIRECTIONS {
        let up = (stones << direction & empty) << direction & empty;
        let down = (stones >> direction & empty) >> direction & empty;
        slides += (up.count() + down.count()) as i32;
        let (open, with_two) = open_lines(stones, empty, direction);
        lines += open.count() as i32;
        lines_of_two += with_two.count() as i32;
    }
    // The last few slides matter most.
    [slides, slides.min(4), lines, lines_of_two, (stones & INNER).count() as i32]
}

impl Strategy for DeltaStrategy {
    type Game = Delta;

    const SELECTIVITY: Selectivity =
        Selectivity { reduction_percent: 50, aspiration: 25, ..Selectivity::SAFE };
    const BENCH_DEPTH: u32 = 12;
    const WEIGHTS: &[i32] = &include!("weights.in") as &[i32; 2 * SIDE_FEATURES + 1];

    #[inline(always)]
    fn features<C: Cpu>(_: C, _: &Delta, stones: &Stones, mut visit: impl FnMut(usize, i32)) {
        let (own, other) = (
            side_features(stones.own, stones.empty()),
            side_features(stones.other, stones.empty()),
        );
        for index in 0..SIDE_FEATURES {
            visit(index, own[index]);
            visit(SIDE_FEATURES + index, -other[index]);
        }
        visit(2 * SIDE_FEATURES, 1);
    }

    fn moves_left(_: &Delta, _: &Stones) -> u32 {
        12
    }

    #[inline(always)]
    fn bounds(_: &Delta, stones: &Stones) -> (Score, Score) {
        if can_win(stones.own, stones.empty()) { (win_in(1), win_in(1)) } else { (-WIN, WIN) }
    }

    #[inline(always)]
    fn priority(game: &Delta, stones: &Stones, step: Step) -> i32 {
        (-20 * Self::evaluate(Portable, game, &game.play(stones, step))).clamp(-20_000, 5000)
    }

    #[inline(always)]
    fn is_threatened(_: &Delta, stones: &Stones, beyond: i32) -> bool {
        beyond < THREAT_PLIES && can_win(stones.other, stones.empty())
    }
}
