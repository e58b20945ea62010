//! What one side could bank in a turn, worked out for all its pits at once.

use ludus::games::kalah::Kalah;
use ludus::games::mancala::{Board, PITS, Row};

const TOP_BITS: u64 = Row::EACH_PIT << 7;
/// With so many seeds a sowing passes its own pit, and so cannot end in an empty one.
const TOO_MANY: usize = 2 * PITS as usize + 2;

/// Flags in the byte of the pit where a sowing ends: before it leaves the row, after it has been
/// round, and back in the pit that it emptied.
const AHEAD: u64 = 0x80;
const BEHIND: u64 = 0x40;
const HOME: u64 = 0x20;

/// Those flags, by the length of a row, the pit and its seeds.
static LANDINGS: [[[u64; TOO_MANY + 1]; PITS as usize]; PITS as usize] = {
    const ROW: usize = PITS as usize;
    let mut landings = [[[0; TOO_MANY + 1]; ROW]; ROW];
    let mut index = 0;
    while index < ROW * ROW * ROW {
        let (pits, from, to) = (index / ROW / ROW + 1, index / ROW % ROW, index % ROW);
        if from + pits >= ROW && to + pits >= ROW {
            let (seeds, flag) = match (to > from, to == from) {
                (true, _) => (to - from, AHEAD),
                (_, is_home) => (2 * pits + 1 + to - from, if is_home { HOME } else { BEHIND }),
            };
            landings[pits - 1][from][seeds] = flag << (8 * to);
        }
        index += 1;
    }
    landings
};

/// A turn that takes every free move, the nearest to the store first.
pub struct Turn {
    pub free_moves: u32,
    /// The most that it banks if it stops for a capture.
    pub greatest_gain: u32,
    /// For each pit, what the first move banks by a capture that ends there.
    pub first_captures: Row,
}

impl Turn {
    /// It overlooks the free moves that go right round the board.
    #[inline(always)]
    pub fn of(game: &Kalah, &Board { mut own, other, .. }: &Board) -> Turn {
        let facing = Row(other.pits().swap_bytes().rotate_right(8 * (game.pits() + 4)));
        let first_captures = captures(game, own, facing);
        let mut turn = Turn { free_moves: 0, greatest_gain: most(first_captures), first_captures };
        while let Some(top) = (Row(own.0 ^ Row::TO_LEAVE).occupied() ^ TOP_BITS).checked_ilog2() {
            own = Row((own.0 & !(0xff << (top - 7))) + Row(Row::EACH_PIT << (top + 1)).pits());
            turn.free_moves += 1;
            let gain = turn.free_moves + most(captures(game, own, facing));
            turn.greatest_gain = turn.greatest_gain.max(gain);
        }
        turn
    }
}

/// For each pit, what the best capture that ends there banks. `facing` has the seeds opposite.
#[inline(always)]
fn captures(game: &Kalah, own: Row, facing: Row) -> Row {
    let mut landings = 0;
    for (pit, by_seeds) in LANDINGS[game.pits() as usize - 1].iter().enumerate() {
        landings |= by_seeds[(own.seeds(pit as u32) as usize).min(TOO_MANY)];
    }
    let empty = own.occupied() ^ TOP_BITS;
    let worthwhile = if game.empty_capture() { TOP_BITS } else { facing.occupied() };
    let after_lap = (landings << 1 & empty | landings << 2) & TOP_BITS;
    let ends = landings & empty & worthwhile | after_lap;
    // A lap has put a seed in the store, and one in the pit opposite.
    Row((facing.0 + Row::EACH_PIT + (after_lap >> 6)) & ((ends >> 7) * 0xff))
}

#[inline(always)]
fn most(row: Row) -> u32 {
    (0..PITS).map(|pit| row.seeds(pit)).fold(0, u32::max)
}

#[test]
fn a_turn_gains_what_the_rules_give() {
    use ludus::game::{Game, Notation, Options, Step};
    use rand::seq::IndexedRandom;
    use rand::{RngExt, SeedableRng};

    let mut random = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(1);
    for _ in 0..500 {
        let mut options = Options::new(Kalah::INFO.options);
        for name in ["Pits", "Seeds"] {
            options.set(name, &random.random_range(1..=6).to_string()).unwrap();
        }
        options.set("EmptyCapture", &random.random::<bool>().to_string()).unwrap();
        let game = Kalah::with_options(&options);
        let successors = |board: &Board| {
            let mut found = Vec::new();
            game.steps(board, |step| found.push((u32::from(step.0), game.play(board, step))));
            found
        };
        let mut board = game.start();
        while game.outcome(&board).is_none() {
            let (mut now, mut free_moves, mut greatest_gain) = (board, 0, 0);
            loop {
                let (mut free, mut best) = (None, 0);
                for (pit, next) in successors(&now) {
                    let (seeds, banked) = (now.own.seeds(pit), next.other.store());
                    if seeds == PITS - pit {
                        free = Some(game.play(&now, Step(pit as u16)));
                    } else if next.mover != now.mover && seeds <= 2 * game.pits() + 1 {
                        let sown = u32::from(seeds > PITS - pit);
                        let gain = banked - now.own.store();
                        best = best.max(if gain > sown { gain } else { 0 });
                    }
                }
                greatest_gain = greatest_gain.max(free_moves + best);
                let Some(next) = free else { break };
                (now, free_moves) = (next, free_moves + 1);
            }
            let turn = Turn::of(&game, &board);
            assert_eq!((turn.free_moves, turn.greatest_gain), (free_moves, greatest_gain));
            board = successors(&board).choose(&mut random).unwrap().1;
        }
    }
}
