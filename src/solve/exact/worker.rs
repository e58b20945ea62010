//! One thread's search for whether a value is reached.
//!
//! Threads share a tree as in ABDADA: all of them search a node's first move, and each then takes a
//! later move that no other is busy with.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use super::bound_table::{Bounds, SharedBounds, UNKNOWN};
use super::space::{Edge, ExactScore, SearchSpace, Successor};
use crate::simd::Cpu;
use crate::solve::Effort;

const LABELS: usize = 512;
/// Puts a move behind all that have not been put off.
const PUT_OFF: i32 = 1 << 28;
const RUNNING: usize = usize::MAX;

/// The keys of the large nodes that threads are searching.
pub struct Busy(Box<[AtomicU64]>);

impl Default for Busy {
    fn default() -> Busy {
        Busy((0..1 << 12).map(|_| AtomicU64::new(0)).collect())
    }
}

impl Busy {
    #[inline(always)]
    fn slot(&self, key: u64) -> &AtomicU64 {
        &self.0[key as usize % (1 << 12)]
    }
}

/// What the threads of one search share.
#[derive(Clone, Copy)]
pub struct Team<'a> {
    pub busy: &'a Busy,
    pub is_done: &'a AtomicBool,
}

#[derive(Clone, Copy)]
struct Child<N> {
    edge: Edge<N>,
    key: u64,
    priority: i32,
    label: u16,
}

/// The best bound so far at a node, and the label of its move.
#[derive(Clone, Copy)]
pub struct BestBound {
    pub value: ExactScore,
    pub label: u16,
}

impl BestBound {
    const NOTHING: BestBound = BestBound { value: UNKNOWN.0, label: 0 };

    #[inline(always)]
    fn raise(&mut self, value: ExactScore, label: u16) {
        if value > self.value {
            *self = BestBound { value, label };
        }
    }
}

/// The bound that says whether `target` is reached, if one does.
#[inline(always)]
fn answer((least, most): Bounds, target: ExactScore) -> Option<ExactScore> {
    if least >= target { Some(least) } else { (most < target).then_some(most) }
}

pub struct Worker<'a, P: SearchSpace, C> {
    cpu: C,
    space: &'a P,
    scratch: P::Scratch,
    table: SharedBounds<'a>,
    effort: &'a Effort<'a>,
    team: Option<Team<'a>>,
    /// The open moves of every node on the path.
    children: Vec<Child<P::Node>>,
    /// The key and target of each large node on the path, when there is a team.
    path: Vec<(u64, ExactScore)>,
    /// The search is returning until the path is this short, and its results are void.
    unwind_to: usize,
    /// The value of the node that it is returning to, which another thread has found.
    found_by_other: ExactScore,
    history: [i16; LABELS],
    nodes: u64,
    counted_nodes: u64,
    max_nodes: u64,
}

impl<'a, P: SearchSpace, C: Cpu> Worker<'a, P, C> {
    pub fn new(cpu: C, space: &'a P, table: SharedBounds<'a>, effort: &'a Effort<'a>) -> Self {
        Worker {
            cpu,
            space,
            scratch: P::Scratch::default(),
            table,
            effort,
            team: None,
            children: Vec::with_capacity(256),
            path: Vec::new(),
            unwind_to: RUNNING,
            found_by_other: 0,
            history: [0; LABELS],
            nodes: 0,
            counted_nodes: 0,
            max_nodes: u64::MAX,
        }
    }

    /// A lower bound of at least `target` with the index of its move, or an upper bound below it.
    /// The moves are tried in order. There is none if the search is ended, as by its `nodes`.
    pub fn decide_root(
        &mut self,
        successors: &[Successor<P::Node>],
        target: ExactScore,
        nodes: u64,
        team: Option<Team<'a>>,
    ) -> Option<BestBound> {
        (self.max_nodes, self.unwind_to) = (self.nodes.saturating_add(nodes), RUNNING);
        self.team = team;
        let mut best = BestBound::NOTHING;
        let is_reached = (0..)
            .zip(successors)
            .any(|(index, &successor)| self.gather(successor, index, target, &mut best));
        if !is_reached {
            self.children.iter_mut().for_each(|child| child.priority = -i32::from(child.label));
            self.resolve(0, target, &mut best);
        }
        self.children.clear();
        self.effort.spend(self.nodes - std::mem::replace(&mut self.counted_nodes, self.nodes));
        (self.unwind_to == RUNNING).then_some(best)
    }

    fn decide(&mut self, node: &P::Node, key: u64, target: ExactScore) -> ExactScore {
        self.cpu.run(
            #[inline(always)]
            || self.decide_inline(node, key, target),
        )
    }

    #[inline(always)]
    fn decide_inline(&mut self, node: &P::Node, key: u64, target: ExactScore) -> ExactScore {
        let (cpu, space) = (self.cpu, self.space);
        let (first, nodes_before) = (self.children.len(), self.nodes);
        self.nodes += 1;
        if self.nodes.is_multiple_of(P::NODES_PER_POLL) {
            self.poll();
        }
        let mut best = BestBound::NOTHING;
        space.successors(
            cpu,
            node,
            #[inline(always)]
            |successor, label| self.gather(successor, label, target, &mut best),
        );
        if best.value < target && self.children.len() > first {
            for child in &mut self.children[first..] {
                let record = i32::from(self.history[usize::from(child.label) % LABELS]);
                child.priority =
                    space.priority(cpu, &child.edge, child.label) + record * P::HISTORY_WEIGHT / 16;
            }
            self.resolve(first, target, &mut best);
        }
        self.children.truncate(first);
        if self.unwind_to == RUNNING {
            let value = best.value;
            let bounds = if value >= target { (value, UNKNOWN.1) } else { (UNKNOWN.0, value) };
            self.table.store(key, bounds, self.nodes - nodes_before);
        }
        best.value
    }

    /// Judges a move or keeps it for later, and says whether the target is reached.
    #[inline(always)]
    fn gather(
        &mut self,
        successor: Successor<P::Node>,
        label: u16,
        target: ExactScore,
        best: &mut BestBound,
    ) -> bool {
        let value = match successor {
            Successor::Terminal(value) => value,
            Successor::Open(edge) => {
                let judged =
                    self.space.judge(self.cpu, &edge.node, edge.target(target), self.table);
                let Some(value) = judged else {
                    let key = self.space.key(self.cpu, &edge.node);
                    self.table.prefetch(key);
                    self.children.push(Child { edge, key, priority: 0, label });
                    return false;
                };
                edge.value(value)
            }
        };
        best.raise(value, label);
        value >= target
    }

    #[inline(always)]
    fn recall(&self, child: &Child<P::Node>, target: ExactScore) -> Option<ExactScore> {
        answer(self.table.probe(child.key), child.edge.target(target))
            .map(|it| child.edge.value(it))
    }

    /// Settles the children from `first` on, by the table where it can and otherwise by search.
    #[inline(always)]
    fn resolve(&mut self, first: usize, target: ExactScore, best: &mut BestBound) {
        let mut end = first;
        for index in first..self.children.len() {
            let child = self.children[index];
            if let Some(value) = self.recall(&child, target) {
                best.raise(value, child.label);
                if value >= target {
                    return;
                }
            } else {
                self.children[end] = child;
                end += 1;
            }
        }
        self.children.truncate(end);
        if end > first + 1 {
            for Child { edge, priority, .. } in &mut self.children[first..] {
                *priority += self.space.outlook(self.cpu, &mut self.scratch, edge, target);
            }
        }
        for next in first..end {
            let child = self.pick(next, next > first);
            let known = if next > first { self.recall(&child, target) } else { None };
            let value = known.unwrap_or_else(
                #[inline(always)]
                || child.edge.value(self.descend(&child, child.edge.target(target))),
            );
            if self.unwind_to != RUNNING {
                return;
            }
            best.raise(value, child.label);
            if value >= target {
                return self.reward(first, next);
            }
        }
    }

    /// Brings the best child that is left to the place `next`.
    #[inline(always)]
    fn pick(&mut self, next: usize, may_put_off: bool) -> Child<P::Node> {
        let waiting = &mut self.children[next..];
        loop {
            let ranked = (0..)
                .zip(waiting.iter())
                .map(|(at, it)| (i64::from(it.priority) << 16) | (0xffff - at));
            let chosen = 0xffff - (ranked.max().unwrap_or(0) & 0xffff) as usize;
            waiting.swap(0, chosen);
            let child = &mut waiting[0];
            let is_taken = |team: Team| team.busy.slot(child.key).load(Relaxed) == child.key;
            if !(may_put_off && child.priority > -PUT_OFF / 2 && self.team.is_some_and(is_taken)) {
                return *child;
            }
            child.priority -= PUT_OFF;
        }
    }

    #[inline(always)]
    fn descend(&mut self, child: &Child<P::Node>, target: ExactScore) -> ExactScore {
        let Child { edge: Edge { node, .. }, key, .. } = child;
        let Some(team) = self.team.filter(|_| self.space.is_large(node)) else {
            return self.decide(node, *key, target);
        };
        team.busy.slot(*key).store(*key, Relaxed);
        self.path.push((*key, target));
        let mut value = self.decide(node, *key, target);
        if self.unwind_to == self.path.len() {
            (value, self.unwind_to) = (self.found_by_other, RUNNING);
        }
        self.path.pop();
        team.busy.slot(*key).store(0, Relaxed);
        value
    }

    /// Credits the move at `winner` against those that were tried before it.
    #[inline(always)]
    fn reward(&mut self, first: usize, winner: usize) {
        if P::HISTORY_WEIGHT == 0 || winner == first {
            return;
        }
        let mut shift = |child: &Child<P::Node>, change: i32| {
            let record = &mut self.history[usize::from(child.label) % LABELS];
            *record += (change - i32::from(*record) * change.abs() / 1024) as i16;
        };
        self.children[first..winner].iter().for_each(|child| shift(child, -16));
        shift(&self.children[winner], 16 * (winner - first).min(8) as i32);
    }

    #[cold]
    fn poll(&mut self) {
        let nodes = self.nodes - std::mem::replace(&mut self.counted_nodes, self.nodes);
        let is_done = self.team.is_some_and(|team| team.is_done.load(Relaxed));
        if self.effort.spend(nodes) || is_done || self.nodes >= self.max_nodes {
            self.unwind_to = 0;
        }
        for (length, &(key, target)) in (1..self.unwind_to).zip(&self.path) {
            if let Some(value) = answer(self.table.probe(key), target) {
                (self.unwind_to, self.found_by_other) = (length, value);
                return;
            }
        }
    }
}
