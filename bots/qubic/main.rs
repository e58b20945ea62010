//! The Qubic engine.

#[path = "../placement/mod.rs"]
mod placement;

use std::process::ExitCode;

use ludus::protocol::engine;
use ludus::search::alphabeta::AlphaBeta;
use placement::PlacementStrategy;

fn main() -> ExitCode {
    engine::main_with_weights::<PlacementStrategy<4, 4>>(
        AlphaBeta::<PlacementStrategy<4, 4>>::default(),
    )
}
