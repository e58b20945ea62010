//! The engine's side of UGI and UCI.

use std::collections::VecDeque;
use std::error::Error;
use std::fmt::Display;
use std::sync::Arc;
use std::time::Duration;

use crossbeam_channel::{Receiver, never, select_biased};

use super::Engine;
use super::input::{self, Input, Line};
use super::output::{flush, hold, say};
use crate::game::{Outcome, Side};
use crate::games::go::Go;
use crate::limits::Limits;
use crate::notation::Dialect;
use crate::options::{OptionKind, OptionSpec, Options};
use crate::protocol::ugi::{
    Command, CommandError, Family, Info, NO_MOVE, OptionLine, Query, Reply,
};
use crate::referee::Referee;
use crate::search::{Control, Report, Survey, Watch};

const VARIANT_OPTION: &str = "UCI_Variant";

/// Answers `first`, and then the rest of the input.
pub fn serve(engine: &mut Engine, first: Line, input: &Input) {
    let mut session = Session {
        engine,
        input,
        backlog: VecDeque::from([first]),
        dialect: Dialect::Standard,
        is_position_rejected: false,
    };
    while let Some(line) = session.backlog.pop_front().or_else(|| input::next(input)) {
        match line.as_deref().map(Command::parse) {
            Ok(Ok(Command::Quit)) => break,
            Ok(Ok(command)) => session.obey(command).unwrap_or_else(complain),
            Ok(Err(error)) => {
                session.is_position_rejected |= matches!(error, CommandError::Position(_));
                complain(error);
            }
            Err(error) => {
                session.is_position_rejected |= error.beginning.starts_with("position");
                complain(error);
            }
        }
    }
}

/// Tells the host what was wrong with a line.
pub fn complain(error: impl Display) {
    say(Info { string: Some(&format!("error {error}")), ..Info::default() });
}

struct Session<'a> {
    engine: &'a mut Engine,
    input: &'a Input,
    /// Lines that came during a search, and had to wait for its end.
    backlog: VecDeque<Line>,
    dialect: Dialect,
    is_position_rejected: bool,
}

impl Session<'_> {
    fn obey(&mut self, command: Command) -> Result<(), Box<dyn Error>> {
        if matches!(command, Command::IsReady | Command::Go(_))
            && let Err(error) = self.engine.prepare()
        {
            // This is no `error`, which hosts take for a refused option.
            say(Info { string: Some(&format!("warning: {error}")), ..Info::default() });
        }
        match command {
            Command::Hello(family) => self.introduce(family),
            Command::SetOption { name, value } => self.set_option(name, value)?,
            Command::NewGame => {
                self.engine.new_game();
                self.is_position_rejected = false;
            }
            Command::Position { start, moves } => {
                self.is_position_rejected = true;
                self.set_position(start, moves)?;
                self.is_position_rejected = false;
            }
            Command::Go(limits) => self.go(limits),
            _ => answer(command, self.engine.referee.as_ref(), self.dialect),
        }
        Ok(())
    }

    /// The option by which Cute Chess selects its rules for this game, and its notation.
    fn variant_option(&self) -> Option<OptionSpec> {
        let variant = self.engine.referee.info().uci_variant.as_ref()?;
        Some(OptionSpec::new(
            VARIANT_OPTION,
            OptionKind::Combo(std::slice::from_ref(variant)),
            variant,
        ))
    }

    fn introduce(&mut self, family: Family) {
        let is_mancala = self.engine.referee.grid().is_none();
        let joins = family == Family::Uci && is_mancala;
        self.dialect = if joins { Dialect::Joined } else { Dialect::Standard };
        hold(Reply::Name(&self.engine.name()));
        hold(Reply::Author("the Ludus developers"));
        let variant = self.variant_option().filter(|_| family == Family::Uci);
        for (spec, value) in
            self.engine.options().chain(variant.iter().map(|spec| (spec, spec.default)))
        {
            hold(Reply::Option(OptionLine {
                name: spec.name,
                definition: &OptionLine::define(spec, value),
            }));
        }
        say(Reply::HelloOk(family));
    }

    fn set_option(&mut self, name: &str, value: &str) -> Result<(), Box<dyn Error>> {
        match self.variant_option().filter(|_| name.eq_ignore_ascii_case(VARIANT_OPTION)) {
            Some(variant) => {
                Options::new(&[variant]).set(name, value)?;
                self.dialect = Dialect::Cutechess;
            }
            None => self.engine.set_option(name, value)?,
        }
        Ok(())
    }

    fn set_position(&mut self, start: Option<&str>, moves: &str) -> Result<(), Box<dyn Error>> {
        let mut referee = self.engine.referee.clone();
        match start {
            Some(text) => referee.set_position(text)?,
            None => referee.reset(),
        }
        referee.play_list(moves)?;
        self.engine.referee = referee;
        Ok(())
    }

    fn go(&mut self, limits: Limits) {
        let (mut control, dialect) = (Control::new(limits), self.dialect);
        if self.is_position_rejected {
            complain("no position to search: the last one was rejected");
        }
        if self.is_position_rejected || self.engine.referee.outcome().is_some() {
            return say(Reply::BestMove { best: NO_MOVE, ponder: None });
        }
        if let Some(record) = self.engine.referee.record().filter(|_| self.engine.shows_ownership())
        {
            control = control.watched(ownership_watch(*record.game()));
        }
        let shows_rank = self.engine.settings().multi_pv > 1;
        let listener =
            Listener { control: &control, input: self.input, backlog: &mut self.backlog, dialect };
        let choice = self.engine.search_while(
            &control,
            |referee, report| send_info(referee, report, control.elapsed(), dialect, shows_rank),
            |referee, ended| listener.listen(referee, ended),
        );
        // Some hosts hang on a `bestmove` of more than two words, so only those that ask get more.
        let reply = choice.reply.iter().flatten().filter(|_| self.engine.ponders());
        let steps: Vec<_> = choice.best.iter().chain(reply).copied().collect();
        let moves = self.engine.referee.line_texts(&steps, dialect);
        say(Reply::BestMove { best: &moves[0], ponder: moves.get(1).map(String::as_str) });
    }
}

/// Answers the commands that change nothing, and passes over the rest.
fn answer(command: Command, referee: &dyn Referee, dialect: Dialect) {
    match command {
        Command::IsReady => say(Reply::ReadyOk),
        Command::Query(query) => say(Reply::Response(&match query {
            Query::P1Turn => (referee.mover() == Side::P1).to_string(),
            Query::GameOver => referee.outcome().is_some().to_string(),
            Query::Result => referee.outcome().map_or("none", Outcome::name).to_owned(),
            Query::Moves => referee.legal_texts(dialect).join(" "),
            Query::Fen => referee.position_text(dialect),
        })),
        Command::Draw => {
            let position = referee.position_text(dialect);
            say(format_args!("{}\nPosition: {position}\n{}", referee.diagram(), referee.status()));
        }
        _ => {}
    }
}

fn ownership_watch(go: Go) -> Watch {
    let observer = Arc::new(move |survey: Survey| {
        let text = format!("ownership {}", go.ownership_text(&survey.ownership, Side::P1));
        say(Info { string: Some(&text), ..Info::default() });
    });
    Watch { interval: Duration::from_millis(250), observer, bans: Vec::new() }
}

fn send_info(
    referee: &dyn Referee,
    report: &Report,
    elapsed: Duration,
    dialect: Dialect,
    shows_rank: bool,
) {
    /// Nobody can read the first depths as they come, so they wait and go out together.
    const UNSEEN: Duration = Duration::from_millis(30);
    let pv = referee.line_texts(report.line, dialect).join(referee.info().move_separator(dialect));
    hold(Info {
        depth: Some(report.depth),
        multipv: shows_rank.then_some(report.rank as u32 + 1),
        score: Some(report.score.into()),
        nodes: Some(report.nodes),
        nps: Some(super::per_second(report.nodes, elapsed)),
        time: Some(elapsed.as_millis() as u64),
        pv: Some(&pv),
        string: None,
    });
    if elapsed > UNSEEN {
        flush();
    }
}

/// Reads the input during a search.
struct Listener<'a> {
    control: &'a Control,
    input: &'a Input,
    backlog: &'a mut VecDeque<Line>,
    dialect: Dialect,
}

impl Listener<'_> {
    /// Returns once the move may be given, or nothing more that the host says can concern it.
    fn listen(self, referee: &dyn Referee, ended: &Receiver<()>) {
        /// Far more than a host sends between two searches.
        const MAX_BACKLOG: usize = 16;
        let control = self.control;
        let (mut ended, never_again) = (ended, never());
        let mut has_ended = false;
        while !has_ended || control.awaits_host() {
            let line = select_biased! {
                recv(ended) -> _ => {
                    (has_ended, ended) = (true, &never_again);
                    if control.awaits_host() {
                        flush();
                    }
                    continue;
                }
                recv(self.input) -> line => line,
            };
            let Ok(line) = line else { break };
            if input::is_blank(&line) {
                continue;
            }
            // A script's answers come in the order of its commands, where a search ends by itself.
            let may_overtake = self.backlog.is_empty() || !control.is_bounded();
            match line.as_deref().map(Command::parse) {
                Ok(Ok(Command::Stop)) => return control.stop(),
                Ok(Ok(Command::Quit)) => {
                    self.backlog.push_back(line);
                    return control.stop();
                }
                Ok(Ok(Command::PonderHit)) => control.ponder_hit(),
                Ok(Ok(Command::IsReady)) if may_overtake => say(Reply::ReadyOk),
                Ok(Ok(command @ (Command::Query(_) | Command::Draw)))
                    if !control.is_bounded() && self.backlog.is_empty() =>
                {
                    answer(command, referee, self.dialect);
                }
                command => {
                    let is_next_search = matches!(command, Ok(Ok(Command::Go(_))));
                    self.backlog.push_back(line);
                    if is_next_search || self.backlog.len() >= MAX_BACKLOG {
                        break;
                    }
                }
            }
        }
        // Nothing more will be heard until the search ends, so one without a limit must end now.
        if !control.is_bounded() {
            control.stop();
        }
    }
}
