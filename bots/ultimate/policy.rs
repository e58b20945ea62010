//! What Ultimate's policy sees of a step: what it changes in its own small board, and what awaits
//! the opponent in the one that it sends to.

use ludus::game::Step;
use ludus::game::bits::Bits;
use ludus::games::ultimate::{Boards, NINE, completions, step_at};

use crate::chances::{PATTERNS, pattern};
use crate::input_ranges::firsts;
use crate::lines::{WORTHS, Worths};
use crate::small_boards::{STANDINGS, Standing};

const RANKS: usize = Standing::COUNT;
/// The different values of each input.
const SIZES: [usize; 7] = [
    9 * 9,
    RANKS * RANKS * WORTHS,
    RANKS * RANKS * WORTHS,
    RANKS * WORTHS * 4 * 2,
    RANKS * WORTHS * WORTHS * 2,
    10 * (10 + (WORTHS + 1) * 4),
    WORTHS * WORTHS * 5 * 2 * 2,
];
const FIRSTS: ([usize; SIZES.len()], usize) = firsts(SIZES, 0);
pub const INPUTS: usize = FIRSTS.1;

#[inline(always)]
pub fn visit_steps(boards: &Boards, mut visit: impl FnMut(Step, &[u16])) {
    let sides = [boards.mover as usize, !boards.mover as usize];
    let marks = |board: usize| sides.map(|side| boards.marks[side][board]);
    let table = &STANDINGS[..PATTERNS];
    let mut standings = [[Standing::default(); 2]; 9];
    let (mut winnable, mut hopeless) = ([0; 2], [0; 2]);
    for (board, pair) in standings.iter_mut().enumerate() {
        *pair = table[pattern(marks(board))];
        for side in 0..2 {
            winnable[side] |= u16::from(pair[side].can_win_at_once()) << board;
            hopeless[side] |= u16::from(pair[side] == Standing::HOPELESS) << board;
        }
    }
    let won = sides.map(|side| boards.won[side]);
    let worths = [Worths::new(won[0], hopeless[0]), Worths::new(won[1], hopeless[1])];
    let lead = (2 + won[0].count()).saturating_sub(won[1].count()).min(4) as usize;
    let is_free = usize::from(boards.allowed.has_several());

    for home in boards.allowed.cells() {
        let (before, [own, other]) = (standings[home as usize], marks(home as usize));
        let stakes = [worths[0].of(home), worths[1].of(home)];
        let change = |side: usize, after: [Standing; 2]| {
            (before[side].rank() * RANKS + after[side].rank()) * WORTHS + stakes[side]
        };
        let empty_home = boards.empty(home as usize);
        for cell in empty_home.cells() {
            let after = table[pattern([own | u16::bit(cell), other])];
            let wins = after[0] == Standing::WON;
            let closes = wins || empty_home == u16::bit(cell);
            let open = boards.open ^ u16::from(closes) << home;
            let winnable = [0, 1].map(|side| {
                winnable[side] & !u16::bit(home) | u16::from(after[side].can_win_at_once()) << home
            });
            let stays = cell == home;
            let there = if stays { after } else { standings[cell as usize] };
            let [mover_marks, reply_marks] = marks(cell as usize);
            let mover_marks = mover_marks | u16::from(stays) << cell;
            let empty = (NINE ^ mover_marks ^ reply_marks) * (open >> cell & 1);
            // The replies that give neither a small board nor a free choice.
            let safe = empty & open & !winnable[0];
            let sent = [worths[0].of(cell), worths[1].of(cell)];
            let choice = if empty == 0 {
                10 + worths[1].best_among(winnable[1]) * 4 + winnable[1].count().min(3) as usize
            } else {
                empty.count() as usize
            };
            let values = [
                (home * 9 + cell) as usize,
                change(0, after),
                change(1, after),
                ((there[1].rank() * WORTHS + sent[1]) * 4 + safe.count().min(3) as usize) * 2
                    + usize::from(completions(reply_marks) & safe != 0),
                ((there[0].rank() * WORTHS + sent[0]) * WORTHS + sent[1]) * 2
                    + usize::from(completions(mover_marks) & safe != 0),
                choice * 10 + open.count() as usize,
                (((stakes[0] * WORTHS + stakes[1]) * 5 + lead) * 2 + usize::from(wins)) * 2
                    + is_free,
            ];
            let mut inputs = [0; SIZES.len()];
            for (index, input) in inputs.iter_mut().enumerate() {
                *input = (FIRSTS.0[index] + values[index]) as u16;
            }
            visit(step_at(home, cell), &inputs);
        }
    }
}

#[test]
fn every_legal_step_is_rated_by_inputs_within_their_own_ranges() {
    use ludus::game::{Game, GameState};
    use ludus::games::ultimate::Ultimate;
    use rand::SeedableRng;
    use rand::seq::IndexedRandom;

    let mut random = rand::rngs::Xoshiro256PlusPlus::seed_from_u64(5);
    for _ in 0..200 {
        let mut state = GameState::new(Ultimate::CodinGame);
        while let Some(steps) = state.legal_moves().choose(&mut random) {
            let (mut legal, mut rated) = (Vec::new(), Vec::new());
            Ultimate::CodinGame.steps(state.position(), |step| legal.push(step));
            visit_steps(state.position(), |step, inputs| {
                rated.push(step);
                for ((&input, first), size) in inputs.iter().zip(FIRSTS.0).zip(SIZES) {
                    assert!((first..first + size).contains(&input.into()));
                }
            });
            assert_eq!(rated, legal);
            assert!(state.play(steps));
        }
    }
}
