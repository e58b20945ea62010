//! The engine's side of GTP.

mod analysis;
mod arguments;
mod clock;
mod common;
mod go;
mod gogui;
mod judge;

use std::borrow::Cow;

use super::Engine;
use super::input::{self, Input, Line};
use super::output::say;
use crate::games::go::Judgement;
use crate::limits::Limits;
use crate::protocol::gtp::{Request, Response, is_one_click};
use crate::referee::Referee;
use crate::search::{Control, Watch};
use arguments::Arguments;
use clock::Clock;

/// The text of a failure.
type Failure = Cow<'static, str>;
type Answer = Result<String, Failure>;
type Command = (&'static str, fn(&mut Session, &mut Arguments) -> Answer);

/// Whether `line`, as the first command, chooses GTP. It is no UGI or UCI command, or it is `quit`.
pub fn claims(engine: &Engine, line: &str) -> bool {
    // Only GTP has comments, ids, and extensions with names like `kata-set-rules`.
    Request::parse(line).is_none_or(|Request { id, name, .. }| {
        id.is_some() || name.contains(['-', '_']) || find_command(engine, &name).is_some()
    })
}

/// Answers `first`, and then the rest of the input.
pub fn serve(engine: &mut Engine, first: Line, input: &Input) {
    let mut session = Session {
        engine,
        input,
        next_line: None,
        clocks: [Clock::default(); 2],
        id: None,
        is_streaming: false,
        has_just_moved: false,
        final_count: None,
    };
    let mut next = Some(first);
    while let Some(line) = next {
        let text = line.as_deref().unwrap_or_else(|error| &error.beginning);
        if let Some(request) = Request::parse(text) {
            let result = match &line {
                // The bytes of a comment do not matter.
                Err(error) if !text.contains('#') => Err(error.to_string()),
                _ => session.answer(&request).map_err(Cow::into_owned),
            };
            match result {
                Ok(ending) if std::mem::take(&mut session.is_streaming) => say(ending),
                result => say(Response { id: request.id, result }),
            }
            if request.name.eq_ignore_ascii_case("quit") {
                return;
            }
        }
        next = session.next_line.take().or_else(|| session.await_line());
    }
}

/// The commands of this engine's game. A game's own come first, and replace the common ones.
fn commands(engine: &Engine) -> impl Iterator<Item = &'static Command> {
    let own: &[&[Command]] = match engine.referee.info() {
        game if game.id == "go" => &[go::COMMANDS, analysis::COMMANDS],
        game if is_one_click(game) => &[gogui::COMMANDS],
        _ => &[],
    };
    own.iter().copied().flatten().chain(common::COMMANDS)
}

fn find_command(engine: &Engine, name: &str) -> Option<&'static Command> {
    commands(engine).find(|(known, _)| known.eq_ignore_ascii_case(name))
}

struct Session<'a> {
    engine: &'a mut Engine,
    input: &'a Input,
    /// The line that ended an analysis.
    next_line: Option<Line>,
    clocks: [Clock; 2],
    /// That of the present request.
    id: Option<u32>,
    /// The response has begun, and the answer is its last lines.
    is_streaming: bool,
    has_just_moved: bool,
    /// Kept from one `final_` command to the next, so that their answers agree.
    final_count: Option<Judgement>,
}

impl Session<'_> {
    /// Begins a success that goes on line by line.
    fn begin_response(&mut self) {
        say(format_args!("={}", self.id.map(|id| id.to_string()).unwrap_or_default()));
        self.is_streaming = true;
    }

    fn answer(&mut self, request: &Request) -> Answer {
        let (name, obey) = find_command(self.engine, &request.name).ok_or("unknown command")?;
        self.id = request.id;
        self.final_count.take_if(|_| !name.starts_with("final_"));
        let answer =
            obey(self, &mut Arguments::new(&request.arguments, self.engine.referee.info()));
        // GTP has no `isready`, but only a command that is off the clock can change the rules.
        if let Err(error) = self.engine.prepare() {
            super::solve::warn(format_args!("warning: {error}"));
        }
        answer
    }

    /// GTP has no command for pondering, so the engine thinks after its move until the next line.
    fn await_line(&mut self) -> Option<Line> {
        let may_ponder = self.engine.ponders() && self.engine.referee.outcome().is_none();
        if !(std::mem::take(&mut self.has_just_moved) && may_ponder) {
            return input::next(self.input);
        }
        self.think_until_line(judge::by_agreement(self.engine.referee.clone()), None, input::next)
    }

    /// Searches `game` until `read` has a line, and gives that.
    fn think_until_line(
        &mut self,
        game: Box<dyn Referee>,
        watch: Option<Watch>,
        read: fn(&Input) -> Option<Line>,
    ) -> Option<Line> {
        let (mut control, mut line) =
            (Control::new(Limits { infinite: true, ..Limits::default() }), None);
        if let Some(watch) = watch {
            control = control.watched(watch);
        }
        let mut listen = || {
            line = read(self.input);
            control.stop();
        };
        common::supposing(self.engine, game, |engine| {
            engine.search_while(&control, |_, _| {}, |_, _| listen())
        });
        line
    }
}
