//! Solving Kalah. A node's value is the mover's margin over the seeds still in play.

use std::io;
use std::time::Duration;

use arrayvec::ArrayVec;
use ludus::eval::{Evaluator, Nnue, Slot};
use ludus::game::hashing::mix_pair;
use ludus::game::{Game, GameState};
use ludus::games::kalah::Kalah;
use ludus::games::mancala::{Board, Row};
use ludus::search::Settings;
use ludus::simd::Cpu;
use ludus::solve::exact::{Edge, Exact, ExactScore, SearchSpace, SharedBounds, Successor};
use ludus::solve::{Request, Solution, Solver, growing_time};

use crate::inputs::KalahEncoder;
use crate::mancala::index::seeds_in_play;
use crate::mancala::tablebase::{Recipe, banked_lead, row_lead};
use crate::tablebase::{KalahTablebase, final_margin, split_gain};

/// Within so many seeds of the tablebase, the network costs more than it saves.
const UNGUIDED_SEEDS: i32 = 10;

struct Margin<'a> {
    network: &'a Nnue<KalahEncoder>,
    game: Kalah,
    tablebase: &'a KalahTablebase,
}

#[inline(always)]
fn successor_at(board: &Board, next: &Board) -> Successor<Board> {
    let (gain, flips, node) = split_gain(board, next);
    match final_margin(&node) {
        Some(margin) => Successor::Terminal(if flips { gain - margin } else { gain + margin }),
        None => Successor::Open(Edge { node, gain, flips }),
    }
}

impl SearchSpace for Margin<'_> {
    type Game = Kalah;
    type Node = Board;
    type Scratch = Option<<Nnue<KalahEncoder> as Evaluator>::Scratch>;

    fn successor(&self, before: &Board, after: &Board) -> (Successor<Board>, u16) {
        let mut label = 0;
        self.game.steps(before, |step| {
            label += step.0 * u16::from(self.game.play(before, step) == *after);
        });
        (successor_at(before, after), label)
    }

    #[inline(always)]
    fn successors<C: Cpu>(
        &self,
        _: C,
        board: &Board,
        mut visit: impl FnMut(Successor<Board>, u16) -> bool,
    ) {
        // All the tablebase's entries are asked for before the first is waited for.
        let mut successors = ArrayVec::<_, { Kalah::MAX_STEPS }>::new();
        self.game.steps(
            board,
            #[inline(always)]
            |step| {
                let next = self.game.play(board, step);
                self.tablebase.prefetch(&next);
                successors.push((successor_at(board, &next), step.0));
            },
        );
        successors.iter().rev().any(
            #[inline(always)]
            |&(successor, pit)| visit(successor, pit),
        );
    }

    #[inline(always)]
    fn judge<C: Cpu>(
        &self,
        _: C,
        board: &Board,
        target: ExactScore,
        _: SharedBounds,
    ) -> Option<ExactScore> {
        let seeds = seeds_in_play(board) as i32;
        if target > seeds {
            Some(seeds)
        } else if target <= -seeds {
            Some(-seeds)
        } else {
            self.tablebase.get(board).map(Kalah::margin)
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
        let by_pit = if flips { 8 * i32::from(pit) } else { 500 + 200 * i32::from(pit) };
        60 * gain + 8 * own.seeds_in_play() as i32 + 16 * free_turns(own)
            - 8 * free_turns(other)
            - 16 * other.occupied().count_ones() as i32
            + by_pit
    }

    /// The network judges who wins, so it is shown stores with which a win is the target.
    #[inline(always)]
    fn outlook<C: Cpu>(
        &self,
        cpu: C,
        scratch: &mut Self::Scratch,
        edge: &Edge<Board>,
        target: ExactScore,
    ) -> i32 {
        let Edge { node, gain, flips } = *edge;
        let seeds = seeds_in_play(&node) as i32;
        if seeds + gain <= self.tablebase.seeds as i32 + UNGUIDED_SEEDS {
            return 0;
        }
        // A margin has the parity of the seeds.
        let needed = edge.target(target) + ((edge.target(target) + seeds) & 1);
        let banked = self.game.seeds() as i32 - seeds;
        let lead = (if flips { 2 - needed } else { -needed }).clamp(-banked, banked);
        let with_store = |row: Row, lead| row.banking(i32::midpoint(banked, lead) as u32);
        let board =
            Board { own: with_store(node.own, lead), other: with_store(node.other, -lead), ..node };
        let scratch = scratch.get_or_insert_with(|| self.network.scratch());
        let score = self.network.score_once(cpu, scratch, &self.game, &board).clamp(-3000, 3000);
        280 * gain + 2 * if flips { -score } else { score }
    }

    #[inline(always)]
    fn is_large(&self, board: &Board) -> bool {
        seeds_in_play(board) > self.tablebase.seeds + 8
    }
}

pub struct KalahSolver {
    exact: Exact,
    network: Nnue<KalahEncoder>,
    tablebase: Slot<KalahTablebase>,
}

impl KalahSolver {
    pub fn new(tablebase: Slot<KalahTablebase>, network: Nnue<KalahEncoder>) -> Self {
        KalahSolver { exact: Exact::default(), tablebase, network }
    }
}

impl Solver for KalahSolver {
    type Game = Kalah;

    fn configure(&mut self, settings: &Settings) -> io::Result<()> {
        self.exact.configure(settings)
    }

    fn new_game(&mut self) {
        self.exact.new_game();
    }

    fn expected_time(&self, state: &GameState<Kalah>) -> Option<Duration> {
        let beyond_table =
            seeds_in_play(state.position()) as i32 - self.tablebase.get()?.seeds as i32;
        Some(growing_time(beyond_table - 10, 1.8))
    }

    fn solve(&mut self, state: &GameState<Kalah>, request: Request) -> Option<Solution> {
        let space = Margin {
            network: &self.network,
            game: *state.game(),
            tablebase: &*self.tablebase.get()?,
        };
        let (lead, seeds) = (banked_lead(state.position()), seeds_in_play(state.position()) as i32);
        let proven = self.exact.search(&space, state, request, (-seeds, seeds), |bracket| {
            bracket.find_verdict(lead)?;
            if request.wants_score { bracket.find_value(-lead) } else { None }
        });
        proven.solution(lead, None)
    }

    fn final_score(&self) -> Option<fn(&Kalah, &Board) -> i32> {
        Some(|_, board| banked_lead(board) + row_lead(board))
    }
}
