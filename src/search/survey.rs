//! What a search knows besides its best lines, for hosts that analyse.

use std::sync::Arc;
use std::time::Duration;

use crate::game::{Side, Step};

/// How a position looks to one side.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Value {
    /// The chance of winning, with a draw as half a win.
    pub chance: f32,
    /// The points by which it is ahead, in games that count.
    pub lead: f32,
}

impl Value {
    /// The same for the other side, unless `is_same_side`.
    pub fn seen_by(self, is_same_side: bool) -> Value {
        if is_same_side { self } else { Value { chance: 1.0 - self.chance, lead: -self.lead } }
    }
}

/// A legal step from the root.
#[derive(Clone, Debug)]
pub struct Candidate {
    /// The expected play, from this step on.
    pub line: Vec<Step>,
    /// The simulations that went through it.
    pub visits: u32,
    /// Its share of the policy.
    pub prior: f32,
    /// For the mover. Without visits, it is the root's.
    pub value: Value,
    /// What the search maximises: the chance, and a little for the lead.
    pub utility: f32,
    /// By how much the chance or the utility might still fall.
    pub doubt: f32,
}

/// The state of a tree search.
#[derive(Clone, Debug)]
pub struct Survey {
    /// The simulations in the tree, with those of earlier searches.
    pub visits: u32,
    /// For the mover.
    pub value: Value,
    /// The best is first.
    pub candidates: Vec<Candidate>,
    /// Who will own each point, by its step code: from 1 for p1 to -1 for p2. It is the mean over
    /// the positions that this search has evaluated.
    pub ownership: Vec<f32>,
}

/// Steps that one side may not take near the root.
#[derive(Clone, Debug)]
pub struct Ban {
    /// That side.
    pub side: Side,
    /// The steps.
    pub steps: Vec<Step>,
    /// The number of steps from the root for which it holds.
    pub depth: usize,
}

/// A host's wish to follow a tree search.
#[derive(Clone)]
pub struct Watch {
    /// The time between surveys. There is always one at the end.
    pub interval: Duration,
    /// Receives them, on the searching thread.
    pub observer: Arc<dyn Fn(Survey) + Send + Sync>,
    /// A ban that would leave no step is passed over.
    pub bans: Vec<Ban>,
}

/// What a network says of a position with no search, for the side to move.
#[derive(Clone, Debug)]
pub struct Opinion {
    /// The chances of a win, a loss and no result.
    pub outcomes: [f32; 3],
    /// The points that it could give away and still have an even game.
    pub lead: f32,
    /// The mean of the final margin, and of its square.
    pub margin: [f32; 2],
    /// How long the result stays open, and how far the chance and the margin may soon move: each
    /// is -1 if the network does not say.
    pub uncertainties: [f32; 3],
    /// Every legal step with its probability.
    pub policy: Vec<(Step, f32)>,
    /// As in [`Survey`].
    pub ownership: Vec<f32>,
}

impl Opinion {
    /// Its chance and lead.
    pub fn value(&self) -> Value {
        Value { chance: self.outcomes[0] + self.outcomes[2] / 2.0, lead: self.lead }
    }
}
