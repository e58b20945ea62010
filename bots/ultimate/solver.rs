//! Solving Ultimate Tic-Tac-Toe, under either rule set. A value is 1, 0 or -1.

use std::io;
use std::time::Duration;

use ludus::eval::Features;
use ludus::eval::score::{self, WIN};
use ludus::game::bits::Bits;
use ludus::game::hashing::{mix_pair, zobrist};
use ludus::game::{Game, GameState};
use ludus::games::ultimate::{Boards, Ultimate};
use ludus::search::{Settings, Strategy};
use ludus::simd::Cpu;
use ludus::solve::exact::{Edge, Exact, ExactScore, SearchSpace, SharedBounds, Successor};
use ludus::solve::{Request, Solution, Solver, growing_time};

use crate::evaluation::HandFeatures;
use crate::lines::has_line;
use crate::strategy::UltimateStrategy;

const LARGE_OPEN_CELLS: i32 = 22;

struct Ending(Ultimate);

impl Ending {
    #[inline(always)]
    fn successor_at(&self, node: Boards) -> Successor<Boards> {
        match self.0.outcome(&node) {
            Some(outcome) => Successor::Terminal(score::of_outcome(outcome, !node.mover).signum()),
            None => Successor::Open(Edge { node, gain: 0, flips: true }),
        }
    }

    /// The most that a side could get, were it given every small board that it can still win.
    #[inline(always)]
    fn at_best(&self, boards: &Boards, side: usize) -> ExactScore {
        let winnable =
            (0..9).map(|board| u16::from(has_line(!boards.marks[1 - side][board])) << board);
        let hoped = boards.won[side] | boards.open & winnable.sum::<u16>();
        match self.0 {
            _ if has_line(hoped) => 1,
            Ultimate::Standard => 0,
            Ultimate::CodinGame => {
                (hoped.count() as i32 - boards.won[1 - side].count() as i32).signum()
            }
        }
    }
}

impl SearchSpace for Ending {
    type Game = Ultimate;
    type Node = Boards;
    type Scratch = ();

    const HISTORY_WEIGHT: i32 = 4;

    fn successor(&self, _: &Boards, after: &Boards) -> (Successor<Boards>, u16) {
        (self.successor_at(*after), 0)
    }

    #[inline(always)]
    fn successors<C: Cpu>(
        &self,
        _: C,
        boards: &Boards,
        mut visit: impl FnMut(Successor<Boards>, u16) -> bool,
    ) {
        let mut is_enough = false;
        self.0.steps(
            boards,
            #[inline(always)]
            |step| {
                is_enough = is_enough
                    || visit(
                        self.successor_at(self.0.play(boards, step)),
                        (boards.mover as u16) << 8 | step.0,
                    );
            },
        );
    }

    #[inline(always)]
    fn judge<C: Cpu>(
        &self,
        _: C,
        boards: &Boards,
        target: ExactScore,
        _: SharedBounds,
    ) -> Option<ExactScore> {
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
        -HandFeatures::evaluate(cpu, &self.0, boards) - 20 * replies as i32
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

    fn configure(&mut self, settings: &Settings) -> io::Result<()> {
        self.0.configure(settings)
    }

    fn new_game(&mut self) {
        self.0.new_game();
    }

    fn expected_time(&self, state: &GameState<Ultimate>) -> Option<Duration> {
        Some(growing_time(UltimateStrategy::max_plies(state.game(), state.position()) - 20, 1.4))
    }

    fn solve(&mut self, state: &GameState<Ultimate>, request: Request) -> Option<Solution> {
        let proven = self.0.search(&Ending(*state.game()), state, request, (-1, 1), |bracket| {
            bracket.find_verdict(0)
        });
        let plies = UltimateStrategy::max_plies(state.game(), state.position());
        Some(Solution { score: None, ..proven.solution(0, Some(plies))? })
    }
}
