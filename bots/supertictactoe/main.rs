//! The Super Tic-Tac-Toe engine.

#[path = "../placement/mod.rs"]
mod placement;

use std::process::ExitCode;

use ludus::protocol::engine;
use ludus::solve::Perfecting;
use placement::solver::PlacementSolver;

fn main() -> ExitCode {
    engine::main(Perfecting::<PlacementSolver<4, 1>>::default())
}
