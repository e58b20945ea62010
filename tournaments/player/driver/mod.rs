//! The host's side of each protocol.

mod codingame;
mod gtp;
mod ugi;

use std::time::Duration;

pub use codingame::CodinGameDriver;
pub use gtp::GtpDriver;
use ludus::game::Side;
use ludus::limits::Limits;
use ludus::notation::Dialect;
use ludus::protocol::ugi::{Family, Info};
use ludus::referee::Referee;
use ludus::score::StatedScore;
pub use ugi::{UgiDriver, complaint};

use super::fault::Fault;
use super::process::Process;
use super::script::Script;
use super::{EngineConfig, Limit, Protocol, Rules};

/// A request for a move.
pub struct Turn<'a> {
    pub script: &'a Script,
    /// The same game under our own rules, if we have rules for it.
    pub referee: Option<&'a dyn Referee>,
    pub mover: Side,
    pub limits: Limits,
    /// A later answer forfeits.
    pub allowed: Duration,
    /// Whether stones left on a Go board will count as alive.
    pub must_capture: bool,
}

/// An engine's answer, not yet checked against the rules.
#[derive(Clone, Debug, Default)]
pub struct Thought {
    pub text: String,
    /// The reply that it would like to ponder on.
    pub guess: Option<String>,
    pub note: MoveNote,
}

impl Thought {
    pub fn is_resignation(&self) -> bool {
        self.text.eq_ignore_ascii_case("resign")
    }
}

/// What a move cost, and what its engine said about it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct MoveNote {
    pub time: Duration,
    /// For the side that moved.
    pub score: Option<StatedScore>,
    pub depth: Option<u32>,
    pub nodes: Option<u64>,
}

/// Whoever waits for a search.
pub trait Watcher {
    fn on_info(&mut self, _info: &Info) {}
    /// Called between glances at the pipes, with the time taken so far. True asks for a move now.
    fn wants_stop(&mut self, elapsed: Duration) -> bool;
}

/// For exchanges that nobody watches.
pub struct Unwatched;

impl Watcher for Unwatched {
    fn wants_stop(&mut self, _: Duration) -> bool {
        false
    }
}

pub enum Driver {
    Ugi(UgiDriver),
    Gtp(GtpDriver),
    CodinGame(CodinGameDriver),
}

impl Driver {
    /// Greets a new process, and sets its rules and options. `game` is at its start.
    pub fn greet(
        process: &mut Process,
        config: &EngineConfig,
        rules: &Rules,
        game: Option<&dyn Referee>,
    ) -> Result<Driver, Fault> {
        let known =
            || game.ok_or(Fault::Unsupported("play a referee engine's game but by UGI or UCI"));
        Ok(match config.command.protocol {
            Protocol::Ugi => {
                Driver::Ugi(UgiDriver::greet(process, Family::Ugi, config, rules, game)?)
            }
            Protocol::Uci => {
                Driver::Ugi(UgiDriver::greet(process, Family::Uci, config, rules, game)?)
            }
            Protocol::Gtp => Driver::Gtp(GtpDriver::greet(process, config, known()?)?),
            Protocol::CodinGame => Driver::CodinGame(CodinGameDriver::new(config, known()?)?),
        })
    }

    /// What the engine calls itself.
    pub fn name(&self) -> Option<&str> {
        let name = match self {
            Driver::Ugi(driver) => &driver.name,
            Driver::Gtp(driver) => &driver.name,
            Driver::CodinGame(_) => "",
        };
        Some(name).filter(|name| !name.is_empty())
    }

    pub fn dialect(&self) -> Dialect {
        match self {
            Driver::Ugi(driver) => driver.dialect,
            Driver::Gtp(driver) => driver.dialect,
            Driver::CodinGame(_) => Dialect::Standard,
        }
    }

    /// Gets the engine ready for a game from the position that `game` began from.
    pub fn new_game(
        &mut self,
        process: &mut Process,
        game: Option<&dyn Referee>,
        limit: Limit,
    ) -> Result<(), Fault> {
        process.transcript.begin_game();
        match (self, game) {
            (Driver::Ugi(driver), _) => driver.new_game(process),
            (Driver::Gtp(driver), Some(game)) => driver.new_game(process, game, limit),
            _ => Ok(()),
        }
    }

    pub fn search(
        &mut self,
        process: &mut Process,
        turn: &Turn,
        watcher: &mut dyn Watcher,
    ) -> Result<Thought, Fault> {
        match self {
            Driver::Ugi(driver) => driver.search(process, turn, watcher),
            Driver::Gtp(driver) => driver.search(process, turn, watcher),
            Driver::CodinGame(driver) => driver.search(process, turn),
        }
    }
}
