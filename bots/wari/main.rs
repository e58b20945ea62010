//! The Wari engine.

#[path = "../mancala/mod.rs"]
mod mancala;
mod strategy;

use std::process::ExitCode;

use ludus::protocol::engine;
use ludus::search::alphabeta::AlphaBeta;
use strategy::WariStrategy;

fn main() -> ExitCode {
    engine::main_with_weights::<WariStrategy>(AlphaBeta::<WariStrategy>::default())
}
