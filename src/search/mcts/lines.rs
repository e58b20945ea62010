//! Reading the tree: which steps are best, their lines of play and their scores.

use std::cmp::Reverse;

use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use super::node::{FORBIDDEN, Node};
use super::tree::Tree;
use crate::game::{Game, Step};
use crate::record::Record;
use crate::score::{SCORE_PER_LOGIT, Score};
use crate::search::FULL_STRENGTH;

/// The score for a chance of winning.
pub fn score_of_chance(chance: f32) -> Score {
    let chance = chance.clamp(0.001, 0.999);
    (SCORE_PER_LOGIT as f32 * libm::logf(chance / (1.0 - chance))).round() as Score
}

pub fn score(node: &Node) -> Score {
    node.proof().unwrap_or_else(|| score_of_chance(node.value()))
}

/// The legal children of a node, best first: proven wins, then the most visited, then losses.
pub fn ranked<'a>(tree: &'a Tree, node: &Node) -> Vec<&'a Node> {
    let mut children: Vec<_> =
        tree.children(node).iter().filter(|child| child.proof() != Some(FORBIDDEN)).collect();
    children.sort_by_key(|child| {
        Reverse((child.proof().unwrap_or(0), child.visits(), child.prior().to_bits()))
    });
    children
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
    if level < FULL_STRENGTH { 10 << level } else { u64::MAX }
}

/// Below full strength, a step is chosen by lot: the lower the level, the less its visits count.
pub fn choose<'a>(ranked: &[&'a Node], level: u32, random: &mut Xoshiro256PlusPlus) -> &'a Node {
    let best = ranked[0];
    if level >= FULL_STRENGTH || best.proof().is_some() {
        return best;
    }
    let weight = |node: &&Node| {
        let share = f64::from(node.visits()) / f64::from(best.visits().max(1));
        if node.proof().is_some_and(|proof| proof < 0) { 0.0 } else { share.powi(level as i32) }
    };
    ranked.choose_weighted(random, weight).map_or(best, |node| node)
}
