//! The Wari engine.

#[path = "../mancala/mod.rs"]
mod mancala;
mod solver;
mod strategy;
mod tables;

use std::process::ExitCode;

use ludus::protocol::engine;
use ludus::solve::Perfecting;
use solver::WariSolver;
use strategy::WariStrategy;

fn main() -> ExitCode {
    engine::main_with_strategy::<WariStrategy, Perfecting<WariSolver>>()
}
