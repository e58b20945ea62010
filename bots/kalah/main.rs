//! The Kalah engine.

mod evaluation;
mod inputs;
#[path = "../mancala/mod.rs"]
mod mancala;
mod solver;
mod strategy;
mod tablebase;
mod turn;

use std::process::ExitCode;

use evaluation::HandFeatures;
use inputs::KalahEncoder;
use ludus::engine::Bot;
use ludus::eval::{Nnue, Slot};
use ludus::games::kalah::Kalah;
use ludus::search::AlphaBeta;
use ludus::solve::tablebase::Probing;
use solver::KalahSolver;
use strategy::KalahStrategy;

fn bot() -> Bot<Kalah> {
    let network = Nnue::<KalahEncoder>::new(include_bytes!("network.bin"));
    let tablebase = Slot::default();
    Bot::new(AlphaBeta::new(KalahStrategy, Probing(tablebase.clone(), network.clone())))
        .bench_depth(20)
        .network(network.clone())
        .opening_book()
        .fit::<KalahStrategy, HandFeatures>()
        .solver(KalahSolver::new(tablebase.clone(), network))
        .tablebase(tablebase)
}

fn main() -> ExitCode {
    ludus::run(bot)
}
