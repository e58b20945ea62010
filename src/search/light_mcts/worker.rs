//! One thread's simulations: down the tree by PUCT, one evaluation, and back up.
//!
//! The arithmetic has only operations that every machine rounds alike.

use std::f32::consts::LOG2_E;
use std::ops::Range;

use super::LightPuct;
use super::burst::Burst;
use super::node::{Link, Node, Record};
use super::tree::SharedTree;
use crate::eval::network::RATING_PER_LOGIT;
use crate::eval::score::{SCORE_PER_LOGIT, Score, of_outcome};
use crate::eval::{Evaluator, Position};
use crate::game::{Game, Step};
use crate::simd::Cpu;

/// A position first gets so many children, and so many times more whenever all are tried.
const WIDENING: usize = 4;
/// The score whose value is a half. Unlike chances, values still tell large scores apart.
const HALF_VALUE: f32 = 2.0 * SCORE_PER_LOGIT as f32;
/// What stands for 1 in the sum of a policy's weights.
const WEIGHT_UNIT: f32 = 65536.0;

#[inline(always)]
fn value_of(score: Score) -> f32 {
    score as f32 / (score.abs() as f32 + HALF_VALUE)
}

pub fn score_of(value: f32) -> Score {
    (HALF_VALUE * value / (1.0 - value.abs()).max(0.1)) as Score
}

/// Two to a power of at most 0, with straight lines between the whole ones.
#[inline(always)]
fn rough_exp2(power: f32) -> f32 {
    /// Added to a power, it leaves that power's fraction and its offset exponent in the low bits.
    const FIXED_POINT: f32 = 32768.0 + 127.0;
    f32::from_bits((power.max(-30.0) + FIXED_POINT).to_bits() << 15)
}

pub struct Worker<'a, E: Evaluator, C> {
    cpu: C,
    game: &'a E::Game,
    evaluator: &'a E,
    scratch: &'a mut E::Scratch,
    tree: SharedTree<'a>,
    exploration: [f32; 2],
    first_play_reduction: [f32; 2],
    narrowing: f32,
    burst: f32,
    bits_per_rating: [f32; 2],
    /// The places that this thread may fill.
    plot: Range<usize>,
    /// The bursts above the one under way.
    path: Vec<Burst<'a, E::Game>>,
    /// A position's steps, each under its rating.
    rated: Vec<i32>,
}

impl<'a, E: Evaluator, C: Cpu> Worker<'a, E, C> {
    pub fn new(
        cpu: C,
        game: &'a E::Game,
        (evaluator, scratch): (&'a E, &'a mut E::Scratch),
        tree: SharedTree<'a>,
        puct: &LightPuct,
    ) -> Self {
        let share = |thousandths: i32| thousandths as f32 / 1000.0;
        Worker {
            cpu,
            game,
            evaluator,
            scratch,
            tree,
            exploration: puct.exploration.map(share),
            first_play_reduction: puct.first_play_reduction.map(share),
            narrowing: share(puct.narrowing),
            burst: share(puct.burst),
            bits_per_rating: puct
                .policy_temperature
                .map(|it| LOG2_E / RATING_PER_LOGIT as f32 / share(it)),
            plot: 0..0,
            path: Vec::with_capacity(64),
            rated: vec![0; E::Game::MAX_STEPS],
        }
    }

    /// Runs so many simulations. In a full tree they end where it does.
    pub fn simulate(&mut self, root: &Position<E::Game>, mut count: u32) {
        self.cpu.run(
            #[inline(always)]
            || {
                while count > 0 {
                    let size = self.burst_size(self.tree.root(), count);
                    self.run_burst(*root, size);
                    count -= size;
                }
            },
        );
    }

    /// The simulations that go to a node together, of `most`.
    #[inline(always)]
    fn burst_size(&self, node: Node, most: u32) -> u32 {
        most.min(1 + (node.record().visits as f32 * self.burst) as u32)
    }

    /// Takes simulations from the root to leaves, in ever smaller bursts, and their values back.
    #[inline(always)]
    fn run_burst(&mut self, position: Position<E::Game>, size: u32) {
        let mut burst = Burst::enter(self.tree.root(), position, size, 0.0);
        loop {
            if let Some(below) = self.send_on(&mut burst) {
                self.path.push(std::mem::replace(&mut burst, below));
                continue;
            }
            let Some(above) = self.leave(burst) else { return };
            burst = above;
        }
    }

    /// Sends some of a burst to a child, or else ends all that is left of it here. A leaf's steps are
    /// rated only on a second visit, which most leaves never get.
    #[inline(always)]
    fn send_on(&mut self, burst: &mut Burst<'a, E::Game>) -> Option<Burst<'a, E::Game>> {
        let (game, node, own, position) = (self.game, burst.node, burst.own, &burst.position);
        let (mover, is_mid_move) = (game.mover(position), game.is_mid_move(position));
        let mut link = node.link();
        let last_child = self.tree.children(link).next_back();
        if last_child.is_none()
            && !is_mid_move
            && let Some(outcome) = game.outcome(position)
        {
            burst.end_with(of_outcome(outcome, mover).signum() as f32);
            return None;
        }
        let is_all_tried = || last_child.is_none_or(|child| child.record().visits > 0);
        if (own.visits > 0 || self.path.is_empty()) && !link.is_whole() && is_all_tried() {
            link = self.widen(node, link, position);
        }
        let Some(first) = self.tree.children(link).next() else {
            let score = self.evaluator.score_once(self.cpu, self.scratch, game, position);
            burst.end_with(value_of(score));
            return None;
        };
        // Whether the turn passes is taken to be the same after every step.
        let passes = game.mover(&game.play(position, first.link().step())) != mover;
        burst.sign = if passes { -1.0 } else { 1.0 };
        let child = self.select(link, own, burst.sign, is_mid_move).unwrap_or(first);
        let size = self.burst_size(child, burst.left);
        burst.left -= size;
        burst.own.visits = own.visits.saturating_add(size);
        let next = game.play(position, child.link().step());
        Some(Burst::enter(child, next, size, burst.sign * own.mean))
    }

    /// Records a finished burst, and those above that it finishes. Gives the first that it does not.
    #[inline(always)]
    fn leave(&mut self, mut burst: Burst<'a, E::Game>) -> Option<Burst<'a, E::Game>> {
        loop {
            burst.record();
            let mut above = self.path.pop()?;
            above.sum += above.sign * burst.sum;
            if above.left > 0 {
                return Some(above);
            }
            burst = above;
        }
    }

    #[inline(always)]
    fn select(&self, link: Link, own: Record, sign: f32, is_mid_move: bool) -> Option<Node<'a>> {
        let (kind, root) = (usize::from(is_mid_move), (own.visits as f32).sqrt());
        let breadth = 1.0 - self.narrowing * own.mean.abs();
        let exploration = self.exploration[kind] * breadth * root;
        let (mut most, mut chosen) = (f32::MIN, None);
        for child in self.tree.children(link) {
            let (Record { visits, mean }, bonus) =
                (child.record(), exploration * child.link().prior());
            // Later children are untried too, and less likely.
            if visits == 0 {
                let urgency = own.mean - self.first_play_reduction[kind] * breadth + bonus;
                return if urgency > most { Some(child) } else { chosen };
            }
            let urgency = sign * mean + bonus / (visits as f32 + 1.0);
            if urgency > most {
                (most, chosen) = (urgency, Some(child));
            }
        }
        chosen
    }

    /// Gives a node more children if there is room, and gives its link.
    #[inline(always)]
    fn widen(&mut self, node: Node, link: Link, position: &Position<E::Game>) -> Link {
        let wanted = WIDENING * link.children().len().max(1);
        if self.plot.len() < wanted.min(E::Game::MAX_STEPS) {
            let Some(plot) = self.tree.take_plot() else { return link };
            self.plot = plot;
        }
        let (rated, mut steps) = (&mut self.rated[..], 0);
        self.evaluator.rate_steps(
            self.cpu,
            self.scratch,
            self.game,
            position,
            #[inline(always)]
            |step, rating| {
                rated[steps] = rating << 16 | i32::from(step.0);
                steps += 1;
            },
        );
        let rated = &rated[..steps];
        // Without a sign, those below the limit wrap round to the top, so no branch is needed.
        let best_below = |limit: i32| {
            let most = rated.iter().map(|it| it.wrapping_sub(limit) as u32).fold(0, u32::max);
            limit.wrapping_add_unsigned(most)
        };
        let mut next = best_below(i32::MAX);
        let kind = usize::from(self.game.is_mid_move(position));
        let (top, bits_per_rating) = (next >> 16, self.bits_per_rating[kind]);
        let weight = |it: i32| rough_exp2(((it >> 16) - top) as f32 * bits_per_rating);
        // Whole numbers may be summed in any order, and so in vectors.
        let units = |&it: &i32| (weight(it) * WEIGHT_UNIT + 8_388_608.0).to_bits() & 0x7f_ffff;
        let share = WEIGHT_UNIT / rated.iter().map(units).sum::<u32>() as f32;

        let places = self.plot.start..self.plot.start + wanted.min(steps);
        let mut known = self.tree.children(link);
        for place in places.clone() {
            if place > places.start {
                next = best_below(next);
            }
            let untried =
                || (Link::new(Step(next as u16), weight(next) * share), Record::default());
            let (link, record) = known.next().map_or_else(untried, |it| (it.link(), it.record()));
            self.tree.node(place).set(link, record);
        }
        self.plot.start = places.end;
        let link = link.with_children(places, wanted >= steps);
        node.set_link(link);
        link
    }
}
