//! What a bot tells the alpha-beta search about its game.

use super::Selectivity;
use crate::cpu::Cpu;
use crate::game::{Game, Step};
use crate::network::{Inputs, Shape};
use crate::score::{MAX_ESTIMATE, Score, WIN};

/// The position type of a strategy's game.
pub type PositionOf<S> = <<S as Strategy>::Game as Game>::Position;

/// A [`Strategy::priority`] of at least this comes before killers and is never reduced.
pub const URGENT: i32 = 10_000;

/// The weight of a feature that adds 1 to the score.
pub const WEIGHT_UNIT: i32 = 64;

/// A bot's knowledge. Every position passed in is unfinished, and scores are for its mover.
/// Implementations are `#[inline(always)]`, to be compiled with the search's CPU features.
pub trait Strategy: Default + Send + Sync + 'static {
    /// The game that it knows.
    type Game: Game;

    /// The shortcuts that suit the game.
    const SELECTIVITY: Selectivity;
    /// The depth of each search in `bench`.
    const BENCH_DEPTH: u32;
    /// The nodes between looks at the clock: well under a millisecond's worth.
    const NODES_PER_POLL: u64 = 1024;

    /// The worth of each feature, in [`WEIGHT_UNIT`]s of a score.
    const WEIGHTS: &[i32];

    /// Visits the index and amount of each feature. The position may be in the middle of a move.
    fn features<C: Cpu>(
        cpu: C,
        game: &Self::Game,
        position: &PositionOf<Self>,
        visit: impl FnMut(usize, i32),
    );

    /// The weighted sum of the features.
    #[inline(always)]
    fn evaluate<C: Cpu>(cpu: C, game: &Self::Game, position: &PositionOf<Self>) -> Score {
        let mut sum = 0;
        Self::features(
            cpu,
            game,
            position,
            #[inline(always)]
            |index, amount| sum += Self::WEIGHTS[index] * amount,
        );
        (sum / WEIGHT_UNIT).clamp(-MAX_ESTIMATE, MAX_ESTIMATE)
    }

    /// The shape of the network that takes the place of [`Strategy::evaluate`] in the search.
    const NETWORK: Shape = Shape::NONE;
    /// The file of the network that the engine comes with.
    const BUILT_IN_NETWORK: &[u8] = &[];
    /// The shortcuts in the games that the network learns from. They stand apart from those of
    /// play, so that tuning does not change what a `learn` command gives.
    const TEACHING: Selectivity = Selectivity {
        noisy_plies: 1,
        reduction_percent: 50,
        futility_depth: 3,
        futility_margin: 70,
        aspiration: 40,
        ..Selectivity::SAFE
    };
    /// Whether the network is asked about positions in the middle of a move.
    const JUDGES_MID_MOVE: bool = false;
    /// The number of ways to turn a board without changing its value.
    const SYMMETRIES: u32 = 1;

    /// What the network is told about a position.
    #[inline(always)]
    fn inputs<C: Cpu>(_cpu: C, _game: &Self::Game, _position: &PositionOf<Self>) -> Inputs {
        Inputs::BLANK
    }

    /// A position under one of the symmetries, as far as [`Strategy::inputs`] can tell.
    #[inline(always)]
    fn mirrored(_: &Self::Game, position: &PositionOf<Self>, _symmetry: u32) -> PositionOf<Self> {
        *position
    }

    /// An estimate from an endgame table, which takes the place of any other.
    #[inline(always)]
    fn look_up(&self, _game: &Self::Game, _position: &PositionOf<Self>) -> Option<Score> {
        None
    }

    /// How many more of its own moves the mover should divide the clock between.
    fn moves_left(game: &Self::Game, position: &PositionOf<Self>) -> u32;

    /// The most plies that the game can last. A search that deep is exact, and ends.
    #[inline(always)]
    fn max_plies(_game: &Self::Game, _position: &PositionOf<Self>) -> i32 {
        i32::MAX
    }

    /// The least and the most that a position between moves is proven to be worth.
    #[inline(always)]
    fn bounds(_game: &Self::Game, _position: &PositionOf<Self>) -> (Score, Score) {
        (-WIN, WIN)
    }

    /// Visits at least one step, leaving out only steps that are no better than a visited one. It
    /// is not asked where [`Strategy::bounds`] are equal.
    #[inline(always)]
    fn candidates(game: &Self::Game, position: &PositionOf<Self>, visit: impl FnMut(Step)) {
        game.steps(position, visit);
    }

    /// How promising a step looks, within ±20,000. What the search learns adds up to ±4,096.
    #[inline(always)]
    fn priority(_game: &Self::Game, _position: &PositionOf<Self>, _step: Step) -> i32 {
        0
    }

    /// Whether the move from `before` to `after` costs no depth. No cycle may be all free moves.
    #[inline(always)]
    fn is_extended(
        _game: &Self::Game,
        _before: &PositionOf<Self>,
        _after: &PositionOf<Self>,
    ) -> bool {
        false
    }

    /// Whether the mover, between moves, has one first step, of a kind that cannot go on for ever.
    #[inline(always)]
    fn is_forced(_game: &Self::Game, _position: &PositionOf<Self>) -> bool {
        false
    }

    /// Whether the mover must answer a threat, so that the position cannot be evaluated as it is,
    /// `beyond` plies past the horizon.
    #[inline(always)]
    fn is_threatened(_game: &Self::Game, _position: &PositionOf<Self>, _beyond: i32) -> bool {
        false
    }

    /// Visits the steps that quiescence tries, between moves.
    #[inline(always)]
    fn noisy_steps(_game: &Self::Game, _position: &PositionOf<Self>, _visit: impl FnMut(Step)) {}
}
