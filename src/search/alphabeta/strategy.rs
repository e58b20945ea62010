//! What a bot tells the alpha-beta search about its game.

use crate::cpu::Cpu;
use crate::game::{Game, Step};
use crate::score::{MAX_ESTIMATE, Score, WIN};

/// The position type of a strategy's game.
pub type PositionOf<S> = <<S as Strategy>::Game as Game>::Position;

/// A [`Strategy::priority`] of at least this comes before killers and is never reduced.
pub const URGENT: i32 = 10_000;

/// The weight of a feature that adds 1 to the score.
pub const WEIGHT_UNIT: i32 = 64;

/// The shortcuts that a bot allows. With none, the search equals plain minimax.
#[derive(Clone, Copy, Debug)]
pub struct Selectivity {
    /// A stored score may end the search of a position that is met again.
    pub transpositions: bool,
    /// Nodes nearer than this to the horizon skip the table, where searching is cheaper than
    /// waiting for memory.
    pub table_depth: i32,
    /// A position that comes twice within the search is scored as if repeated to the end.
    pub short_cycles: bool,
    /// Steps are ordered by evaluating where they lead: costly, but it makes
    /// [`Strategy::breadth`] safe to narrow.
    pub order_by_evaluation: bool,
    /// Late steps are searched shallower by this percentage of `ln(depth) ln(place)` plies.
    pub reduction_percent: i32,
    /// A node within this many plies of the horizon may be cut on its evaluation alone...
    pub futility_depth: i32,
    /// ...if that is above beta by this much for each ply.
    pub futility_margin: Score,
}

impl Selectivity {
    /// No shortcut at all.
    pub const NONE: Selectivity = Selectivity {
        transpositions: false,
        table_depth: 1,
        short_cycles: false,
        order_by_evaluation: false,
        reduction_percent: 0,
        futility_depth: 0,
        futility_margin: 0,
    };

    /// The shortcuts that suit every game.
    pub const SAFE: Selectivity =
        Selectivity { transpositions: true, short_cycles: true, ..Selectivity::NONE };
}

/// A bot's knowledge. Every position passed in is unfinished, and scores are for its mover.
/// Implementations are `#[inline(always)]`, to be compiled with the search's CPU features.
pub trait Strategy: Default + Send + Sync + 'static {
    /// The game that it knows.
    type Game: Game;

    /// The shortcuts that suit the game.
    const SELECTIVITY: Selectivity;
    /// How far from the last score the first window of a new depth reaches.
    const ASPIRATION: Score;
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

    /// An estimate from an endgame table, which takes the place of [`Strategy::evaluate`].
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

    /// How many of the best-looking steps are worth searching at all, with `depth` plies to go.
    #[inline(always)]
    fn breadth(_position: &PositionOf<Self>, _depth: i32) -> usize {
        usize::MAX
    }

    /// The same for the whole moves at the root.
    fn root_breadth(_depth: i32) -> usize {
        usize::MAX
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

    /// Whether the mover must answer a threat, so that the position cannot be evaluated as it is,
    /// `beyond` plies past the horizon.
    #[inline(always)]
    fn is_threatened(_game: &Self::Game, _position: &PositionOf<Self>, _beyond: i32) -> bool {
        false
    }

    /// Visits the steps that quiescence tries, between moves, `beyond` plies past the horizon.
    #[inline(always)]
    fn noisy_steps(
        _game: &Self::Game,
        _position: &PositionOf<Self>,
        _beyond: i32,
        _visit: impl FnMut(Step),
    ) {
    }
}
