//! The Ultimate Tic-Tac-Toe engine.

mod chances;
mod inputs;
mod solver;
mod strategy;
#[cfg(test)]
#[path = "../symmetry_check.rs"]
mod symmetry_check;

use std::process::ExitCode;

use ludus::protocol::engine;
use ludus::solve::Perfecting;
use solver::UltimateSolver;
use strategy::UltimateStrategy;

fn main() -> ExitCode {
    // Built now, it costs the first search nothing.
    std::sync::LazyLock::force(&inputs::SMALL_BOARDS);
    engine::main_with_strategy::<UltimateStrategy, Perfecting<UltimateSolver>>()
}
