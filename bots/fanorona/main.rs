//! The Fanorona engine.

mod evaluation;
mod strategy;

use std::process::ExitCode;

use ludus::protocol::engine;
use ludus::search::alphabeta::AlphaBeta;
use strategy::FanoronaStrategy;

fn main() -> ExitCode {
    engine::main_with_weights::<FanoronaStrategy>(AlphaBeta::<FanoronaStrategy>::default())
}
