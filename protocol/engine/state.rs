//! An engine, apart from any protocol: a game, options, and a searcher.

use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{io, thread};

use crossbeam_channel::{Receiver, bounded};
use thiserror::Error;

use crate::cpu::CpuPath;
use crate::error::OptionError;
use crate::limits::Limits;
use crate::network::NetworkError;
use crate::notation::Notation;
use crate::options::{OptionKind, OptionSpec, Options};
use crate::record::Record;
use crate::referee::{Referee, referee};
use crate::search::{
    Choice, Control, FULL_STRENGTH, Knob, Opinion, Report, STACK_BYTES, Searcher, Settings,
};
use crate::solve::{Effort, OWN_BOOK, Request, Solution, TABLE_PATH, Tool};

/// The options of every engine, besides `Hash`.
const ENGINE_OPTIONS: [OptionSpec; 10] = [
    OptionSpec::new("Threads", OptionKind::Spin(1, 64), "1"),
    OptionSpec::new("MultiPV", OptionKind::Spin(1, 256), "1"),
    OptionSpec::new("MoveOverhead", OptionKind::Spin(0, 60_000), "10"),
    OptionSpec::new("Ponder", OptionKind::Check, "false"),
    OptionSpec::new("Level", OptionKind::Spin(1, FULL_STRENGTH as i64), "10"),
    OptionSpec::new("Seed", OptionKind::Spin(0, i64::MAX), "0"),
    OptionSpec::new("Simd", OptionKind::Check, "true"),
    // What GTP has no command for. A limit of 0 is none.
    OptionSpec::new("MoveTime", OptionKind::Spin(0, 86_400_000), "0"),
    OptionSpec::new("Nodes", OptionKind::Spin(0, i64::MAX), "0"),
    OptionSpec::new("Resign", OptionKind::Check, "true"),
];

/// The option of an engine that judges by a network. Empty, it means the built-in one.
const NETWORK: OptionSpec = OptionSpec::new("Network", OptionKind::Text, "");

/// The option of an engine whose surveys have an ownership.
pub const SHOW_OWNERSHIP: OptionSpec = OptionSpec::new("ShowOwnership", OptionKind::Check, "false");

/// What a run of the program is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Purpose {
    /// Games, and whatever else is not named here.
    Play,
    /// Games in which the search's own numbers are options.
    Tuning,
    /// No game will be played, so a solver may have all the memory.
    Solving,
    /// The built-in network is not used, and need not yet fit the bot's inputs.
    Learning,
}

/// Why an option could not be set.
#[derive(Debug, Error)]
pub enum SetOptionError {
    /// Its name or its value is wrong.
    #[error(transparent)]
    Refused(#[from] OptionError),
    /// The memory that it asks for cannot be had.
    #[error("cannot allocate {0} MB for option Hash: {1}")]
    Memory(usize, io::Error),
    /// The file that it names will not do.
    #[error(transparent)]
    Network(#[from] NetworkError),
}

/// A [`Searcher`] of any game, so that the protocols are compiled once for all engines.
trait AnySearcher: Send {
    fn bench_limits(&self) -> Limits;
    fn configure(&mut self, settings: &Settings) -> io::Result<()>;
    fn load_network(&mut self, file: Option<&Path>) -> Result<(), NetworkError>;
    fn knobs(&mut self) -> Vec<Knob<'_>>;
    fn new_game(&mut self);
    fn search(
        &mut self,
        referee: &dyn Referee,
        control: &Control,
        report: &mut dyn FnMut(&Report),
    ) -> Choice;
    fn opinion(&mut self, referee: &dyn Referee, symmetry: u8, optimism: f32) -> Option<Opinion>;
    fn prepare(&mut self, referee: &dyn Referee, folder: &Path) -> io::Result<()>;
    fn solve(&mut self, referee: &dyn Referee, request: Request) -> Option<Solution>;
    fn run_tool(
        &mut self,
        referee: &dyn Referee,
        tool: Tool,
        effort: &Effort,
    ) -> anyhow::Result<String>;
}

fn record_of<G: Notation>(referee: &dyn Referee) -> &Record<G> {
    referee.record().expect("an engine referees its searcher's game")
}

impl<S: Searcher> AnySearcher for S {
    fn bench_limits(&self) -> Limits {
        Searcher::bench_limits(self)
    }

    fn configure(&mut self, settings: &Settings) -> io::Result<()> {
        Searcher::configure(self, settings)
    }

    fn load_network(&mut self, file: Option<&Path>) -> Result<(), NetworkError> {
        Searcher::load_network(self, file)
    }

    fn knobs(&mut self) -> Vec<Knob<'_>> {
        Searcher::knobs(self)
    }

    fn new_game(&mut self) {
        Searcher::new_game(self);
    }

    fn search(
        &mut self,
        referee: &dyn Referee,
        control: &Control,
        report: &mut dyn FnMut(&Report),
    ) -> Choice {
        Searcher::search(self, record_of(referee), control, report)
    }

    fn opinion(&mut self, referee: &dyn Referee, symmetry: u8, optimism: f32) -> Option<Opinion> {
        Searcher::opinion(self, record_of(referee), symmetry, optimism)
    }

    fn prepare(&mut self, referee: &dyn Referee, folder: &Path) -> io::Result<()> {
        Searcher::prepare(self, record_of(referee).game(), folder)
    }

    fn solve(&mut self, referee: &dyn Referee, request: Request) -> Option<Solution> {
        Searcher::solve(self, record_of(referee), request)
    }

    fn run_tool(
        &mut self,
        referee: &dyn Referee,
        tool: Tool,
        effort: &Effort,
    ) -> anyhow::Result<String> {
        Searcher::run_tool(self, record_of(referee).game(), tool, effort)
    }
}

/// The state behind every protocol.
pub struct Engine {
    /// The game, with its rule options.
    pub referee: Box<dyn Referee>,
    options: Options,
    searcher: Box<dyn AnySearcher>,
    purpose: Purpose,
    /// Whether the searcher has the tables for the present rules and folder.
    is_prepared: bool,
}

impl Engine {
    /// An engine at the start of a game, with these options set.
    pub fn new<S: Searcher>(
        mut searcher: S,
        assignments: &[(String, String)],
        purpose: Purpose,
    ) -> Result<Engine, SetOptionError> {
        let hash = OptionSpec::new("Hash", OptionKind::Spin(1, 65_536), S::HASH);
        let mut specs = [&[hash], &ENGINE_OPTIONS[..], S::OPTIONS].concat();
        specs.extend((S::HAS_NETWORK && purpose != Purpose::Learning).then_some(NETWORK));
        if purpose == Purpose::Tuning {
            specs.extend(searcher.knobs().iter().map(|knob| {
                let kind = OptionKind::Spin(knob.least.into(), knob.most.into());
                OptionSpec::new(knob.name, kind, knob.value.to_string().leak())
            }));
        }
        let mut engine = Engine {
            referee: referee::<S::Game>(),
            options: Options::new(&specs),
            searcher: Box::new(searcher),
            purpose,
            is_prepared: false,
        };
        for (name, value) in assignments {
            engine.store_option(name, value)?;
        }
        engine.load_network()?;
        engine.configure()?;
        Ok(engine)
    }

    /// `ludus-GAME`.
    pub fn name(&self) -> String {
        format!("ludus-{}", self.referee.info().id)
    }

    /// The engine's own options, then the rule options, with their values.
    pub fn options(&self) -> impl Iterator<Item = (&OptionSpec, &str)> {
        self.options.iter().chain(self.referee.options().iter())
    }

    /// Whether the host may ask for pondering.
    pub fn ponders(&self) -> bool {
        self.options.value("Ponder")
    }

    /// Whether a hopeless game of Go is given up under GTP.
    pub fn resigns(&self) -> bool {
        self.options.value("Resign")
    }

    /// The limits that the options put on each move under GTP.
    pub fn own_limits(&self) -> Limits {
        let limit = |name| Some(self.options.value(name)).filter(|&limit: &u64| limit > 0);
        let move_time = limit("MoveTime").map(Duration::from_millis);
        Limits { move_time, nodes: limit("Nodes"), ..Limits::default() }
    }

    /// What the engine's options ask of the search.
    pub fn settings(&self) -> Settings {
        let options = &self.options;
        Settings {
            hash_megabytes: options.value("Hash"),
            threads: options.value("Threads"),
            multi_pv: options.value("MultiPV"),
            move_overhead: Duration::from_millis(options.value("MoveOverhead")),
            level: options.value("Level"),
            seed: options.value("Seed"),
            cpu: if options.value("Simd") { CpuPath::detect() } else { CpuPath::Portable },
            own_book: options.contains(OWN_BOOK.name) && options.value(OWN_BOOK.name),
            only_solves: self.purpose == Purpose::Solving,
        }
    }

    /// Sets an option of the engine or of the rules; the latter begins a new game. An error
    /// changes nothing.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<(), SetOptionError> {
        let before = self.options.clone();
        self.store_option(name, value)?;
        let is_network = name.trim().eq_ignore_ascii_case(NETWORK.name);
        if is_network { self.load_network() } else { self.configure() }
            .inspect_err(|_| self.options = before)
    }

    fn store_option(&mut self, name: &str, value: &str) -> Result<(), OptionError> {
        if self.options.contains(name) {
            self.is_prepared &= !name.trim().eq_ignore_ascii_case(TABLE_PATH.name);
            return self.options.set(name, value);
        }
        if !self.referee.options().contains(name) {
            let known: Vec<_> = self.options().map(|(spec, _)| spec.name).collect();
            return Err(OptionError::Unknown { name: name.into(), known: known.join(", ") });
        }
        self.referee.set_option(name, value)?;
        self.is_prepared = false;
        self.searcher.new_game();
        Ok(())
    }

    fn load_network(&mut self) -> Result<(), SetOptionError> {
        if self.options.contains(NETWORK.name) {
            let file = Some(self.options.text(NETWORK.name)).filter(|file| !file.is_empty());
            self.searcher.load_network(file.map(Path::new))?;
        }
        Ok(())
    }

    fn configure(&mut self) -> Result<(), SetOptionError> {
        if self.purpose == Purpose::Tuning {
            for knob in self.searcher.knobs() {
                *knob.value = self.options.value(knob.name);
            }
        }
        let settings = self.settings();
        let configured = self.searcher.configure(&settings);
        configured.map_err(|error| SetOptionError::Memory(settings.hash_megabytes, error))
    }

    /// The folder of the endgame tables.
    pub fn table_folder(&self) -> PathBuf {
        let stated =
            self.options.contains(TABLE_PATH.name).then(|| self.options.text(TABLE_PATH.name));
        match stated {
            None | Some("") => dirs::cache_dir().unwrap_or_default().join("ludus"),
            Some(path) => path.into(),
        }
    }

    /// See [`Searcher::prepare`]. It does nothing again until the options change.
    pub fn prepare(&mut self) -> io::Result<()> {
        if std::mem::replace(&mut self.is_prepared, true) {
            return Ok(());
        }
        let folder = self.table_folder();
        self.searcher.prepare(self.referee.as_ref(), &folder)
    }

    /// See [`Searcher::solve`].
    pub fn solve(&mut self, request: Request) -> Option<Solution> {
        self.searcher.solve(self.referee.as_ref(), request)
    }

    /// See [`Searcher::run_tool`].
    pub fn run_tool(&mut self, tool: Tool, effort: &Effort) -> anyhow::Result<String> {
        self.searcher.run_tool(self.referee.as_ref(), tool, effort)
    }

    /// Returns to the start, and forgets earlier searches.
    pub fn new_game(&mut self) {
        self.referee.reset();
        self.searcher.new_game();
    }

    /// The limits of each search in `bench`.
    pub fn bench_limits(&self) -> Limits {
        self.searcher.bench_limits()
    }

    /// See [`Searcher::opinion`].
    pub fn opinion(&mut self, symmetry: u8, optimism: f32) -> Option<Opinion> {
        self.searcher.opinion(self.referee.as_ref(), symmetry, optimism)
    }

    /// Whether a search under UGI reports who owns each point.
    pub fn shows_ownership(&self) -> bool {
        self.options.contains(SHOW_OWNERSHIP.name) && self.options.value(SHOW_OWNERSHIP.name)
    }

    /// Runs `work` as if `Level` were at its highest.
    pub fn at_full_strength<T>(&mut self, work: impl FnOnce(&mut Engine) -> T) -> T {
        const ALLOCATED: &str = "a change of level needs no memory";
        let settings = self.settings();
        self.searcher.configure(&Settings { level: FULL_STRENGTH, ..settings }).expect(ALLOCATED);
        let result = work(self);
        self.searcher.configure(&settings).expect(ALLOCATED);
        result
    }

    /// Searches an unfinished game to the end of `limits`.
    pub fn search(&mut self, limits: Limits) -> Choice {
        self.search_while(&Control::new(limits), |_, _| {}, |_, _| {})
    }

    /// Searches an unfinished game on another thread, and runs `meanwhile` on this one. The channel
    /// that `meanwhile` gets disconnects when the search has ended.
    pub fn search_while(
        &mut self,
        control: &Control,
        mut report: impl FnMut(&dyn Referee, &Report) + Send,
        meanwhile: impl FnOnce(&dyn Referee, &Receiver<()>),
    ) -> Choice {
        let (referee, searcher) = (self.referee.as_ref(), &mut self.searcher);
        let (running, ended) = bounded(0);
        thread::scope(|scope| {
            let search = move || {
                let _running = running;
                searcher.search(referee, control, &mut |line| report(referee, line))
            };
            let builder = thread::Builder::new().stack_size(STACK_BYTES);
            let thread = builder.spawn_scoped(scope, search).expect("the system starts a thread");
            meanwhile(referee, &ended);
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    }
}

#[cfg(test)]
mod tests {
    use crossbeam_channel::{Sender, unbounded};

    use super::*;
    use crate::games::go::Go;

    /// Tells of each level that it is given.
    struct Witness(Sender<u32>);

    impl Searcher for Witness {
        type Game = Go;

        fn bench_limits(&self) -> Limits {
            Limits::default()
        }

        fn configure(&mut self, settings: &Settings) -> io::Result<()> {
            self.0.send(settings.level).map_err(io::Error::other)
        }

        fn new_game(&mut self) {}

        fn search(&mut self, _: &Record<Go>, _: &Control, _: &mut dyn FnMut(&Report)) -> Choice {
            unreachable!("the test does not search")
        }
    }

    #[test]
    fn a_weak_level_returns_after_work_at_full_strength() {
        let ((sender, levels), options) = (unbounded(), [("Level".into(), "3".into())]);
        let mut engine = Engine::new(Witness(sender), &options, Purpose::Play).unwrap();
        assert_eq!(engine.at_full_strength(|_| levels.try_iter().last()), Some(FULL_STRENGTH));
        assert_eq!(levels.try_iter().last(), Some(3));
    }
}
