//! The Qubic engine.

#[path = "../placement/mod.rs"]
mod placement;

use std::process::ExitCode;

use ludus::protocol::engine;
use ludus::search::alphabeta::AlphaBeta;

fn main() -> ExitCode {
    engine::main(AlphaBeta::<placement::PlacementStrategy<4, 4>>::default())
}
