//! The games of one round, and the ids that they have in every run.

/// An id is the contest, then the round, then the game's number from 1, in decimal fields.
const IDS_IN_ROUND: u64 = 100_000_000;
const ROUNDS_IN_CONTEST: u64 = 1000;
pub const MAX_GAMES_IN_ROUND: u64 = 10_000_000;

/// Meetings whose games can all be played at once.
#[derive(Clone, Debug)]
pub struct Round {
    pub contest: usize,
    pub index: usize,
    pub title: String,
    /// The first engine of each moves first in the first game of a pair.
    pub pairings: Vec<[usize; 2]>,
    pub byes: Vec<usize>,
    /// The number of games of each pairing.
    pub games: u64,
    pub is_playoff: bool,
}

/// One game's place in a round.
#[derive(Clone, Copy, Debug)]
pub struct Slot {
    pub id: u64,
    /// Which pair of games of the round it belongs to.
    pub pair: u64,
    /// Which opening of the round it has. Every pairing gets the same ones.
    pub opening: u64,
    /// Who is p1 and who is p2.
    pub engines: [usize; 2],
}

impl Round {
    /// Every game, in order. Each pairing plays a pair before any plays its next, so that a longer
    /// round begins with the games of a shorter one.
    pub fn slots(&self) -> impl Iterator<Item = Slot> + Send {
        let pairings = self.pairings.len() as u64;
        let numbers = 0..self.games.next_multiple_of(2) * pairings;
        numbers.filter_map(move |number| {
            let (pair, is_return) = (number / 2, number % 2);
            let [a, b] = self.pairings[(pair % pairings) as usize];
            let opening = pair / pairings;
            (2 * opening + is_return < self.games).then(|| Slot {
                id: first_id(self.contest, self.index) + number,
                pair,
                opening,
                engines: if is_return == 1 { [b, a] } else { [a, b] },
            })
        })
    }

    pub fn game_count(&self) -> u64 {
        self.games * self.pairings.len() as u64
    }
}

pub fn first_id(contest: usize, round: usize) -> u64 {
    (contest as u64 * ROUNDS_IN_CONTEST + round as u64) * IDS_IN_ROUND + 1
}

/// The contest and the round that an id belongs to.
pub fn place_of(id: u64) -> Option<(usize, usize)> {
    let rounds = id.checked_sub(1)? / IDS_IN_ROUND;
    Some(((rounds / ROUNDS_IN_CONTEST) as usize, (rounds % ROUNDS_IN_CONTEST) as usize))
}

/// The other game of a pair, which has the same opening and the colours reversed.
pub fn partner(id: u64) -> u64 {
    ((id - 1) ^ 1) + 1
}
