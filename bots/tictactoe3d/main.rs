//! The 3x3x3 tic-tac-toe engine.

#[path = "../placement/mod.rs"]
mod placement;

use std::process::ExitCode;

use ludus::protocol::engine;
use ludus::search::alphabeta::AlphaBeta;
use placement::PlacementStrategy;

fn main() -> ExitCode {
    engine::main(AlphaBeta::<PlacementStrategy<3, 3>>::default())
}
