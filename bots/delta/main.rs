//! The Delta engine.

mod inputs;
mod solver;
mod strategy;
#[cfg(test)]
#[path = "../symmetry_check.rs"]
mod symmetry_check;

use std::process::ExitCode;

use ludus::protocol::engine;
use ludus::solve::Perfecting;
use solver::DeltaSolver;
use strategy::DeltaStrategy;

fn main() -> ExitCode {
    engine::main_with_strategy::<DeltaStrategy, Perfecting<DeltaSolver>>()
}
