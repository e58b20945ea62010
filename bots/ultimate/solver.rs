//! Solving Ultimate Tic-Tac-Toe, under either rule set. A value is 1, 0 or -1.

use std::io;
use std::time::Duration;

use ludus::bits::Bits;
use ludus::cpu::Cpu;
use ludus::game::Game;
use ludus::games::ultimate::{Boards, LINES, Ultimate};
use ludus::hashing::{mix_pair, zobrist};
use ludus::record::Record;
use ludus::score::{self, WIN};
use ludus::search::Settings;
use ludus::search::alphabeta::{AlphaBeta, Strategy};
use ludus::solve::exact::{Edge, Exact, Lead, Puzzle, SharedTable, Value};
use ludus::solve::{Request, Solution, Solver, growing_time};

use crate::strategy::UltimateStrategy;

const LARGE_OPEN_CELLS: i32 = 22;

/// Whether each set of a 3x3 board's cells holds a line.
static HAS_LINE: [bool; 512] = {
    let mut has_line = [false; 512];
    let mut index = 0;
    while index < 512 * LINES.len() {
        has_line[index / 8] |= LINES[index % 8] & !(index / 8) as u16 == 0;
        index += 1;
    }
    has_line
};

struct Ending(Ultimate);

impl Ending {
    #[inline(always)]
    fn lead_to(&self, node: Boards) -> Lead<Boards> {
        match self.0.outcome(&node) {
            Some(outcome) => Lead::Final(score::of_outcome(outcome, !node.mover).signum()),
            None => Lead::Open(Edge { node, gain: 0, flips: true }),
        }
    }

    /// The most that a side could get, were it given every small board that it can still win.
    #[inline(always)]
    fn at_best(&self, boards: &Boards, side: usize) -> Value {
        let winnable = (0..9).map(|board| {
            u16::from(HAS_LINE[usize::from(!boards.marks[1 - side][board] % 512)]) << board
        });
        let hoped = boards.won[side] | boards.open & winnable.sum::<u16>();
        match self.0 {
            _ if HAS_LINE[usize::from(hoped % 512)] => 1,
            Ultimate::Standard => 0,
            Ultimate::CodinGame => {
                (hoped.count() as i32 - boards.won[1 - side].count() as i32).signum()
            }
        }
    }
}

impl Puzzle for Ending {
    type Game = Ultimate;
    type Node = Boards;

    const HISTORY_WEIGHT: i32 = 4;

    fn lead(&self, _: &Boards, after: &Boards) -> (Lead<Boards>, u16) {
        (self.lead_to(*after), 0)
    }

    #[inline(always)]
    fn leads<C: Cpu>(
        &self,
        _: C,
        boards: &Boards,
        mut visit: impl FnMut(Lead<Boards>, u16) -> bool,
    ) {
        let mut is_enough = false;
        self.0.steps(
            boards,
            #[inline(always)]
            |step| {
                is_enough = is_enough
                    || visit(
                        self.lead_to(self.0.play(boards, step)),
                        (boards.mover as u16) << 8 | step.0,
                    );
            },
        );
    }

    #[inline(always)]
    fn judge<C: Cpu>(&self, _: C, boards: &Boards, target: Value, _: SharedTable) -> Option<Value> {
        if UltimateStrategy::bounds(&self.0, boards).0 > -WIN {
            return Some(1);
        }
        let side = boards.mover as usize;
        let (least, most) = (-self.at_best(boards, 1 - side), self.at_best(boards, side));
        if least >= target { Some(least) } else { (most < target).then_some(most) }
    }

    /// The marks in a closed board no longer matter.
    #[inline(always)]
    fn key<C: Cpu>(&self, _: C, boards: &Boards) -> u64 {
        const FACTORS: [u64; 9] = zobrist(8);
        let [own, other] = boards.mover.orient([0, 1]);
        let marks = boards.open.cells().fold(0_u64, |sum, board| {
            let [own, other] =
                [own, other].map(|side| u64::from(boards.marks[side][board as usize % 9]));
            sum.wrapping_add(FACTORS[board as usize % 9].wrapping_mul(own << 9 | other))
        });
        let sets = [boards.won[own], boards.won[other], boards.open, boards.allowed];
        mix_pair(marks, sets.into_iter().fold(0, |word, set| word << 16 | u64::from(set)))
    }

    #[inline(always)]
    fn priority<C: Cpu>(&self, cpu: C, edge: &Edge<Boards>, _: u16) -> i32 {
        let boards = &edge.node;
        let replies: u32 =
            boards.allowed.cells().map(|board| boards.empty(board as usize % 9).count()).sum();
        -UltimateStrategy::evaluate(cpu, &self.0, boards) - 20 * replies as i32
    }

    #[inline(always)]
    fn is_large(&self, boards: &Boards) -> bool {
        UltimateStrategy::max_plies(&self.0, boards) >= LARGE_OPEN_CELLS
    }
}

#[derive(Default)]
pub struct UltimateSolver(Exact);

impl Solver for UltimateSolver {
    type Game = Ultimate;
    type Heuristic = AlphaBeta<UltimateStrategy>;

    fn configure(&mut self, settings: &Settings) -> io::Result<()> {
        self.0.configure(settings)
    }

    fn new_game(&mut self) {
        self.0.new_game();
    }

    fn expected_time(&self, record: &Record<Ultimate>) -> Option<Duration> {
        Some(growing_time(UltimateStrategy::max_plies(record.game(), record.position()) - 20, 1.4))
    }

    fn solve(&mut self, record: &Record<Ultimate>, request: Request) -> Option<Solution> {
        let proven = self.0.inquire(&Ending(*record.game()), record, request, (-1, 1), |inquiry| {
            inquiry.find_verdict(0)
        });
        let plies = UltimateStrategy::max_plies(record.game(), record.position());
        Some(Solution { score: None, ..proven.solution(0, Some(plies))? })
    }
}
