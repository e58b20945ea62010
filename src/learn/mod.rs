//! Fitting the weights of a hand evaluation to the engine's own games.

mod regression;

use std::io;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};

use crate::cpu::Portable;
use crate::game::Side;
use crate::limits::Limits;
use crate::notation::Notation;
use crate::record::Record;
use crate::score::{self, SCORE_PER_LOGIT, Score};
use crate::search::alphabeta::{AlphaBeta, PositionOf, Strategy, WEIGHT_UNIT};
use crate::search::{Control, Searcher, Settings};
use regression::{Sample, logistic};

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

/// The weights that best predict, in quiet positions, the mean of the game's result and the
/// search's own forecast. Weights that the games say nothing about keep their values.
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
        play_game(game, &mut searcher, plan.nodes, &mut random, &mut samples);
    }
    log::info!("fitting {} weights to {} positions", S::WEIGHTS.len(), samples.len());
    let units_per_logit = f64::from(WEIGHT_UNIT * SCORE_PER_LOGIT);
    let present: Vec<_> =
        S::WEIGHTS.iter().map(|&weight| f64::from(weight) / units_per_logit).collect();
    let fitted = regression::fit(&samples, &present);
    Ok(fitted.iter().map(|weight| (weight * units_per_logit).round() as i32).collect())
}

fn play_game<S: Strategy<Game: Notation>>(
    game: &S::Game,
    searcher: &mut AlphaBeta<S>,
    nodes: u64,
    random: &mut Xoshiro256PlusPlus,
    samples: &mut Vec<Sample>,
) {
    let mut record = Record::new(game.clone());
    let random_plies = random.random_range(2..=10);
    let mut seen: Vec<(PositionOf<S>, Side, Score)> = Vec::new();
    searcher.new_game();
    let outcome = loop {
        if let Some(outcome) = record.outcome() {
            break outcome;
        }
        let steps = if record.moves().len() < random_plies {
            record.legal_moves().choose(random).expect("the game is not over").clone()
        } else {
            let control = Control::new(Limits { nodes: Some(nodes), ..Limits::default() });
            let choice = searcher.search(&record, &control, &mut |_| {});
            seen.push((*record.position(), record.mover(), choice.score));
            choice.best
        };
        assert!(record.play(&steps), "the move is legal");
    };
    for (position, mover, score) in seen {
        if !score::is_decisive(score) && is_quiet::<S>(game, &position) {
            let mut features = Vec::new();
            S::features(Portable, game, &position, |index, amount| {
                features.push((index as u32, amount));
            });
            let result = f64::midpoint(1.0, score::of_outcome(outcome, mover).signum().into());
            let forecast = logistic(f64::from(score) / f64::from(SCORE_PER_LOGIT));
            samples.push(Sample { features, chance: f64::midpoint(result, forecast) });
        }
    }
}

/// Whether the search would take the evaluation of a position as it stands.
fn is_quiet<S: Strategy>(game: &S::Game, position: &PositionOf<S>) -> bool {
    let mut is_noisy = S::is_threatened(game, position, 0);
    S::noisy_steps(game, position, 0, |_| is_noisy = true);
    !is_noisy
}
