//! What an estimate of ownership says about the end of a game: dead stones, and open points.

use super::{Board, Go, Points, RuleSet};
use crate::game::Side;

/// An ownership beyond this is taken as decided.
const SURE: f32 = 0.5;
/// A chain whose ownership is this much against it is dead.
const DEAD: f32 = 0.3;

/// A position with an opinion of its stones.
#[derive(Clone, Copy)]
pub struct Judgement {
    /// The rules.
    pub go: Go,
    /// The position.
    pub board: Board,
    /// The stones that a count takes off.
    pub dead: Points,
    /// The points that are sure to go to Black, and to White.
    sure: [Points; 2],
}

impl Judgement {
    /// `ownership` has a number for each point, from 1 for Black to -1 for White.
    pub fn new(go: Go, board: Board, ownership: &[f32]) -> Judgement {
        let owned = |side, point: u32| ownership[point as usize] * [1.0, -1.0][side as usize];
        let mut dead = Points::NONE;
        for side in Side::BOTH.into_iter().filter(|_| go.rules != RuleSet::TrompTaylor) {
            for chain in board.stones(side).parts() {
                let total: f32 = chain.iter().map(|point| owned(side, point)).sum();
                if total < -DEAD * chain.count() as f32 {
                    dead = dead | chain;
                }
            }
        }
        let sure = Side::BOTH
            .map(|side| go.points.iter().filter(|&point| owned(side, point) > SURE).collect());
        Judgement { go, board, dead, sure }
    }

    /// By how much `side` wins if the game is counted now.
    pub fn lead(&self, side: Side) -> f64 {
        let [own, other] = side.orient(self.go.score(&self.board, self.dead));
        own - other
    }

    /// The points that a count gives to nobody, outside sekis.
    pub fn neutral(&self) -> Points {
        let [black, white] = self.go.owned(&self.board, self.dead);
        let seki = self.go.seki(&self.board, self.dead);
        self.go.points - black - white - seki.neighbours()
    }

    /// Whether playing on would give every point to the side that counting now does.
    pub fn is_settled(&self) -> bool {
        // Most positions are plainly open, and finding their sekis would be slow.
        if (self.go.points - self.sure[0] - self.sure[1]).count() > 3 * self.go.size {
            return false;
        }
        let seki = self.go.seki(&self.board, self.dead);
        let [black, white] = self.go.owned(&self.board, self.dead);
        let doubtful = ((black - self.sure[0]) | (white - self.sure[1])) - seki - seki.neighbours();
        // A wide neutral area is a territory that has not been closed.
        doubtful.is_empty() && (self.neutral() - self.board.occupied().neighbours()).is_empty()
    }
}
