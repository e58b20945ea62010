//! One thread's part in a search: its memory, its counters, and the checks that every node makes.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};

use arrayvec::ArrayVec;

use super::estimates::Estimates;
use super::ordering::Experience;
use super::path::Path;
use super::strategy::{PositionOf, Strategy};
use super::table::SharedTable;
use super::{MAX_HEIGHT, Selectivity};
use crate::cpu::Cpu;
use crate::game::{Game, Step};
use crate::network::{Evaluator, Network};
use crate::score::{self, Score, WIN};
use crate::search::{Budget, Control};

/// A sequence of steps from some node.
pub type Line = ArrayVec<Step, MAX_HEIGHT>;

/// The memory that a thread keeps from search to search, so that no node allocates.
pub struct Scratch {
    pub experience: Experience,
    estimates: Estimates,
    pub path: Path,
    /// For each height, the best line from the principal node there.
    pub lines: Vec<Line>,
}

impl Scratch {
    pub fn new() -> Scratch {
        let lines = vec![Line::new(); MAX_HEIGHT + 1];
        Scratch {
            experience: Experience::new(),
            estimates: Estimates::new(),
            path: Path::new(),
            lines,
        }
    }

    pub fn forget_all(&mut self) {
        self.experience.forget_all();
        self.estimates.forget_all();
    }
}

/// What all threads of one search share.
pub struct Shared<'a> {
    pub table: SharedTable<'a>,
    pub selectivity: Selectivity,
    pub network: Option<&'a Network>,
    pub control: &'a Control,
    pub budget: Budget,
    pub max_depth: i32,
    /// No new depth begins after so many nodes beyond those of depth 1.
    pub enough_nodes: u64,
    pub max_nodes: u64,
    pub nodes: AtomicU64,
    pub evaluations: AtomicU64,
    /// Set when any thread has finished, which ends the others.
    pub is_done: AtomicBool,
}

/// Where a node stands in the tree.
#[derive(Clone, Copy)]
pub struct Place {
    /// The plies left to the horizon; zero or less in quiescence.
    pub depth: i32,
    /// The moves from the root.
    pub ply: i32,
    /// The steps from the root.
    pub height: usize,
}

/// A thread while it searches.
pub struct Worker<'a, S: Strategy, C: Cpu> {
    pub cpu: C,
    strategy: &'a S,
    evaluator: Option<Evaluator<'a>>,
    pub selectivity: Selectivity,
    pub game: S::Game,
    pub table: SharedTable<'a>,
    pub shared: &'a Shared<'a>,
    pub scratch: &'a mut Scratch,
    /// Once this is set, every score that is returned is void.
    pub is_aborted: bool,
    /// The earliest place in the path that a repetition below the present node relied on.
    pub oldest_repeat: usize,
    /// Counts that have not been added to the shared ones yet.
    nodes: u64,
    evaluations: u64,
    nodes_before_poll: u64,
}

impl<'a, S: Strategy, C: Cpu> Worker<'a, S, C> {
    pub fn new(
        cpu: C,
        strategy: &'a S,
        game: S::Game,
        shared: &'a Shared<'a>,
        scratch: &'a mut Scratch,
    ) -> Self {
        Worker {
            cpu,
            strategy,
            evaluator: shared.network.map(|network| Evaluator::new(S::NETWORK, network)),
            selectivity: shared.selectivity,
            game,
            table: shared.table,
            shared,
            scratch,
            is_aborted: false,
            oldest_repeat: usize::MAX,
            nodes: 0,
            evaluations: 0,
            nodes_before_poll: S::NODES_PER_POLL.min(shared.max_nodes),
        }
    }

    #[inline(always)]
    pub fn count_node(&mut self) {
        self.nodes += 1;
        if self.nodes >= self.nodes_before_poll {
            self.poll();
        }
    }

    /// Adds this thread's counts to the shared ones, and gives the nodes of all threads.
    pub fn publish_counts(&mut self) -> u64 {
        let nodes = std::mem::take(&mut self.nodes);
        self.nodes_before_poll = self.nodes_before_poll.saturating_sub(nodes);
        self.shared.evaluations.fetch_add(std::mem::take(&mut self.evaluations), Relaxed);
        self.shared.nodes.fetch_add(nodes, Relaxed) + nodes
    }

    #[cold]
    fn poll(&mut self) {
        let shared = self.shared;
        let nodes_left = shared.max_nodes.saturating_sub(self.publish_counts());
        self.nodes_before_poll = S::NODES_PER_POLL.min(nodes_left);
        self.is_aborted |= nodes_left == 0
            || shared.is_done.load(Relaxed)
            || shared.control.must_stop(&shared.budget);
    }

    #[inline(always)]
    pub fn evaluate(&mut self, position: &PositionOf<S>) -> Score {
        self.evaluations += 1;
        match self.strategy.look_up(&self.game, position) {
            Some(score) => score,
            None if S::NETWORK.width > 0 => self.consult_network(position),
            None => S::evaluate(self.cpu, &self.game, position),
        }
    }

    /// The hand evaluation stands in until a first network is trained.
    #[inline(always)]
    fn consult_network(&mut self, position: &PositionOf<S>) -> Score {
        let (cpu, game) = (self.cpu, &self.game);
        self.scratch.estimates.get_or(
            game.key(position),
            #[inline(always)]
            || Self::estimate(cpu, game, position, &mut self.evaluator),
        )
    }

    fn estimate(
        cpu: C,
        game: &S::Game,
        position: &PositionOf<S>,
        evaluator: &mut Option<Evaluator>,
    ) -> Score {
        cpu.run(
            #[inline(always)]
            || match evaluator {
                Some(evaluator) => {
                    let inputs = S::inputs(cpu, game, position);
                    evaluator.evaluate(cpu, S::NETWORK, game.mover(position), &inputs)
                }
                None => S::evaluate(cpu, game, position),
            },
        )
    }

    #[inline(always)]
    pub fn is_forced(&self, position: &PositionOf<S>) -> bool {
        self.selectivity.forced_lines != 0
            && !self.game.is_mid_move(position)
            && S::is_forced(&self.game, position)
    }

    /// The least and the most that a position can be worth, counted from the root. They are equal
    /// where the game is over.
    #[inline(always)]
    pub fn bounds(&mut self, position: &PositionOf<S>, ply: i32) -> (Score, Score) {
        if self.game.is_mid_move(position) {
            return (-WIN, WIN);
        }
        let (least, most) = if let Some(score) = self.final_score(position) {
            (score, score)
        } else {
            // An unfinished game lasts at least one more ply.
            let (least, most) = S::bounds(&self.game, position);
            (least.max(-score::win_in(1)), most.min(score::win_in(1)))
        };
        (score::seen_from_earlier(least, ply), score::seen_from_earlier(most, ply))
    }

    #[inline(always)]
    fn final_score(&mut self, position: &PositionOf<S>) -> Option<Score> {
        let game = &self.game;
        if let Some(outcome) = game.outcome(position) {
            return Some(score::of_outcome(outcome, game.mover(position)));
        }
        if game.is_stalled(position) {
            return Some(0);
        }
        let (ending, short_cycles) = (game.ending_occurrence()?, S::SELECTIVITY.short_cycles);
        let place = self.scratch.path.ending_repeat(game.key(position), ending, short_cycles)?;
        self.oldest_repeat = self.oldest_repeat.min(place);
        Some(score::of_outcome(game.repetition_outcome(position), game.mover(position)))
    }

    /// Searches the position `next`, which is at `place`, for the side that moved in `position`.
    #[inline(always)]
    pub fn descend(
        &mut self,
        position: &PositionOf<S>,
        next: &PositionOf<S>,
        place: Place,
        alpha: Score,
        beta: Score,
    ) -> Score {
        let is_same_side = self.game.mover(next) == self.game.mover(position);
        let (alpha, beta) = if is_same_side { (alpha, beta) } else { (-beta, -alpha) };
        let score = if place.depth > 0 {
            self.search(next, place, alpha, beta)
        } else {
            self.quiesce(next, place, alpha, beta)
        };
        if is_same_side { score } else { -score }
    }

    /// The place of `next`, one step below `place`. Depth is spent only when a move is complete.
    #[inline(always)]
    pub fn below(&self, place: Place, next: &PositionOf<S>) -> Place {
        let plies = i32::from(!self.game.is_mid_move(next));
        Place { depth: place.depth - plies, ply: place.ply + plies, height: place.height + 1 }
    }
}
