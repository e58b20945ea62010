//! Hosting a GTP engine.

use std::fmt::Display;
use std::mem;
use std::time::Duration;

use ludus::error::Quoted;
use ludus::game::Side;
use ludus::games::go::{self, Go};
use ludus::notation::{Dialect, GameInfo};
use ludus::protocol::MAX_LINE_BYTES;
use ludus::protocol::gtp::{self, Request, ResponseReader, colour_name, move_dialect};
use ludus::referee::Referee;

use super::{MoveNote, Thought, Turn, Unwatched, Watcher};
use crate::player::fault::Fault;
use crate::player::process::Process;
use crate::player::script::Script;
use crate::player::{EngineConfig, Limit};

const CLEANUP: &str = "kgs-genmove_cleanup";
/// The command by which our own engines take any option.
const OPTION: &str = "ludus-option";

pub struct GtpDriver {
    game: &'static GameInfo,
    pub name: String,
    pub dialect: Dialect,
    /// Whether cells are GTP's vertices, as they are unless a notation is configured.
    uses_vertices: bool,
    /// The answer to `list_commands`.
    commands: String,
    patience: Duration,
    /// Requests that await their responses, each with whether the engine may refuse it.
    pending: Vec<(Request, bool)>,
    /// How many of the game's moves the engine has on its board.
    known_moves: usize,
}

impl GtpDriver {
    /// A fixed time as GTP can state it, in whole seconds.
    pub fn statable(time: Duration) -> Duration {
        Duration::from_secs((time.as_millis() as u64).div_ceil(1000).max(1))
    }

    pub fn greet(
        process: &mut Process,
        config: &EngineConfig,
        game: &dyn Referee,
    ) -> Result<GtpDriver, Fault> {
        let mut driver = GtpDriver {
            game: game.info(),
            name: String::new(),
            dialect: config.notation.map_or(move_dialect(game.info()), |notation| notation.0),
            uses_vertices: config.notation.is_none() && gtp::is_one_click(game.info()),
            commands: String::new(),
            patience: config.startup_time(),
            pending: Vec::new(),
            known_moves: 0,
        };
        driver.name = driver.call(process, "name", &[])?.unwrap_or_default();
        driver.commands = driver.call(process, "list_commands", &[])?.unwrap_or_default();
        driver.set_rules(process, game);
        for (name, value) in &config.options {
            driver.set_option(process, name, &value.0);
        }
        driver.settle(process)?;
        Ok(driver)
    }

    fn set_rules(&mut self, process: &mut Process, game: &dyn Referee) {
        if self.game.id == "amazons" && self.knows("set_game") {
            self.require(process, "set_game", &[&self.game.title]);
        }
        for (option, value) in game.options().iter() {
            match (self.game.id, option.name) {
                ("go" | "amazons", "Size") => self.require(process, "boardsize", &[&value]),
                ("go", "Komi") => self.require(process, "komi", &[&value]),
                ("go", "Rules") => {
                    self.offer(process, "kgs-rules", &[&value.replace("new-", "new_")]);
                }
                _ if value == option.default => {}
                _ if self.knows(OPTION) => self.set_option(process, option.name, value),
                _ => log::warn!("GTP cannot set {}: set it in the engine's command", option.name),
            }
        }
    }

    /// Queues an option as a command of its own, unless the engine is one of ours.
    pub fn set_option(&mut self, process: &mut Process, name: &str, value: &str) {
        if self.knows(OPTION) && !self.knows(name) {
            self.require(process, OPTION, &[&name, &value]);
        } else {
            self.require(process, name, &[&value]);
        }
    }

    pub fn has_levels(&self) -> bool {
        self.knows("level") || self.knows(OPTION)
    }

    /// Writes a move that is in the engine's dialect as GTP does.
    pub fn spell(&self, text: &str) -> String {
        if self.uses_vertices {
            text.to_ascii_uppercase().replace('I', "J")
        } else {
            text.to_owned()
        }
    }

    pub fn knows(&self, command: &str) -> bool {
        self.commands.split_whitespace().any(|known| known == command)
    }

    fn queue(&mut self, process: &mut Process, request: Request, may_refuse: bool) {
        process.send(&request);
        self.pending.push((request, may_refuse));
    }

    /// Queues a request that must succeed.
    fn require(&mut self, process: &mut Process, name: &str, arguments: &[&dyn Display]) {
        self.queue(process, Request::new(name, arguments), false);
    }

    /// Queues a request if the engine lists its command, and lets it fail.
    fn offer(&mut self, process: &mut Process, name: &str, arguments: &[&dyn Display]) {
        if self.knows(name) {
            self.queue(process, Request::new(name, arguments), true);
        }
    }

    /// Sends the queued requests and one more, whose failure is given as its text.
    pub fn call(
        &mut self,
        process: &mut Process,
        name: &str,
        arguments: &[&dyn Display],
    ) -> Result<Result<String, String>, Fault> {
        self.queue(process, Request::new(name, arguments), true);
        self.exchange(process, "response", self.patience, &mut Unwatched)
    }

    /// Sends the queued requests, and awaits their responses.
    pub fn settle(&mut self, process: &mut Process) -> Result<(), Fault> {
        self.exchange(process, "response", self.patience, &mut Unwatched).map(drop)
    }

    /// Sends the queued requests in one write, and gives the last response.
    fn exchange(
        &mut self,
        process: &mut Process,
        awaited: &'static str,
        allowed: Duration,
        watcher: &mut dyn Watcher,
    ) -> Result<Result<String, String>, Fault> {
        process.ask();
        let (mut reader, mut last) = (ResponseReader::default(), Ok(String::new()));
        for (request, may_refuse) in mem::take(&mut self.pending) {
            last = loop {
                if let Some(response) = process.step(awaited, allowed, |line| reader.push(line))? {
                    break response.result;
                }
                if reader.pending_bytes() > MAX_LINE_BYTES {
                    return Err(Fault::Overlong);
                }
                // GTP has no way to stop a search.
                watcher.wants_stop(process.elapsed());
            };
            if let (Err(text), false) = (&last, may_refuse) {
                return Err(Fault::Refused(format!("'{request}': {}", Quoted::from(&**text))));
            }
        }
        Ok(last)
    }

    /// Empties the board, and sets up the position that `game` began from.
    pub fn new_game(
        &mut self,
        process: &mut Process,
        game: &dyn Referee,
        limit: Limit,
    ) -> Result<(), Fault> {
        self.known_moves = 0;
        self.require(process, "clear_board", &[]);
        if game.start_text(self.dialect).is_some() {
            let record = game.record::<Go>();
            let record =
                record.ok_or(Fault::Unsupported("be given a position in GTP, except in Go"))?;
            for side in Side::BOTH {
                let stones = go::vertex_list(record.positions()[0].stones(side));
                for vertex in stones.split_whitespace() {
                    self.require(process, "play", &[&colour_name(self.game, side), &vertex]);
                }
            }
        }
        // GTP has no increment. It shows in the `time_left` before each move.
        let seconds = |time| GtpDriver::statable(time).as_secs();
        match (limit.movetime.map(Duration::from_millis), limit.tc) {
            (Some(time), _) => self.offer(process, "time_settings", &[&0, &seconds(time), &1]),
            (None, Some(tc)) => self.offer(process, "time_settings", &[&seconds(tc.base), &0, &0]),
            (None, None) => {}
        }
        self.settle(process)
    }

    /// Queues the moves that the engine has not seen.
    pub fn catch_up(&mut self, process: &mut Process, script: &Script) {
        for (side, text) in script.moves_from(self.known_moves) {
            self.require(process, "play", &[&colour_name(self.game, side), &self.spell(text)]);
        }
        self.known_moves = script.len();
    }

    pub fn search(
        &mut self,
        process: &mut Process,
        turn: &Turn,
        watcher: &mut dyn Watcher,
    ) -> Result<Thought, Fault> {
        self.catch_up(process, turn.script);
        let colour = colour_name(self.game, turn.mover);
        if let (Some(left), None) = (turn.limits.time[turn.mover as usize], turn.limits.move_time) {
            self.offer(process, "time_left", &[&colour, &left.as_secs(), &0]);
        }
        let command = if turn.must_capture && self.knows(CLEANUP) { CLEANUP } else { "genmove" };
        self.require(process, command, &[&colour]);
        let mut text = self.exchange(process, "move", turn.allowed, watcher)?.unwrap_or_default();
        if let Some(referee) = turn.referee.filter(|_| self.uses_vertices)
            && let Ok(steps) = gtp::parse_move(referee, &text)
        {
            text = referee.move_text(&steps, self.dialect);
        }
        self.known_moves += 1;
        let note = MoveNote { time: process.elapsed(), ..MoveNote::default() };
        Ok(Thought { text, guess: None, note })
    }
}
