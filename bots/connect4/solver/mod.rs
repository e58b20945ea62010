//! Solving Connect Four, on a board of any size.

mod book;
mod follow_up;
mod puzzle;

use std::io;
use std::time::Duration;

use ludus::bits::Bits;
use ludus::game::{Game, Outcome};
use ludus::games::connect4::{Connect4, Discs};
use ludus::options::OptionSpec;
use ludus::record::Record;
use ludus::search::Settings;
use ludus::solve::exact::{Exact, Inquiry};
use ludus::solve::{Effort, OWN_BOOK, Request, Solution, Solver, Tool, growing_time};
use puzzle::{Connect4Puzzle, win_leaving};

use crate::NarrowestWords;

/// What one look for a quick win may take.
const PROBE_NODES: u64 = 3000;
/// With no more empty cells than this, every win is quick.
const PROBED_CELLS: i32 = 20;

#[derive(Default)]
pub struct Connect4Solver {
    exact: Exact,
    settings: Settings,
    /// The puzzle for the last size that fitted 64-bit words.
    narrow: Option<Connect4Puzzle<u64>>,
}

fn empty_cells<B: Bits>(game: &Connect4<B>, discs: &Discs<B>) -> i32 {
    (game.all_cells() ^ discs.all()).count() as i32
}

/// Looks for a quick win of either side, further ahead each time, for as long as that is cheap.
fn probe_quick_wins(inquiry: &mut Inquiry) -> Option<()> {
    while inquiry.least < -2 && inquiry.most > 2 {
        inquiry.test_within(inquiry.most - 1, PROBE_NODES)?;
        if inquiry.least < 0 {
            inquiry.test_within(inquiry.least + 2, PROBE_NODES)?;
        }
    }
    Some(())
}

fn solve<B: Bits>(
    exact: &mut Exact,
    puzzle: &Connect4Puzzle<B>,
    record: &Record<Connect4<B>>,
    request: Request,
) -> Option<Solution> {
    let cells = empty_cells(record.game(), record.position());
    let bounds = (-win_leaving(cells - 2), win_leaving(cells - 1));
    let proven = exact.inquire(puzzle, record, request, bounds, |inquiry| {
        if cells > PROBED_CELLS {
            probe_quick_wins(inquiry);
        }
        inquiry.find_verdict(0)?;
        if request.wants_score { inquiry.find_value(0) } else { None }
    });
    // The winner makes the last move, so the plies are odd for the mover and even for its opponent.
    let plies = match (proven.least, proven.most) {
        (least @ 1.., _) => (cells - 2 * (least - 1) - 1) | 1,
        (_, most @ ..0) => (cells + 2 * (most + 1)) & !1,
        _ => cells,
    };
    proven.solution(0, Some(plies))
}

impl Solver for Connect4Solver {
    type Game = Connect4;
    type Heuristic = NarrowestWords;

    const OPTIONS: &[OptionSpec] = &[OWN_BOOK];
    const TOOLS: &[&str] = &["book"];

    fn configure(&mut self, settings: &Settings) -> io::Result<()> {
        self.exact.configure(settings).inspect(|()| self.settings = *settings)
    }

    fn new_game(&mut self) {
        self.exact.new_game();
        self.narrow = None;
    }

    fn recall(&mut self, record: &Record<Connect4>) -> Option<Solution> {
        book::recall(record).filter(|_| self.settings.own_book)
    }

    fn expected_time(&self, record: &Record<Connect4>) -> Option<Duration> {
        let time = growing_time(empty_cells(record.game(), record.position()) - 22, 1.4);
        // The book ends where the solver is quick, however early that is.
        let follows_book = self.settings.own_book && book::covers(record.game());
        Some(if follows_book { time.min(Duration::from_millis(80)) } else { time })
    }

    fn solve(&mut self, record: &Record<Connect4>, request: Request) -> Option<Solution> {
        let Some((game, discs)) = record.game().narrowed(record.position()) else {
            return solve(&mut self.exact, &Connect4Puzzle::new(*record.game()), record, request);
        };
        let puzzle = self.narrow.get_or_insert_with(|| Connect4Puzzle::new(game));
        solve(&mut self.exact, puzzle, &Record::from_position(game, discs), request)
    }

    fn final_score(game: &Connect4, discs: &Discs) -> Option<i32> {
        let is_drawn = game.outcome(discs) == Some(Outcome::Draw);
        Some(if is_drawn { 0 } else { -win_leaving(empty_cells(game, discs)) })
    }

    fn run_tool(&mut self, game: &Connect4, tool: Tool, effort: &Effort) -> anyhow::Result<String> {
        let Tool::Book(file) = tool else { unreachable!("the book is the only tool") };
        book::build(self, game, file, effort)
    }
}
