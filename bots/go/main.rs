//! The Go engine: the shared tree search, guided by playouts.

mod board;
mod patterns;
mod playout;
mod priors;
mod tactics;

use std::io;
use std::process::ExitCode;

use ludus::game::{Side, Step};
use ludus::games::go::{self, Go, PASS};
use ludus::limits::Limits;
use ludus::record::Record;
use ludus::search::mcts::{Guide, Mcts, Trail, Tuning};
use ludus::search::{Choice, Control, Report, Searcher, Settings};
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use board::{Board, NOWHERE, point_of};
use playout::Playout;

/// The part of a playout's value that its margin decides, so that a won game is still played well.
const MARGIN_SHARE: f32 = 0.06;

#[derive(Default)]
struct Playouts {
    played: Vec<(Side, Step)>,
}

impl Guide for Playouts {
    type Game = Go;

    const TUNING: Tuning = Tuning {
        exploration: 0.4,
        first_play_reduction: 0.0,
        expansion_visit: 4,
        later_play_visits: 1000.0,
    };
    const BENCH_NODES: u64 = 1000;

    fn evaluate(
        &mut self,
        game: &Go,
        trail: &Trail<Go>,
        priors: &mut [(Step, f32)],
        random: &mut Xoshiro256PlusPlus,
    ) -> f32 {
        let board = Board::new(game, &trail.position);
        let mover = board.mover;
        let recent = [0, 1].map(|back| trail.steps.iter().nth_back(back).copied().unwrap_or(PASS));
        if !priors.is_empty() {
            priors::weigh(game, &trail.position, &board, recent, priors);
        }
        let mut playout = Playout { board, last: point_of(recent[0]), random };
        playout.run(&mut self.played);
        let area: i32 = game
            .points()
            .iter()
            .map(|point| playout.board.owner(point_of(Step(point as u16))))
            .sum();
        let black_lead = (f64::from(area) - game.compensation(&trail.position)) as f32;
        let lead = if mover == Side::P1 { black_lead } else { -black_lead };
        let margin = (2.0 * lead / game.points().count() as f32).clamp(-1.0, 1.0);
        let result = f32::from(lead > 0.0) - f32::from(lead < 0.0);
        f32::midpoint(1.0, result * (1.0 - MARGIN_SHARE) + margin * MARGIN_SHARE)
    }

    fn later_steps(&self) -> &[(Side, Step)] {
        &self.played
    }

    fn moves_left(game: &Go, position: &go::Board) -> u32 {
        game.empty(position).count() / 3 + game.size()
    }
}

#[derive(Default)]
struct GoBot {
    search: Mcts<Playouts>,
    /// The rules under which the tree grew. GTP may change the komi in the middle of a game.
    rules: Option<Go>,
}

impl Searcher for GoBot {
    type Game = Go;

    fn bench_limits(&self) -> Limits {
        self.search.bench_limits()
    }

    fn configure(&mut self, settings: &Settings) -> io::Result<()> {
        patterns::prepare();
        self.search.configure(settings)
    }

    fn new_game(&mut self) {
        self.search.new_game();
    }

    fn search(
        &mut self,
        record: &Record<Go>,
        control: &Control,
        report: &mut dyn FnMut(&Report),
    ) -> Choice {
        if self.rules.replace(*record.game()) != Some(*record.game()) {
            self.search.new_game();
        }
        self.search.search(record, control, report)
    }

    fn ownership(&mut self, record: &Record<Go>, samples: u32) -> Option<Vec<f32>> {
        let (game, start) = (record.game(), Board::new(record.game(), record.position()));
        let random = &mut Xoshiro256PlusPlus::seed_from_u64(0);
        let (mut ownership, mut played) = (vec![0.0; PASS.0.into()], Vec::new());
        for _ in 0..samples {
            let mut playout = Playout { board: start.clone(), last: NOWHERE, random };
            playout.run(&mut played);
            for point in game.points().iter() {
                let owner = playout.board.owner(point_of(Step(point as u16)));
                ownership[point as usize] += owner as f32 / samples as f32;
            }
        }
        Some(ownership)
    }
}

fn main() -> ExitCode {
    ludus::protocol::engine::main(GoBot::default())
}
