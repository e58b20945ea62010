//! The 3x3x3 tic-tac-toe engine.

#[path = "../placement/mod.rs"]
mod placement;

use std::process::ExitCode;

use ludus::protocol::engine;
use ludus::search::alphabeta::AlphaBeta;

fn main() -> ExitCode {
    engine::main(AlphaBeta::<placement::PlacementStrategy<3, 3>>::default())
}
