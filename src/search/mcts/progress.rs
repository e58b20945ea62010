//! When a search has done enough, and what it says on the way.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::guide::Verdict;
use super::lines;
use super::node::Node;
use super::tree::Tree;
use crate::game::{Game, Side};
use crate::record::Record;
use crate::search::{Budget, Control, Report, Survey};

/// The visits of a node must fit its counter.
const MAX_VISITS: u32 = u32::MAX / 2;
const REPORT_INTERVAL: Duration = Duration::from_secs(1);

/// A tree has no one depth, so each doubling of the simulations counts as a ply.
pub fn nodes_at_depth(depth: u32) -> u64 {
    16 << depth.min(40)
}

/// The sum of the ownerships that the guide has given.
#[derive(Default)]
struct Ownerships {
    sums: Vec<f64>,
    count: f64,
}

/// What the threads of one search share, besides the tree.
pub struct Progress<'a> {
    control: &'a Control,
    budget: Budget,
    max_nodes: u64,
    nodes: AtomicU64,
    is_done: AtomicBool,
    ownerships: Mutex<Ownerships>,
}

impl<'a> Progress<'a> {
    pub fn new(control: &'a Control, budget: Budget, max_nodes: u64) -> Self {
        let (nodes, is_done, ownerships) = Default::default();
        Progress { control, budget, max_nodes, nodes, is_done, ownerships }
    }

    pub fn nodes(&self) -> u64 {
        self.nodes.load(Relaxed)
    }

    pub fn is_done(&self) -> bool {
        self.is_done.load(Relaxed)
    }

    /// Books one more simulation, unless the search is over, or would be before `time_needed` has
    /// passed, or the tree must first be pruned.
    pub fn book<G: Game>(&self, tree: &Tree, time_needed: Duration) -> bool {
        let root = tree.root();
        // One slow batch must not keep later searches from starting, and so from timing another.
        let time_needed = if self.nodes() == 0 { Duration::ZERO } else { time_needed };
        let hard = self.budget.hard.map(|hard| hard.saturating_sub(time_needed));
        let is_over = root.proof().is_some()
            || root.visits() >= MAX_VISITS
            || self.nodes() >= self.max_nodes
            || self.control.must_stop(&Budget { hard, ..self.budget });
        if is_over {
            self.is_done.store(true, Relaxed);
        }
        let may = !self.is_done() && !tree.lacks_room(G::MAX_STEPS);
        self.nodes.fetch_add(may.into(), Relaxed);
        may
    }

    /// Takes back a simulation that came to nothing.
    pub fn cancel(&self) {
        self.nodes.fetch_sub(1, Relaxed);
    }

    /// For a host that watches: counts a verdict's ownership, and strikes out its banned steps.
    pub fn note(&self, verdict: &mut Verdict, mover: Side, depth: usize) {
        let Some(watch) = self.control.watch() else { return };
        for ban in watch.bans.iter().filter(|ban| ban.side == mover && depth < ban.depth) {
            if verdict.priors.iter().any(|(step, _)| !ban.steps.contains(step)) {
                verdict.priors.retain(|(step, _)| !ban.steps.contains(step));
                verdict.is_partial = true;
            }
        }
        if !verdict.ownership.is_empty() {
            let Ownerships { sums, count } = &mut *self.ownerships();
            sums.resize(verdict.ownership.len(), 0.0);
            sums.iter_mut().zip(&verdict.ownership).for_each(|(sum, &own)| *sum += f64::from(own));
            *count += 1.0;
        }
    }

    fn ownerships(&self) -> MutexGuard<'_, Ownerships> {
        self.ownerships.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn mean_ownership(&self) -> Vec<f32> {
        let Ownerships { sums, count } = &*self.ownerships();
        sums.iter().map(|sum| (sum / count) as f32).collect()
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
                    0 => 2.0,
                    _ if tree.utility(second) > tree.utility(best) => 2.0,
                    _ => 1.0,
                };
                self.control.has_spent(&self.budget, share)
            }
            _ => true,
        };
        self.is_done.fetch_or(is_enough, Relaxed);
    }
}

/// Reports the best lines at each new depth and every second, and surveys when they are due.
pub struct Reporter<'a, G: Game> {
    record: &'a Record<G>,
    progress: &'a Progress<'a>,
    report: &'a mut dyn FnMut(&Report),
    line_count: usize,
    depth: u32,
    last_report: Duration,
    last_survey: Duration,
}

impl<'a, G: Game> Reporter<'a, G> {
    pub fn new(
        record: &'a Record<G>,
        progress: &'a Progress,
        report: &'a mut dyn FnMut(&Report),
        line_count: usize,
    ) -> Self {
        let (last_report, last_survey) = Default::default();
        Reporter { record, progress, report, line_count, depth: 1, last_report, last_survey }
    }

    pub fn report_if_due(&mut self, tree: &Tree) {
        let control = self.progress.control;
        let (nodes, time) = (self.progress.nodes(), control.elapsed());
        if control.watch().is_some_and(|watch| time.abs_diff(self.last_survey) >= watch.interval) {
            self.last_survey = time;
            self.survey(tree, &lines::ranked(tree, tree.root()));
        }
        if nodes >= nodes_at_depth(self.depth + 1) || time >= self.last_report + REPORT_INTERVAL {
            self.last_report = time;
            self.report(tree, &lines::ranked(tree, tree.root()));
        }
    }

    pub fn report(&mut self, tree: &Tree, ranked: &[&Node]) {
        let nodes = self.progress.nodes();
        self.depth = (nodes / nodes_at_depth(0)).max(2).ilog2();
        let shown = ranked.iter().take(self.line_count).enumerate();
        for (rank, node) in shown.filter(|&(rank, node)| rank == 0 || node.visits() > 0) {
            let (score, line) = (lines::score(tree, node), &lines::line(self.record, tree, node));
            (self.report)(&Report { depth: self.depth, rank, score, nodes, line });
        }
    }

    pub fn survey(&self, tree: &Tree, ranked: &[&Node]) {
        let Some(watch) = self.progress.control.watch() else { return };
        (watch.observer)(Survey {
            visits: tree.root().visits(),
            value: tree.root().value(),
            candidates: ranked
                .iter()
                .map(|node| lines::candidate(self.record, tree, node))
                .collect(),
            ownership: self.progress.mean_ownership(),
        });
    }
}
