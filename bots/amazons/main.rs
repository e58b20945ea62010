//! The Amazons engine.

mod distances;
mod evaluation;
mod strategy;

use std::process::ExitCode;

use ludus::protocol::engine;
use ludus::search::alphabeta::AlphaBeta;
use strategy::AmazonsStrategy;

fn main() -> ExitCode {
    engine::main_with_weights::<AmazonsStrategy>(AlphaBeta::<AmazonsStrategy>::default())
}
