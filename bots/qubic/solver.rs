//! Qubic's solver, and the first player's winning strategy.

use std::io;
use std::time::Duration;

use ludus::bits::Bits;
use ludus::cpu::Portable;
use ludus::game::{Game, Side, Step};
use ludus::games::placement::{Marks, Qubic};
use ludus::options::OptionSpec;
use ludus::record::Record;
use ludus::search::Settings;
use ludus::search::alphabeta::{AlphaBeta, Strategy};
use ludus::solve::book::Book;
use ludus::solve::winning::{self, Plan, Replay, Winning};
use ludus::solve::{Effort, OWN_BOOK, Request, Solution, Solver, Tool};

use crate::placement::forcing::Chain;
use crate::placement::solver::{PlacementSolver, Victory};
use crate::placement::{PlacementStrategy, forcing};
use crate::symmetry::canonical;

const BOOK: Book = Book(include_bytes!("book.bin"));
/// With fewer marks than this, a proof takes minutes.
const EARLIEST_PROOF: u32 = 6;

struct ByForce(Qubic);

impl Winning for ByForce {
    type Game = Qubic;

    fn game(&self) -> &Qubic {
        &self.0
    }

    fn canonical(&self, marks: &Marks) -> Marks {
        canonical(marks)
    }

    fn winning_step(&self, marks: &Marks) -> Option<Step> {
        marks.own_threats.cells().next().map(|cell| Step(cell as u16))
    }

    fn finish(&self, marks: &Marks) -> Option<Plan> {
        let first = forcing::some_win(self.0, marks).filter(|_| !marks.other_threats.has_several());
        let shorter = |chain: &Chain| forcing::win_within(self.0, marks, chain.plies - 2);
        let Chain { cells, plies } = std::iter::successors(first, shorter).last()?;
        let steps =
            cells[..usize::from(plies / 2)].iter().rev().map(|&cell| Step(cell.into())).collect();
        Some(Plan { steps, plies })
    }
}

#[derive(Default)]
pub struct QubicSolver(PlacementSolver<4, 4>);

impl Solver for QubicSolver {
    type Game = Qubic;
    type Heuristic = AlphaBeta<PlacementStrategy<4, 4>>;

    const OPTIONS: &[OptionSpec] = &[OWN_BOOK];
    const TOOLS: &[&str] = &["book", "verify"];

    fn configure(&mut self, settings: &Settings) -> io::Result<()> {
        self.0.configure(settings)
    }

    fn new_game(&mut self) {
        self.0.new_game();
    }

    fn recall(&mut self, record: &Record<Qubic>) -> Option<Solution> {
        let book = if self.0.settings.own_book { BOOK } else { Book(&[]) };
        winning::recall(&ByForce(*record.game()), book, record)
    }

    fn expected_time(&self, record: &Record<Qubic>) -> Option<Duration> {
        let marks = record.position();
        ((marks.own | marks.other).count() >= EARLIEST_PROOF).then_some(Duration::from_millis(300))
    }

    fn solve(&mut self, record: &Record<Qubic>, request: Request) -> Option<Solution> {
        self.recall(record).or_else(|| {
            let lead =
                PlacementStrategy::<4, 4>::evaluate(Portable, record.game(), record.position());
            let likely_winner = if lead > 0 { record.mover() } else { !record.mover() };
            self.0.solve_with(canonical, likely_winner, record, request)
        })
    }

    fn run_tool(&mut self, &game: &Qubic, tool: Tool, effort: &Effort) -> anyhow::Result<String> {
        let (strategy, PlacementSolver { prover, settings }) = (ByForce(game), &mut self.0);
        let goal = Victory { game, hero: Side::P1, cpu: settings.cpu, canonical };
        let mut oracle = |marks: &Marks| prover.winning_step(&goal, marks, effort);
        let mut replay = Replay::for_tool(&strategy, BOOK, tool, effort, &mut oracle);
        let plies = replay.win(&game.start())?;
        Ok(format!("the first player wins within {plies} plies\n{}", replay.conclude(tool)?))
    }
}
