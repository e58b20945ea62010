//! Hosting a UGI or UCI engine.

use std::time::Duration;

use ludus::error::Quoted;
use ludus::limits::Limits;
use ludus::notation::{Dialect, GameInfo};
use ludus::protocol::ugi::{Command, Family, Info, Reply};
use ludus::referee::Referee;

use super::{MoveNote, Thought, Turn, Watcher};
use crate::player::fault::Fault;
use crate::player::process::Process;
use crate::player::script::Script;
use crate::player::{EngineConfig, Rules};

const VARIANT: &str = "UCI_Variant";
/// Options that an engine advertises beyond this many are not remembered.
const MAX_OPTIONS: usize = 1000;
const MAX_OPTION_BYTES: usize = 16 << 10;
/// How long an engine has to answer `stop`.
const STOP_TIME: Duration = Duration::from_secs(5);

pub struct UgiDriver {
    family: Family,
    pub name: String,
    pub dialect: Dialect,
    /// The name and definition of each advertised option.
    options: Vec<(String, String)>,
    patience: Duration,
    pondering: Option<Pondering>,
}

/// A search on the opponent's time.
struct Pondering {
    guess: String,
    /// The place of that move in the game.
    index: usize,
    so_far: Thought,
    /// Whether `bestmove` has come already, as it should not have.
    is_answered: bool,
}

/// The complaint in an engine's `info string error ...`.
pub fn complaint<'a>(reply: &Reply<'a>) -> Option<&'a str> {
    match reply {
        Reply::Info(Info { string: Some(text), .. }) if text.starts_with("error") => Some(text),
        _ => None,
    }
}

/// Adds a line to what is known of a search, and gives something if it is the last.
fn follow(line: &str, thought: &mut Thought, mut on_info: impl FnMut(&Info)) -> Option<()> {
    match Reply::parse(line)? {
        Reply::BestMove { best, ponder } => {
            best.clone_into(&mut thought.text);
            thought.guess = ponder.map(str::to_owned);
            return Some(());
        }
        Reply::Info(info) => {
            if info.multipv.is_none_or(|rank| rank <= 1) {
                let MoveNote { score, depth, nodes, .. } = &mut thought.note;
                (*score, *depth) = (info.score.or(*score), info.depth.or(*depth));
                *nodes = info.nodes.or(*nodes);
            }
            on_info(&info);
        }
        _ => {}
    }
    None
}

impl UgiDriver {
    pub fn greet(
        process: &mut Process,
        family: Family,
        config: &EngineConfig,
        rules: &Rules,
        game: Option<&dyn Referee>,
    ) -> Result<UgiDriver, Fault> {
        let mut driver = UgiDriver {
            family,
            name: String::new(),
            dialect: Dialect::Standard,
            options: Vec::new(),
            patience: config.startup_time(),
            pondering: None,
        };
        driver.send(process, Command::Hello(family));
        process.ask();
        let awaited = if family == Family::Ugi { "ugiok" } else { "uciok" };
        process.expect(awaited, driver.patience, |line| driver.learn(line))?;
        driver.configure(process, config, rules, game.map(Referee::info));
        driver.confirm_options(process)?;
        Ok(driver)
    }

    /// Whether an answer to `query moves` at the start is one: an engine that does not know the
    /// query may respond with an excuse, or with nothing.
    pub fn is_move_list(answer: &str) -> bool {
        let answer = answer.to_ascii_lowercase();
        let excuses = ["unknown", "unsupported", "error", "none"];
        !answer.is_empty() && !excuses.iter().any(|excuse| answer.contains(excuse))
    }

    fn learn(&mut self, line: &str) -> Option<()> {
        match Reply::parse(line)? {
            Reply::Name(name) => name.clone_into(&mut self.name),
            Reply::Option(option)
                if self.options.len() < MAX_OPTIONS && line.len() < MAX_OPTION_BYTES =>
            {
                self.options.push((option.name.to_owned(), option.definition.to_owned()));
            }
            Reply::HelloOk(_) => return Some(()),
            _ => {}
        }
        None
    }

    fn configure(
        &mut self,
        process: &mut Process,
        config: &EngineConfig,
        rules: &Rules,
        game: Option<&GameInfo>,
    ) {
        for (name, value) in &rules.options {
            self.set_option(process, name, value);
        }
        if config.ponder && self.has_option("Ponder") {
            self.set_option(process, "Ponder", "true");
        }
        let game = game.filter(|_| self.family == Family::Uci);
        let mut variant = game.and_then(|game| self.advertised_variant(game));
        for (name, value) in &config.options {
            if name.eq_ignore_ascii_case(VARIANT) {
                variant = Some(&value.0);
            } else {
                self.set_option(process, name, &value.0);
            }
        }
        // Last, because another option may name the file that defines the variant.
        if let Some(variant) = variant {
            self.set_option(process, VARIANT, variant);
        }
        self.dialect = match (config.notation, variant, game) {
            (Some(notation), ..) => notation.0,
            (None, Some(_), _) => Dialect::Cutechess,
            (None, None, Some(game)) if game.id == "wari" => Dialect::Joined,
            _ => Dialect::Standard,
        };
    }

    fn advertised_variant(&self, game: &GameInfo) -> Option<&'static str> {
        let (_, definition) = self.find_option(VARIANT)?;
        let mut names = game.uci_variant.into_iter().chain([game.id]);
        names.find(|&name| definition.split_whitespace().any(|word| word == name))
    }

    /// The name and definition of an advertised option.
    pub fn find_option(&self, name: &str) -> Option<&(String, String)> {
        self.options.iter().find(|(known, _)| known.eq_ignore_ascii_case(name))
    }

    pub fn has_option(&self, name: &str) -> bool {
        self.find_option(name).is_some()
    }

    /// Queues `setoption`, with the engine's own spelling of the name.
    pub fn set_option(&self, process: &mut Process, name: &str, value: &str) {
        let name = self.find_option(name).map_or(name, |(known, _)| known);
        self.send(process, Command::SetOption { name, value });
    }

    pub fn confirm_options(&self, process: &mut Process) -> Result<(), Fault> {
        let mut refusal = None;
        self.synchronize(process, |reply| {
            refusal = refusal.take().or_else(|| complaint(reply).map(Quoted::from));
        })?;
        refusal.map_or(Ok(()), |text| Err(Fault::Refused(format!("an option: {text}"))))
    }

    pub fn send(&self, process: &mut Process, command: Command) {
        process.send(command.display(self.family));
    }

    /// Sends `isready` after whatever is queued, and hands on each reply before `readyok`.
    pub fn synchronize(
        &self,
        process: &mut Process,
        mut on_reply: impl FnMut(&Reply),
    ) -> Result<(), Fault> {
        self.send(process, Command::IsReady);
        process.ask();
        process.expect("readyok", self.patience, |line| {
            let reply = Reply::parse(line)?;
            on_reply(&reply);
            (reply == Reply::ReadyOk).then_some(())
        })
    }

    pub fn new_game(&mut self, process: &mut Process) -> Result<(), Fault> {
        self.send(process, Command::NewGame);
        self.synchronize(process, |_| {})
    }

    pub fn search(
        &mut self,
        process: &mut Process,
        turn: &Turn,
        watcher: &mut dyn Watcher,
    ) -> Result<Thought, Fault> {
        let hit = self.pondering.take_if(|pondering| {
            let mut since = turn.script.moves_from(pondering.index).map(|(_, text)| text);
            !pondering.is_answered
                && since.next() == Some(&pondering.guess)
                && since.next().is_none()
        });
        // The time that an engine takes to give up a wrong guess is its own.
        let wasted = self.stop_pondering(process, turn.allowed)?;
        let mut thought = if let Some(pondering) = hit {
            self.send(process, Command::PonderHit);
            pondering.so_far
        } else {
            let mut limits = turn.limits;
            let own_time = &mut limits.time[turn.mover as usize];
            *own_time = own_time.map(|time| time.saturating_sub(wasted));
            self.send(process, turn.script.position_command());
            self.send(process, Command::Go(limits));
            Thought::default()
        };
        process.ask();
        let (mut allowed, mut is_stopped) = (turn.allowed.saturating_sub(wasted), false);
        loop {
            let accept = |line: &str| follow(line, &mut thought, |info| watcher.on_info(info));
            if process.step("move", allowed, accept)?.is_some() {
                thought.note.time = wasted + process.elapsed();
                return Ok(thought);
            }
            if watcher.wants_stop(process.elapsed()) && !is_stopped {
                self.send(process, Command::Stop);
                (allowed, is_stopped) = (allowed.min(process.elapsed() + STOP_TIME), true);
            }
        }
    }

    /// Starts a search of the position at the end of `script`, whose last move is a guess.
    pub fn ponder(&mut self, process: &mut Process, script: &Script, limits: Limits) {
        let index = script.len() - 1;
        let guess = script.moves_from(index).map(|(_, text)| text).collect();
        self.send(process, script.position_command());
        self.send(process, Command::Go(Limits { ponder: true, ..limits }));
        process.ask();
        self.pondering =
            Some(Pondering { guess, index, so_far: Thought::default(), is_answered: false });
    }

    /// Ends any search on the opponent's time, and says how long that took.
    pub fn stop_pondering(
        &mut self,
        process: &mut Process,
        allowed: Duration,
    ) -> Result<Duration, Fault> {
        let Some(mut pondering) = self.pondering.take().filter(|search| !search.is_answered) else {
            return Ok(Duration::ZERO);
        };
        self.send(process, Command::Stop);
        process.ask();
        let accept = |line: &str| follow(line, &mut pondering.so_far, |_| {});
        process.expect("answer to stop", allowed.min(STOP_TIME), accept)?;
        Ok(process.elapsed())
    }

    /// Reads what the engine says while it is not its turn.
    pub fn drain(&mut self, process: &mut Process) {
        process.drain(|line| {
            let pondering = self.pondering.as_mut()?;
            pondering.is_answered |= follow(line, &mut pondering.so_far, |_| {}).is_some();
            None
        });
    }
}
