//! Fitting the weights of a hand evaluation to the engine's own games.

use std::io;

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::regression::{self, Sample};
use super::selfplay::{self, Labelling, Pace};
use crate::cpu::Portable;
use crate::game::Game;
use crate::notation::Notation;
use crate::score::SCORE_PER_LOGIT;
use crate::search::alphabeta::{AlphaBeta, PositionOf, Strategy, WEIGHT_UNIT};
use crate::search::{Searcher, Settings};

/// The games to learn from.
#[derive(Clone, Copy, Debug, clap::Args)]
pub struct Plan {
    /// The number of games that the engine plays against itself
    #[arg(long, default_value_t = 2000, value_parser = clap::value_parser!(u32).range(1..=100_000))]
    pub games: u32,
    /// The nodes searched for each move
    #[arg(long, default_value_t = 3000)]
    pub nodes: u64,
}

/// The weights that best predict, in quiet positions, how the games went on. Weights that the
/// games say nothing about keep their values.
pub fn fit<S: Strategy<Game: Notation>>(
    game: &S::Game,
    settings: &Settings,
    plan: Plan,
) -> io::Result<Vec<i32>> {
    let mut searcher = AlphaBeta::<S>::default();
    searcher.configure(settings)?;
    let mut random = Xoshiro256PlusPlus::seed_from_u64(settings.seed);
    let mut samples = Vec::new();
    for _ in 0..plan.games {
        let pace = Pace { nodes: plan.nodes, opening: 10 };
        selfplay::play(game, &mut searcher, pace, &mut random).label(
            game,
            Labelling::USUAL,
            |position, chance| {
                if is_quiet::<S>(game, position) {
                    let mut features = Vec::new();
                    S::features(Portable, game, position, |index, amount| {
                        features.push((index as u32, amount));
                    });
                    samples.push(Sample { features, chance });
                }
            },
        );
    }
    log::info!("fitting {} weights to {} positions", S::WEIGHTS.len(), samples.len());
    let units_per_logit = f64::from(WEIGHT_UNIT * SCORE_PER_LOGIT);
    let present: Vec<_> =
        S::WEIGHTS.iter().map(|&weight| f64::from(weight) / units_per_logit).collect();
    let fitted = regression::fit(&samples, &present);
    Ok(fitted.iter().map(|weight| (weight * units_per_logit).round() as i32).collect())
}

/// Whether the search would take the evaluation of a position as it stands.
fn is_quiet<S: Strategy>(game: &S::Game, position: &PositionOf<S>) -> bool {
    let mut is_noisy = game.is_mid_move(position) || S::is_threatened(game, position, 0);
    S::noisy_steps(game, position, |_| is_noisy = true);
    !is_noisy
}
