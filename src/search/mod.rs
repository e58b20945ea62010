//! What every search shares: its settings, its clock, and how it reports.

pub mod alphabeta;
mod budget;
mod control;
pub mod mcts;
pub(crate) mod memory;
mod survey;

use std::io;
use std::path::Path;
use std::time::Duration;

use crate::cpu::CpuPath;
use crate::game::{Game, Move, Step};
use crate::limits::Limits;
use crate::network::NetworkError;
use crate::notation::Notation;
use crate::options::OptionSpec;
use crate::record::Record;
use crate::score::Score;
use crate::solve::{Effort, Request, Solution, Tool};
pub use budget::Budget;
pub use control::Control;
pub use survey::{Ban, Candidate, Opinion, Survey, Value, Watch};

/// The level at which nothing is held back.
pub const FULL_STRENGTH: u32 = 10;
/// The stack of a thread that searches.
pub const STACK_BYTES: usize = 8 << 20;

/// The engine options that a search obeys.
#[derive(Clone, Copy, Debug)]
pub struct Settings {
    /// The memory for tables or trees, in MiB.
    pub hash_megabytes: usize,
    /// The threads that search.
    pub threads: usize,
    /// The number of best moves to report.
    pub multi_pv: usize,
    /// The time that each move loses between engine and clock.
    pub move_overhead: Duration,
    /// From 1 to [`FULL_STRENGTH`].
    pub level: u32,
    /// Seeds every random choice.
    pub seed: u64,
    /// The instructions to use.
    pub cpu: CpuPath,
    /// Whether a built-in book may be used.
    pub own_book: bool,
    /// No game will be played, so a solver may have all the memory.
    pub only_solves: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            hash_megabytes: 32,
            threads: 1,
            multi_pv: 1,
            move_overhead: Duration::from_millis(10),
            level: FULL_STRENGTH,
            seed: 0,
            cpu: CpuPath::detect(),
            own_book: true,
            only_solves: false,
        }
    }
}

/// A number that shapes a search, and that a tuner may turn.
pub struct Knob<'a> {
    /// The name of its option.
    pub name: &'static str,
    /// The least that it may be.
    pub least: i32,
    /// The most that it may be.
    pub most: i32,
    /// Where it is kept.
    pub value: &'a mut i32,
}

/// One line of play, as a search sees it so far.
#[derive(Clone, Copy, Debug)]
pub struct Report<'a> {
    /// The depth reached, in plies.
    pub depth: u32,
    /// The line's place among the best moves, from 0.
    pub rank: usize,
    /// Its score for the side to move.
    pub score: Score,
    /// The nodes that all threads have searched.
    pub nodes: u64,
    /// Legal steps from the root, of which at least the first move is whole.
    pub line: &'a [Step],
}

/// The result of a search.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Choice {
    /// A whole legal move.
    pub best: Move,
    /// The opponent's expected answer to it.
    pub reply: Option<Move>,
    /// Its score for the side to move.
    pub score: Score,
    /// The nodes that all threads searched.
    pub nodes: u64,
    /// The positions that all threads evaluated.
    pub evaluations: u64,
}

/// Whatever chooses an engine's moves.
pub trait Searcher: Send + 'static {
    /// The game that it plays.
    type Game: Notation;

    /// The options that it has besides those of every engine.
    const OPTIONS: &[OptionSpec] = &[];
    /// The default of the `Hash` option.
    const HASH: &str = "32";
    /// Whether it implements [`Searcher::solve`].
    const SOLVES: bool = false;
    /// Whether it implements [`Searcher::load_network`].
    const HAS_NETWORK: bool = false;
    /// The subcommands that [`Searcher::run_tool`] answers.
    const TOOLS: &[&str] = &[];

    /// The limits of each search in `bench`.
    fn bench_limits(&self) -> Limits;

    /// Takes on settings; it is called before the first search. Memory that cannot be had is an
    /// error, and changes nothing.
    fn configure(&mut self, settings: &Settings) -> io::Result<()>;

    /// Judges by the network in a file, or by its own. An error changes nothing.
    fn load_network(&mut self, _file: Option<&Path>) -> Result<(), NetworkError> {
        Ok(())
    }

    /// The numbers that `--tunable` turns into options.
    fn knobs(&mut self) -> Vec<Knob<'_>> {
        Vec::new()
    }

    /// Forgets earlier searches. It is also called when the rules change.
    fn new_game(&mut self);

    /// Builds or opens the tables for these rules, off the clock. After an error, which is about a
    /// file in the folder, it plays on without that file.
    fn prepare(&mut self, _game: &Self::Game, _folder: &Path) -> io::Result<()> {
        Ok(())
    }

    /// Chooses a move in an unfinished game, however soon it is stopped. It may return as soon as
    /// it has nothing left to learn, even if the search is infinite.
    fn search(
        &mut self,
        record: &Record<Self::Game>,
        control: &Control,
        report: &mut dyn FnMut(&Report),
    ) -> Choice;

    /// What a network of Go says with no search, of the board turned by one of eight symmetries.
    /// `optimism` runs from its usual policy, at 0, to one that hopes for surprises.
    fn opinion(
        &mut self,
        _record: &Record<Self::Game>,
        _symmetry: u8,
        _optimism: f32,
    ) -> Option<Opinion> {
        None
    }

    /// The proven value of a position, with no move if the game is over.
    fn solve(&mut self, _record: &Record<Self::Game>, _request: Request) -> Option<Solution> {
        None
    }

    /// Runs one of [`Searcher::TOOLS`], and gives the lines of its report.
    fn run_tool(&mut self, _: &Self::Game, tool: Tool, _: &Effort) -> anyhow::Result<String> {
        unreachable!("{tool:?} is not among this engine's tools")
    }
}

/// The first move of a line, and the second if it is whole and the opponent's.
fn first_moves<G: Game>(record: &Record<G>, line: &[Step]) -> (Move, Option<Move>) {
    let game = record.game();
    let mut steps = line.iter();
    let mut take_move = |mut position: G::Position| {
        let mut taken = Move::new();
        loop {
            let &step = steps.next()?;
            taken.push(step);
            position = game.play(&position, step);
            if !game.is_mid_move(&position) {
                return Some((taken, position));
            }
        }
    };
    let (best, after) = take_move(*record.position()).expect("a line begins with a whole move");
    let reply = take_move(after).filter(|_| game.mover(&after) != record.mover());
    (best, reply.map(|(reply, _)| reply))
}
