//! The shared alpha-beta search, and its threads.
//!
//! Threads follow Lazy SMP: each searches the whole tree, and they meet only in the table.

mod estimates;
mod level;
mod node;
mod ordering;
mod path;
mod pruning;
mod quiescence;
mod root;
mod selectivity;
mod strategy;
mod table;
mod worker;

use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::{io, thread};

use super::{Budget, Choice, Control, Knob, Report, STACK_BYTES, Searcher, Settings, first_moves};
use crate::game::Game;
use crate::limits::Limits;
use crate::network::{Network, NetworkError};
use crate::notation::Notation;
use crate::on_cpu;
use crate::record::Record;
use level::Handicap;
use root::{Role, Root};
pub use selectivity::{Breadth, Selectivity};
pub use strategy::{PositionOf, Strategy, URGENT, WEIGHT_UNIT};
use table::Table;
use worker::{Scratch, Shared, Worker};

/// The most plies that deepening reaches.
const MAX_DEPTH: i32 = 120;
/// The most steps from the root to any node.
const MAX_HEIGHT: usize = 250;

/// The searcher of a bot whose knowledge is the strategy `S`.
pub struct AlphaBeta<S> {
    /// The strategy, with any tables that it has been given.
    pub strategy: S,
    core: Core,
}

impl<S: Strategy> Default for AlphaBeta<S> {
    fn default() -> Self {
        let core = Core {
            settings: Settings::default(),
            selectivity: S::SELECTIVITY,
            network: None,
            table: None,
            threads: Vec::new(),
        };
        AlphaBeta { strategy: S::default(), core }
    }
}

struct Core {
    settings: Settings,
    selectivity: Selectivity,
    network: Option<Network>,
    table: Option<Table>,
    threads: Vec<(Scratch, Root)>,
}

impl<S: Strategy<Game: Notation>> Searcher for AlphaBeta<S> {
    type Game = S::Game;

    const HAS_NETWORK: bool = S::NETWORK.width > 0;

    fn bench_limits(&self) -> Limits {
        Limits { depth: Some(S::BENCH_DEPTH), ..Limits::default() }
    }

    fn configure(&mut self, settings: &Settings) -> io::Result<()> {
        let core = &mut self.core;
        if core.table.as_ref().map(Table::megabytes) != Some(settings.hash_megabytes) {
            core.table = Some(Table::new(settings.hash_megabytes)?);
        }
        core.threads.resize_with(settings.threads, || (Scratch::new(), Root::default()));
        core.settings = *settings;
        Ok(())
    }

    fn load_network(&mut self, file: Option<&Path>) -> Result<(), NetworkError> {
        let game = S::Game::INFO.id;
        let weights = match file {
            Some(file) => S::NETWORK.read(game, file)?,
            None => S::NETWORK.decode(game, S::BUILT_IN_NETWORK).expect("the build is sound"),
        };
        self.core.network = Some(Network::new(S::NETWORK, &weights));
        self.new_game();
        Ok(())
    }

    fn knobs(&mut self) -> Vec<Knob<'_>> {
        self.core.selectivity.knobs()
    }

    fn new_game(&mut self) {
        self.core.table.iter_mut().for_each(Table::forget_all);
        self.core.threads.iter_mut().for_each(|(scratch, _)| scratch.forget_all());
    }

    fn search(
        &mut self,
        record: &Record<S::Game>,
        control: &Control,
        report: &mut dyn FnMut(&Report),
    ) -> Choice {
        self.core.search(&self.strategy, record, control, report)
    }
}

impl<S> AlphaBeta<S> {
    /// Searches with a strategy for another representation of the same game.
    pub fn search_as<T: Strategy>(
        &mut self,
        record: &Record<T::Game>,
        control: &Control,
        report: &mut dyn FnMut(&Report),
    ) -> Choice {
        self.core.search(&T::default(), record, control, report)
    }
}

impl Core {
    fn search<T: Strategy>(
        &mut self,
        strategy: &T,
        record: &Record<T::Game>,
        control: &Control,
        report: &mut dyn FnMut(&Report),
    ) -> Choice {
        const { assert!(T::Game::MAX_STEPS <= ordering::MAX_STEPS) };
        let (settings, limits) = (self.settings, control.limits());
        let (game, position) = (record.game(), record.position());
        let handicap = Handicap::of(settings.level);
        let (enough_nodes, level_nodes, choices) = handicap
            .map_or((u64::MAX, u64::MAX, 1), |level| {
                (level.nodes, level.most_nodes(), level.choices)
            });
        let moves_left = T::moves_left(game, position);
        let shared = Shared {
            table: self.table.as_mut().expect("a searcher is configured before use").share(),
            selectivity: self.selectivity,
            network: self.network.as_ref(),
            control,
            budget: Budget::new(limits, record.mover(), settings.move_overhead, moves_left),
            max_depth: limits.depth.unwrap_or(u32::MAX).min(MAX_DEPTH as u32) as i32,
            enough_nodes,
            max_nodes: limits.nodes.unwrap_or(u64::MAX).min(level_nodes),
            nodes: AtomicU64::new(0),
            evaluations: AtomicU64::new(0),
            is_done: AtomicBool::new(false),
        };
        let work = |(scratch, root): &mut (Scratch, Root), role: Role| {
            root.begin(record, settings.multi_pv.max(choices));
            if game.ending_occurrence().is_some() {
                scratch.path.begin(record.positions().iter().map(|position| game.key(position)));
            }
            on_cpu!(settings.cpu, |cpu| {
                Worker::new(cpu, strategy, game.clone(), &shared, scratch)
                    .deepen(position, root, role);
            });
        };
        let mut reported_nodes = None;
        let mut report_wanted = |line: &Report| {
            if line.rank < settings.multi_pv {
                reported_nodes = Some(line.nodes);
                report(line);
            }
        };
        let threads = if handicap.is_some() { &mut self.threads[..1] } else { &mut self.threads };
        run_threads(threads, &shared, &work, Role::Main(&mut report_wanted));

        let main = &threads[0].1;
        let chosen = match handicap {
            Some(handicap) => handicap.choose(&main.completed, settings.seed ^ game.key(position)),
            None => &main.variations[0],
        };
        let nodes = shared.nodes.load(Relaxed);
        // The last report should name the move that is played, and count all the work.
        if reported_nodes != Some(nodes) || chosen.line != main.completed[0].line {
            report(&chosen.report(0, nodes));
        }
        let (best, reply) = first_moves(record, &chosen.line);
        Choice {
            best,
            reply,
            score: chosen.score,
            nodes,
            evaluations: shared.evaluations.load(Relaxed),
        }
    }
}

/// Does `work` on this thread, with a helper thread for each further member of `threads`.
fn run_threads<T: Send>(
    threads: &mut [T],
    shared: &Shared,
    work: &(impl Fn(&mut T, Role) + Sync),
    role: Role,
) {
    let (main, helpers) = threads.split_first_mut().expect("there is at least one thread");
    if helpers.is_empty() {
        return work(main, role);
    }
    thread::scope(|scope| {
        for (number, helper) in (1..).zip(helpers) {
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            if let Err(error) =
                builder.spawn_scoped(scope, move || work(helper, Role::Helper(number)))
            {
                log::warn!("searching without helper thread {number}: {error}");
            }
        }
        work(main, role);
        shared.is_done.store(true, Relaxed);
    });
}
