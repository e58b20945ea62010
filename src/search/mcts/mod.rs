//! The shared Monte Carlo tree search.
//!
//! A bot's [`Guide`] supplies priors and leaf values. All threads work on one tree, which is kept
//! from move to move and pruned whenever it fills its memory. Results that the rules prove are
//! backed up as in minimax.

mod guide;
mod lines;
mod node;
mod progress;
mod tree;
mod worker;

use std::{io, ptr, thread};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::{Budget, Choice, Control, Report, STACK_BYTES, Searcher, Settings, first_moves};
use crate::game::Game;
use crate::hashing::mix_pair;
use crate::limits::Limits;
use crate::notation::Notation;
use crate::record::Record;
pub use guide::{Examined, Guide, Trail, Tuning, Verdict};
use node::FORBIDDEN;
use progress::{Progress, Reporter, nodes_at_depth};
use tree::Tree;
use worker::{Scratch, Worker};

/// The searcher of a bot whose knowledge is the guide `U`.
pub struct Mcts<U: Guide> {
    /// After a change to it, call [`Searcher::new_game`].
    pub guide: U,
    settings: Settings,
    tree: Tree,
    /// The game up to the root of the tree; empty if the tree holds nothing of use.
    history: Vec<<U::Game as Game>::Position>,
    threads: Vec<Scratch<U>>,
}

impl<U: Guide<Game: Notation>> Searcher for Mcts<U> {
    type Game = U::Game;

    fn bench_limits(&self) -> Limits {
        Limits { nodes: Some(U::BENCH_NODES), ..Limits::default() }
    }

    fn configure(&mut self, settings: &Settings) -> io::Result<()> {
        if self.tree.megabytes() != settings.hash_megabytes {
            self.tree = Tree::new(settings.hash_megabytes)?;
            self.history.clear();
        }
        self.threads.resize_with(settings.threads, Scratch::default);
        self.settings = *settings;
        Ok(())
    }

    fn new_game(&mut self) {
        self.history.clear();
    }

    fn search(
        &mut self,
        record: &Record<U::Game>,
        control: &Control,
        report: &mut dyn FnMut(&Report),
    ) -> Choice {
        let (settings, limits) = (self.settings, control.limits());
        let moves_left = U::moves_left(record.game(), record.position());
        let caps = [limits.nodes, limits.depth.map(nodes_at_depth)].into_iter().flatten();
        let budget = Budget::new(limits, record.mover(), settings.move_overhead, moves_left);
        let progress =
            Progress::new(control, budget, caps.fold(lines::node_limit(settings.level), u64::min));
        let mut reporter = Reporter::new(record, &progress, report, settings.multi_pv);
        // A weak level would grow stronger on the visits of earlier searches.
        let stands_alone = settings.level < super::FULL_STRENGTH
            || control.watch().is_some_and(|watch| !watch.bans.is_empty());
        if stands_alone || !self.follow(record) {
            self.tree.clear();
        }
        self.history = if stands_alone { Vec::new() } else { record.positions().to_vec() };
        self.prepare_root(record, &progress);
        self.grow(record, &progress, &mut reporter);
        while !progress.is_done() {
            self.tree.make_room();
            self.grow(record, &progress, &mut reporter);
        }

        let mut ranked = lines::ranked(&self.tree, self.tree.root());
        let chosen = lines::choose(&ranked, settings.level, &mut self.threads[0].random);
        ranked.sort_by_key(|&node| !ptr::eq(node, chosen));
        reporter.survey(&self.tree, &ranked);
        reporter.report(&self.tree, &ranked);
        let (best, reply) = first_moves(record, &lines::line(record, &self.tree, chosen));
        let evaluations = self.threads.iter().map(|scratch| scratch.evaluations).sum();
        let (score, nodes) = (lines::score(&self.tree, chosen), progress.nodes());
        Choice { best, reply, score, nodes, evaluations }
    }
}

impl<U: Guide> Mcts<U> {
    /// A search that has yet to be configured.
    pub fn new(guide: U) -> Self {
        let (settings, tree, history, threads) = Default::default();
        Mcts { guide, settings, tree, history, threads }
    }

    /// Judges the root afresh, since as a leaf it may have had only its likely steps.
    fn prepare_root(&mut self, record: &Record<U::Game>, progress: &Progress) {
        let (game, trail, tree) = (record.game(), Trail::new(record), &mut self.tree);
        tree.tuning = U::tuning(game);
        if tree.lacks_room(U::Game::MAX_STEPS) {
            tree.make_room();
        }
        let seed = mix_pair(self.settings.seed, game.key(record.position()));
        for (number, scratch) in (0..).zip(&mut self.threads) {
            let stream = u64::from(tree.root().visits()) << 8 | number;
            scratch.random = Xoshiro256PlusPlus::seed_from_u64(mix_pair(seed, stream));
            scratch.evaluations = 0;
        }
        let mut verdict = self.threads[0].judge(&self.guide, game, &trail);
        progress.note(&mut verdict, record.mover(), 0);
        tree.expand_root(&verdict);
        let root = tree.root();
        if root.visits() == 0 {
            root.add(verdict.value, |value| tree.tuning.utility(value));
        }
        for child in tree.children(root) {
            if !trail.permits(game, child.step()) {
                child.prove(Some(FORBIDDEN));
            }
        }
        root.prove(tree.proof_below(root));
    }

    /// Walks the root along the moves played since the last search, and says whether it could.
    fn follow(&mut self, record: &Record<U::Game>) -> bool {
        let (game, positions) = (record.game(), record.positions());
        if self.history.is_empty() || !positions.starts_with(&self.history) {
            return false;
        }
        let mut chooser = game.mover(&positions[self.history.len() - 1]);
        for (index, steps) in record.moves().iter().enumerate().skip(self.history.len() - 1) {
            let after = steps.iter().fold(positions[index], |at, &step| game.play(&at, step));
            // A host may have given the turn to the other side, or resumed the game.
            if after != positions[index + 1] || !steps.iter().all(|&step| self.tree.descend(step)) {
                return false;
            }
            chooser = game.mover(&positions[index]);
        }
        let root = self.tree.root();
        root.set_value(root.value().seen_by(chooser == record.mover()));
        true
    }

    /// Runs every thread until the search is done or the tree is full.
    fn grow(
        &mut self,
        record: &Record<U::Game>,
        progress: &Progress,
        reporter: &mut Reporter<U::Game>,
    ) {
        let (guide, tree) = (&self.guide, &self.tree);
        let (main, helpers) = self.threads.split_first_mut().expect("a searcher is configured");
        thread::scope(|scope| {
            for scratch in helpers {
                let help = move || {
                    let mut worker = Worker::new(record, guide, tree, progress, scratch);
                    while worker.simulate() {}
                };
                let builder = thread::Builder::new().stack_size(STACK_BYTES);
                if let Err(error) = builder.spawn_scoped(scope, help) {
                    log::warn!("searching without a helper thread: {error}");
                }
            }
            let mut worker = Worker::new(record, guide, tree, progress, main);
            while worker.simulate() {
                progress.watch_clock(tree);
                reporter.report_if_due(tree);
            }
        });
    }
}
