//! The 3x3x3 tic-tac-toe engine.

#[path = "../placement/mod.rs"]
mod placement;

use std::process::ExitCode;

use ludus::protocol::engine;
use ludus::solve::Perfecting;
use placement::solver::PlacementSolver;

fn main() -> ExitCode {
    engine::main(Perfecting::<PlacementSolver<3, 3>>::default())
}
