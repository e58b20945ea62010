//! Wari's tablebase, by retrograde analysis. Values are margins over the seeds in play.
//!
//! An entry has the mover's margin if endless play splits the seeds evenly. That is exact under
//! Awari. Under Abapa a cycle's value depends on where it is entered, so there it is only a guide,
//! and the entry also has the margin that each side can force without any cycle. `CodinGame`'s
//! rules share that table, whose margin is exact there but for the limit on a game's length.

use anyhow::Result;
use ludus::game::Game;
use ludus::games::mancala::{Board, PITS, Row, visit_pits};
use ludus::games::wari::Wari;
use ludus::solve::tablebase::{TablebaseFile, filled};

use crate::mancala::index::{Index, seeds_in_play};
use crate::mancala::tablebase::{Recipe, SeedTablebase, row_lead};

pub type WariTablebase = SeedTablebase<Wari, 2>;

/// Six bits of the mover's margin, then five bits each of the seeds that the mover and its
/// opponent are sure of.
#[derive(Clone, Copy)]
pub struct Entry(u16);

impl Entry {
    #[inline(always)]
    pub fn of(table: &WariTablebase, board: &Board) -> Option<Entry> {
        table.get(board).map(|bytes| Entry(u16::from_le_bytes(bytes)))
    }

    #[inline(always)]
    pub fn margin(self) -> i32 {
        (self.0 as i16 >> 10).into()
    }

    /// The margins that the mover and its opponent can each force, whatever cycles are worth.
    fn cycle_free(self, seeds: u32) -> [i32; 2] {
        [self.0 >> 5, self.0].map(|sure| 2 * i32::from(sure & 31) - seeds as i32)
    }

    /// The margins that the mover and its opponent are each proven to get.
    pub fn proven(self, game: Wari, board: &Board) -> [i32; 2] {
        match game {
            Wari::Abapa => self.cycle_free(seeds_in_play(board)),
            Wari::Awari => [self.margin(), -self.margin()],
            // The game may end before any capture that the entry counts on.
            Wari::CodinGame => [-(seeds_in_play(board) as i32); 2],
        }
    }
}

/// What one side, the hero, can force in a position: with the move, and without it.
#[derive(Clone, Copy, Default)]
struct Node {
    moving: i8,
    waiting: i8,
    /// The opponent's moves that capture nothing and are not settled yet.
    open_moves: u8,
    is_moving_settled: bool,
}

/// Stands for `open_moves` once the value without the move is final.
const SETTLED: u8 = u8::MAX;

/// The positions with one number of seeds.
struct Level<'a> {
    game: Wari,
    index: &'a Index,
    seeds: u32,
    first: usize,
    nodes: Vec<Node>,
}

impl Level<'_> {
    /// Starts each value from the captures, which `exit` values for the mover and its opponent.
    fn begin(&mut self, exit: impl Fn(&Board) -> [i32; 2]) {
        let (game, mut nodes) = (self.game, self.nodes.iter_mut());
        self.index.for_each(self.seeds, &mut |board| {
            let (mut moving, mut waiting, mut open_moves) =
                (i32::from(i8::MIN), i32::from(i8::MAX), 0);
            if game.outcome(board).is_some() {
                moving = row_lead(board);
                waiting = -moving;
            } else {
                game.steps(board, |step| {
                    let next = game.play(board, step);
                    let taken = next.other.store() as i32;
                    if taken == 0 {
                        open_moves += 1;
                    } else {
                        let [with_move, without] = exit(&next);
                        (moving, waiting) =
                            (moving.max(taken + without), waiting.min(with_move - taken));
                    }
                });
            }
            let node = nodes.next().expect("a level has a node for each position");
            *node = Node {
                moving: moving as i8,
                waiting: waiting as i8,
                open_moves,
                is_moving_settled: false,
            };
        });
    }

    /// Settles the values above `floor`, which are `spacing` apart, from the highest down. The rest
    /// become `floor`.
    fn settle(&mut self, floor: i8, spacing: usize) {
        let (index, mut stack) = (self.index, Vec::new());
        for value in (floor + 1..=self.seeds as i8).rev().step_by(spacing) {
            let mut place = 0;
            index.for_each(self.seeds, &mut |&board| {
                let node = &mut self.nodes[place];
                place += 1;
                let is_moving = node.moving == value && !node.is_moving_settled;
                let is_waiting = node.waiting == value && node.open_moves == 0;
                if is_moving || is_waiting {
                    node.is_moving_settled |= is_moving;
                    node.open_moves = if is_waiting { SETTLED } else { node.open_moves };
                    stack.extend(is_moving.then_some((board, true)));
                    stack.extend(is_waiting.then_some((board, false)));
                    while let Some((board, is_moving)) = stack.pop() {
                        self.pass_back(&board, is_moving, value, &mut stack);
                    }
                }
            });
        }
        for node in &mut self.nodes {
            node.moving = node.moving.max(floor);
            node.waiting = if node.open_moves == SETTLED { node.waiting } else { floor };
        }
    }

    fn pass_back(
        &mut self,
        board: &Board,
        is_moving: bool,
        value: i8,
        stack: &mut Vec<(Board, bool)>,
    ) {
        for_each_earlier(self.game, board, |earlier| {
            let node = &mut self.nodes[self.index.of(earlier) - self.first];
            if is_moving {
                node.open_moves -= 1;
                if node.open_moves == 0 && node.waiting >= value {
                    (node.waiting, node.open_moves) = (value, SETTLED);
                    stack.push((*earlier, false));
                }
            } else if !node.is_moving_settled {
                (node.moving, node.is_moving_settled) = (value, true);
                stack.push((*earlier, true));
            }
        });
    }
}

/// Visits the positions from which a legal move that captures nothing leads to `board`.
fn for_each_earlier(game: Wari, board: &Board, mut visit: impl FnMut(&Board)) {
    // Such a move never leaves the opponent without seeds.
    if board.own.pits() == 0 {
        return;
    }
    let (occupied, across) = (board.other.occupied(), board.own.occupied() & 0xff);
    let followed_by_seeds = occupied >> 8 | across << (8 * (PITS - 1));
    visit_pits(followed_by_seeds & !occupied, |origin| {
        let mut earlier = Board { own: board.other, other: board.own, ..*board };
        for &[own, other] in LAPS[usize::from(origin.0)].iter().cycle() {
            if (earlier.own.0 & (0xff * own)) | (earlier.other.0 & (0xff * other)) == 0 {
                break;
            }
            earlier.own = Row(earlier.own.0 - own + (1 << (8 * origin.0)));
            earlier.other = Row(earlier.other.0 - other);
            let may_capture = other != 0 && board.own.0 & (0xfe * other) == 2 * other;
            if !may_capture || game.play(&earlier, origin).other.store() == 0 {
                visit(&earlier);
            }
        }
    });
}

/// For each pit, the lap of a sowing from it, as a seed in the sower's row or in the other.
static LAPS: [[[u64; 2]; 2 * PITS as usize - 1]; PITS as usize] = {
    let mut laps = [[[0; 2]; _]; _];
    let (pits, lap, mut index) = (laps.len(), laps[0].len(), 0);
    while index < pits * lap {
        let place = (index / lap + index % lap + 1) % (2 * pits);
        laps[index / lap][index % lap][place / pits] = 1 << (8 * (place % pits));
        index += 1;
    }
    laps
};

impl Recipe<2> for Wari {
    const SMALL_SEEDS: u32 = 9;

    fn file(&self) -> TablebaseFile {
        let rules = if *self == Wari::Awari { "awari" } else { "abapa" };
        TablebaseFile {
            name: format!("wari-{rules}"),
            command: format!("ludus-wari tables -o Rules={rules}"),
        }
    }

    fn index(&self) -> Index {
        Index::new(PITS)
    }

    #[inline(always)]
    fn margin(entry: [u8; 2]) -> i32 {
        Entry(u16::from_le_bytes(entry)).margin()
    }

    fn build_level(&self, index: &Index, seeds: u32, entries: &mut [[u8; 2]]) -> Result<()> {
        let numbers = index.level(seeds);
        let (fewer, own) = entries[..numbers.end].split_at_mut(numbers.start);
        let entry = |board: &Board| Entry(u16::from_le_bytes(fewer[index.of(board)]));
        let nodes = filled(numbers.len(), Node::default())?;
        let game = if *self == Wari::CodinGame { Wari::Abapa } else { *self };
        let mut level = Level { game, index, seeds, first: numbers.start, nodes };
        level.begin(|board| [entry(board).margin(), -entry(board).margin()]);
        level.settle(0, 1);
        for (bytes, node) in own.iter_mut().zip(&level.nodes) {
            *bytes = (i16::from(node.moving - node.waiting) << 10).to_le_bytes();
        }
        if game == Wari::Abapa {
            level.begin(|board| entry(board).cycle_free(seeds_in_play(board)));
            // With no seed split, a margin is odd just when the number of seeds is.
            level.settle(-(seeds as i8), 2);
            let sure = |margin: i8| (margin + seeds as i8) as u16 / 2;
            for (bytes, node) in own.iter_mut().zip(&level.nodes) {
                *bytes = (u16::from_le_bytes(*bytes) | sure(node.moving) << 5 | sure(node.waiting))
                    .to_le_bytes();
            }
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use ludus::game::Side;
    use ludus::solve::tablebase::Tablebase;
    use rand::rngs::Xoshiro256PlusPlus;
    use rand::{RngExt, SeedableRng};

    use super::*;

    /// The margins that the mover and its opponent can force if endless play gives either `floor`,
    /// found by raising them until nothing changes.
    fn by_iteration(
        game: Wari,
        seeds: u32,
        floor: i32,
        exit: impl Fn(&Board) -> [i32; 2],
    ) -> Vec<[i32; 2]> {
        let (index, mut is_changed) = (game.index(), true);
        let mut values = vec![[floor; 2]; index.level(seeds).end];
        while std::mem::take(&mut is_changed) {
            index.for_each(seeds, &mut |board| {
                let rows = row_lead(board);
                let mut found = [rows, -rows];
                if game.outcome(board).is_none() {
                    found = [i32::MIN, i32::MAX];
                    game.steps(board, |step| {
                        let next = game.play(board, step);
                        let taken = next.other.store() as i32;
                        let later = if taken > 0 { exit(&next) } else { values[index.of(&next)] };
                        found = [found[0].max(taken + later[1]), found[1].min(later[0] - taken)];
                    });
                }
                let found = found.map(|value| value.max(floor));
                is_changed |= std::mem::replace(&mut values[index.of(board)], found) != found;
            });
        }
        values
    }

    #[test]
    fn retrograde_analysis_equals_plain_iteration() {
        for game in [Wari::Abapa, Wari::Awari] {
            let (index, bytes) = (game.index(), WariTablebase::build(&game, 7, &|_| {}).unwrap());
            let entry =
                |board: &Board| Entry(u16::from_le_bytes(bytes.as_chunks().0[index.of(board)]));
            for seeds in 0..=7 {
                let split = by_iteration(game, seeds, 0, |it| entry(it).proven(Wari::Awari, it));
                let sure =
                    by_iteration(game, seeds, -(seeds as i32), |it| entry(it).proven(game, it));
                let mut numbers = index.level(seeds);
                index.for_each(seeds, &mut |board| {
                    let number = numbers.next().unwrap();
                    assert_eq!(index.of(board), number);
                    assert_eq!(entry(board).margin(), split[number][0] - split[number][1]);
                    assert!(game == Wari::Awari || entry(board).cycle_free(seeds) == sure[number]);
                });
            }
        }
    }

    /// Small tables have no sowing that goes all the way round.
    #[test]
    fn taking_back_a_move_is_the_reverse_of_playing_it() {
        let (mut random, mut laps) = (Xoshiro256PlusPlus::seed_from_u64(1), 0);
        for game in [Wari::Abapa, Wari::Awari].repeat(2000) {
            let mut rows = [0; 2];
            for most in [24, 3, 3, 2, 2, 1, 1] {
                let (row, pit) = (random.random_range(0..2), random.random_range(0..PITS));
                rows[row] += random.random_range(0..=most) << (8 * pit);
            }
            let board = Board { own: Row(rows[0]), other: Row(rows[1]), mover: Side::P1 };
            let successors = |board: &Board| {
                let mut all = Vec::new();
                game.steps(board, |step| {
                    all.push(Board { mover: Side::P1, ..game.play(board, step) });
                });
                all
            };
            laps += (0..PITS).filter(|&pit| board.own.seeds(pit) >= 2 * PITS).count();
            for next in successors(&board).iter().filter(|it| it.other.store() == 0) {
                let mut found = 0;
                for_each_earlier(game, next, |earlier| {
                    assert!(successors(earlier).contains(next), "{earlier:?} to {next:?}");
                    found += usize::from(*earlier == board);
                });
                assert_eq!(found, 1, "{board:?} to {next:?}");
            }
        }
        assert!(laps > 500, "{laps}");
    }
}
