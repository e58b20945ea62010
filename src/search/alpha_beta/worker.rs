//! One thread's part in a search: its memory, its counters, and the checks that every node makes.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use arrayvec::ArrayVec;

use super::correction::Corrections;
use super::ordering::{History, StepList};
use super::repetition::RepetitionStack;
use super::sharing::{Claims, NODES_PER_LOOK, Task};
use super::strategy::Strategy;
use super::transposition::SharedTranspositions;
use super::{MAX_HEIGHT, Selectivity};
use crate::eval::score::{self, Estimate, Score, WIN};
use crate::eval::{Evaluator, Position};
use crate::game::{Game, Step};
use crate::search::{Budget, Control};
use crate::simd::Cpu;

/// A sequence of steps from some node.
pub type Line = ArrayVec<Step, MAX_HEIGHT>;

/// The memory that a thread keeps from search to search, so that no node allocates.
pub struct Scratch {
    pub history: History,
    pub corrections: Corrections,
    pub repetitions: RepetitionStack,
    /// For each height, the best line from the principal node there.
    pub lines: Vec<Line>,
    /// Those that this thread is within, if there are others.
    pub tasks: Vec<Task>,
}

impl Scratch {
    pub fn new() -> Scratch {
        let lines = vec![Line::new(); MAX_HEIGHT + 1];
        Scratch {
            history: History::new(),
            corrections: Corrections::new(),
            repetitions: RepetitionStack::new(),
            lines,
            tasks: Vec::with_capacity(MAX_HEIGHT),
        }
    }
}

/// What all threads of one search share.
pub struct Shared<'a> {
    pub table: SharedTranspositions<'a>,
    pub claims: &'a Claims,
    pub selectivity: Selectivity,
    pub control: &'a Control,
    pub budget: Budget,
    pub max_depth: i32,
    /// From this depth, nothing is pruned on a guess.
    pub full_width_depth: i32,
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
    /// Whether a cutoff is expected, if the window is null.
    pub is_cut: bool,
}

/// A thread while it searches.
pub struct Worker<'a, S: Strategy, E: Evaluator, C: Cpu> {
    pub cpu: C,
    evaluator: &'a E,
    evaluator_scratch: &'a mut E::Scratch,
    pub selectivity: Selectivity,
    pub game: S::Game,
    pub table: SharedTranspositions<'a>,
    pub shared: &'a Shared<'a>,
    pub scratch: &'a mut Scratch,
    /// Once this is set, every score that is returned is void.
    pub is_aborted: bool,
    /// The task that the abort ends at, with the score that another thread found.
    pub overtaken: Option<(Task, Score)>,
    /// The earliest place in the stack that a repetition below the present node relied on.
    pub oldest_repeat: usize,
    /// The depth that deepening has reached.
    pub root_depth: i32,
    /// Counts that have not been added to the shared ones yet.
    nodes: u64,
    evaluations: u64,
    nodes_before_poll: u64,
    published_nodes: u64,
}

impl<'a, S: Strategy, E: Evaluator<Game = S::Game>, C: Cpu> Worker<'a, S, E, C> {
    pub fn new(
        cpu: C,
        (evaluator, evaluator_scratch): (&'a E, &'a mut E::Scratch),
        game: S::Game,
        shared: &'a Shared<'a>,
        scratch: &'a mut Scratch,
    ) -> Self {
        Worker {
            cpu,
            evaluator,
            evaluator_scratch,
            selectivity: shared.selectivity,
            game,
            table: shared.table,
            shared,
            scratch,
            is_aborted: false,
            overtaken: None,
            oldest_repeat: usize::MAX,
            root_depth: 0,
            nodes: 0,
            published_nodes: 0,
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
        self.published_nodes += nodes;
        self.nodes_before_poll = self.nodes_before_poll.saturating_sub(nodes);
        self.shared.evaluations.fetch_add(std::mem::take(&mut self.evaluations), Relaxed);
        self.shared.nodes.fetch_add(nodes, Relaxed) + nodes
    }

    /// The nodes of this thread alone.
    pub fn own_nodes(&self) -> u64 {
        self.published_nodes + self.nodes
    }

    #[cold]
    fn poll(&mut self) {
        let shared = self.shared;
        let nodes_left = shared.max_nodes.saturating_sub(self.publish_counts());
        self.nodes_before_poll = S::NODES_PER_POLL.min(nodes_left);
        if nodes_left == 0
            || shared.is_done.load(Relaxed)
            || shared.control.must_stop(&shared.budget)
        {
            (self.is_aborted, self.overtaken) = (true, None);
        } else if !self.is_aborted && !self.scratch.tasks.is_empty() {
            self.nodes_before_poll = self.nodes_before_poll.min(NODES_PER_LOOK);
            self.yield_to_results();
        }
    }

    #[inline(always)]
    pub fn evaluate(&mut self, position: &Position<S::Game>) -> Estimate {
        self.evaluations += 1;
        let estimate =
            self.evaluator.estimate(self.cpu, self.evaluator_scratch, &self.game, position);
        Estimate { score: self.corrected(position, estimate.score), ..estimate }
    }

    #[inline(always)]
    pub fn has_policy(&self) -> bool {
        self.evaluator.has_policy(self.evaluator_scratch)
    }

    /// Adds the steps other than `stored`, as the policy rates them, and gives the best rating of
    /// all. Kept out of line, since the root asks too.
    pub fn list_by_policy(
        &mut self,
        position: &Position<S::Game>,
        stored: Step,
        steps: &mut StepList,
    ) -> i32 {
        let (cpu, game, scratch) = (self.cpu, &self.game, &mut *self.evaluator_scratch);
        cpu.run(
            #[inline(always)]
            || {
                let mut top = i32::MIN;
                let add = {
                    #[inline(always)]
                    |step, rating| {
                        top = top.max(rating);
                        if step != stored {
                            steps.push(step, rating);
                        }
                    }
                };
                self.evaluator.rate_steps(cpu, scratch, game, position, add);
                top
            },
        )
    }

    /// How many of the policy's steps are looked at.
    #[inline(always)]
    pub fn policy_steps(&self, position: &Position<S::Game>, depth: i32) -> usize {
        let Selectivity { policy_steps, mid_move_policy_steps, .. } = &self.selectivity;
        if self.game.is_mid_move(position) { mid_move_policy_steps } else { policy_steps }.at(depth)
    }

    #[inline(always)]
    pub fn is_forced(&self, position: &Position<S::Game>) -> bool {
        self.selectivity.one_reply_extension != 0
            && !self.game.is_mid_move(position)
            && S::is_forced(&self.game, position)
    }

    /// The least and the most that a position can be worth, counted from the root. They are equal
    /// where the game is over.
    #[inline(always)]
    pub fn bounds(&mut self, position: &Position<S::Game>, ply: i32) -> (Score, Score) {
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
    fn final_score(&mut self, position: &Position<S::Game>) -> Option<Score> {
        let game = &self.game;
        if let Some(outcome) = game.outcome(position) {
            return Some(score::of_outcome(outcome, game.mover(position)));
        }
        if game.plies_to_stall(position) == Some(0) {
            return Some(0);
        }
        let (ending, short_cycles) = (game.ending_occurrence()?, S::SELECTIVITY.short_cycles);
        let place =
            self.scratch.repetitions.ending_repeat(game.key(position), ending, short_cycles)?;
        let score = score::of_outcome(game.repetition_outcome(position), game.mover(position));
        // Who wins by a cycle depends on where it closes, which any earlier position can change.
        self.oldest_repeat = self.oldest_repeat.min(if score == 0 { place } else { 0 });
        Some(score)
    }

    /// Searches the position `next`, which is at `place`, for the side that moved in `position`.
    #[inline(always)]
    pub fn descend(
        &mut self,
        position: &Position<S::Game>,
        next: &Position<S::Game>,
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
    pub fn below(&self, place: Place, next: &Position<S::Game>) -> Place {
        let plies = i32::from(!self.game.is_mid_move(next));
        Place {
            depth: place.depth - plies,
            ply: place.ply + plies,
            height: place.height + 1,
            ..place
        }
    }
}
