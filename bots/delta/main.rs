//! The Delta engine.

mod strategy;

use std::process::ExitCode;

use ludus::protocol::engine;
use ludus::search::alphabeta::AlphaBeta;
use strategy::DeltaStrategy;

fn main() -> ExitCode {
    engine::main_with_weights::<DeltaStrategy>(AlphaBeta::<DeltaStrategy>::default())
}
