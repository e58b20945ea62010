//! One configured engine, whose process is replaced whenever it fails.

use std::collections::BTreeMap;
use std::time::Duration;

use anyhow::{Context, Result, anyhow, bail};
use ludus::error::Quoted;
use ludus::game::{Move, Side};
use ludus::limits::Limits;
use ludus::notation::Dialect;
use ludus::protocol::ugi::Info;
use ludus::referee::Referee;
use ludus::score::StatedScore;

use super::clock::Clock;
use super::config::milliseconds;
use super::driver::{Driver, GtpDriver, Thought, Turn, Unwatched, Watcher};
use super::fault::Fault;
use super::process::Process;
use super::script::Script;
use super::{Arbiter, Cancel, EngineConfig, Evidence, Limit, OptionValue, Protocol, Rules};

/// Longer names that engines give themselves are cut.
const NAME_CHARACTERS: usize = 100;

/// A greeted process.
pub struct Session {
    pub process: Process,
    pub driver: Driver,
}

impl Session {
    /// Starts an engine, or says why it could not, with the end of its error output.
    pub fn open(config: &EngineConfig, rules: &Rules, cancel: &Cancel) -> Result<Session, Fault> {
        let not_started = |error: anyhow::Error| Fault::NotStarted(format!("{error:#}"));
        let game = rules.referee.is_none().then(|| rules.builtin()).transpose();
        let game = game.map_err(not_started)?;
        let mut process = Process::spawn(config, cancel).map_err(not_started)?;
        match Driver::greet(&mut process, config, rules, game.as_deref()) {
            Ok(driver) => Ok(Session { process, driver }),
            Err(fault) => Err(start_failure(fault, &mut process)),
        }
    }
}

fn start_failure(fault: Fault, process: &mut Process) -> Fault {
    if fault.reason().is_none() {
        return fault;
    }
    let evidence = process.evidence();
    Fault::NotStarted(format!("it {fault}{}", evidence.last_words()))
}

/// A legal move, or giving up.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Answer {
    Move(Move),
    Resign,
}

/// An engine that plays under one set of rules.
pub struct Player {
    config: EngineConfig,
    rules: Rules,
    cancel: Cancel,
    name: String,
    dialect: Dialect,
    /// None after a failure, until the engine is needed again.
    session: Option<Session>,
}

impl Player {
    pub fn start(config: &EngineConfig, rules: &Rules, cancel: &Cancel) -> Result<Player> {
        let label = config.name.clone().unwrap_or_else(|| config.command.to_string());
        let failed = |fault| anyhow!("the engine {} {fault}", Quoted::from(&*label));
        let mut session = Session::open(config, rules, cancel).map_err(failed)?;
        let Session { process, driver } = &mut session;
        if let Driver::CodinGame(driver) = driver {
            let game = rules.builtin()?;
            driver
                .try_out(process, &*game)
                .map_err(|fault| failed(start_failure(fault, process)))?;
        }
        let own_name = driver.name().map_or_else(|| config.command.short_name(), str::to_owned);
        let printable = own_name.chars().filter(|c| !c.is_control()).take(NAME_CHARACTERS);
        Ok(Player {
            config: config.clone(),
            rules: rules.clone(),
            cancel: cancel.clone(),
            name: config.name.clone().unwrap_or_else(|| printable.collect()),
            dialect: driver.dialect(),
            session: Some(session),
        })
    }

    /// Its configured name, or else what it calls itself.
    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn config(&self) -> &EngineConfig {
        &self.config
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Whether it reports on its search, and can be stopped.
    pub fn can_analyse(&self) -> bool {
        matches!(self.config.command.protocol, Protocol::Ugi | Protocol::Uci)
    }

    pub fn has_option(&self, name: &str) -> bool {
        matches!(&self.session, Some(Session { driver: Driver::Ugi(driver), .. }) if driver.has_option(name))
    }

    /// An option's name as the engine spells it, and what follows `type` in its declaration.
    pub fn declared_option(&self, name: &str) -> Result<(&str, &str)> {
        let Some(Session { driver: Driver::Ugi(driver), .. }) = &self.session else {
            bail!("only UGI and UCI engines declare options");
        };
        let (name, definition) =
            driver.find_option(name).context("the engine has no such option")?;
        Ok((name, definition))
    }

    /// Sets the engine's strength, by the option or command that it has for that.
    pub fn set_level(&mut self, level: &str) -> Result<()> {
        let name = match self.session().map(|session| &session.driver) {
            Ok(Driver::Ugi(driver)) => {
                ["Level", "Skill Level"].into_iter().find(|name| driver.has_option(name))
            }
            Ok(Driver::Gtp(driver)) => driver.has_levels().then_some("level"),
            _ => None,
        };
        self.set_option(name.ok_or_else(|| anyhow!("{} has no levels", self.name))?, level)
    }

    /// Sets an option, also for later restarts.
    pub fn set_option(&mut self, name: &str, value: &str) -> Result<()> {
        let set = self.session().and_then(|session| match session {
            Session { process, driver: Driver::Ugi(driver) } => {
                driver.set_option(process, name, value);
                driver.confirm_options(process)
            }
            Session { process, driver: Driver::Gtp(driver) } => {
                driver.set_option(process, name, value);
                driver.settle(process)
            }
            _ => Err(Fault::Unsupported("take options in its protocol")),
        });
        set.map_err(|fault| self.blame(&fault))?;
        self.remember_option(name, value.to_owned());
        Ok(())
    }

    /// Sets spin options between games. A process that has ended gets them when it is replaced.
    pub fn retune(&mut self, values: &BTreeMap<String, i64>) -> Result<()> {
        for (name, value) in values {
            self.remember_option(name, value.to_string());
        }
        let Some(Session { process, driver: Driver::Ugi(driver) }) = &mut self.session else {
            return Ok(());
        };
        // Otherwise the first game's values would stay in every transcript, with the handshake.
        process.transcript.begin_game();
        for (name, value) in values {
            driver.set_option(process, name, &value.to_string());
        }
        match driver.confirm_options(process) {
            Ok(()) => {}
            Err(fault @ Fault::Ended(_)) => {
                let cause = self.blame(&fault);
                log::warn!("between games, {cause}");
            }
            Err(fault) => return Err(self.blame(&fault)),
        }
        Ok(())
    }

    fn remember_option(&mut self, name: &str, value: String) {
        self.config.options.retain(|known, _| !known.eq_ignore_ascii_case(name));
        self.config.options.insert(name.to_owned(), OptionValue(value));
    }

    /// Searches any position, apart from any game, until the limits or `stop` end the search.
    pub fn think(
        &mut self,
        referee: &dyn Referee,
        limits: &Limits,
        stop: &Cancel,
        on_info: &mut dyn FnMut(&Info),
    ) -> Result<Answer> {
        self.try_to_think(referee, limits, &mut Analysis { stop, on_info })
            .map_err(|fault| self.blame(&fault))
    }

    fn try_to_think(
        &mut self,
        referee: &dyn Referee,
        limits: &Limits,
        watcher: &mut dyn Watcher,
    ) -> Result<Answer, Fault> {
        let (mover, script) = (referee.mover(), Script::of(referee, self.dialect));
        if !self.can_analyse() {
            // These protocols keep a game of their own, which may not be this one.
            self.new_game(Some(referee), Limit::resembling(limits, mover))?;
        }
        // With nobody to lose by it, a late move is worth more than none.
        let allowed = self.allowance(limits, mover).saturating_add(self.config.startup_time());
        let (referee_ref, limits) = (Some(referee), *limits);
        let turn = Turn {
            script: &script,
            referee: referee_ref,
            mover,
            limits,
            allowed,
            must_capture: true,
        };
        let thought = self.search(&turn, watcher)?;
        if thought.is_resignation() {
            return Ok(Answer::Resign);
        }
        let steps = referee.parse_move(&thought.text);
        steps.map(Answer::Move).map_err(|error| Fault::Illegal(error.to_string()))
    }

    /// Its score for the side to move, from a new game.
    pub fn evaluate(&mut self, arbiter: &Arbiter, limit: Limit) -> Result<Option<StatedScore>> {
        let (mover, referee, script) =
            (arbiter.mover(), arbiter.referee(), &arbiter.script(self.dialect));
        let limits = Clock::limits(&[Clock::new(limit); 2], mover);
        let allowed = self.allowance(&limits, mover);
        let turn = Turn { script, referee, mover, limits, allowed, must_capture: true };
        let thought =
            self.new_game(referee, limit).and_then(|()| self.search(&turn, &mut Unwatched));
        thought.map(|thought| thought.note.score).map_err(|fault| self.blame(&fault))
    }

    /// Drops a failed process, and says what happened.
    fn blame(&mut self, fault: &Fault) -> anyhow::Error {
        let last_words = self.dismiss().last_words();
        anyhow!("{} {fault}{last_words}", self.name)
    }

    /// Ends the process at once, and gives what passed.
    pub fn dismiss(&mut self) -> Evidence {
        self.session.take().map(|mut session| session.process.evidence()).unwrap_or_default()
    }

    /// The running engine, started again if need be.
    pub fn session(&mut self) -> Result<&mut Session, Fault> {
        Ok(match &mut self.session {
            Some(session) => session,
            empty => empty.insert(Session::open(&self.config, &self.rules, &self.cancel)?),
        })
    }

    /// Gets ready for `game`. A process that has failed since its last game is replaced.
    pub fn new_game(&mut self, game: Option<&dyn Referee>, limit: Limit) -> Result<(), Fault> {
        if self.config.command.protocol == Protocol::CodinGame {
            self.session = None;
        }
        let is_fresh = self.session.is_none();
        let Session { process, driver } = self.session()?;
        match driver.new_game(process, game, limit) {
            Err(Fault::Ended(_)) if !is_fresh => {
                self.session = None;
                self.new_game(game, limit)
            }
            ready => ready,
        }
    }

    /// How long a move under these limits may take before it forfeits.
    pub fn allowance(&self, limits: &Limits, mover: Side) -> Duration {
        let EngineConfig { margin, timeout, command, .. } = &self.config;
        let on_clock =
            limits.time[mover as usize].map(|left| left + milliseconds(margin.unwrap_or(0)));
        let fixed = limits.move_time.map(|time| {
            let time =
                if command.protocol == Protocol::Gtp { GtpDriver::statable(time) } else { time };
            time + milliseconds(margin.unwrap_or(1000))
        });
        let untimed = if limits.infinite { u64::MAX } else { timeout.unwrap_or(60_000) };
        on_clock.into_iter().chain(fixed).min().unwrap_or(milliseconds(untimed))
    }

    pub fn search(&mut self, turn: &Turn, watcher: &mut dyn Watcher) -> Result<Thought, Fault> {
        let Session { process, driver } = self.session()?;
        driver.search(process, turn, watcher)
    }

    /// Starts a search on the opponent's time, if the protocol has one.
    pub fn ponder(&mut self, script: &Script, limits: Limits) {
        if let Some(Session { process, driver: Driver::Ugi(driver) }) = &mut self.session {
            driver.ponder(process, script, limits);
        }
    }

    /// Reads what the engine writes while it is not its turn.
    pub fn drain(&mut self) {
        match &mut self.session {
            Some(Session { process, driver: Driver::Ugi(driver) }) => driver.drain(process),
            Some(Session { process, .. }) => process.drain(|_| None),
            None => {}
        }
    }

    /// Leaves the engine idle after a game. One that goes on thinking is dropped.
    pub fn end_game(&mut self) {
        if let Some(Session { process, driver: Driver::Ugi(driver) }) = &mut self.session
            && driver.stop_pondering(process, Duration::MAX).is_err()
        {
            self.session = None;
        }
    }
}

impl Drop for Player {
    fn drop(&mut self) {
        match self.session.take() {
            Some(Session { driver: Driver::CodinGame(_), .. }) | None => {}
            Some(Session { process, .. }) => process.quit(),
        }
    }
}

struct Analysis<'a> {
    stop: &'a Cancel,
    on_info: &'a mut dyn FnMut(&Info),
}

impl Watcher for Analysis<'_> {
    fn on_info(&mut self, info: &Info) {
        (self.on_info)(info);
    }

    fn wants_stop(&mut self, _: Duration) -> bool {
        self.stop.is_cancelled()
    }
}
