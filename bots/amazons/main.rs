//! The Amazons engine.

mod distances;
mod evaluation;
#[path = "../input_ranges.rs"]
mod input_ranges;
mod inputs;
mod plane;
mod policy;
mod proof;
mod solver;
mod strategy;
mod survey;
#[cfg(test)]
#[path = "../symmetry_check.rs"]
mod symmetry_check;
mod team;

use std::process::ExitCode;

use evaluation::HandFeatures;
use inputs::AmazonsEncoder;
use ludus::engine::Bot;
use ludus::eval::Nnue;
use ludus::games::amazons::Amazons;
use ludus::search::LightMcts;
use solver::AmazonsSolver;
use strategy::AmazonsStrategy;

fn bot() -> Bot<Amazons> {
    let network = Nnue::<AmazonsEncoder>::new(include_bytes!("network.bin"));
    let suits = |_: &_, board: &_| strategy::is_open(board);
    Bot::new(LightMcts::new(AmazonsStrategy, network.clone(), strategy::PUCT, suits))
        .bench_depth(6)
        .network(network)
        .opening_book()
        .self_play(strategy::SELF_PLAY)
        .fit::<AmazonsStrategy, HandFeatures>()
        .solver(AmazonsSolver::default())
        .tool("fit-solver", |args, context| solver::fit_solver(&args, context))
        .tool("prove", |args, context| proof::prove(&args, context))
        .tool(proof::WORKER, proof::work)
        .tool("verify", |args, context| proof::verify(&args, context))
}

fn main() -> ExitCode {
    ludus::run(bot)
}
