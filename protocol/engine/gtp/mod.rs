//! The engine's side of GTP.

mod arguments;
mod clock;
mod common;
mod go;
mod gogui;
mod judge;

use std::borrow::Cow;

use super::Engine;
use super::input::{Input, Line};
use super::output::say;
use crate::game::Side;
use crate::limits::Limits;
use crate::protocol::gtp::{Request, Response, is_one_click};
use crate::search::Control;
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
    let mut session = Session { engine, clocks: [Clock::default(); 2], ponders_for: None };
    let mut next = Some(first);
    while let Some(line) = next {
        let text = line.as_deref().unwrap_or_else(|error| &error.beginning);
        if let Some(request) = Request::parse(text) {
            let result = match &line {
                // The bytes of a comment do not matter.
                Err(error) if !text.contains('#') => Err(error.to_string()),
                _ => session.answer(&request).map_err(Cow::into_owned),
            };
            say(Response { id: request.id, result });
            if request.name.eq_ignore_ascii_case("quit") {
                return;
            }
        }
        next = session.await_line(input);
    }
}

/// The commands of this engine's game. A game's own come first, and replace the common ones.
fn commands(engine: &Engine) -> impl Iterator<Item = &'static Command> {
    let own = match engine.referee.info() {
        game if game.id == "go" => go::COMMANDS,
        game if is_one_click(game) => gogui::COMMANDS,
        _ => &[],
    };
    own.iter().chain(common::COMMANDS)
}

fn find_command(engine: &Engine, name: &str) -> Option<&'static Command> {
    commands(engine).find(|(known, _)| known.eq_ignore_ascii_case(name))
}

struct Session<'a> {
    engine: &'a mut Engine,
    clocks: [Clock; 2],
    /// The side that the engine has just moved for.
    ponders_for: Option<Side>,
}

impl Session<'_> {
    fn answer(&mut self, request: &Request) -> Answer {
        let (_, obey) = find_command(self.engine, &request.name).ok_or("unknown command")?;
        let answer =
            obey(self, &mut Arguments::new(&request.arguments, self.engine.referee.info()));
        // GTP has no `isready`, but only a command that is off the clock can change the rules.
        if let Err(error) = self.engine.prepare() {
            super::solve::warn(format_args!("warning: {error}"));
        }
        answer
    }

    /// GTP has no command for pondering, so the engine thinks after its move until the next line.
    fn await_line(&mut self, input: &Input) -> Option<Line> {
        let may_ponder = self.engine.ponders() && self.engine.referee.outcome().is_none();
        let Some(side) = self.ponders_for.take().filter(|_| may_ponder) else {
            return input.recv().ok();
        };
        let (control, mut line) =
            (Control::new(Limits { infinite: true, ..Limits::default() }), None);
        judge::with_search_komi(self.engine, side, |engine| {
            engine.search_while(
                &control,
                |_, _| {},
                |_, _| {
                    line = input.recv().ok();
                    control.stop();
                },
            )
        });
        line
    }
}
