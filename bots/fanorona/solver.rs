//! Solving Fanorona: by the table where the game's past cannot matter, and otherwise by a proof.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use ludus::bits::Bits;
use ludus::game::{Game, Outcome, Side};
use ludus::games::fanorona::{Board, Fanorona};
use ludus::hashing::mix;
use ludus::options::OptionSpec;
use ludus::record::Record;
use ludus::search::Settings;
use ludus::search::alphabeta::AlphaBeta;
use ludus::solve::proof::{Goal, Prover, Standing};
use ludus::solve::{Effort, Request, Solution, Solver, TABLE_PATH, Tool, Verdict};

use crate::strategy::FanoronaStrategy;
use crate::tables::Table;

fn pieces(board: &Board) -> u32 {
    (board.own | board.other).count()
}

/// That the hero wins.
struct Victory<'a> {
    game: Fanorona,
    hero: Side,
    table: &'a Table,
    /// The table knows nothing of the game's past, which ends at the next capture.
    root_pieces: u32,
}

impl Goal for Victory<'_> {
    type Game = Fanorona;

    const SUMS_NUMBERS: bool = false;
    const REMEMBERS_JUDGEMENTS: bool = false;

    fn game(&self) -> &Fanorona {
        &self.game
    }

    fn hero(&self) -> Side {
        self.hero
    }

    fn key(&self, board: &Board) -> u64 {
        self.game.key(board) ^ mix(u64::from(board.quiet_plies) << 8)
    }

    fn judge(&self, board: &Board) -> Standing {
        let is_hero = self.game.mover(board) == self.hero;
        match self.game.outcome(board) {
            Some(Outcome::Win(side)) if side == self.hero => return Standing::Proven(0),
            None if !self.game.is_stalled(board) => {}
            _ => return Standing::Refuted,
        }
        let wanted = if is_hero { Verdict::Win } else { Verdict::Loss };
        match self.table.get(board) {
            Some((verdict, _)) if verdict != wanted => Standing::Refuted,
            Some(_) if pieces(board) < self.root_pieces => Standing::Proven(0),
            Some((_, plies)) => Standing::Open(u32::from(plies).pow(2), 100),
            None => {
                let (hero, foe) =
                    if is_hero { (board.own, board.other) } else { (board.other, board.own) };
                let effort =
                    |for_it: u64, against: u64| 1 + 4 * against.count().pow(2) / for_it.count();
                Standing::Open(effort(hero, foe) + u32::from(board.quiet_plies), effort(foe, hero))
            }
        }
    }
}

#[derive(Default)]
pub struct FanoronaSolver {
    prover: Prover,
    table: Option<Arc<Table>>,
}

impl Solver for FanoronaSolver {
    type Game = Fanorona;
    type Heuristic = AlphaBeta<FanoronaStrategy>;

    const OPTIONS: &[OptionSpec] = &[TABLE_PATH];
    const TOOLS: &[&str] = &["tables"];

    fn configure(&mut self, settings: &Settings) -> io::Result<()> {
        self.prover.configure(settings)
    }

    fn new_game(&mut self) {
        self.prover.new_game();
    }

    fn prepare(
        &mut self,
        game: &Fanorona,
        folder: &Path,
        heuristic: &mut Self::Heuristic,
    ) -> io::Result<()> {
        let (table, opened) = Table::load(game, folder);
        self.table = Some(Arc::new(table));
        heuristic.strategy.table.clone_from(&self.table);
        opened
    }

    /// A decided position's line passes only through positions that are nearer to the capture. So
    /// the table's word holds unless one of those would be a third occurrence.
    fn recall(&mut self, record: &Record<Fanorona>) -> Option<Solution> {
        let (game, board, table) = (record.game(), record.position(), self.table.as_deref()?);
        let (verdict, plies) = table.get(board).filter(|&(verdict, _)| verdict != Verdict::Draw)?;
        let is_in_the_way = |earlier: &Board| {
            let afresh = Board::between_moves(earlier.own, earlier.other, 0, game.mover(earlier));
            pieces(earlier) == pieces(board)
                && record.occurrences(earlier) > 1
                && table
                    .get(&afresh)
                    .is_some_and(|(verdict, nearer)| verdict != Verdict::Draw && nearer < plies)
        };
        if record.positions().iter().any(is_in_the_way) {
            return None;
        }
        let mut best = None;
        record.for_each_legal_move(|steps, next| {
            let Some((reply, later)) = table.get(next) else { return };
            let later = i32::from(later);
            // A winner takes all that it can and hurries; a loser does the first, and lingers.
            let merit = (
                std::cmp::Reverse(reply),
                std::cmp::Reverse(pieces(next)),
                if verdict == Verdict::Win { -later } else { later },
            );
            if best.as_ref().is_none_or(|(known, _)| merit > *known) {
                best = Some((merit, steps.clone()));
            }
        });
        Some(Solution { verdict, score: None, plies: None, best: best?.1 })
    }

    fn expected_time(&self, record: &Record<Fanorona>) -> Option<Duration> {
        self.table.as_ref()?.get(record.position()).map(|_| Duration::ZERO)
    }

    fn solve(&mut self, record: &Record<Fanorona>, request: Request) -> Option<Solution> {
        self.recall(record).or_else(|| {
            let (game, board, table) = (*record.game(), record.position(), self.table.as_deref()?);
            let stronger = if board.own.count() >= board.other.count() {
                record.mover()
            } else {
                !record.mover()
            };
            let goal = |hero| Victory { game, hero, table, root_pieces: pieces(board) };
            Some(Solution { plies: None, ..self.prover.solve(goal, stronger, record, request)? })
        })
    }

    fn run_tool(&mut self, game: &Fanorona, tool: Tool, effort: &Effort) -> anyhow::Result<String> {
        let Tool::Tables(folder, pieces) = tool else { unreachable!("tables are the only tool") };
        Table::write(game, folder, pieces, effort)
    }
}
