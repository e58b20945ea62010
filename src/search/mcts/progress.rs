//! When a search has done enough, and what it says on the way.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::Duration;

use super::lines;
use super::node::Node;
use super::tree::Tree;
use crate::game::Game;
use crate::record::Record;
use crate::search::{Budget, Control, Report};

/// The visits of a node must fit its counter.
const MAX_VISITS: u32 = u32::MAX / 2;
const REPORT_INTERVAL: Duration = Duration::from_secs(1);

/// A tree has no one depth, so each doubling of the simulations counts as a ply.
pub fn nodes_at_depth(depth: u32) -> u64 {
    16 << depth.min(40)
}

/// What the threads of one search share, besides the tree.
pub struct Progress<'a> {
    pub control: &'a Control,
    pub budget: Budget,
    pub max_nodes: u64,
    /// There is only one legal move.
    pub is_forced: bool,
    pub nodes: AtomicU64,
    pub is_done: AtomicBool,
}

impl Progress<'_> {
    /// Books one more simulation, unless the search is over or the tree must first be pruned.
    pub fn may_simulate<G: Game>(&self, tree: &Tree) -> bool {
        let root = tree.root();
        let is_over = root.proof().is_some()
            || root.visits() >= MAX_VISITS
            || self.nodes.load(Relaxed) >= self.max_nodes
            || self.control.must_stop(&self.budget);
        if is_over {
            self.is_done.store(true, Relaxed);
        }
        let may = !self.is_done.load(Relaxed) && !tree.lacks_room(G::MAX_STEPS);
        self.nodes.fetch_add(may.into(), Relaxed);
        may
    }

    /// On a clock, a clear best step is played early, and a doubtful one gets more time.
    pub fn watch_clock(&self, tree: &Tree) {
        if !self.control.is_on_clock(&self.budget) {
            return;
        }
        let is_enough = match lines::ranked(tree, tree.root())[..] {
            [best, second, ..] => {
                let share = match best.visits() / second.visits().max(1) {
                    4.. => 0.6,
                    _ if second.value() > best.value() => 2.0,
                    _ => 1.0,
                };
                self.control.has_spent(&self.budget, share)
            }
            _ => self.is_forced || self.control.has_spent(&self.budget, 0.6),
        };
        self.is_done.fetch_or(is_enough, Relaxed);
    }
}

/// Reports the best lines at each new depth, and every second.
pub struct Reporter<'a, G: Game> {
    record: &'a Record<G>,
    report: &'a mut dyn FnMut(&Report),
    line_count: usize,
    depth: u32,
    last_time: Duration,
}

impl<'a, G: Game> Reporter<'a, G> {
    pub fn new(
        record: &'a Record<G>,
        report: &'a mut dyn FnMut(&Report),
        line_count: usize,
    ) -> Self {
        Reporter { record, report, line_count, depth: 1, last_time: Duration::ZERO }
    }

    pub fn report_if_due(&mut self, tree: &Tree, progress: &Progress) {
        let (nodes, time) = (progress.nodes.load(Relaxed), progress.control.elapsed());
        if nodes >= nodes_at_depth(self.depth + 1) || time >= self.last_time + REPORT_INTERVAL {
            self.last_time = time;
            self.report(tree, &lines::ranked(tree, tree.root()), nodes);
        }
    }

    pub fn report(&mut self, tree: &Tree, ranked: &[&Node], nodes: u64) {
        self.depth = (nodes / nodes_at_depth(0)).max(2).ilog2();
        for (rank, node) in ranked.iter().take(self.line_count).enumerate() {
            let (score, line) = (lines::score(node), &lines::line(self.record, tree, node));
            (self.report)(&Report { depth: self.depth, rank, score, nodes, line });
        }
    }
}
