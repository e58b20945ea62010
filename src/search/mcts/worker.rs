//! One thread's simulations: down the tree by PUCT, a leaf's value, and back up with it.

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::guide::{Guide, Trail};
use super::node::{FORBIDDEN, Node};
use super::tree::Tree;
use crate::game::{Game, Side, Step};
use crate::record::Record;
use crate::score::{Score, of_outcome, seen_from_earlier};

/// What a thread keeps from one search to the next.
pub struct Scratch<U> {
    guide: U,
    pub random: Xoshiro256PlusPlus,
    /// The leaves that the guide has evaluated in this search.
    pub evaluations: u64,
    /// Who first takes each step below the node that is being updated.
    first_taker: Vec<Option<Side>>,
    weights: Vec<(Step, f32)>,
}

impl<U: Guide> Default for Scratch<U> {
    fn default() -> Self {
        Scratch {
            guide: U::default(),
            random: Xoshiro256PlusPlus::seed_from_u64(0),
            evaluations: 0,
            first_taker: vec![None; Step::CODES],
            weights: Vec::new(),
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

pub struct Worker<'a, U: Guide> {
    game: &'a U::Game,
    tree: &'a Tree,
    scratch: &'a mut Scratch<U>,
    trail: Trail<U::Game>,
    path: Vec<Visit<'a>>,
}

impl<'a, U: Guide> Worker<'a, U> {
    pub fn new(record: &'a Record<U::Game>, tree: &'a Tree, scratch: &'a mut Scratch<U>) -> Self {
        let (game, trail) = (record.game(), Trail::new(record));
        Worker { game, tree, scratch, trail, path: Vec::new() }
    }

    /// Gives the root its children, and rules out those that the history forbids.
    pub fn prepare_root(&mut self) {
        let root = self.tree.root();
        if root.claim() {
            self.evaluate(root, true);
        }
        for child in self.tree.children(root) {
            if !self.trail.permits(self.game, child.step()) {
                child.prove(Some(FORBIDDEN));
            }
        }
        root.prove(self.tree.proof_below(root));
    }

    /// Runs one simulation.
    pub fn simulate(&mut self) {
        let leaf = self.descend();
        let chooser = self.path[self.path.len() - 1].chooser;
        if let Some(proof) = leaf.proof() {
            self.back_up(chooser, value_of(proof));
            self.back_up_proofs();
        } else {
            let expands = leaf.visits() >= U::TUNING.expansion_visit && leaf.claim();
            let value = self.evaluate(leaf, expands);
            self.mark_later_steps(Some);
            self.back_up(self.mover(), value);
            self.mark_later_steps(|_| None);
        }
    }

    fn mover(&self) -> Side {
        self.game.mover(&self.trail.position)
    }

    fn descend(&mut self) -> &'a Node {
        self.trail.return_to_root();
        self.path.clear();
        let (mut node, mut chooser, mut ends_move) = (self.tree.root(), self.mover(), false);
        let mut visits = node.visit();
        loop {
            self.path.push(Visit { node, chooser, ends_move });
            if node.proof().is_some() || node.children().is_empty() {
                return node;
            }
            node = self.select(node, visits, chooser == self.mover());
            (chooser, visits) = (self.mover(), node.visit());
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
                node.prove(Some(seen_from_earlier(of_outcome(outcome, chooser), 1)));
            }
        }
    }

    fn select(&self, parent: &Node, visits: u32, moves_again: bool) -> &'a Node {
        let tuning = U::TUNING;
        let parent_value = (parent.value_sum() + 0.5) / (visits + 1) as f32;
        let for_mover = if moves_again { parent_value } else { 1.0 - parent_value };
        let untried = for_mover - tuning.first_play_reduction;
        let exploration = tuning.exploration * ((visits + 1) as f32).sqrt();
        let urgency = |child: &Node| {
            let (visits, prior) = (child.visits() as f32, child.prior());
            let value = match child.proof() {
                Some(..0) => return -2.0,
                Some(proof) => value_of(proof),
                None if prior == 0.0 => return -1.0,
                None => {
                    let (count, later_value) = child.later();
                    let later = count * tuning.later_play_visits
                        / (count + tuning.later_play_visits).max(1.0);
                    let guess = if visits == 0.0 { 1.0 } else { 0.0 };
                    (child.value_sum() + later * later_value + guess * untried)
                        / (visits + later + guess)
                }
            };
            value + exploration * prior / (1.0 + visits)
        };
        let children = self.tree.children(parent);
        let mut best = (f32::MIN, &children[0]);
        for child in children {
            let urgency = urgency(child);
            if urgency > best.0 {
                best = (urgency, child);
            }
        }
        best.1
    }

    fn evaluate(&mut self, leaf: &Node, expands: bool) -> f32 {
        let Scratch { guide, random, weights, evaluations, .. } = &mut *self.scratch;
        weights.clear();
        if expands {
            self.game.steps(&self.trail.position, |step| weights.push((step, 1.0)));
        }
        let value = guide.evaluate(self.game, &self.trail, weights, random);
        *evaluations += 1;
        if expands {
            self.tree.expand(leaf, weights);
        }
        value
    }

    fn mark_later_steps(&mut self, mark: impl Fn(Side) -> Option<Side>) {
        let Scratch { guide, first_taker, .. } = &mut *self.scratch;
        for &(side, step) in guide.later_steps().iter().rev() {
            first_taker[usize::from(step.0)] = mark(side);
        }
    }

    /// Adds a result, worth `value` to `side`, to every node of the path.
    fn back_up(&mut self, side: Side, value: f32) {
        let value_for = |chooser| if chooser == side { value } else { 1.0 - value };
        self.path.iter().for_each(|visit| visit.node.add_value(value_for(visit.chooser)));
        if U::TUNING.later_play_visits == 0.0 {
            return;
        }
        let first_taker = &mut self.scratch.first_taker;
        for (parent, &Visit { node, chooser, .. }) in self.path.iter().zip(&self.path[1..]).rev() {
            first_taker[usize::from(node.step().0)] = Some(chooser);
            for sibling in self.tree.children(parent.node) {
                if first_taker[usize::from(sibling.step().0)] == Some(chooser) {
                    sibling.add_later(value_for(chooser));
                }
            }
        }
        self.path[1..]
            .iter()
            .for_each(|visit| first_taker[usize::from(visit.node.step().0)] = None);
    }

    fn back_up_proofs(&self) {
        for (parent, child) in self.path.iter().zip(&self.path[1..]).rev() {
            let Some(proof) = self.tree.proof_below(parent.node) else { return };
            let proof = if parent.chooser == child.chooser { proof } else { -proof };
            parent.node.prove(Some(seen_from_earlier(proof, parent.ends_move.into())));
        }
    }
}

fn value_of(proof: Score) -> f32 {
    (proof.signum() + 1) as f32 / 2.0
}
