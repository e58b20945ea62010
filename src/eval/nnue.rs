//! The evaluator that judges by a small network, updated efficiently from position to position.

use std::io;
use std::marker::PhantomData;
use std::path::Path;
use std::sync::Arc;

use super::cache::EvalCache;
use super::network::{Accumulators, Format, Inputs, Network, Policy, Shape};
use super::score::{Estimate, Score};
use super::{Evaluator, Position, Slot};
use crate::game::hashing::mix;
use crate::game::{Game, Notation, Step};
use crate::simd::Cpu;

/// What a bot's network is told about a position. Implementations are `#[inline(always)]`.
pub trait Encoder: 'static {
    /// The game that it knows.
    type Game: Notation;

    /// The sizes of the network.
    const SHAPE: Shape;
    /// Whether the network learns positions in the middle of a move too.
    const JUDGES_MID_MOVE: bool = false;
    /// The number of ways to turn a board without changing its value.
    const SYMMETRIES: u32 = 1;
    /// The different inputs that [`Encoder::policy_inputs`] can name. With none, there is no policy.
    const POLICY_INPUTS: usize = 0;

    /// Whether the network is for these rules. Under others the bot does without it.
    fn covers(_game: &Self::Game) -> bool {
        true
    }

    /// The inputs for an unfinished position.
    fn inputs<C: Cpu>(cpu: C, game: &Self::Game, position: &Position<Self::Game>) -> Inputs;

    /// Visits every legal step with its inputs to the policy, which are below `POLICY_INPUTS`. The
    /// policy learns which steps the network likes best, so that a search need judge only those.
    #[inline(always)]
    fn policy_inputs<C: Cpu>(
        _cpu: C,
        _game: &Self::Game,
        _position: &Position<Self::Game>,
        _visit: impl FnMut(Step, &[u16]),
    ) {
    }

    /// A position under one of the symmetries, as far as [`Encoder::inputs`] can tell.
    #[inline(always)]
    fn mirrored(
        _game: &Self::Game,
        position: &Position<Self::Game>,
        _symmetry: u32,
    ) -> Position<Self::Game> {
        *position
    }

    /// The estimate that stands in until there is a network. By default it is noise, which a
    /// search turns into a taste for having many moves.
    #[inline(always)]
    fn untrained<C: Cpu>(_cpu: C, game: &Self::Game, position: &Position<Self::Game>) -> Score {
        (mix(game.key(position)) % 201) as Score - 100
    }
}

/// The files that a network with the inputs `E` is kept in.
pub(crate) const fn format_of<E: Encoder>() -> Format<'static> {
    const { assert!(E::SHAPE.is_supported(), "the network's shape is beyond the stated limits") };
    Format { game: E::Game::INFO.id, shape: E::SHAPE, policy_inputs: E::POLICY_INPUTS }
}

struct Loaded {
    value: Network,
    policy: Option<Policy>,
}

/// The evaluator whose network has the inputs `E`. Its clones share that network.
pub struct Nnue<E> {
    built_in: &'static [u8],
    network: Slot<Loaded>,
    encoder: PhantomData<fn() -> E>,
}

impl<E> Clone for Nnue<E> {
    fn clone(&self) -> Self {
        Nnue { network: self.network.clone(), ..*self }
    }
}

impl<E: Encoder> Nnue<E> {
    /// `built_in` is a file that `learn` wrote, or empty if there is none yet. It is read by the
    /// bot that [has this network](crate::engine::Bot::network).
    pub fn new(built_in: &'static [u8]) -> Self {
        Nnue { built_in, network: Slot::default(), encoder: PhantomData }
    }

    /// Takes the network in a file, or the built-in one. An error changes nothing.
    pub(crate) fn load(&self, file: Option<&Path>) -> io::Result<()> {
        let weights = match file {
            Some(file) => Some(format_of::<E>().read(file)?),
            None if self.built_in.is_empty() => None,
            None => Some(format_of::<E>().decode(self.built_in)?),
        };
        self.network.set(weights.map(|weights| Loaded {
            value: Network::new(E::SHAPE, &weights.value_with_uncertainty(E::SHAPE)),
            policy: Policy::new(&weights.policy),
        }));
        Ok(())
    }

    /// Kept out of line, as a search asks from several places.
    fn infer<C: Cpu>(
        cpu: C,
        inference: &mut Option<(Arc<Loaded>, Accumulators)>,
        game: &E::Game,
        position: &Position<E::Game>,
    ) -> Estimate {
        cpu.run(
            #[inline(always)]
            || match inference {
                Some((network, accumulators)) => {
                    let inputs = E::inputs(cpu, game, position);
                    accumulators.evaluate(
                        cpu,
                        E::SHAPE,
                        &network.value,
                        game.mover(position),
                        &inputs,
                    )
                }
                None => E::untrained(cpu, game, position).into(),
            },
        )
    }
}

pub struct Scratch {
    cache: EvalCache,
    inference: Option<(Arc<Loaded>, Accumulators)>,
}

impl<E: Encoder> Evaluator for Nnue<E> {
    type Game = E::Game;
    type Scratch = Scratch;

    fn scratch(&self) -> Scratch {
        let inference = self.network.get().map(|network| {
            let accumulators = Accumulators::new(E::SHAPE, &network.value);
            (network, accumulators)
        });
        Scratch { cache: EvalCache::new(), inference }
    }

    #[inline(always)]
    fn score<C: Cpu>(
        &self,
        cpu: C,
        scratch: &mut Scratch,
        game: &E::Game,
        position: &Position<E::Game>,
    ) -> Score {
        self.estimate(cpu, scratch, game, position).score
    }

    #[inline(always)]
    fn estimate<C: Cpu>(
        &self,
        cpu: C,
        Scratch { cache, inference }: &mut Scratch,
        game: &E::Game,
        position: &Position<E::Game>,
    ) -> Estimate {
        cache.get_or(
            super::value_key(game, position),
            #[inline(always)]
            || Self::infer(cpu, inference, game, position),
        )
    }

    #[inline(always)]
    fn score_once<C: Cpu>(
        &self,
        cpu: C,
        scratch: &mut Scratch,
        game: &E::Game,
        position: &Position<E::Game>,
    ) -> Score {
        Self::infer(cpu, &mut scratch.inference, game, position).score
    }

    #[inline(always)]
    fn has_policy(&self, scratch: &Scratch) -> bool {
        E::POLICY_INPUTS > 0 && scratch.inference.as_ref().is_some_and(|it| it.0.policy.is_some())
    }

    #[inline(always)]
    fn rate_steps<C: Cpu>(
        &self,
        cpu: C,
        scratch: &mut Scratch,
        game: &E::Game,
        position: &Position<E::Game>,
        mut visit: impl FnMut(Step, i32),
    ) {
        let policy = scratch.inference.as_ref().and_then(|(network, _)| network.policy.as_ref());
        let Some(policy) = policy else { return game.steps(position, |step| visit(step, 0)) };
        E::policy_inputs(
            cpu,
            game,
            position,
            #[inline(always)]
            |step, inputs| visit(step, policy.rate(cpu, E::POLICY_INPUTS, inputs)),
        );
    }
}
