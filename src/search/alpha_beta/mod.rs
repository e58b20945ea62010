//! The alpha-beta search, and its threads.

mod correction;
mod forecast;
mod node;
mod ordering;
mod picker;
mod pruning;
mod quiescence;
mod repetition;
mod root;
mod selectivity;
mod sharing;
mod singular;
mod skill;
mod strategy;
mod transposition;
mod worker;

use std::io;
use std::marker::PhantomData;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

use root::{Role, Root};
pub use selectivity::{MoveCount, Selectivity};
use skill::Skill;
pub use strategy::{DefaultStrategy, Strategy, URGENT};
use transposition::TranspositionTable;
use worker::{Scratch, Shared, Worker};

use super::{Budget, Choice, Control, Report, Searcher, Settings, Tunable, first_moves};
use crate::eval::Evaluator;
use crate::game::hashing::mix;
use crate::game::{Game, GameState};
use crate::on_cpu;
use crate::parallel::with_helpers;

/// The most plies that deepening reaches.
const MAX_DEPTH: i32 = 120;
/// The most steps from the root to any node.
const MAX_HEIGHT: usize = 250;

/// Iterative deepening over principal-variation search, shaped by the strategy `S`, with the
/// evaluator `E` at its leaves. A position may have up to 448 steps.
pub struct AlphaBeta<S, E: Evaluator> {
    evaluator: E,
    core: Core<E::Scratch>,
    strategy: PhantomData<S>,
}

struct Core<T> {
    settings: Settings,
    selectivity: Selectivity,
    table: Option<TranspositionTable>,
    /// The [`fatal_repeats`] of the last search.
    fatal_repeats: u64,
    claims: sharing::Claims,
    threads: Vec<Thread<T>>,
}

/// What a thread keeps from search to search.
struct Thread<T> {
    scratch: Scratch,
    evaluator_scratch: T,
    root: Root,
}

impl<T> Thread<T> {
    fn new(evaluator: &impl Evaluator<Scratch = T>) -> Self {
        let (scratch, root) = (Scratch::new(), Root::default());
        Thread { scratch, evaluator_scratch: evaluator.scratch(), root }
    }
}

impl<S: Strategy, E: Evaluator<Game = S::Game>> AlphaBeta<S, E> {
    /// A search that has yet to be configured.
    pub fn new(_strategy: S, evaluator: E) -> Self {
        let (settings, table, claims, threads) = Default::default();
        let core = Core {
            settings,
            selectivity: S::SELECTIVITY,
            table,
            fatal_repeats: 0,
            claims,
            threads,
        };
        AlphaBeta { evaluator, core, strategy: PhantomData }
    }

    /// Searches another representation of the same game, with the same memory.
    #[doc(hidden)]
    pub fn search_as<T: Strategy>(
        &mut self,
        evaluator: &impl Evaluator<Game = T::Game, Scratch = E::Scratch>,
        state: &GameState<T::Game>,
        control: &Control,
        report: &mut dyn FnMut(&Report),
    ) -> Choice {
        self.core.search::<T, _>(evaluator, state, control, report)
    }
}

impl<S: Strategy, E: Evaluator<Game = S::Game>> Searcher for AlphaBeta<S, E> {
    type Game = S::Game;

    fn configure(&mut self, settings: &Settings) -> io::Result<()> {
        let core = &mut self.core;
        if core.table.as_ref().map(TranspositionTable::megabytes) != Some(settings.hash_megabytes) {
            core.table = Some(TranspositionTable::new(settings.hash_megabytes)?);
        }
        core.threads.resize_with(settings.threads, || Thread::new(&self.evaluator));
        core.settings = *settings;
        Ok(())
    }

    fn tunables(&mut self) -> Vec<Tunable<'_>> {
        self.core.selectivity.tunables()
    }

    fn new_game(&mut self) {
        self.core.table.iter_mut().for_each(TranspositionTable::forget_all);
        self.core.threads.fill_with(|| Thread::new(&self.evaluator));
    }

    fn search(
        &mut self,
        state: &GameState<S::Game>,
        control: &Control,
        report: &mut dyn FnMut(&Report),
    ) -> Choice {
        self.core.search::<S, E>(&self.evaluator, state, control, report)
    }
}

/// A hash of the positions so far whose next occurrence would end the game. A line that is proven
/// to win under one such set may run into another.
fn fatal_repeats<G: Game>(state: &GameState<G>) -> u64 {
    let Some(ending) = state.game().ending_occurrence() else { return 0 };
    let fatal = state.positions().iter().filter(|it| state.occurrences(it) + 1 >= ending);
    fatal.map(|position| mix(state.game().key(position))).fold(0, u64::wrapping_add)
}

impl<T: Send> Core<T> {
    fn search<S: Strategy, E: Evaluator<Game = S::Game, Scratch = T>>(
        &mut self,
        evaluator: &E,
        state: &GameState<S::Game>,
        control: &Control,
        report: &mut dyn FnMut(&Report),
    ) -> Choice {
        const { assert!(S::Game::MAX_STEPS <= ordering::MAX_STEPS, "the game has too many steps") };
        let (settings, limits) = (self.settings, control.limits());
        let (game, position) = (state.game(), state.position());
        let skill = Skill::of(settings.level);
        let (enough_nodes, level_nodes, choices) = skill.map_or((u64::MAX, u64::MAX, 1), |skill| {
            (skill.nodes, skill.most_nodes(), skill.choices)
        });
        let table = self.table.as_mut().expect("a searcher is configured before use");
        if std::mem::replace(&mut self.fatal_repeats, fatal_repeats(state)) != self.fatal_repeats {
            table.doubt_proofs();
        }
        let moves_left = S::moves_left(game, position);
        let threads = if skill.is_some() { &mut self.threads[..1] } else { &mut self.threads };
        self.claims.begin(threads.len());
        let shared = Shared {
            claims: &self.claims,
            table: table.share(),
            selectivity: self.selectivity.for_threads(threads.len()),
            control,
            budget: Budget::new(limits, state.mover(), settings.move_overhead, moves_left),
            max_depth: limits.max_depth().unwrap_or(u32::MAX).min(MAX_DEPTH as u32) as i32,
            full_width_depth: if limits.mate.is_some() { 0 } else { i32::MAX },
            enough_nodes,
            max_nodes: limits.nodes.unwrap_or(u64::MAX).min(level_nodes),
            nodes: AtomicU64::new(0),
            evaluations: AtomicU64::new(0),
            is_done: AtomicBool::new(false),
        };
        let work = |Thread { scratch, evaluator_scratch, root }: &mut Thread<T>, role: Role| {
            if game.ending_occurrence().is_some() {
                scratch.repetitions.begin(state.positions().iter().map(|it| game.key(it)));
            }
            on_cpu!(settings.cpu, |cpu| {
                let evaluation = (evaluator, evaluator_scratch);
                let mut worker =
                    Worker::<S, E, _>::new(cpu, evaluation, game.clone(), &shared, scratch);
                let likely = worker.likely_moves(position);
                root.begin(state, control, likely, settings.multi_pv.max(choices));
                worker.deepen(position, root, role);
            });
        };
        let mut reported_nodes = None;
        let mut report_wanted = |line: &Report| {
            if line.rank < settings.multi_pv {
                reported_nodes = Some(line.nodes);
                report(line);
            }
        };
        let (main, helpers) = threads.split_first_mut().expect("there is at least one thread");
        with_helpers(
            helpers.iter_mut(),
            |helper| work(helper, Role::Helper),
            || {
                work(main, Role::Main(&mut report_wanted));
                shared.is_done.store(true, Relaxed);
            },
        );

        let root = &main.root;
        let chosen = match skill {
            Some(skill) => skill.choose(&root.completed, settings.seed ^ game.key(position)),
            None => &root.variations[0],
        };
        let (nodes, evaluations) = (shared.nodes.load(Relaxed), shared.evaluations.load(Relaxed));
        // The last report should name the move that is played, and count all the work.
        if reported_nodes != Some(nodes) || chosen.line != root.completed[0].line {
            report(&chosen.report(0, nodes));
        }
        let (best, reply) = first_moves(state, &chosen.line);
        Choice { best, reply, score: chosen.score, nodes, evaluations }
    }
}
