//! The Delta engine.

mod solver;
mod strategy;

use std::process::ExitCode;

use ludus::protocol::engine;
use ludus::solve::Perfecting;
use solver::DeltaSolver;
use strategy::DeltaStrategy;

fn main() -> ExitCode {
    engine::main_with_strategy::<DeltaStrategy, Perfecting<DeltaSolver>>()
}
