//! Reading the tree: which steps are best, their lines of play and their scores.

use std::cmp::Reverse;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use super::node::{FORBIDDEN, Node};
use super::tree::Tree;
use crate::game::{Game, Step};
use crate::record::Record;
use crate::score::{SCORE_PER_LOGIT, Score};
use crate::search::{Candidate, FULL_STRENGTH, Value};

/// For each level below full strength: its simulations, and the power of a step's visits and prior
/// that is its weight in the lot.
const LEVELS: [(u64, f64); FULL_STRENGTH as usize - 1] = [
    (0, 0.35),
    (0, 0.5),
    (0, 0.65),
    (0, 0.85),
    (0, 1.2),
    (0, 2.5),
    (8, 2.0),
    (30, 2.5),
    (150, 3.0),
];

/// The value of a child of the root; before any visit, that of the root.
fn value(tree: &Tree, node: &Node) -> Value {
    if node.visits() == 0 { tree.root().value() } else { node.value() }
}

/// The score of a child of the root.
pub fn score(tree: &Tree, node: &Node) -> Score {
    let chance = value(tree, node).chance.clamp(0.001, 0.999);
    let estimate = SCORE_PER_LOGIT as f32 * libm::logf(chance / (1.0 - chance));
    node.proof().unwrap_or(estimate.round() as Score)
}

/// Five standard errors, as the visits of a tree are far from independent. The first few visits
/// say little of the variance.
fn doubt(node: &Node) -> f32 {
    let visits = node.visits().max(1) as f32;
    let variance = node.variance() + 0.5 / visits.powi(3);
    if node.proof().is_some() { 0.0 } else { 5.0 * (variance / visits).sqrt() }
}

/// The legal children of a node, best first: proven wins, then the most visited, then losses. Of
/// those with many visits, the one whose utility is surest to be high goes first.
pub fn ranked<'a>(tree: &'a Tree, node: &Node) -> Vec<&'a Node> {
    let mut children: Vec<_> =
        tree.children(node).iter().filter(|child| child.proof() != Some(FORBIDDEN)).collect();
    // Other threads change the keys meanwhile, so each is read once.
    children.sort_by_cached_key(|child| {
        let prior = child.prior().to_bits();
        Reverse((prior > 0, child.proof().unwrap_or(0), child.visits(), prior))
    });
    let is_open = |child: &Node| child.proof().unwrap_or(0) == 0 && child.visits() > 1;
    let is_rival = |child: &Node| is_open(child) && child.visits() > children[0].visits() / 6;
    let bounds = children.iter().take_while(|child| is_rival(child));
    let bounds = bounds.map(|child| tree.utility(child) - doubt(child)).enumerate();
    if let Some((surest, _)) = bounds.max_by(|a, b| a.1.total_cmp(&b.1)) {
        children[..=surest].rotate_right(1);
    }
    children
}

pub fn candidate<G: Game>(record: &Record<G>, tree: &Tree, node: &Node) -> Candidate {
    let (line, value) = (line(record, tree, node), value(tree, node));
    let (utility, doubt) = (tree.tuning.utility(value), doubt(node));
    Candidate { line, visits: node.visits(), prior: node.prior(), value, utility, doubt }
}

/// The expected play from a child of the root, of which at least the first move is whole.
pub fn line<G: Game>(record: &Record<G>, tree: &Tree, first: &Node) -> Vec<Step> {
    let game = record.game();
    let mut steps = vec![first.step()];
    let mut node = first;
    let mut position = game.play(record.position(), first.step());
    // Only a visit shows whether the history allows a move.
    while let Some(&child) = ranked(tree, node).first().filter(|child| child.visits() > 0) {
        node = child;
        steps.push(child.step());
        position = game.play(&position, child.step());
    }
    while game.is_mid_move(&position) {
        let mut any = Step::NONE;
        game.steps(&position, |step| any = step);
        steps.push(any);
        position = game.play(&position, any);
    }
    steps
}

/// The most simulations that a level runs.
pub fn node_limit(level: u32) -> u64 {
    LEVELS.get(level as usize - 1).map_or(u64::MAX, |&(nodes, _)| nodes)
}

/// Below full strength, a step is chosen by lot: the lower the level, the more even the odds.
pub fn choose<'a>(ranked: &[&'a Node], level: u32, random: &mut Xoshiro256PlusPlus) -> &'a Node {
    let best = ranked[0];
    let Some(&(_, power)) = LEVELS.get(level as usize - 1).filter(|_| best.proof().is_none())
    else {
        return best;
    };
    let weight = |node: &&Node| {
        let merit = f64::from(node.visits()) + f64::from(node.prior());
        if node.proof().is_some_and(|proof| proof < 0) { 0.0 } else { libm::pow(merit, power) }
    };
    ranked.choose_weighted(random, weight).map_or(best, |node| node)
}
