//! Play that is perfect wherever a solver can finish, and heuristic elsewhere.

use std::io;
use std::path::Path;
use std::time::Duration;

use super::{Effort, Request, Solution, Solver, Tool, Verdict};
use crate::game::Move;
use crate::limits::Limits;
use crate::network::NetworkError;
use crate::options::OptionSpec;
use crate::record::Record;
use crate::score::{MAX_ESTIMATE, Score, win_in};
use crate::search::{Budget, Choice, Control, FULL_STRENGTH, Knob, Report, Searcher, Settings};

/// A proof ends the need for time, so it gets more of the clock than a usual move.
const MOVES_LEFT: u32 = 12;
/// What a search without any limit allows the solver.
const UNLIMITED_TIME: Duration = Duration::from_secs(10);
/// Turns a limit of nodes into a time, to compare with a solver's estimate.
const NANOSECONDS_PER_NODE: u64 = 300;
/// The largest share of a move's time that finds the move to prefer among those of equal value.
const GLANCE: f64 = 0.2;
/// What that search may take, of a long time, before a proof that should be instant.
const LEAST_GLANCE: Duration = Duration::from_millis(30);
/// The share by which the solver must have finished.
const PROOF: f64 = 0.8;
/// The depth that is reported for a proof of unknown length.
const MAX_PLIES: i32 = 100;

/// The searcher of a bot that has the solver `P`.
#[derive(Default)]
pub struct Perfecting<P: Solver> {
    solver: P,
    heuristic: P::Heuristic,
    settings: Settings,
    /// The last move was proven, so the solver's table holds most of the next proof.
    has_proof: bool,
}

impl<P: Solver> Perfecting<P> {
    /// The time that this move may take and the share of it for the first glance, if the solver
    /// should be tried.
    fn time_to_solve(
        &self,
        record: &Record<P::Game>,
        control: &Control,
        budget: &Budget,
    ) -> Option<(Duration, f64)> {
        let timed = budget.soft.map_or(budget.hard, |soft| budget.hard.min(Some(soft * 2)));
        let nodes = control.limits().nodes;
        let counted = nodes.map(|n| Duration::from_nanos(n.saturating_mul(NANOSECONDS_PER_NODE)));
        let time = timed.into_iter().chain(counted).min().unwrap_or(UNLIMITED_TIME);
        let expected = self.solver.expected_time(record)?;
        // A count of nodes must give the same game on a machine of any speed.
        let cap = if nodes.is_some() { timed.unwrap_or(Duration::MAX / 2) } else { time };
        let glance = (LEAST_GLANCE + 2 * expected).div_duration_f64(time).min(GLANCE);
        (self.has_proof || expected <= time).then_some((cap, glance))
    }
}

fn score_of(solution: &Solution) -> Score {
    (solution.verdict as Score - 1) * solution.plies.map_or(MAX_ESTIMATE, win_in)
}

/// Whether the heuristic has proven a quicker win, or the same one with its whole line.
fn is_as_good(choice: &Choice, solution: &Solution) -> bool {
    let lead = choice.score - score_of(solution);
    choice.score > MAX_ESTIMATE && (lead > 0 || lead == 0 && choice.best == solution.best)
}

/// Reports a proven move, and makes it the choice.
fn announce(solution: Solution, earlier: Option<Choice>, nodes: u64, report: Reporter) -> Choice {
    let (score, depth) = (score_of(&solution), solution.plies.unwrap_or(MAX_PLIES) as u32);
    report(&Report { depth, rank: 0, score, nodes, line: &solution.best });
    let reply = earlier.filter(|choice| choice.best == solution.best).and_then(|it| it.reply);
    Choice { best: solution.best, reply, score, nodes, evaluations: 0 }
}

type Reporter<'a> = &'a mut dyn FnMut(&Report);

impl<P: Solver> Searcher for Perfecting<P> {
    type Game = P::Game;

    const OPTIONS: &[OptionSpec] = P::OPTIONS;
    const TOOLS: &[&str] = P::TOOLS;
    const SOLVES: bool = true;
    const HAS_NETWORK: bool = P::Heuristic::HAS_NETWORK;

    fn bench_limits(&self) -> Limits {
        self.heuristic.bench_limits()
    }

    fn configure(&mut self, settings: &Settings) -> io::Result<()> {
        let with_memory = |hash_megabytes| Settings { hash_megabytes, ..*settings };
        if settings.only_solves {
            return self.solver.configure(settings);
        }
        let half = with_memory((settings.hash_megabytes / 2).max(1));
        self.heuristic.configure(&half)?;
        if let Err(error) = self.solver.configure(&half) {
            let former = (self.settings.hash_megabytes / 2).max(1);
            self.heuristic.configure(&Settings { hash_megabytes: former, ..self.settings })?;
            return Err(error);
        }
        self.settings = *settings;
        Ok(())
    }

    fn load_network(&mut self, file: Option<&Path>) -> Result<(), NetworkError> {
        self.heuristic.load_network(file)
    }

    fn knobs(&mut self) -> Vec<Knob<'_>> {
        self.heuristic.knobs()
    }

    fn new_game(&mut self) {
        self.has_proof = false;
        self.solver.new_game();
        self.heuristic.new_game();
    }

    fn prepare(&mut self, game: &P::Game, tables: &Path) -> io::Result<()> {
        self.solver.prepare(game, tables, &mut self.heuristic)
    }

    fn search(&mut self, record: &Record<P::Game>, control: &Control, report: Reporter) -> Choice {
        let (settings, limits) = (self.settings, control.limits());
        // These ask for the heuristic's own opinion.
        if settings.level < FULL_STRENGTH || settings.multi_pv > 1 || limits.is_depth_only() {
            return self.heuristic.search(record, control, report);
        }
        if let Some(solution) = self.solver.recall(record) {
            self.has_proof = true;
            return announce(solution, None, 0, report);
        }
        let budget = Budget::new(limits, record.mover(), settings.move_overhead, MOVES_LEFT);
        let is_forced = || control.is_on_clock(&budget) && record.legal_moves().len() == 1;
        let Some((time, share)) =
            self.time_to_solve(record, control, &budget).filter(|_| !is_forced())
        else {
            return self.heuristic.search(record, control, report);
        };

        let glance = self.heuristic.search(record, &control.part(time, share), report);
        let mut spent = glance.nodes;
        // The preferred move may be hard to prove where another is easy.
        let solution = [(GLANCE.midpoint(PROOF), Some(&glance.best)), (PROOF, None)]
            .into_iter()
            .find_map(|(share, preferred)| {
                let part = control.part(time, share);
                let effort = Effort::new(&part, budget, None);
                let request =
                    Request { effort: &effort, wants_score: true, is_in_play: true, preferred };
                let solution =
                    if effort.spend(spent) { None } else { self.solver.solve(record, request) };
                spent = effort.nodes();
                solution
            });
        self.has_proof = solution.is_some();
        match solution {
            Some(solution) if is_as_good(&glance, &solution) => Choice { nodes: spent, ..glance },
            Some(solution) => announce(solution, Some(glance), spent, report),
            None if control.must_stop(&budget) => Choice { nodes: spent, ..glance },
            None => {
                let mut counting_on =
                    |line: &Report| report(&Report { nodes: spent + line.nodes, ..*line });
                let whole =
                    if control.is_on_clock(&budget) { &control.part(time, 1.0) } else { control };
                let choice = self.heuristic.search(record, &whole.rest(spent), &mut counting_on);
                // If it was stopped at once, it has not got as far as it did at first.
                let is_deeper = choice.nodes > glance.nodes / 8;
                Choice { nodes: spent + choice.nodes, ..if is_deeper { choice } else { glance } }
            }
        }
    }

    fn solve(&mut self, record: &Record<P::Game>, request: Request) -> Option<Solution> {
        if let Some(outcome) = record.outcome() {
            return Some(Solution {
                verdict: Verdict::of_outcome(outcome, record.mover()),
                score: P::final_score(record.game(), record.position()),
                plies: Some(0),
                best: Move::new(),
            });
        }
        self.solver.solve(record, request)
    }

    fn run_tool(&mut self, game: &P::Game, tool: Tool, effort: &Effort) -> anyhow::Result<String> {
        self.solver.run_tool(game, tool, effort)
    }
}
