//! Simulations that pass through a node together.
//!
//! A few more visits hardly change the choice at a node that has many. So they share one choice and
//! one update, which spares most of the walking, and keeps threads off each other's cache lines.

use super::node::{Node, Record};
use crate::eval::Position;
use crate::game::Game;

/// Beyond so many visits a mean forgets its oldest, since a float could not take in a new one.
const MOST_WEIGHT: u32 = 1 << 20;

pub struct Burst<'a, G: Game> {
    pub node: Node<'a>,
    pub position: Position<G>,
    /// The node's record on entry, with the visits that have gone on to children since.
    pub own: Record,
    size: u32,
    /// The simulations that have yet to go on.
    pub left: u32,
    /// The values of those that have come back.
    pub sum: f32,
    /// -1 if the turn passes after the node, and otherwise 1.
    pub sign: f32,
}

impl<'a, G: Game> Burst<'a, G> {
    /// Counts the visits. Until they are back, other threads see a new node's mean as `untried`.
    #[inline(always)]
    pub fn enter(node: Node<'a>, position: Position<G>, size: u32, untried: f32) -> Self {
        let Record { visits, mean } = node.record();
        let mean = if visits == 0 { untried } else { mean };
        node.set_record(Record { visits: visits.saturating_add(size), mean });
        Burst {
            node,
            position,
            own: Record { visits, mean },
            size,
            left: size,
            sum: 0.0,
            sign: 1.0,
        }
    }

    /// Gives one value to every simulation that is left.
    #[inline(always)]
    pub fn end_with(&mut self, value: f32) {
        self.sum += value * self.left as f32;
    }

    /// Takes the values into the node's mean.
    #[inline(always)]
    pub fn record(&self) {
        let Record { visits, mean } = self.node.record();
        let weight = visits.min(MOST_WEIGHT).max(self.size) as f32;
        let mean = mean + (self.sum - self.size as f32 * mean) / weight;
        self.node.set_record(Record { visits, mean });
    }
}
