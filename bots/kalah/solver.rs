//! Solving Kalah. A node's value is the mover's margin over the seeds still in play.

use std::io;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use arrayvec::ArrayVec;
use ludus::cpu::Cpu;
use ludus::game::Game;
use ludus::games::kalah::Kalah;
use ludus::games::mancala::{Board, Row};
use ludus::hashing::mix_pair;
use ludus::options::OptionSpec;
use ludus::record::Record;
use ludus::search::Settings;
use ludus::search::alphabeta::AlphaBeta;
use ludus::solve::exact::{Edge, Exact, Lead, Puzzle, SharedTable, Value};
use ludus::solve::{Effort, Request, Solution, Solver, TABLE_PATH, Tool, growing_time};

use crate::mancala::index::seeds_in_play;
use crate::mancala::table::{Recipe, banked_lead};
use crate::strategy::KalahStrategy;
use crate::tables::{self, KalahTable, final_margin, split_gain};

struct Margin<'a> {
    game: Kalah,
    table: &'a KalahTable,
}

#[inline(always)]
fn lead_to(board: &Board, next: &Board) -> Lead<Board> {
    let (gain, flips, node) = split_gain(board, next);
    match final_margin(&node) {
        Some(margin) => Lead::Final(if flips { gain - margin } else { gain + margin }),
        None => Lead::Open(Edge { node, gain, flips }),
    }
}

impl Puzzle for Margin<'_> {
    type Game = Kalah;
    type Node = Board;

    fn lead(&self, before: &Board, after: &Board) -> (Lead<Board>, u16) {
        let mut label = 0;
        self.game.steps(before, |step| {
            label += step.0 * u16::from(self.game.play(before, step) == *after);
        });
        (lead_to(before, after), label)
    }

    #[inline(always)]
    fn leads<C: Cpu>(&self, _: C, board: &Board, mut visit: impl FnMut(Lead<Board>, u16) -> bool) {
        // All the table's entries are asked for before the first is waited for.
        let mut leads = ArrayVec::<_, { Kalah::MAX_STEPS }>::new();
        self.game.steps(
            board,
            #[inline(always)]
            |step| {
                let next = self.game.play(board, step);
                self.table.prefetch(&next);
                leads.push((lead_to(board, &next), step.0));
            },
        );
        leads.iter().rev().any(
            #[inline(always)]
            |&(lead, pit)| visit(lead, pit),
        );
    }

    #[inline(always)]
    fn judge<C: Cpu>(&self, _: C, board: &Board, target: Value, _: SharedTable) -> Option<Value> {
        let seeds = seeds_in_play(board) as i32;
        if target > seeds {
            Some(seeds)
        } else if target <= -seeds {
            Some(-seeds)
        } else {
            tables::margin(self.table, board)
        }
    }

    #[inline(always)]
    fn key<C: Cpu>(&self, _: C, board: &Board) -> u64 {
        mix_pair(board.own.0, board.other.0)
    }

    #[inline(always)]
    fn priority<C: Cpu>(&self, _: C, edge: &Edge<Board>, pit: u16) -> i32 {
        let Edge { node, gain, flips } = *edge;
        let (own, other) = if flips { (node.other, node.own) } else { (node.own, node.other) };
        let free_turns = |row: Row| 6 - Row(row.0 ^ Row::TO_LEAVE).occupied().count_ones() as i32;
        // Of two free turns, the one nearer the store spoils no other.
        let by_pit = if flips { 2 * i32::from(pit) } else { 500 + 50 * i32::from(pit) };
        15 * gain + 2 * own.seeds_in_play() as i32 + 4 * free_turns(own)
            - 2 * free_turns(other)
            - 4 * other.occupied().count_ones() as i32
            + by_pit
    }

    #[inline(always)]
    fn is_large(&self, board: &Board) -> bool {
        seeds_in_play(board) > self.table.seeds + 8
    }
}

#[derive(Default)]
pub struct KalahSolver {
    exact: Exact,
    table: Option<Arc<KalahTable>>,
}

impl Solver for KalahSolver {
    type Game = Kalah;
    type Heuristic = AlphaBeta<KalahStrategy>;

    const OPTIONS: &[OptionSpec] = &[TABLE_PATH];
    const TOOLS: &[&str] = &["tables"];

    fn configure(&mut self, settings: &Settings) -> io::Result<()> {
        self.exact.configure(settings)
    }

    fn new_game(&mut self) {
        self.exact.new_game();
    }

    fn prepare(
        &mut self,
        game: &Kalah,
        folder: &Path,
        heuristic: &mut Self::Heuristic,
    ) -> io::Result<()> {
        let (table, opened) = game.load(folder);
        self.table = Some(Arc::new(table));
        heuristic.strategy.table.clone_from(&self.table);
        opened
    }

    fn expected_time(&self, record: &Record<Kalah>) -> Option<Duration> {
        let beyond_table =
            seeds_in_play(record.position()) as i32 - self.table.as_ref()?.seeds as i32;
        Some(growing_time(beyond_table - 10, 1.8))
    }

    fn solve(&mut self, record: &Record<Kalah>, request: Request) -> Option<Solution> {
        let puzzle = Margin { game: *record.game(), table: self.table.as_ref()? };
        let (lead, seeds) =
            (banked_lead(record.position()), seeds_in_play(record.position()) as i32);
        let proven = self.exact.inquire(&puzzle, record, request, (-seeds, seeds), |inquiry| {
            inquiry.find_verdict(lead)?;
            if request.wants_score { inquiry.find_value(-lead) } else { None }
        });
        proven.solution(lead, None)
    }

    fn final_score(_: &Kalah, board: &Board) -> Option<i32> {
        Some(banked_lead(board) + final_margin(board)?)
    }

    fn run_tool(&mut self, game: &Kalah, tool: Tool, effort: &Effort) -> anyhow::Result<String> {
        let Tool::Tables(folder, seeds) = tool else { unreachable!("tables are the only tool") };
        game.write(folder, seeds, effort)
    }
}
