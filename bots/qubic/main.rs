//! The Qubic engine.

#[path = "../placement/mod.rs"]
mod placement;
mod solver;
mod symmetry;

use std::process::ExitCode;

use ludus::protocol::engine;
use ludus::solve::Perfecting;
use placement::PlacementStrategy;
use solver::QubicSolver;

fn main() -> ExitCode {
    engine::main_with_strategy::<PlacementStrategy<4, 4>, Perfecting<QubicSolver>>()
}
