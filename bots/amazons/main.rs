//! The Amazons engine.

mod distances;
mod evaluation;
mod filling;
mod inputs;
mod solver;
mod strategy;
#[cfg(test)]
#[path = "../symmetry_check.rs"]
mod symmetry_check;

use std::process::ExitCode;

use ludus::protocol::engine;
use ludus::solve::Perfecting;
use solver::AmazonsSolver;
use strategy::AmazonsStrategy;

fn main() -> ExitCode {
    engine::main_with_strategy::<AmazonsStrategy, Perfecting<AmazonsSolver>>()
}
