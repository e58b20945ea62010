//! Exact values for games in which nothing repeats, by alpha-beta searches that each ask only
//! whether one target is reached. A table keeps the bounds that they prove.

mod puzzle;
mod table;
mod worker;

use std::cmp::Reverse;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::{io, thread};

use super::{Effort, Request, Solution, Verdict};
use crate::cpu::{Cpu, Portable};
use crate::game::Move;
use crate::on_cpu;
use crate::record::Record;
use crate::search::{STACK_BYTES, Settings};
pub use puzzle::{Edge, Lead, Puzzle, Value};
use table::Table;
pub use table::{Bounds, SharedTable, UNKNOWN};
use worker::{Busy, Finding, Team, Worker};

/// A smaller search is over before more threads would have started.
const NODES_ALONE: u64 = 4096;

/// The memory and settings of the exact search.
#[derive(Default)]
pub struct Exact {
    settings: Settings,
    table: Option<Table>,
    busy: Busy,
}

/// What the searches of one position have proven so far, and the means to prove more.
pub struct Inquiry<'a> {
    /// The value is at least this.
    pub least: Value,
    /// The value is at most this.
    pub most: Value,
    /// The index of a move that is worth at least `least`.
    best: Option<usize>,
    decide: &'a mut dyn FnMut(Value, u64) -> Option<Finding>,
}

impl Inquiry<'_> {
    /// Finds whether `target` is reached, unless that takes more than about `nodes`.
    pub fn test_within(&mut self, target: Value, nodes: u64) -> Option<bool> {
        if target > self.most || target <= self.least && self.best.is_some() {
            return Some(target <= self.least);
        }
        let Finding { value, label } = (self.decide)(target, nodes)?;
        if value >= target {
            (self.least, self.best) = (self.least.max(value), Some(label.into()));
        } else {
            self.most = value;
        }
        Some(value >= target)
    }

    /// Finds whether `target` is reached, unless a limit comes first.
    pub fn test(&mut self, target: Value) -> Option<bool> {
        self.test_within(target, u64::MAX)
    }

    /// Finds which side wins, for a mover who has `lead` already, and a move that shows it.
    pub fn find_verdict(&mut self, lead: Value) -> Option<()> {
        if !self.test(1 - lead)? {
            self.test(-lead)?;
        }
        Some(())
    }

    /// Finds the value, working away from `guess`.
    pub fn find_value(&mut self, guess: Value) -> Option<()> {
        while self.least < self.most {
            self.test(guess.clamp(self.least + 1, self.most))?;
        }
        self.test(self.least).map(drop)
    }
}

/// The outcome of an [`Inquiry`].
pub struct Proven {
    /// The value is at least this.
    pub least: Value,
    /// The value is at most this.
    pub most: Value,
    /// A move that is worth at least `least`, or else the first that was tried.
    pub best: Move,
    has_move: bool,
}

impl Proven {
    /// The solution, if there is one, for a mover who has `lead` already.
    pub fn solution(self, lead: Value, plies: Option<i32>) -> Option<Solution> {
        let verdict = Verdict::of_sign(lead + self.least);
        let is_certain = verdict == Verdict::of_sign(lead + self.most)
            && (self.has_move || verdict == Verdict::Loss);
        let score = (self.least == self.most && self.has_move).then_some(lead + self.least);
        is_certain.then_some(Solution { verdict, score, plies, best: self.best })
    }
}

impl Exact {
    /// See [`crate::search::Searcher::configure`].
    pub fn configure(&mut self, settings: &Settings) -> io::Result<()> {
        if self.table.as_ref().map(Table::megabytes) != Some(settings.hash_megabytes) {
            self.table = Some(Table::new(settings.hash_megabytes)?);
        }
        self.settings = *settings;
        Ok(())
    }

    /// Forgets earlier searches.
    pub fn new_game(&mut self) {
        self.table.iter_mut().for_each(Table::forget_all);
    }

    /// Lends the table to other work on the same game.
    pub fn table(&mut self) -> SharedTable<'_> {
        self.table.as_mut().expect("a solver is configured before use").share()
    }

    /// Lets `plan` test targets at the present position, whose value is within `bounds`.
    pub fn inquire<P: Puzzle>(
        &mut self,
        puzzle: &P,
        record: &Record<P::Game>,
        request: Request,
        (least, most): Bounds,
        plan: impl FnOnce(&mut Inquiry) -> Option<()>,
    ) -> Proven {
        let mut moves = Vec::new();
        record.for_each_legal_move(|steps, next| {
            let (lead, label) = puzzle.lead(record.position(), next);
            let priority = match &lead {
                _ if request.preferred == Some(steps) => i32::MAX,
                Lead::Final(value) => value * (1 << 20),
                Lead::Open(edge) => puzzle.priority(Portable, edge, label),
            };
            moves.push((Reverse(priority), steps.clone(), lead));
        });
        moves.sort_by_key(|&(priority, ..)| priority);
        let leads: Vec<_> = moves.iter().map(|&(.., lead)| lead).collect();

        let table = self.table.as_mut().expect("a solver is configured before use").share();
        let (busy, threads, effort) = (&self.busy, self.settings.threads, request.effort);
        let crew = Crew { puzzle, leads: &leads, table, effort, busy, threads };
        let mut decide: Box<dyn FnMut(Value, u64) -> Option<Finding>> =
            on_cpu!(self.settings.cpu, |cpu| {
                let mut worker = Worker::new(cpu, puzzle, table, effort);
                Box::new(move |target, nodes| {
                    let finding = crew.decide(cpu, &mut worker, target, nodes)?;
                    log::debug!(
                        "target {target}: bound {}, {} nodes so far",
                        finding.value,
                        effort.nodes()
                    );
                    Some(finding)
                })
            });
        let mut inquiry = Inquiry { least, most, best: None, decide: &mut decide };
        plan(&mut inquiry);
        let Inquiry { least, most, best, .. } = inquiry;
        Proven { least, most, best: moves[best.unwrap_or(0)].1.clone(), has_move: best.is_some() }
    }
}

/// What it takes to put threads on one test.
struct Crew<'a, P: Puzzle> {
    puzzle: &'a P,
    leads: &'a [Lead<P::Node>],
    table: SharedTable<'a>,
    effort: &'a Effort<'a>,
    busy: &'a Busy,
    threads: usize,
}

impl<'a, P: Puzzle> Crew<'a, P> {
    fn decide<C: Cpu>(
        &self,
        cpu: C,
        alone: &mut Worker<'a, P, C>,
        target: Value,
        nodes: u64,
    ) -> Option<Finding> {
        if self.threads == 1 || nodes <= NODES_ALONE {
            return alone.decide_root(self.leads, target, nodes, None);
        }
        let is_done = AtomicBool::new(false);
        let work = || {
            let team = Team { busy: self.busy, is_done: &is_done };
            let mut worker = Worker::new(cpu, self.puzzle, self.table, self.effort);
            let finding = worker.decide_root(self.leads, target, nodes, Some(team));
            is_done.store(true, Relaxed);
            finding
        };
        alone.decide_root(self.leads, target, NODES_ALONE, None).or_else(|| {
            thread::scope(|scope| {
                let spawn =
                    |_| thread::Builder::new().stack_size(STACK_BYTES).spawn_scoped(scope, work);
                let helpers: Vec<_> = (1..self.threads).flat_map(spawn).collect();
                let own = work();
                helpers.into_iter().fold(own, |own, helper| own.or(helper.join().ok().flatten()))
            })
        })
    }
}
