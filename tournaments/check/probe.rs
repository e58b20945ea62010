//! A fresh engine process under examination, and the games that it is shown.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;
use ludus::game::Move;
use ludus::limits::Limits;
use ludus::protocol::gtp;
use ludus::referee::Referee;
use rand::SeedableRng;
use rand::rngs::Xoshiro256PlusPlus;
use rand::seq::IndexedRandom;

use crate::player::driver::{Driver, Thought, Turn, Unwatched};
use crate::player::fault::Fault;
use crate::player::process::Process;
use crate::player::script::Script;
use crate::player::{Cancel, EngineConfig, Evidence, Limit, Rules};

pub type Test = fn(&mut Probe) -> Result<(), Finding>;

/// Why a check did not pass.
pub enum Finding {
    Skipped(&'static str),
    /// `problem` follows the words "the engine".
    Broken {
        expected: String,
        problem: String,
    },
}

pub fn broken(expected: impl Into<String>, problem: impl Into<String>) -> Finding {
    Finding::Broken { expected: expected.into(), problem: problem.into() }
}

/// Turns a failed exchange into a finding.
pub fn expecting(expected: impl Into<String>) -> impl FnOnce(Fault) -> Finding {
    |fault| broken(expected, fault.to_string())
}

/// What is being checked.
pub struct Subject {
    pub config: EngineConfig,
    pub rules: Rules,
    /// The standard start.
    pub game: Box<dyn Referee>,
    pub margin: Duration,
}

impl Subject {
    /// Runs a check on a new process, and gives what passed between them too.
    pub fn examine(&self, check: Test) -> Result<(Result<(), Finding>, Evidence)> {
        let mut process = Process::spawn(&self.config, &Cancel::default())?;
        let greeted = Driver::greet(&mut process, &self.config, &self.rules, Some(&*self.game));
        let protocol = self.config.command.protocol.name();
        let result = greeted
            .map_err(expecting(format!("the {protocol} handshake, and its options accepted")))
            .and_then(|driver| check(&mut Probe { subject: self, process: &mut process, driver }));
        Ok((result, process.evidence()))
    }

    /// Every position of a random game, the finished one last.
    pub fn random_game(&self, seed: u64) -> Vec<Box<dyn Referee>> {
        /// Random Go would go on for thousands of moves, so both sides pass from here on.
        const PASSING_FROM: usize = 30;
        let mut random = Xoshiro256PlusPlus::seed_from_u64(seed);
        let (mut referee, mut positions) = (self.game.clone(), vec![self.game.clone()]);
        while let Some(steps) = referee.legal_moves().choose(&mut random) {
            let pass = referee.parse_move("pass").ok().filter(|_| positions.len() > PASSING_FROM);
            referee.play(pass.as_ref().unwrap_or(steps));
            positions.push(referee.clone());
        }
        positions
    }

    /// The first position of a random game in which each side is to move and has a choice.
    pub fn early_positions(&self) -> Vec<Box<dyn Referee>> {
        let mut positions = self.random_game(0);
        positions.retain(|position| position.legal_moves().len() > 1);
        positions.dedup_by_key(|position| position.mover());
        positions.truncate(2);
        positions
    }
}

pub struct Probe<'a> {
    pub subject: &'a Subject,
    pub process: &'a mut Process,
    pub driver: Driver,
}

impl Probe<'_> {
    pub fn patience(&self) -> Duration {
        self.subject.config.startup_time()
    }

    pub fn script(&self, position: &dyn Referee) -> Script {
        Script::of(position, self.driver.dialect())
    }

    pub fn new_game(&mut self, limit: Limit) -> Result<(), Finding> {
        let ready = self.driver.new_game(self.process, Some(&*self.subject.game), limit);
        ready.map_err(expecting("readiness for a new game"))
    }

    pub fn search(
        &mut self,
        position: &dyn Referee,
        limits: Limits,
        allowed: Duration,
    ) -> Result<Thought, Fault> {
        let (script, mover) = (&self.script(position), position.mover());
        let turn =
            Turn { script, referee: Some(position), mover, limits, allowed, must_capture: false };
        self.driver.search(self.process, &turn, &mut Unwatched)
    }

    /// A legal move within `allowed`; none for a resignation.
    pub fn legal_move(
        &mut self,
        position: &dyn Referee,
        limits: Limits,
        allowed: Duration,
    ) -> Result<Option<Move>, Finding> {
        let expected = format!("a move within {} ms", allowed.as_millis());
        let thought = self.search(position, limits, allowed).map_err(expecting(expected))?;
        if thought.is_resignation() {
            return Ok(None);
        }
        self.legal(position, &thought.text).map(Some)
    }

    pub fn legal(&self, position: &dyn Referee, text: &str) -> Result<Move, Finding> {
        position.parse_move(text).map_err(|error| {
            broken(format!("one of {}", self.listed(position)), format!("answered with an {error}"))
        })
    }

    /// Checks an engine's list of the legal moves against ours.
    pub fn compare_moves(&self, position: &dyn Referee, list: &str) -> Result<(), Finding> {
        let read = match self.driver {
            Driver::Gtp(_) => gtp::parse_move,
            _ => Referee::parse_move,
        };
        let disagreement =
            |problem| broken(format!("the moves {}", self.listed(position)), problem);
        let theirs: Result<HashSet<_>, _> =
            list.split_whitespace().map(|text| read(position, text)).collect();
        let theirs = theirs.map_err(|error| disagreement(format!("lists an {error}")))?;
        match position.legal_moves().iter().find(|steps| !theirs.contains(*steps)) {
            Some(steps) => {
                let text = position.move_text(steps, self.driver.dialect());
                Err(disagreement(format!("leaves out the legal move {text}")))
            }
            None => Ok(()),
        }
    }

    fn listed(&self, position: &dyn Referee) -> String {
        const SHOWN_MOVES: usize = 12;
        match position.legal_texts(self.driver.dialect()) {
            texts if texts.is_empty() => "(none)".to_owned(),
            texts if texts.len() <= SHOWN_MOVES => texts.join(" "),
            texts => {
                format!("{} and {} more", texts[..SHOWN_MOVES].join(" "), texts.len() - SHOWN_MOVES)
            }
        }
    }
}
