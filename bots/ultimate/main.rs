//! The Ultimate Tic-Tac-Toe engine.

mod chances;
mod destinations;
mod evaluation;
#[path = "../input_ranges.rs"]
mod input_ranges;
mod inputs;
mod lines;
mod policy;
mod small_boards;
mod solver;
mod strategy;
#[cfg(test)]
#[path = "../symmetry_check.rs"]
mod symmetry_check;

use std::process::ExitCode;

use evaluation::HandFeatures;
use inputs::UltimateEncoder;
use ludus::engine::Bot;
use ludus::eval::Nnue;
use ludus::games::ultimate::Ultimate;
use ludus::search::AlphaBeta;
use solver::UltimateSolver;
use strategy::UltimateStrategy;

fn bot() -> Bot<Ultimate> {
    let network = Nnue::<UltimateEncoder>::new(include_bytes!("network.bin"));
    Bot::new(AlphaBeta::new(UltimateStrategy, network.clone()))
        .bench_depth(19)
        .network(network)
        .self_play(strategy::SELF_PLAY)
        .opening_book()
        .fit::<UltimateStrategy, HandFeatures>()
        .solver(UltimateSolver::default())
}

fn main() -> ExitCode {
    // Built now, it costs the first search nothing.
    std::sync::LazyLock::force(&small_boards::SMALL_BOARDS);
    std::sync::LazyLock::force(&small_boards::STANDINGS);
    ludus::run(bot)
}
