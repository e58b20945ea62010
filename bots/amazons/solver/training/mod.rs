//! Trains the solver's networks from nothing, on boards of many sizes.

mod fitting;
mod lines;

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use clap::value_parser;
use ludus::engine::ToolContext;
use ludus::files::{print_aside, write_whole};
use ludus::game::{Game, Notation, Options};
use ludus::games::amazons::Amazons;
use ludus::on_cpu;
use ludus::search::{Control, Limits};
use ludus::simd::{Cpu, CpuPath};
use ludus::solve::Effort;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rayon::prelude::*;

use self::lines::{Player, greedy_opening};
use super::filling::{Filler, Rooms};
use super::inputs::{INPUTS, inputs};
use super::network::{Network, Networks};
use super::patterns::patterns;
use super::position::Position;
use super::squares::{Word, is_narrow};

/// Each size, with the lines that are played out from one game on it. Large boards are slow.
const SIZES: [(&str, usize); 8] = [
    ("5", 5),
    ("6x4", 10),
    ("4x7", 10),
    ("5x6", 20),
    ("6x5", 100),
    ("6", 10),
    ("8", 10),
    ("10", 15),
];
/// The rounds whose samples are kept. Older labels come from worse networks.
const KEPT_ROUNDS: usize = 4;
/// The learning rate falls from the first of these to the second, round by round.
const RATES: [f32; 2] = [0.003, 0.0007];

type Random = Xoshiro256PlusPlus;

#[derive(Clone)]
struct Sample {
    inputs: [f32; INPUTS],
    patterns: Arc<[u16]>,
    /// That the mover loses.
    chance: f32,
    /// Of the proof, if there may be one.
    log_size: Option<f32>,
}

impl Sample {
    fn new<W: Word>(position: &Position<W>, chance: f32, log_size: Option<f32>) -> Sample {
        let patterns = patterns(position)[..].into();
        Sample { inputs: inputs(position), patterns, chance, log_size }
    }
}

fn chance_of(log_odds: f32) -> f32 {
    1.0 / (1.0 + libm::exp2f(-log_odds))
}

/// Train the networks that order the solver's moves
#[derive(clap::Args)]
pub struct FitSolverArgs {
    /// Where to write their weights, after each round
    file: PathBuf,
    /// The rounds of play and fitting
    #[arg(long, default_value_t = 16, value_parser = value_parser!(u16).range(1..))]
    rounds: u16,
    /// The games on each size of board in the last round. Earlier rounds have fewer
    #[arg(long, default_value_t = 300, value_parser = value_parser!(u16).range(1..=2000))]
    games: u16,
}

pub fn fit_solver(args: &FitSolverArgs, context: &ToolContext<Amazons>) -> Result<()> {
    let pool = rayon::ThreadPoolBuilder::new().num_threads(context.threads()).build()?;
    pool.install(|| train(args, context.settings.cpu))
}

fn train(args: &FitSolverArgs, cpu: CpuPath) -> Result<()> {
    let (rounds, mut random) = (u32::from(args.rounds), Random::seed_from_u64(1));
    let mut networks =
        Networks { small: Network::untrained(&mut random), large: Network::untrained(&mut random) };
    let (mut samples, mut counts) = (Vec::new(), Vec::new());
    for round in 1..=rounds {
        if counts.len() == KEPT_ROUNDS {
            samples.drain(..counts.remove(0));
        }
        let games = (u32::from(args.games) * round).div_ceil(rounds);
        let randoms: Vec<_> = (0..games).map(|_| Random::from_rng(&mut random)).collect();
        let earlier = samples.len();
        samples.par_extend(
            randoms.into_par_iter().flat_map_iter(|random| {
                on_cpu!(cpu, |cpu| study_each_size(cpu, &networks, random))
            }),
        );
        counts.push(samples.len() - earlier);

        let rate = RATES[0] + (RATES[1] - RATES[0]) * round as f32 / rounds as f32;
        let mut other_random = Random::from_rng(&mut random);
        let Networks { small, large } = &mut networks;
        let (small, large) = on_cpu!(cpu, |cpu| rayon::join(
            || cpu.run(
                #[inline(always)]
                || small.fit(&samples, rate, &mut other_random)
            ),
            || cpu.run(
                #[inline(always)]
                || large.fit(&samples, rate, &mut random)
            ),
        ));
        write_whole(&args.file, &[&networks.to_bytes()])?;
        print_aside(format_args!(
            "round {round}: errors of {:.3} and {:.3} doublings in size, {:.3} and {:.3} in chance",
            small[0], large[0], small[1], large[1]
        ));
    }
    Ok(())
}

fn study_each_size<C: Cpu>(cpu: C, networks: &Networks, random: Random) -> Vec<Sample> {
    let control = Control::new(Limits::default());
    let (effort, mut rooms) = (Effort::new(&control, None), Rooms::default());
    let filler = Filler::new(&mut rooms, &effort);
    let mut player = Player { cpu, networks, filler, random, samples: Vec::new() };
    for (size, lines) in SIZES {
        let mut options = Options::new(Amazons::INFO.options);
        options.set("Size", size).expect("it is a size");
        let game = Amazons::with_options(&options);
        if is_narrow(game) {
            study::<u64, C>(&mut player, game, lines);
        } else {
            study::<u128, C>(&mut player, game, lines);
        }
    }
    player.samples
}

fn study<W: Word, C: Cpu>(player: &mut Player<C>, game: Amazons, lines: usize) {
    let start = player.cpu.run(
        #[inline(always)]
        || greedy_opening(Position::<W>::of(&game.start()), &mut player.random),
    );
    (0..lines).for_each(|_| player.study(&start));
}
