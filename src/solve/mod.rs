//! Proving the values of positions: the exact searches, stored proofs, and play by them.

pub mod book;
mod effort;
pub mod exact;
mod perfecting;
pub mod proof;
pub mod table_file;
pub mod winning;

use std::io;
use std::path::Path;
use std::time::Duration;

use crate::game::{Game, Move, Outcome, Side};
use crate::notation::Notation;
use crate::options::{OptionKind, OptionSpec};
use crate::record::Record;
use crate::search::{Searcher, Settings};
pub use effort::Effort;
pub use perfecting::Perfecting;

/// The option of an engine that has a book.
pub const OWN_BOOK: OptionSpec = OptionSpec::new("OwnBook", OptionKind::Check, "true");
/// The option of an engine that reads table files. Empty, it means the user's cache folder.
pub const TABLE_PATH: OptionSpec = OptionSpec::new("TablePath", OptionKind::Text, "");

/// What perfect play gives the side to move.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    /// It loses.
    Loss,
    /// Neither side wins.
    Draw,
    /// It wins.
    Win,
}

impl Verdict {
    /// The verdict of a lead.
    pub fn of_sign(lead: i32) -> Verdict {
        [Verdict::Loss, Verdict::Draw, Verdict::Win][(lead.signum() + 1) as usize]
    }

    /// The verdict of a finished game, for `side`.
    pub fn of_outcome(outcome: Outcome, side: Side) -> Verdict {
        Verdict::of_sign(crate::score::of_outcome(outcome, side))
    }

    /// `win`, `draw` or `loss`.
    pub fn name(self) -> &'static str {
        ["loss", "draw", "win"][self as usize]
    }
}

/// A proven value, and a move that keeps it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Solution {
    /// The value.
    pub verdict: Verdict,
    /// The game's own measure of the result, if it has one and that is proven too.
    pub score: Option<i32>,
    /// The most plies that the winner needs, if a bound is known.
    pub plies: Option<i32>,
    /// A move that keeps the value and, in a won position, makes progress.
    pub best: Move,
}

/// What is asked of a solver.
#[derive(Clone, Copy)]
pub struct Request<'a> {
    /// Its limits.
    pub effort: &'a Effort<'a>,
    /// Whether to go on from the verdict to [`Solution::score`].
    pub wants_score: bool,
    /// Whether the move will be played, so that it should be the best as well as good enough.
    pub is_in_play: bool,
    /// The move to try first, and to give if it is as good as any.
    pub preferred: Option<&'a Move>,
}

impl<'a> Request<'a> {
    /// A request for the verdict alone.
    pub fn verdict(effort: &'a Effort<'a>) -> Request<'a> {
        Request { effort, wants_score: false, is_in_play: false, preferred: None }
    }
}

/// A job that makes or checks what an engine stores.
#[derive(Clone, Copy, Debug)]
pub enum Tool<'a> {
    /// Builds endgame tables of some size, or of the usual one, in a folder.
    Tables(&'a Path, Option<u32>),
    /// Proves a book, and writes it to a file.
    Book(&'a Path),
    /// Checks the built-in book against every reply.
    Verify,
    /// Writes what a network says of the positions of some games to a new file.
    Label { file: &'a Path, games: u32, brawling_percent: u8 },
}

/// The position type of a solver's game.
pub type PositionOf<P> = <<P as Solver>::Game as Game>::Position;

/// A bot's means of proving values. Every record passed in is unfinished.
pub trait Solver: Default + Send + 'static {
    /// The game that it knows.
    type Game: Notation;
    /// What plays where nothing can be proven in time.
    type Heuristic: Searcher<Game = Self::Game> + Default;

    /// Those of [`OWN_BOOK`] and [`TABLE_PATH`] that apply.
    const OPTIONS: &[OptionSpec] = &[];
    /// The subcommands that [`Solver::run_tool`] answers.
    const TOOLS: &[&str] = &[];

    /// See [`Searcher::configure`].
    fn configure(&mut self, settings: &Settings) -> io::Result<()>;

    /// See [`Searcher::new_game`].
    fn new_game(&mut self);

    /// See [`Searcher::prepare`]. The heuristic may be given the tables too.
    fn prepare(&mut self, _: &Self::Game, _: &Path, _: &mut Self::Heuristic) -> io::Result<()> {
        Ok(())
    }

    /// The solution, if a book or a table has it.
    fn recall(&mut self, _record: &Record<Self::Game>) -> Option<Solution> {
        None
    }

    /// Roughly how long a verdict takes, if play should ever try for one here.
    fn expected_time(&self, record: &Record<Self::Game>) -> Option<Duration>;

    /// The solution, unless a limit comes first or the value cannot be proven.
    fn solve(&mut self, record: &Record<Self::Game>, request: Request) -> Option<Solution>;

    /// The [`Solution::score`] of a finished game.
    fn final_score(_game: &Self::Game, _position: &PositionOf<Self>) -> Option<i32> {
        None
    }

    /// Runs one of [`Solver::TOOLS`], and gives the lines of its report.
    fn run_tool(&mut self, _: &Self::Game, tool: Tool, _: &Effort) -> anyhow::Result<String> {
        unreachable!("{tool:?} is not among this solver's tools")
    }
}

/// A time that is a millisecond at `size` 0, and doubles with every `doubling` more.
pub fn growing_time(size: i32, doubling: f64) -> Duration {
    Duration::from_secs_f64(0.001 * (f64::from(size) / doubling).min(40.0).exp2())
}
