//! Weaker play for people: a short search, and a choice among its better moves with some luck.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::root::Variation;
use crate::eval::score::{Score, WIN, is_decisive, win_in};
use crate::search::FULL_STRENGTH;

/// How one level holds back.
#[derive(Clone, Copy)]
pub struct Skill {
    /// The search ends with the depth in which it passes this many nodes, not counting depth 1.
    /// Nodes, unlike plies, buy about as much in one game as in another.
    pub nodes: u64,
    /// The number of best moves to choose among.
    pub choices: usize,
    /// The most that luck adds to a move's score.
    luck: Score,
    /// Scores beyond this look alike. Below [`WIN`], even a proven loss is overlooked.
    sight: Score,
}

/// Spaced by matches between neighbours.
const LEVELS: [Skill; FULL_STRENGTH as usize - 1] = [
    Skill { nodes: 0, choices: 1024, luck: 1200, sight: 40 },
    Skill { nodes: 0, choices: 1024, luck: 900, sight: 300 },
    Skill { nodes: 0, choices: 128, luck: 430, sight: WIN },
    Skill { nodes: 30, choices: 40, luck: 370, sight: WIN },
    Skill { nodes: 130, choices: 18, luck: 200, sight: WIN },
    Skill { nodes: 520, choices: 8, luck: 125, sight: WIN },
    Skill { nodes: 1800, choices: 4, luck: 70, sight: WIN },
    Skill { nodes: 6000, choices: 2, luck: 35, sight: WIN },
    Skill { nodes: 24_000, choices: 2, luck: 12, sight: WIN },
];

impl Skill {
    /// None at full strength.
    pub fn of(level: u32) -> Option<Skill> {
        LEVELS.get(level as usize - 1).copied()
    }

    /// The nodes after which even an unfinished depth is given up, as forcing lines can be long.
    pub fn most_nodes(self) -> u64 {
        20_000 + 16 * self.nodes
    }

    pub fn choose(self, variations: &[Variation], seed: u64) -> &Variation {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        // Luck may miss a win that the search did not see, but never delays one that is in sight.
        let seen = |line: &Variation| line.score.clamp(-self.sight, self.sight);
        if is_decisive(seen(&variations[0])) || variations[0].score == win_in(1) {
            return &variations[0];
        }
        let choices = variations.iter().take(self.choices);
        let luckiest = choices.max_by_key(|line| seen(line) + random.random_range(0..=self.luck));
        luckiest.unwrap_or(&variations[0])
    }
}
