//! What a search asks about the positions at its leaves.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::network::RATING_PER_LOGIT;
use super::score::{self, Estimate, Score};
use super::{Position, Trail};
use crate::game::{Game, GameState, Step};
use crate::simd::Cpu;

/// A judge of unfinished positions, which all threads of a search share.
///
/// Alpha-beta asks for a [score](Evaluator::score), and for [ratings](Evaluator::rate_steps) if
/// there is a policy. The tree search asks for a [prediction](Evaluator::predict), which by default
/// is made of those two.
///
/// ```
/// use ludus::eval::score::Score;
/// use ludus::eval::Evaluator;
/// use ludus::game::Game;
/// use ludus::simd::Cpu;
///
/// /// The more steps the mover has, the better.
/// struct Mobility<G>(std::marker::PhantomData<G>);
///
/// impl<G: Game> Evaluator for Mobility<G> {
///     type Game = G;
///     type Scratch = ();
///
///     fn scratch(&self) {}
///
///     fn score<C: Cpu>(&self, _: C, (): &mut (), game: &G, position: &G::Position) -> Score {
///         let mut steps = 0;
///         game.steps(position, |_| steps += 1);
///         10 * steps
///     }
/// }
/// ```
pub trait Evaluator: Send + Sync + 'static {
    /// The game that it knows.
    type Game: Game;
    /// The memory of one thread.
    type Scratch: Send;

    /// New memory for a thread. It is asked for at the start of every game.
    fn scratch(&self) -> Self::Scratch;

    /// An estimate for the mover, within [`score::MAX_ESTIMATE`]. To be compiled for the
    /// instructions of `cpu`, an implementation is `#[inline(always)]`.
    fn score<C: Cpu>(
        &self,
        cpu: C,
        scratch: &mut Self::Scratch,
        game: &Self::Game,
        position: &Position<Self::Game>,
    ) -> Score;

    /// The same score with its uncertainty, by which alpha-beta can size its margins.
    #[inline(always)]
    fn estimate<C: Cpu>(
        &self,
        cpu: C,
        scratch: &mut Self::Scratch,
        game: &Self::Game,
        position: &Position<Self::Game>,
    ) -> Estimate {
        self.score(cpu, scratch, game, position).into()
    }

    /// The same score, for a search that keeps it. A cache would only crowd out the weights.
    #[doc(hidden)]
    #[inline(always)]
    fn score_once<C: Cpu>(
        &self,
        cpu: C,
        scratch: &mut Self::Scratch,
        game: &Self::Game,
        position: &Position<Self::Game>,
    ) -> Score {
        self.score(cpu, scratch, game, position)
    }

    /// Whether [`Evaluator::rate_steps`] tells steps apart.
    #[inline(always)]
    fn has_policy(&self, _scratch: &Self::Scratch) -> bool {
        false
    }

    /// Visits every step with 256 times the logarithm of its odds of being best, within ±20,000.
    #[inline(always)]
    fn rate_steps<C: Cpu>(
        &self,
        _cpu: C,
        _scratch: &mut Self::Scratch,
        game: &Self::Game,
        position: &Position<Self::Game>,
        mut visit: impl FnMut(Step, i32),
    ) {
        game.steps(position, |step| visit(step, 0));
    }

    /// The value and priors at the end of `trail`. An evaluator that works in batches keeps the
    /// leaf in `scratch`, and gives nothing until [`Evaluator::finish_batch`].
    fn predict<C: Cpu>(
        &self,
        cpu: C,
        scratch: &mut Self::Scratch,
        game: &Self::Game,
        trail: &Trail<Self::Game>,
        _random: &mut Xoshiro256PlusPlus,
    ) -> Option<Prediction> {
        let mut prediction = Prediction::default();
        let estimate = cpu.run(
            #[inline(always)]
            || {
                self.rate_steps(cpu, scratch, game, &trail.position, |step, rating| {
                    let logit = rating as f32 / RATING_PER_LOGIT as f32;
                    prediction.priors.push((step, libm::expf(logit)));
                });
                self.score(cpu, scratch, game, &trail.position)
            },
        );
        prediction.value.chance = score::chance(estimate) as f32;
        Some(prediction)
    }

    /// A hash of the local fight at the end of `trail`. The tree search takes evaluations in the
    /// same context to err alike.
    fn context(&self, _game: &Self::Game, _trail: &Trail<Self::Game>) -> Option<u64> {
        None
    }

    /// The predictions for the leaves that were kept, in order.
    fn finish_batch<C: Cpu>(
        &self,
        _cpu: C,
        _scratch: &mut Self::Scratch,
        _game: &Self::Game,
    ) -> Vec<Prediction> {
        Vec::new()
    }
}

/// [`Evaluator::score`] for an evaluator that has a [`Evaluator::predict`] of its own.
pub fn score_by_prediction<E: Evaluator, C: Cpu>(
    evaluator: &E,
    cpu: C,
    scratch: &mut E::Scratch,
    game: &E::Game,
    position: &Position<E::Game>,
) -> Score {
    let trail = Trail::new(&GameState::from_position(game.clone(), *position));
    let random = &mut Xoshiro256PlusPlus::seed_from_u64(game.key(position));
    score::of_chance(predict_alone(evaluator, cpu, scratch, game, &trail, random).value.chance)
}

/// The prediction for a leaf that is a batch by itself.
pub(crate) fn predict_alone<E: Evaluator, C: Cpu>(
    evaluator: &E,
    cpu: C,
    scratch: &mut E::Scratch,
    game: &E::Game,
    trail: &Trail<E::Game>,
    random: &mut Xoshiro256PlusPlus,
) -> Prediction {
    let known = evaluator.predict(cpu, scratch, game, trail, random);
    known.unwrap_or_else(|| evaluator.finish_batch(cpu, scratch, game).remove(0))
}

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
    pub(crate) fn seen_by(self, is_same_side: bool) -> Value {
        if is_same_side { self } else { Value { chance: 1.0 - self.chance, lead: -self.lead } }
    }
}

/// What an evaluator tells the tree search about a leaf.
#[derive(Clone, Debug, Default)]
pub struct Prediction {
    /// For the side to move.
    pub value: Value,
    /// How many ordinary evaluations this one is worth, if the evaluator knows how sure it is.
    pub weight: Option<f32>,
    /// Legal steps, each with a weight. One of weight 0 is not played, even to put off a
    /// loss. The root must have some; any other position with none stays a leaf.
    pub priors: Vec<(Step, f32)>,
    /// Whether legal steps are left out, so that the rest cannot prove a loss.
    pub is_partial: bool,
    /// Who will own each point, by its step code: from 1 for p1 to -1 for p2. It may be empty.
    pub ownership: Vec<f32>,
    /// For the side to move.
    #[doc(hidden)]
    pub ending: Ending,
}

/// How a game that counts points is expected to end. Only hosts that analyse are told.
#[derive(Clone, Copy, Debug, Default)]
#[doc(hidden)]
pub struct Ending {
    /// The mean of the final margin, and of its square.
    pub margin: [f32; 2],
    /// The chance that there is no result.
    pub no_result: f32,
}
