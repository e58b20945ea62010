//! The Connect Four engine.

mod evaluation;
mod solver;
mod strategy;

use std::io;
use std::process::ExitCode;

use ludus::games::connect4::Connect4;
use ludus::limits::Limits;
use ludus::protocol::engine;
use ludus::record::Record;
use ludus::search::alphabeta::AlphaBeta;
use ludus::search::{Choice, Control, Knob, Report, Searcher, Settings};
use ludus::solve::Perfecting;
use solver::Connect4Solver;
use strategy::Connect4Strategy;

/// Searches in 64-bit words wherever the board fits in them.
#[derive(Default)]
pub struct NarrowestWords(AlphaBeta<Connect4Strategy<u128>>);

impl Searcher for NarrowestWords {
    type Game = Connect4;

    fn bench_limits(&self) -> Limits {
        self.0.bench_limits()
    }

    fn configure(&mut self, settings: &Settings) -> io::Result<()> {
        self.0.configure(settings)
    }

    fn knobs(&mut self) -> Vec<Knob<'_>> {
        self.0.knobs()
    }

    fn new_game(&mut self) {
        self.0.new_game();
    }

    fn search(
        &mut self,
        record: &Record<Connect4>,
        control: &Control,
        report: &mut dyn FnMut(&Report),
    ) -> Choice {
        let Some((game, discs)) = record.game().narrowed(record.position()) else {
            return self.0.search(record, control, report);
        };
        let narrowed = Record::from_position(game, discs);
        self.0.search_as::<Connect4Strategy<u64>>(&narrowed, control, report)
    }
}

fn main() -> ExitCode {
    engine::main_with_strategy::<Connect4Strategy<u128>, Perfecting<Connect4Solver>>()
}
