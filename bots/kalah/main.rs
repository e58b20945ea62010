//! The Kalah engine.

#[path = "../mancala/mod.rs"]
mod mancala;
mod solver;
mod strategy;
mod tables;

use std::process::ExitCode;

use ludus::protocol::engine;
use ludus::solve::Perfecting;
use solver::KalahSolver;
use strategy::KalahStrategy;

fn main() -> ExitCode {
    engine::main_with_strategy::<KalahStrategy, Perfecting<KalahSolver>>()
}
