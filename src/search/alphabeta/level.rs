//! Weaker play for people: a short search, and a choice among its better moves with some luck.

use rand::rngs::Xoshiro256PlusPlus;
use rand::{RngExt, SeedableRng};

use super::root::Variation;
use crate::score::Score;
use crate::search::FULL_STRENGTH;

/// How one level holds back.
pub struct Handicap {
    pub max_depth: i32,
    pub max_nodes: u64,
    /// The number of best moves to choose among.
    pub choices: usize,
    /// The most that luck adds to a move's score.
    luck: Score,
}

impl Handicap {
    /// None at full strength.
    pub fn of(level: u32) -> Option<Handicap> {
        const DEPTHS: [i32; FULL_STRENGTH as usize - 1] = [1, 1, 2, 3, 4, 5, 7, 9, 12];
        let missing = FULL_STRENGTH.saturating_sub(level) as i32;
        DEPTHS.get(level as usize - 1).map(|&max_depth| Handicap {
            max_depth,
            max_nodes: 2000 << level,
            choices: if level == 1 { 64 } else { 1 + missing as usize },
            luck: 6 * missing * missing,
        })
    }

    pub fn choose<'a>(&self, variations: &'a [Variation], seed: u64) -> &'a Variation {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        // Luck may miss a win that the search did not see, but never delays one that it did.
        if crate::score::is_decisive(variations[0].score) {
            return &variations[0];
        }
        let choices = variations.iter().take(self.choices);
        let luckiest = choices.max_by_key(|line| line.score + random.random_range(0..=self.luck));
        luckiest.unwrap_or(&variations[0])
    }
}
