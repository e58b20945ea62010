//! One thread's simulations: down the tree by PUCT, a batch of leaves' values, and back up.

use std::time::{Duration, Instant};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::guide::{Examined, Guide, Trail, Verdict};
use super::node::{FORBIDDEN, Node};
use super::progress::Progress;
use super::tree::Tree;
use crate::game::{Game, Side};
use crate::record::Record;
use crate::score::{of_outcome, seen_from_earlier};
use crate::search::Value;

/// The descents that a batch may take for each of its leaves.
const TRIES: usize = 4;
/// The spread of utilities at which exploration has its nominal weight.
const USUAL_SPREAD: f32 = 0.2;

/// What a thread keeps from one search to the next.
pub struct Scratch<U: Guide> {
    guide: U::Scratch,
    pub random: Xoshiro256PlusPlus,
    /// The leaves that the guide has evaluated in this search.
    pub evaluations: u64,
    /// What the last batch took for each leaf.
    leaf_time: Duration,
}

impl<U: Guide> Default for Scratch<U> {
    fn default() -> Self {
        let random = Xoshiro256PlusPlus::seed_from_u64(0);
        Scratch { guide: U::Scratch::default(), random, evaluations: 0, leaf_time: Duration::ZERO }
    }
}

impl<U: Guide> Scratch<U> {
    /// The guide's verdict on the root.
    pub fn judge(&mut self, guide: &U, game: &U::Game, root: &Trail<U::Game>) -> Verdict {
        self.evaluations += 1;
        match guide.examine(game, root, &mut self.random) {
            Examined::Known(verdict) => verdict,
            Examined::Open(leaf) => guide.evaluate(game, &mut self.guide, vec![leaf]).remove(0),
        }
    }
}

/// A node on the way to a leaf.
struct Visit<'a> {
    node: &'a Node,
    /// The side that took the node's step; for the root, its mover.
    chooser: Side,
    ends_move: bool,
}

/// One way down.
struct Path<'a> {
    visits: Vec<Visit<'a>>,
    /// The side to move at the end.
    mover: Side,
}

impl<'a> Path<'a> {
    fn end(&self) -> &Visit<'a> {
        &self.visits[self.visits.len() - 1]
    }
}

/// Until a path is dropped, other descents see it as a visit, and so spread out.
impl Drop for Path<'_> {
    fn drop(&mut self) {
        self.visits.iter().for_each(|visit| visit.node.leave());
    }
}

pub struct Worker<'a, U: Guide> {
    game: &'a U::Game,
    guide: &'a U,
    tree: &'a Tree,
    progress: &'a Progress<'a>,
    scratch: &'a mut Scratch<U>,
    trail: Trail<U::Game>,
}

impl<'a, U: Guide> Worker<'a, U> {
    pub fn new(
        record: &'a Record<U::Game>,
        guide: &'a U,
        tree: &'a Tree,
        progress: &'a Progress<'a>,
        scratch: &'a mut Scratch<U>,
    ) -> Self {
        Worker { game: record.game(), guide, tree, progress, scratch, trail: Trail::new(record) }
    }

    /// Runs a batch of simulations, and says whether another may follow.
    pub fn simulate(&mut self) -> bool {
        // In a small tree, a large batch would go to steps that one value more rules out.
        let size = (self.tree.root().visits().isqrt() as usize).clamp(1, self.tree.tuning.batch);
        let (mut leaves, mut paths, mut collisions) = (Vec::new(), Vec::new(), Vec::new());
        let (started, mut may_go_on) = (Instant::now(), true);
        for _ in 0..TRIES * size {
            let time_needed = self.scratch.leaf_time * (leaves.len() as u32 + 1);
            may_go_on = self.progress.book::<U::Game>(self.tree, time_needed);
            if !may_go_on {
                break;
            }
            let path = self.descend();
            if path.end().node.proof().is_some() {
                self.back_up_proof(&path);
            } else if path.end().node.claim() {
                match self.guide.examine(self.game, &self.trail, &mut self.scratch.random) {
                    Examined::Known(verdict) => self.settle(&path, verdict),
                    Examined::Open(leaf) => {
                        leaves.push(leaf);
                        paths.push(path);
                    }
                }
            } else {
                self.progress.cancel();
                collisions.push(path);
            }
            if leaves.len() == size {
                break;
            }
        }
        if !paths.is_empty() {
            let verdicts = self.guide.evaluate(self.game, &mut self.scratch.guide, leaves);
            self.scratch.evaluations += paths.len() as u64;
            self.scratch.leaf_time = started.elapsed() / paths.len() as u32;
            paths.iter().zip(verdicts).for_each(|(path, verdict)| self.settle(path, verdict));
        } else if !collisions.is_empty() {
            std::thread::yield_now();
        }
        may_go_on
    }

    fn descend(&mut self) -> Path<'a> {
        self.trail.return_to_root();
        let (mut node, mut ends_move) = (self.tree.root(), false);
        let (mut chooser, mut visits) = (self.game.mover(&self.trail.position), Vec::new());
        loop {
            node.enter();
            visits.push(Visit { node, chooser, ends_move });
            let mover = self.game.mover(&self.trail.position);
            if node.proof().is_some() || node.children().is_empty() {
                return Path { visits, mover };
            }
            (node, chooser) = (self.select(node, chooser == mover), mover);
            // A node has one history, so what depends on that is settled before it has children.
            let is_leaf = node.children().is_empty() && node.proof().is_none();
            if is_leaf && !self.trail.permits(self.game, node.step()) {
                node.prove(Some(FORBIDDEN));
            }
            ends_move = self.trail.advance(self.game, node.step());
            if is_leaf
                && node.proof().is_none()
                && let Some(outcome) = self.trail.outcome(self.game)
            {
                let tally = self.game.tally(&self.trail.position).unwrap_or_default();
                let [own, other] = chooser.orient(tally);
                node.set_value(Value { chance: 0.0, lead: (own - other) as f32 });
                node.prove(Some(seen_from_earlier(of_outcome(outcome, chooser), 1)));
            }
        }
    }

    fn select(&self, parent: &Node, moves_again: bool) -> &'a Node {
        let (tuning, children) = (self.tree.tuning, self.tree.children(parent));
        let tried = children.iter().filter(|child| child.traffic() > 0).map(Node::prior);
        let untried = tuning.utility(parent.value().seen_by(moves_again))
            - tuning.first_play_reduction * tried.sum::<f32>().sqrt();
        // Where all lines are much alike, as in a won game, small differences must decide.
        let visits = parent.visits() as f32;
        let variance = (parent.variance() * visits + 2.0 * USUAL_SPREAD.powi(2)) / (visits + 2.0);
        let weight = (0.15 + 0.85 * variance.sqrt() / USUAL_SPREAD)
            * (1.0 + 0.45 * libm::logf(1.0 + visits / 500.0));
        let earlier = parent.traffic().saturating_sub(2) as f32;
        let exploration = tuning.exploration * weight * (earlier + 0.01).sqrt();
        let urgency = |child: &Node| {
            let utility = match child.proof() {
                _ if child.prior() == 0.0 => return f32::MIN,
                Some(..0) => return f32::MIN / 2.0,
                None if child.visits() == 0 => untried,
                _ => tuning.utility(child.value()),
            };
            utility + exploration * child.prior() / (1 + child.traffic()) as f32
        };
        let mut best = (f32::MIN, &children[0]);
        for child in children {
            let urgency = urgency(child);
            if urgency > best.0 {
                best = (urgency, child);
            }
        }
        best.1
    }

    fn settle(&self, path: &Path, mut verdict: Verdict) {
        self.back_up(path, path.mover, verdict.value);
        self.progress.note(&mut verdict, path.mover, path.visits.len() - 1);
        self.tree.expand(path.end().node, &verdict);
    }

    /// Adds a result for `side` to every node of the path.
    fn back_up(&self, path: &Path, side: Side, value: Value) {
        for Visit { node, chooser, .. } in &path.visits {
            node.add(value.seen_by(*chooser == side), |value| self.tree.tuning.utility(value));
        }
    }

    fn back_up_proof(&self, path: &Path) {
        self.back_up(path, path.end().chooser, path.end().node.value());
        for (parent, child) in path.visits.iter().zip(&path.visits[1..]).rev() {
            let Some(proof) = self.tree.proof_below(parent.node) else { return };
            let proof = if parent.chooser == child.chooser { proof } else { -proof };
            parent.node.prove(Some(seen_from_earlier(proof, parent.ends_move.into())));
        }
    }
}
