//! The Fanorona engine.

mod strategy;

use std::process::ExitCode;

use ludus::protocol::engine;
use ludus::search::alphabeta::AlphaBeta;

fn main() -> ExitCode {
    engine::main(AlphaBeta::<strategy::FanoronaStrategy>::default())
}
