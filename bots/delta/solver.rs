//! Delta's solver, and the winning strategies that follow each first move.

use std::io;
use std::time::Duration;

use ludus::bits::Bits;
use ludus::game::{Game, Outcome, Side, Step};
use ludus::games::delta::{Delta, STRIDE, Stones};
use ludus::notation::{Dialect, Notation};
use ludus::options::OptionSpec;
use ludus::record::Record;
use ludus::search::Settings;
use ludus::search::alphabeta::AlphaBeta;
use ludus::solve::book::Book;
use ludus::solve::proof::{Goal, Prover, Standing};
use ludus::solve::winning::{self, Plan, Replay, Winning};
use ludus::solve::{Effort, OWN_BOOK, Request, Solution, Solver, Tool};

use crate::strategy::{DeltaStrategy, can_win};

const BOOK: Book = Book(include_bytes!("book.bin"));
/// The book leaves wins of this many plies to a plain search.
const FINISHING_PLIES: u16 = 5;

/// The least of a position's eight images.
fn canonical(stones: &Stones) -> Stones {
    const FILE: u32 = 0o01_01_01_01_01;
    let reversed = |stride: u32, line: u32| {
        move |cells: u32| {
            (0..5).map(|at| (cells >> (at * stride) & line) << ((4 - at) * stride)).sum()
        }
    };
    let transposed =
        |cells: u32| cells.cells().map(|cell| 1 << (cell % STRIDE * STRIDE + cell / STRIDE)).sum();
    let images = [*stones, stones.mapped(transposed)].map(|image| {
        [image, image.mapped(reversed(1, FILE))]
            .map(|image| [image, image.mapped(reversed(STRIDE, 0o37))])
    });
    *images
        .as_flattened()
        .as_flattened()
        .iter()
        .min_by_key(|image| (image.own, image.other))
        .unwrap_or(stones)
}

/// That the hero wins.
struct Victory(Side);

impl Goal for Victory {
    type Game = Delta;

    const SUMS_NUMBERS: bool = true;
    const REMEMBERS_JUDGEMENTS: bool = false;

    fn game(&self) -> &Delta {
        &Delta
    }

    fn hero(&self) -> Side {
        self.0
    }

    fn key(&self, stones: &Stones) -> u64 {
        Delta.key(&canonical(stones))
    }

    fn judge(&self, stones: &Stones) -> Standing {
        let mover = Delta.mover(stones);
        let won =
            |side, plies| if side == self.0 { Standing::Proven(plies) } else { Standing::Refuted };
        if let Some(Outcome::Win(side)) = Delta.outcome(stones) {
            return won(side, 0);
        }
        if can_win(stones.own, stones.empty()) {
            return won(mover, 1);
        }
        let mut choices = 0;
        Delta.steps(stones, |_| choices += 1);
        // Few moves answer a threat.
        let work = 1 + if can_win(stones.other, stones.empty()) { choices / 8 } else { choices };
        if mover == self.0 { Standing::Open(1, work) } else { Standing::Open(work, 1) }
    }
}

struct ShortWins;

impl ShortWins {
    fn find(stones: &Stones, is_wanted: impl Fn(&Stones) -> bool) -> Option<Step> {
        let mut found = None;
        Delta.steps(stones, |step| {
            found = found.or_else(|| is_wanted(&Delta.play(stones, step)).then_some(step));
        });
        found
    }

    fn win_within(stones: &Stones, plies: u16) -> Option<Step> {
        ShortWins::find(stones, |next| {
            let escapes = |reply: &Stones| {
                Delta.outcome(reply).is_some()
                    || !can_win(reply.own, reply.empty())
                        && ShortWins::win_within(reply, plies - 2).is_none()
            };
            Delta.outcome(next).is_some()
                || plies > 1
                    && !can_win(next.own, next.empty())
                    && ShortWins::find(next, escapes).is_none()
        })
    }
}

impl Winning for ShortWins {
    type Game = Delta;

    fn game(&self) -> &Delta {
        &Delta
    }

    fn canonical(&self, stones: &Stones) -> Stones {
        canonical(stones)
    }

    fn winning_step(&self, stones: &Stones) -> Option<Step> {
        ShortWins::win_within(stones, 1)
    }

    fn finish(&self, stones: &Stones) -> Option<Plan> {
        (3..=FINISHING_PLIES).step_by(2).find_map(|plies| {
            Some(Plan { steps: vec![ShortWins::win_within(stones, plies)?], plies })
        })
    }
}

#[derive(Default)]
pub struct DeltaSolver {
    prover: Prover,
    own_book: bool,
}

impl Solver for DeltaSolver {
    type Game = Delta;
    type Heuristic = AlphaBeta<DeltaStrategy>;

    const OPTIONS: &[OptionSpec] = &[OWN_BOOK];
    const TOOLS: &[&str] = &["book", "verify"];

    fn configure(&mut self, settings: &Settings) -> io::Result<()> {
        self.prover.configure(settings).inspect(|()| self.own_book = settings.own_book)
    }

    fn new_game(&mut self) {
        self.prover.new_game();
    }

    fn recall(&mut self, record: &Record<Delta>) -> Option<Solution> {
        winning::recall(&ShortWins, if self.own_book { BOOK } else { Book(&[]) }, record)
    }

    fn expected_time(&self, _: &Record<Delta>) -> Option<Duration> {
        Some(Duration::from_millis(200))
    }

    fn solve(&mut self, record: &Record<Delta>, request: Request) -> Option<Solution> {
        self.recall(record).or_else(|| self.prover.solve(Victory, Side::P1, record, request))
    }

    fn run_tool(&mut self, _: &Delta, tool: Tool, effort: &Effort) -> anyhow::Result<String> {
        let prover = &mut self.prover;
        let mut oracle =
            |stones: &Stones| prover.winning_step(&Victory(Delta.mover(stones)), stones, effort);
        let mut replay = Replay::for_tool(&ShortWins, BOOK, tool, effort, &mut oracle);
        let mut lines = Vec::new();
        let start = Delta.start();
        for cell in ["a1", "b1", "c1", "b2", "c2", "c3"] {
            let first =
                Delta.parse_move(&start, cell).map_err(|fault| anyhow::anyhow!("{fault:?}"))?;
            let next = canonical(&Delta.play(&start, first[0]));
            let plies = replay.loss(&next)?;
            replay.added.insert(Delta.key(&next), plies);
            lines.push(format!(
                "{} wins within {} plies",
                Delta.move_text(&start, &first, Dialect::Standard),
                plies + 1
            ));
        }
        lines.push(replay.conclude(tool)?);
        Ok(lines.join("\n"))
    }
}
