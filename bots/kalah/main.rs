//! The Kalah engine.

#[path = "../mancala/mod.rs"]
mod mancala;
mod strategy;

use std::process::ExitCode;

use ludus::protocol::engine;
use ludus::search::alphabeta::AlphaBeta;
use strategy::KalahStrategy;

fn main() -> ExitCode {
    engine::main_with_weights::<KalahStrategy>(AlphaBeta::<KalahStrategy>::default())
}
