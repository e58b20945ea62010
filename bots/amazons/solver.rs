//! Solving Amazons endings: a side wins once it has more moves of its own than its opponent has in
//! all. Until then, moves are searched. A value is 1 or -1.

use std::io;
use std::time::Duration;

use ludus::bits::Bits;
use ludus::cpu::Cpu;
use ludus::game::Game;
use ludus::games::amazons::rays::{neighbourhood, region};
use ludus::games::amazons::{Amazons, Board, whole_move};
use ludus::record::Record;
use ludus::search::Settings;
use ludus::search::alphabeta::{AlphaBeta, Strategy};
use ludus::solve::exact::{Edge, Exact, Lead, Puzzle, SharedTable, Value};
use ludus::solve::{Effort, Request, Solution, Solver, Verdict, growing_time};

use crate::filling::{Filler, Room};
use crate::strategy::AmazonsStrategy;

/// The nodes for one question about a room: inside the search, and at first at its root.
const PATIENCE: u64 = 100;

/// The rooms of the mover and of its opponent.
struct Rooms {
    /// What each can keep to itself.
    private: [Room; 2],
    /// What each could use if the other kept to its own.
    open: [Room; 2],
    shared: u128,
}

impl Rooms {
    #[inline(always)]
    fn of(board: &Board) -> Rooms {
        let open = [board.own, board.other].map(|amazons| Room {
            amazons,
            empty: region(amazons, board.empty),
            doors: 0,
        });
        let private = [0, 1].map(|side| {
            let (own, other) = (open[side], open[1 - side]);
            Room {
                empty: own.empty & !other.empty,
                doors: own.amazons & neighbourhood(other.empty | other.amazons),
                ..own
            }
        });
        Rooms { private, open, shared: open[0].empty & open[1].empty }
    }

    /// The verdict if counting moves decides it, and the most plies that the game then lasts.
    #[inline(always)]
    fn verdict(&self, filler: &mut Filler) -> Option<(Verdict, i32)> {
        // The mover runs out first, so it needs one move more than its opponent has.
        [(0, Verdict::Win, 1), (1, Verdict::Loss, 0)].into_iter().find_map(
            |(side, verdict, extra)| {
                let (private, rival) = (self.private[side], self.open[1 - side]);
                let mut most = rival.empty.count() as i32;
                if self.shared != 0 && (private.empty.count() as i32) < most + extra {
                    return None;
                }
                if self.shared == 0 {
                    most = filler.moves(rival).1;
                }
                (filler.moves(private).0 >= most + extra).then_some((verdict, 2 * most + extra))
            },
        )
    }
}

struct Ending<'a> {
    game: Amazons,
    effort: &'a Effort<'a>,
}

impl Ending<'_> {
    #[inline(always)]
    fn lead_to(&self, node: Board) -> Lead<Board> {
        match self.game.outcome(&node) {
            Some(_) => Lead::Final(1),
            None => Lead::Open(Edge { node, gain: 0, flips: node.shooter.is_none() }),
        }
    }
}

impl Puzzle for Ending<'_> {
    type Game = Amazons;
    type Node = Board;

    const NODES_PER_POLL: u64 = 16;

    fn lead(&self, _: &Board, after: &Board) -> (Lead<Board>, u16) {
        (self.lead_to(*after), 0)
    }

    #[inline(always)]
    fn leads<C: Cpu>(&self, _: C, board: &Board, mut visit: impl FnMut(Lead<Board>, u16) -> bool) {
        let mut is_enough = false;
        self.game.steps(board, |step| {
            is_enough = is_enough || visit(self.lead_to(self.game.play(board, step)), 0);
        });
    }

    #[inline(always)]
    fn judge<C: Cpu>(&self, _: C, board: &Board, _: Value, table: SharedTable) -> Option<Value> {
        if board.shooter.is_some() {
            return None;
        }
        let (verdict, _) =
            Rooms::of(board).verdict(&mut Filler::new(table, self.effort, PATIENCE))?;
        Some(verdict as Value - 1)
    }

    #[inline(always)]
    fn key<C: Cpu>(&self, _: C, board: &Board) -> u64 {
        self.game.key(board)
    }

    #[inline(always)]
    fn priority<C: Cpu>(&self, cpu: C, edge: &Edge<Board>, _: u16) -> i32 {
        AmazonsStrategy::evaluate(cpu, &self.game, &edge.node) * if edge.flips { -1 } else { 1 }
    }

    #[inline(always)]
    fn is_large(&self, _: &Board) -> bool {
        true
    }
}

#[derive(Default)]
pub struct AmazonsSolver(Exact);

impl AmazonsSolver {
    /// Counts the moves of walled-off sides ever more patiently, until the mover's are certain.
    fn count_out(&mut self, rooms: &Rooms, request: Request) -> Option<Solution> {
        let (table, mut solution) = (self.0.table(), None);
        for patience in std::iter::successors(Some(PATIENCE), |patience| patience.checked_mul(4)) {
            let mut filler = Filler::new(table, request.effort, patience);
            let mut is_exact = |room| matches!(filler.moves(room), (least, most) if least == most);
            let is_filling_best = is_exact(rooms.private[0]);
            let is_count_final = is_filling_best
                && [rooms.private[1], rooms.open[0], rooms.open[1]].into_iter().all(is_exact);
            if let Some((verdict, plies)) = rooms.verdict(&mut filler)
                && let Some(shot) = filler.first_shot(rooms.private[0])
            {
                solution = Some(Solution {
                    verdict,
                    score: None,
                    plies: Some(plies),
                    best: whole_move(shot.map(u32::from)),
                });
            }
            let is_enough = solution.is_some() && (is_filling_best || !request.is_in_play);
            log::debug!("at patience {patience}, the best filling is known: {is_filling_best}");
            if is_enough || is_count_final || request.effort.is_spent() {
                break;
            }
        }
        solution
    }
}

impl Solver for AmazonsSolver {
    type Game = Amazons;
    type Heuristic = AlphaBeta<AmazonsStrategy>;

    fn configure(&mut self, settings: &Settings) -> io::Result<()> {
        self.0.configure(settings)
    }

    fn new_game(&mut self) {
        self.0.new_game();
    }

    fn expected_time(&self, record: &Record<Amazons>) -> Option<Duration> {
        Some(match Rooms::of(record.position()).shared.count() {
            0 => Duration::ZERO,
            shared => growing_time(shared as i32 - 2, 0.8),
        })
    }

    fn solve(&mut self, record: &Record<Amazons>, request: Request) -> Option<Solution> {
        let rooms = Rooms::of(record.position());
        if rooms.shared == 0
            && let Some(solution) = self.count_out(&rooms, request)
        {
            return Some(solution);
        }
        let puzzle = Ending { game: *record.game(), effort: request.effort };
        let proven =
            self.0.inquire(&puzzle, record, request, (-1, 1), |inquiry| inquiry.test(1).map(drop));
        let plies = (rooms.open[0].empty | rooms.open[1].empty).count() as i32;
        Some(Solution { score: None, ..proven.solution(0, Some(plies))? })
    }
}
