//! The Ultimate Tic-Tac-Toe engine.

mod chances;
mod solver;
mod strategy;

use std::process::ExitCode;

use ludus::protocol::engine;
use ludus::solve::Perfecting;
use solver::UltimateSolver;
use strategy::UltimateStrategy;

fn main() -> ExitCode {
    // Built now, it costs the first search nothing.
    std::sync::LazyLock::force(&chances::CHANCES);
    engine::main_with_weights::<UltimateStrategy>(Perfecting::<UltimateSolver>::default())
}
