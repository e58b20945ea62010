//! The tree search for evaluators that take less than a microsecond.
//!
//! [`Mcts`](super::Mcts) works hard to make the most of each evaluation, which here would take most
//! of the time. This one only keeps means, and proves nothing.

mod burst;
mod node;
mod progress;
mod puct;
mod tree;
mod worker;

use std::io;

use progress::{Progress, announce, next_report};
pub use puct::LightPuct;
use tree::Tree;
use worker::Worker;

use super::trees::follow;
use super::{
    AlphaBeta, Budget, Choice, Control, Report, Searcher, Settings, Strategy, Tunable, first_moves,
};
use crate::eval::{Evaluator, Position};
use crate::game::{Game, GameState};
use crate::on_cpu;
use crate::parallel::with_helpers;

/// Tree search by PUCT, for a quick evaluator that has a policy.
///
/// It hands over to [`AlphaBeta`] where depths or exact scores are asked for: under a limit of
/// depth, at a lower level, and for several lines or some of the moves. In the game, nothing may
/// depend on earlier positions, a position has at most 255 steps, and either all of them pass the
/// turn or none does.
pub struct LightMcts<S: Strategy, E: Evaluator> {
    alpha_beta: AlphaBeta<S, E>,
    evaluator: E,
    puct: LightPuct,
    suits: fn(&S::Game, &Position<S::Game>) -> bool,
    settings: Settings,
    tree: Option<Tree>,
    /// The game up to the root of the tree; empty if the tree holds nothing of use.
    past: Vec<Position<S::Game>>,
    threads: Vec<E::Scratch>,
}

impl<S: Strategy, E: Evaluator<Game = S::Game> + Clone> LightMcts<S, E> {
    /// A search that has yet to be configured. Alpha-beta also takes the positions that it does not
    /// `suit`, which should include those near the end.
    pub fn new(
        strategy: S,
        evaluator: E,
        puct: LightPuct,
        suits: fn(&S::Game, &Position<S::Game>) -> bool,
    ) -> Self {
        const { assert!(S::Game::MAX_STEPS <= u8::MAX as usize, "the game has too many steps") };
        let (settings, tree, past, threads) = Default::default();
        let alpha_beta = AlphaBeta::new(strategy, evaluator.clone());
        LightMcts { alpha_beta, evaluator, puct, suits, settings, tree, past, threads }
    }
}

impl<S: Strategy, E: Evaluator<Game = S::Game>> Searcher for LightMcts<S, E> {
    type Game = S::Game;

    fn configure(&mut self, settings: &Settings) -> io::Result<()> {
        let for_table = (settings.hash_megabytes / 4).max(1);
        let for_tree = settings.hash_megabytes.saturating_sub(for_table).max(1);
        let is_resized = self.tree.as_ref().map(Tree::megabytes) != Some(for_tree);
        let tree = is_resized.then(|| Tree::new(for_tree)).transpose()?;
        self.alpha_beta.configure(&Settings { hash_megabytes: for_table, ..*settings })?;
        if is_resized {
            (self.tree, self.past) = (tree, Vec::new());
        }
        self.threads.resize_with(settings.threads, || self.evaluator.scratch());
        self.settings = *settings;
        Ok(())
    }

    fn tunables(&mut self) -> Vec<Tunable<'_>> {
        self.alpha_beta.tunables().into_iter().chain(self.puct.tunables()).collect()
    }

    fn new_game(&mut self) {
        self.alpha_beta.new_game();
        self.past.clear();
        self.threads.fill_with(|| self.evaluator.scratch());
    }

    fn search(
        &mut self,
        state: &GameState<S::Game>,
        control: &Control,
        report: &mut dyn FnMut(&Report),
    ) -> Choice {
        let (settings, game, position) = (self.settings, state.game(), state.position());
        // Self-play asks for an endless depth, to keep books and solvers out.
        if !control.wants_best_move(&settings)
            || control.limits().depth.is_some_and(|depth| depth < u32::MAX)
            || !self.evaluator.has_policy(&self.threads[0])
            || !(self.suits)(game, position)
        {
            return self.alpha_beta.search(state, control, report);
        }
        let tree = self.tree.as_mut().expect("a searcher is configured before use");
        if !follow(&self.past, state, |step| tree.descend(step)) {
            tree.clear();
        }
        self.past = state.positions().to_vec();
        let moves_left = S::moves_left(game, position);
        let budget =
            Budget::new(control.limits(), state.mover(), settings.move_overhead, moves_left);
        let progress = Progress::new(control, budget);
        let mut due = next_report(0);
        while !progress.is_done() {
            if tree.share().is_full() {
                tree.make_room(|| control.must_stop(&budget));
            }
            let (tree, evaluator, puct) = (tree.share(), &self.evaluator, &self.puct);
            let work = |scratch: &mut E::Scratch, after_batch: &mut dyn FnMut()| {
                on_cpu!(settings.cpu, |cpu| {
                    let mut worker = Worker::new(cpu, game, (evaluator, scratch), tree, puct);
                    while let Some(count) = progress.book() {
                        worker.simulate(position, count as u32);
                        after_batch();
                        if tree.is_full() {
                            break;
                        }
                    }
                });
            };
            let mut keep_watch = || {
                progress.watch_clock(tree);
                let nodes = progress.nodes();
                if nodes >= due {
                    due = next_report(nodes);
                    announce(state, tree, nodes, report);
                }
            };
            let (main, helpers) = self.threads.split_first_mut().expect("there is a thread");
            let help = |scratch: &mut E::Scratch| work(scratch, &mut || {});
            with_helpers(helpers.iter_mut(), help, || work(main, &mut keep_watch));
        }
        let nodes = progress.nodes();
        let (line, score) = announce(state, tree.share(), nodes, report);
        let (best, reply) = first_moves(state, &line);
        Choice { best, reply, score, nodes, evaluations: nodes }
    }
}
