//! Iterative deepening with aspiration windows. The root deals in whole moves, so a search that is
//! cut short always has one to give.

use std::cmp::Reverse;

use super::Selectivity;
use super::node::{Child, Node};
use super::ordering::StepList;
use super::strategy::Strategy;
use super::worker::{Line, Place, Worker};
use crate::eval::score::{INFINITE, Score, WIN, is_decisive};
use crate::eval::{Evaluator, Position};
use crate::game::{Game, GameState, Move, Step};
use crate::search::{Control, Report};
use crate::simd::Cpu;

/// The share of a depth's nodes that its best move takes, in a position of usual difficulty.
const USUAL_EFFORT: f64 = 0.55;

/// A move with the line that follows from it.
#[derive(Clone)]
pub struct Variation {
    /// Begins with the move itself.
    pub line: Line,
    pub score: Score,
    /// The depth at which the score was found.
    pub depth: i32,
}

impl Variation {
    pub fn report(&self, rank: usize, nodes: u64) -> Report<'_> {
        Report { depth: self.depth as u32, rank, score: self.score, nodes, line: &self.line }
    }
}

/// One thread's view of the root.
#[derive(Default)]
pub struct Root {
    /// The legal moves, best first, each with its score at depth 1.
    moves: Vec<(Move, Score)>,
    /// The lines of the first few moves, as far as the present depth has got.
    pub variations: Vec<Variation>,
    /// The same, as the last whole depth left them.
    pub completed: Vec<Variation>,
    /// The nodes of the present depth, and those of them that went to the best move.
    nodes: u64,
    best_move_nodes: u64,
}

impl Root {
    /// Makes room for everything that the search will hold. It takes the allowed ones of the
    /// `likely` moves, or if there is none, of all moves.
    pub fn begin<G: Game>(
        &mut self,
        state: &GameState<G>,
        control: &Control,
        likely: Vec<Move>,
        lines: usize,
    ) {
        let is_allowed = |steps: &Move| {
            control.allows(steps) && state.game().history_permits(state.positions(), steps[0])
        };
        self.moves.clear();
        self.moves.extend(likely.into_iter().filter(is_allowed).map(|steps| (steps, -INFINITE)));
        if self.moves.is_empty() {
            state.for_each_legal_move(|steps, _| {
                self.moves.extend(control.allows(steps).then(|| (steps.clone(), -INFINITE)));
            });
        }
        self.variations.clear();
        self.variations.extend(self.moves.iter().take(lines).map(|(steps, _)| Variation {
            line: steps.iter().copied().collect(),
            score: 0,
            depth: 0,
        }));
        self.completed.clone_from(&self.variations);
    }
}

/// A thread's duties.
pub enum Role<'a> {
    /// It reports, and decides when enough time is spent.
    Main(&'a mut dyn FnMut(&Report)),
    /// It [shares](super::sharing) the work.
    Helper,
}

impl<S: Strategy, E: Evaluator<Game = S::Game>, C: Cpu> Worker<'_, S, E, C> {
    pub fn deepen(&mut self, position: &Position<S::Game>, root: &mut Root, mut role: Role) {
        let last_depth = self.shared.max_depth.min(S::max_plies(&self.game, position)).max(1);
        let (mut stable_depths, mut first_nodes) = (0, None);
        for depth in 1..=last_depth {
            let (former_best, former_score) = (root.moves[0].0.clone(), root.variations[0].score);
            (self.root_depth, root.nodes, root.best_move_nodes) = (depth, 0, 0);
            self.search_depth(position, root, depth);
            if self.is_aborted {
                break;
            }
            root.completed.clone_from(&root.variations);
            let Role::Main(report) = &mut role else { continue };
            let nodes = self.publish_counts();
            for (rank, variation) in root.variations.iter().enumerate() {
                report(&variation.report(rank, nodes));
            }
            stable_depths = if root.moves[0].0 == former_best { stable_depths + 1 } else { 0 };
            if nodes - *first_nodes.get_or_insert(nodes) >= self.shared.enough_nodes
                || self.is_enough(root, former_score, stable_depths)
            {
                break;
            }
        }
        self.publish_counts();
    }

    fn is_enough(&self, root: &Root, former_score: Score, stable_depths: i32) -> bool {
        let (control, budget) = (self.shared.control, &self.shared.budget);
        let Variation { score, depth, .. } = root.variations[0];
        let is_final =
            |line: &Variation| is_decisive(line.score) && WIN - line.score.abs() <= depth;
        let is_mate_found = control
            .limits()
            .mate_plies()
            .is_some_and(|plies| is_decisive(score) && (WIN - score).unsigned_abs() <= plies);
        if is_mate_found || score == former_score && root.variations.iter().all(is_final) {
            return true;
        }
        // The next depth takes about as long as all before it. It is likelier to matter when the
        // best move has just changed, the score is falling, or other moves are hard to refute.
        let Selectivity { time_percent, stability_percent, effort_percent, aspiration, .. } =
            self.selectivity;
        let percent = (time_percent - stability_percent * stable_depths.min(5)).max(0);
        let by_stability = f64::from(percent) / 100.0;
        let by_score = if score < former_score - 2 * aspiration { 1.3 } else { 1.0 };
        let effort = root.best_move_nodes as f64 / root.nodes.max(1) as f64;
        let by_effort = 1.0 + f64::from(effort_percent) / 100.0 * (USUAL_EFFORT - effort);
        control.is_stopped()
            || root.moves.len() == 1 && control.is_on_clock(budget)
            || control.has_spent(budget, by_stability * by_score * by_effort)
    }

    fn search_depth(&mut self, position: &Position<S::Game>, root: &mut Root, depth: i32) {
        if depth == 1 {
            return self.rate_every_move(position, root);
        }
        for rank in 0..root.variations.len() {
            let expected = root.completed[rank].score;
            let mut margin = self.selectivity.aspiration;
            let (mut alpha, mut beta) = (expected - margin, expected + margin);
            loop {
                let place = Place { depth, ply: 0, height: 0, is_cut: false };
                let node =
                    self.root_node(position, place, alpha.max(-INFINITE), beta.min(INFINITE));
                let score = self.search_moves(position, root, rank, node);
                margin *= 2;
                match score {
                    _ if self.is_aborted => return,
                    _ if score <= alpha => alpha = score - margin,
                    _ if score >= beta => beta = score + margin,
                    _ => break,
                }
            }
            for later in (1..=rank).rev() {
                if root.variations[later].score > root.variations[later - 1].score {
                    root.variations.swap(later, later - 1);
                    root.moves.swap(later, later - 1);
                }
            }
        }
    }

    /// The moves whose steps are all among the policy's first, if the root is to have only those.
    pub fn likely_moves(&mut self, position: &Position<S::Game>) -> Vec<Move> {
        let mut moves = Vec::new();
        if self.has_policy() && self.selectivity.skips_root_moves() {
            self.add_likely_moves(position, &mut Move::new(), &mut moves);
        }
        moves
    }

    fn add_likely_moves(
        &mut self,
        position: &Position<S::Game>,
        so_far: &mut Move,
        moves: &mut Vec<Move>,
    ) {
        let mut steps = StepList::new();
        self.list_by_policy(position, Step::NONE, &mut steps);
        let count = self.policy_steps(position, self.selectivity.root_policy_depth);
        for step in (0..count).map_while(|place| Some(steps.bring_to(place)?.step())) {
            let next = self.game.play(position, step);
            so_far.push(step);
            if self.game.is_mid_move(&next) {
                self.add_likely_moves(&next, so_far, moves);
            } else {
                moves.push(so_far.clone());
            }
            so_far.pop();
        }
    }

    /// Depth 1 gives every move an exact score, which orders them for all later depths.
    fn rate_every_move(&mut self, position: &Position<S::Game>, root: &mut Root) {
        for (steps, score) in &mut root.moves {
            let (next, below) = self.play_move(position, steps, 1);
            let found = self.descend(position, &next, below, -INFINITE, INFINITE);
            if self.is_aborted {
                break;
            }
            *score = found;
        }
        root.moves.sort_unstable_by_key(|&(_, score)| Reverse(score));
        for (variation, (steps, score)) in root.variations.iter_mut().zip(&root.moves) {
            let (score, depth) = if *score == -INFINITE { (0, 0) } else { (*score, 1) };
            *variation = Variation { line: steps.iter().copied().collect(), score, depth };
        }
        root.completed.clone_from(&root.variations);
    }

    /// Searches the moves from `rank` on, and brings the best of them to that place.
    fn search_moves(
        &mut self,
        position: &Position<S::Game>,
        root: &mut Root,
        rank: usize,
        mut node: Node,
    ) -> Score {
        let depth = node.place.depth;
        let mut best = -INFINITE;
        for (tried, index) in (rank..root.moves.len()).enumerate() {
            if tried >= self.selectivity.root_lmp as usize && node.may_prune_late(best) {
                break;
            }
            let steps = &root.moves[index].0;
            let (next, below) = self.play_move(position, steps, depth);
            let reduction = if node.may_prune_late(best) {
                self.late_move_reduction(&node, tried, 0)
            } else {
                0
            };
            let earlier_nodes = self.own_nodes();
            let child = Child { position: next, place: below, is_first: tried == 0, reduction };
            let score = self.offer_move(position, &node, &child, false).expect("it is not put off");
            if self.is_aborted {
                break;
            }
            let nodes = self.own_nodes() - earlier_nodes;
            root.nodes += nodes;
            if tried == 0 {
                root.best_move_nodes += nodes;
            } else if score > node.alpha {
                root.best_move_nodes = nodes;
            }
            best = best.max(score);
            if score > node.alpha {
                let line = steps.iter().chain(&self.scratch.lines[below.height]).copied().collect();
                root.variations[rank] = Variation { line, score, depth };
                root.moves[rank..=index].rotate_right(1);
                if score >= node.beta {
                    break;
                }
                let narrowed = self.root_node(position, node.place, score, node.beta);
                node = Node { is_principal: true, ..narrowed };
            }
        }
        best
    }

    fn root_node(
        &self,
        position: &Position<S::Game>,
        place: Place,
        alpha: Score,
        beta: Score,
    ) -> Node {
        let max_plies = S::max_plies(&self.game, position);
        Node::new(place, alpha, beta, max_plies.min(self.shared.full_width_depth))
    }

    fn play_move(
        &self,
        position: &Position<S::Game>,
        steps: &Move,
        depth: i32,
    ) -> (Position<S::Game>, Place) {
        let next = steps.iter().fold(*position, |position, &step| self.game.play(&position, step));
        (next, Place { depth: depth - 1, ply: 1, height: steps.len(), is_cut: true })
    }
}
