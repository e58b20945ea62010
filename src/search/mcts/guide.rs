//! What a bot tells the tree search: priors for steps, and values for leaves.

use rand::rngs::Xoshiro256PlusPlus;

use crate::game::{Game, Outcome, Step};
use crate::record::Record;
use crate::search::Value;

/// How the search weighs what a [`Guide`] tells it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Tuning {
    /// The weight of a step's prior against its value.
    pub exploration: f32,
    /// How much worse than its position an untried step is taken to be, once most are tried.
    pub first_play_reduction: f32,
    /// The chance of winning that a point of lead is worth.
    pub point_value: f32,
    /// The most leaves that are evaluated together.
    pub batch: usize,
}

impl Tuning {
    /// What the search maximises.
    #[inline(always)]
    pub(super) fn utility(self, value: Value) -> f32 {
        value.chance + self.point_value * value.lead
    }
}

/// What a guide makes of an unfinished position.
#[derive(Clone, Debug, Default)]
pub struct Verdict {
    /// For the side to move.
    pub value: Value,
    /// Legal steps, each with a weight. One of weight 0 is not played, even to put off a
    /// loss. The root must have some; any other position with none stays a leaf.
    pub priors: Vec<(Step, f32)>,
    /// Whether legal steps are left out, so that the rest cannot prove a loss.
    pub is_partial: bool,
    /// As in [`crate::search::Survey`], or empty.
    pub ownership: Vec<f32>,
}

/// A leaf, after a first look.
pub enum Examined<L> {
    /// It needs no evaluation.
    Known(Verdict),
    /// It waits for the rest of its batch.
    Open(L),
}

/// A bot's knowledge of its game, which all threads share.
pub trait Guide: Send + Sync + 'static {
    /// The game.
    type Game: Game;
    /// What is kept of a leaf until it is evaluated.
    type Leaf;
    /// The memory of one thread.
    type Scratch: Default + Send;

    /// The nodes of each search in `bench`.
    const BENCH_NODES: u64;

    /// The constants of the search.
    fn tuning(game: &Self::Game) -> Tuning;

    /// Looks at the unfinished position at the end of `trail`.
    fn examine(
        &self,
        game: &Self::Game,
        trail: &Trail<Self::Game>,
        random: &mut Xoshiro256PlusPlus,
    ) -> Examined<Self::Leaf>;

    /// A verdict for each leaf.
    fn evaluate(
        &self,
        game: &Self::Game,
        scratch: &mut Self::Scratch,
        leaves: Vec<Self::Leaf>,
    ) -> Vec<Verdict>;

    /// About how many more moves the mover will think about.
    fn moves_left(game: &Self::Game, position: &<Self::Game as Game>::Position) -> u32;
}

/// The way from the start of the game to a node of the tree.
pub struct Trail<G: Game> {
    /// The position at the node, which may be in the middle of a move.
    pub position: G::Position,
    /// Every position between moves so far.
    pub positions: Vec<G::Position>,
    /// Every step so far.
    pub steps: Vec<Step>,
    /// The lengths of those two at the root.
    root: (usize, usize),
}

impl<G: Game> Trail<G> {
    /// The way to the present position.
    pub fn new(record: &Record<G>) -> Trail<G> {
        let (positions, steps) = (record.positions().to_vec(), record.moves().iter().flatten());
        let steps: Vec<_> = steps.copied().collect();
        Trail {
            position: *record.position(),
            root: (positions.len(), steps.len()),
            positions,
            steps,
        }
    }

    /// Whether it ends where the search begins.
    pub fn is_root(&self) -> bool {
        self.steps.len() == self.root.1
    }

    pub(super) fn return_to_root(&mut self) {
        self.positions.truncate(self.root.0);
        self.steps.truncate(self.root.1);
        self.position = self.positions[self.root.0 - 1];
    }

    pub(super) fn permits(&self, game: &G, step: Step) -> bool {
        game.is_mid_move(&self.position) || game.history_permits(&self.positions, step)
    }

    /// Plays a step, and says whether it completes a move.
    pub fn advance(&mut self, game: &G, step: Step) -> bool {
        self.position = game.play(&self.position, step);
        self.steps.push(step);
        let is_whole = !game.is_mid_move(&self.position);
        self.positions.extend(is_whole.then_some(self.position));
        is_whole
    }

    pub(super) fn outcome(&self, game: &G) -> Option<Outcome> {
        let occurrences = || {
            let key = game.key(&self.position);
            self.positions.iter().filter(|earlier| game.key(earlier) == key).count()
        };
        if game.is_mid_move(&self.position) {
            return None;
        }
        crate::record::ending(game, &self.position, occurrences)
    }
}
