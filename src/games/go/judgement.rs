//! What an estimate of ownership says about the end of a game: dead stones, and open points.

use super::{Board, Go, Points};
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

/// How a count divides the board.
struct Division {
    owned: [Points; 2],
    seki: Points,
    neutral: Points,
}

impl Judgement {
    /// `ownership` has a number for each point, from 1 for Black to -1 for White.
    pub fn new(go: Go, board: Board, ownership: &[f32]) -> Judgement {
        let owned = |side: Side, point: u32| ownership[point as usize] * side.sign();
        let mut dead = Points::NONE;
        for side in Side::BOTH.into_iter().filter(|_| go.rules.has_dead_stones()) {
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
        self.division().neutral
    }

    /// Whether playing on would give every point to the side that counting now does.
    pub fn is_settled(&self) -> bool {
        // Most positions are plainly open, and finding their sekis would be slow.
        if (self.go.points - self.sure[0] - self.sure[1]).count() > 3 * self.go.size {
            return false;
        }
        let Division { owned: [black, white], seki, neutral } = self.division();
        let doubtful = ((black - self.sure[0]) | (white - self.sure[1])) - seki - seki.neighbours();
        // A wide neutral area is a territory that has not been closed.
        doubtful.is_empty() && (neutral - self.board.occupied().neighbours()).is_empty()
    }

    fn division(&self) -> Division {
        let owned = self.go.owned(&self.board, self.dead);
        let seki = self.go.seki(&self.board, self.dead);
        Division { owned, seki, neutral: self.go.points - owned[0] - owned[1] - seki.neighbours() }
    }
}
