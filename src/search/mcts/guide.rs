//! What a bot tells the tree search: priors for steps, and values for leaves.

use rand::rngs::Xoshiro256PlusPlus;

use crate::game::{Game, Outcome, Side, Step};
use crate::record::Record;

/// How the search weighs what a [`Guide`] tells it.
#[derive(Clone, Copy, Debug)]
pub struct Tuning {
    /// The weight of a step's prior against its value.
    pub exploration: f32,
    /// How much worse than its position an untried step is taken to be.
    pub first_play_reduction: f32,
    /// The visit on which a leaf gets its children: 1 for a network, more for playouts.
    pub expansion_visit: u32,
    /// The most visits that a step's results later in playouts can stand for (RAVE).
    pub later_play_visits: f32,
}

/// A bot's knowledge of its game. Each thread has its own.
pub trait Guide: Default + Send + 'static {
    /// The game.
    type Game: Game;

    /// The constants of the search.
    const TUNING: Tuning;
    /// The nodes of each search in `bench`.
    const BENCH_NODES: u64;

    /// The chance, from 0 to 1, that the mover wins the unfinished position at the end of `trail`.
    ///
    /// If the leaf is being expanded, `priors` holds every legal step with a weight of 1, to be
    /// changed at will. A step of weight 0 is tried only when every other is proven to lose.
    fn evaluate(
        &mut self,
        game: &Self::Game,
        trail: &Trail<Self::Game>,
        priors: &mut [(Step, f32)],
        random: &mut Xoshiro256PlusPlus,
    ) -> f32;

    /// The steps that the last evaluation played, if a step good later tends to be good now.
    fn later_steps(&self) -> &[(Side, Step)] {
        &[]
    }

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
    pub(super) fn new(record: &Record<G>) -> Trail<G> {
        let (positions, steps) = (record.positions().to_vec(), record.moves().iter().flatten());
        let steps: Vec<_> = steps.copied().collect();
        Trail {
            position: *record.position(),
            root: (positions.len(), steps.len()),
            positions,
            steps,
        }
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
    pub(super) fn advance(&mut self, game: &G, step: Step) -> bool {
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
