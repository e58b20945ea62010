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

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::{io, ptr, thread};

use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;

use super::{Budget, Choice, Control, Report, Searcher, Settings, first_moves};
use crate::game::Game;
use crate::hashing::mix_pair;
use crate::limits::Limits;
use crate::notation::Notation;
use crate::record::Record;
pub use guide::{Guide, Trail, Tuning};
pub use lines::score_of_chance;
use progress::{Progress, Reporter, nodes_at_depth};
use tree::Tree;
use worker::{Scratch, Worker};

/// The main thread's simulations between two looks at the best steps.
const REVIEW_INTERVAL: u32 = 32;

/// The searcher of a bot whose knowledge is the guide `U`.
pub struct Mcts<U: Guide> {
    settings: Settings,
    tree: Tree,
    /// The game up to the root of the tree; empty if the tree holds nothing of use.
    history: Vec<<U::Game as Game>::Position>,
    threads: Vec<Scratch<U>>,
}

impl<U: Guide> Default for Mcts<U> {
    fn default() -> Self {
        Mcts {
            settings: Settings::default(),
            tree: Tree::default(),
            history: Vec::new(),
            threads: Vec::new(),
        }
    }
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
        let progress = Progress {
            control,
            budget: Budget::new(limits, record.mover(), settings.move_overhead, moves_left),
            max_nodes: caps.fold(lines::node_limit(settings.level), u64::min),
            is_forced: record.legal_moves().len() == 1,
            nodes: AtomicU64::new(0),
            is_done: AtomicBool::new(false),
        };
        let mut reporter = Reporter::new(record, report, settings.multi_pv);
        self.prepare(record);
        self.grow(record, &progress, &mut reporter);
        while !progress.is_done.load(Relaxed) {
            self.tree.make_room();
            self.grow(record, &progress, &mut reporter);
        }

        let mut ranked = lines::ranked(&self.tree, self.tree.root());
        let chosen = lines::choose(&ranked, settings.level, &mut self.threads[0].random);
        ranked.sort_by_key(|&node| !ptr::eq(node, chosen));
        let nodes = progress.nodes.load(Relaxed);
        reporter.report(&self.tree, &ranked, nodes);
        let (best, reply) = first_moves(record, &lines::line(record, &self.tree, chosen));
        let evaluations = self.threads.iter().map(|scratch| scratch.evaluations).sum();
        Choice { best, reply, score: lines::score(chosen), nodes, evaluations }
    }
}

impl<U: Guide> Mcts<U> {
    /// Moves the root to the present position, and gives it children.
    fn prepare(&mut self, record: &Record<U::Game>) {
        // A weak level would grow stronger on the visits of earlier searches.
        if self.settings.level < super::FULL_STRENGTH || !self.follow(record) {
            self.tree.clear();
        }
        self.history = record.positions().to_vec();
        if self.tree.lacks_room(U::Game::MAX_STEPS) {
            self.tree.make_room();
        }
        let seed = mix_pair(self.settings.seed, record.game().key(record.position()));
        for (number, scratch) in (0..).zip(&mut self.threads) {
            let stream = u64::from(self.tree.root().visits()) << 8 | number;
            scratch.random = Xoshiro256PlusPlus::seed_from_u64(mix_pair(seed, stream));
            scratch.evaluations = 0;
        }
        Worker::new(record, &self.tree, &mut self.threads[0]).prepare_root();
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
        if chooser != record.mover() {
            self.tree.root().change_sides();
        }
        true
    }

    /// Runs every thread until the search is done or the tree is full.
    fn grow(
        &mut self,
        record: &Record<U::Game>,
        progress: &Progress,
        reporter: &mut Reporter<U::Game>,
    ) {
        let tree = &self.tree;
        let (main, helpers) = self.threads.split_first_mut().expect("a searcher is configured");
        thread::scope(|scope| {
            for scratch in helpers {
                let help = move || {
                    let mut worker = Worker::new(record, tree, scratch);
                    while progress.may_simulate::<U::Game>(tree) {
                        worker.simulate();
                    }
                };
                if let Err(error) = thread::Builder::new().spawn_scoped(scope, help) {
                    log::warn!("searching without a helper thread: {error}");
                }
            }
            let mut worker = Worker::new(record, tree, main);
            for count in
                (1..=REVIEW_INTERVAL).cycle().take_while(|_| progress.may_simulate::<U::Game>(tree))
            {
                worker.simulate();
                if count == REVIEW_INTERVAL {
                    progress.watch_clock(tree);
                    reporter.report_if_due(tree, progress);
                }
            }
        });
    }
}
