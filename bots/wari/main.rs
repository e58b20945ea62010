//! The Wari engine.

mod evaluation;
mod inputs;
#[path = "../mancala/mod.rs"]
mod mancala;
mod moves_in_hand;
mod solver;
mod strategy;
mod tablebase;

use std::process::ExitCode;

use evaluation::HandFeatures;
use inputs::WariEncoder;
use ludus::engine::Bot;
use ludus::eval::{Nnue, Slot};
use ludus::games::wari::Wari;
use ludus::search::AlphaBeta;
use ludus::solve::tablebase::Probing;
use solver::WariSolver;
use strategy::WariStrategy;

fn bot() -> Bot<Wari> {
    let network = Nnue::<WariEncoder>::new(include_bytes!("network.bin"));
    let tablebase = Slot::default();
    Bot::new(AlphaBeta::new(WariStrategy, Probing(tablebase.clone(), network.clone())))
        .bench_depth(25)
        .network(network)
        .opening_book()
        .fit::<WariStrategy, HandFeatures>()
        .solver(WariSolver::new(tablebase.clone()))
        .tablebase(tablebase)
}

fn main() -> ExitCode {
    ludus::run(bot)
}
