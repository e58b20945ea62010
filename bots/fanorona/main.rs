//! The Fanorona engine.

mod evaluation;
mod inputs;
mod solver;
mod strategy;
#[cfg(test)]
#[path = "../symmetry_check.rs"]
mod symmetry_check;
mod tables;

use std::process::ExitCode;

use ludus::protocol::engine;
use ludus::solve::Perfecting;
use solver::FanoronaSolver;
use strategy::FanoronaStrategy;

fn main() -> ExitCode {
    engine::main_with_strategy::<FanoronaStrategy, Perfecting<FanoronaSolver>>()
}
