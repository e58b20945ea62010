//! What a host says to an engine.

use std::fmt::{self, Display};
use std::time::Duration;

use thiserror::Error;

use super::Family;
use crate::error::Quoted;
use crate::limits::Limits;
use crate::protocol::{split_at_word, split_word};

/// A question about the present position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Query {
    /// Whether p1 is to move.
    P1Turn,
    /// Whether the game has ended.
    GameOver,
    /// `p1win`, `p2win`, `draw` or `none`.
    Result,
    /// The legal moves.
    Moves,
    /// The position as text.
    Fen,
}

impl Query {
    const ALL: [Query; 5] =
        [Query::P1Turn, Query::GameOver, Query::Result, Query::Moves, Query::Fen];

    fn name(self) -> &'static str {
        ["p1turn", "gameover", "result", "moves", "fen"][self as usize]
    }
}

/// One line from a host.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command<'a> {
    /// `ugi` or `uci`.
    Hello(Family),
    /// `isready`.
    IsReady,
    /// `setoption`; a button has an empty value.
    SetOption {
        /// The option's name.
        name: &'a str,
        /// Its new value.
        value: &'a str,
    },
    /// `uginewgame` or `ucinewgame`.
    NewGame,
    /// `position`.
    Position {
        /// The text after `fen`, or none for `startpos`.
        start: Option<&'a str>,
        /// The list after `moves`, which may be empty.
        moves: &'a str,
    },
    /// `go`.
    Go(Limits),
    /// `stop`.
    Stop,
    /// `ponderhit`.
    PonderHit,
    /// `query`.
    Query(Query),
    /// `d`, which draws the board.
    Draw,
    /// `debug`.
    Debug(bool),
    /// `quit`.
    Quit,
}

/// Why a line is no command.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum CommandError {
    /// The first word is not a command.
    #[error("unknown command {0}")]
    Unknown(Quoted),
    /// A `position` has neither `startpos` nor `fen`.
    #[error("bad position {0}: expected startpos or fen TEXT, then moves if there are any")]
    Position(Quoted),
    /// Another command has the wrong words after it.
    #[error("bad arguments {0}: expected {1}")]
    Arguments(Quoted, &'static str),
    /// A `go` has a word that is not a limit.
    #[error("unknown limit {0}")]
    UnknownLimit(Quoted),
    /// A limit's value is missing or out of range.
    #[error("bad number {1} for {0}")]
    Number(String, Quoted),
}

impl<'a> Command<'a> {
    /// Reads a line of either family. Keywords may be in any letter case.
    pub fn parse(line: &'a str) -> Result<Command<'a>, CommandError> {
        let (word, rest) = split_word(line);
        let expected = |usage| CommandError::Arguments(rest.into(), usage);
        Ok(match word.to_ascii_lowercase().as_str() {
            "ugi" => Command::Hello(Family::Ugi),
            "uci" => Command::Hello(Family::Uci),
            "isready" => Command::IsReady,
            "setoption" => {
                let Some(("", rest)) = split_at_word(rest, "name") else {
                    return Err(expected("setoption name NAME value VALUE"));
                };
                let (name, value) = split_at_word(rest, "value").unwrap_or((rest, ""));
                Command::SetOption { name, value }
            }
            "uginewgame" | "ucinewgame" => Command::NewGame,
            "position" => {
                let (start, moves) = split_at_word(rest, "moves").unwrap_or((rest, ""));
                let start = match split_at_word(start, "fen") {
                    Some(("", text)) => Some(text),
                    _ if start.eq_ignore_ascii_case("startpos") => None,
                    _ => return Err(CommandError::Position(rest.into())),
                };
                Command::Position { start, moves }
            }
            "go" => Command::Go(parse_limits(rest)?),
            "stop" => Command::Stop,
            "ponderhit" => Command::PonderHit,
            "query" => Command::Query(
                Query::ALL
                    .into_iter()
                    .find(|query| query.name().eq_ignore_ascii_case(rest))
                    .ok_or_else(|| expected("query p1turn, gameover, result, moves or fen"))?,
            ),
            "d" => Command::Draw,
            "debug" => Command::Debug(!rest.eq_ignore_ascii_case("off")),
            "quit" => Command::Quit,
            _ => return Err(CommandError::Unknown(word.into())),
        })
    }

    /// The line, without its end, in the words of `family`.
    pub fn display(self, family: Family) -> impl Display + 'a {
        Spoken(self, family)
    }
}

fn parse_limits(text: &str) -> Result<Limits, CommandError> {
    /// Ten years: longer than any game, and short enough for any arithmetic on it.
    const MAX_MILLISECONDS: i64 = 10 * 365 * 24 * 3600 * 1000;
    let mut limits = Limits::default();
    let mut words = text.split_whitespace();
    while let Some(word) = words.next() {
        let name = word.to_ascii_lowercase();
        let mut number = |least: i64| {
            let value = words.next().unwrap_or_default();
            let number = value.parse::<i64>().ok().filter(|&number| number >= least);
            number.ok_or_else(|| CommandError::Number(name.clone(), value.into()))
        };
        let time = |ms: i64| Some(Duration::from_millis(ms.clamp(0, MAX_MILLISECONDS) as u64));
        let count = |number: i64| u32::try_from(number).unwrap_or(u32::MAX);
        match name.as_str() {
            // Hosts that allow a margin send a clock that has run below zero.
            "p1time" | "wtime" => limits.time[0] = time(number(i64::MIN)?),
            "p2time" | "btime" => limits.time[1] = time(number(i64::MIN)?),
            "p1inc" | "winc" => limits.increment[0] = time(number(0)?),
            "p2inc" | "binc" => limits.increment[1] = time(number(0)?),
            "movestogo" => limits.moves_to_go = Some(count(number(0)?)).filter(|&moves| moves > 0),
            "movetime" => limits.move_time = time(number(0)?),
            "depth" => limits.depth = Some(count(number(0)?)),
            "nodes" => limits.nodes = Some(number(0)? as u64),
            "infinite" => limits.infinite = true,
            "ponder" => limits.ponder = true,
            _ => return Err(CommandError::UnknownLimit(word.into())),
        }
    }
    Ok(limits)
}

struct Spoken<'a>(Command<'a>, Family);

impl Display for Spoken<'_> {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.0 {
            Command::Hello(family) => out.write_str(family.name()),
            Command::IsReady => out.write_str("isready"),
            Command::SetOption { name, value: "" } => write!(out, "setoption name {name}"),
            Command::SetOption { name, value } => {
                write!(out, "setoption name {name} value {value}")
            }
            Command::NewGame => write!(out, "{}newgame", self.1.name()),
            Command::Position { start, moves } => {
                match start {
                    None => out.write_str("position startpos")?,
                    Some(text) => write!(out, "position fen {text}")?,
                }
                if moves.is_empty() { Ok(()) } else { write!(out, " moves {moves}") }
            }
            Command::Go(limits) => write_limits(out, &limits, self.1),
            Command::Stop => out.write_str("stop"),
            Command::PonderHit => out.write_str("ponderhit"),
            Command::Query(query) => write!(out, "query {}", query.name()),
            Command::Draw => out.write_str("d"),
            Command::Debug(on) => out.write_str(if on { "debug on" } else { "debug off" }),
            Command::Quit => out.write_str("quit"),
        }
    }
}

fn write_limits(out: &mut fmt::Formatter<'_>, limits: &Limits, family: Family) -> fmt::Result {
    let clock_words = match family {
        Family::Ugi => ["p1time", "p2time", "p1inc", "p2inc"],
        Family::Uci => ["wtime", "btime", "winc", "binc"],
    };
    let milliseconds = |time: Option<Duration>| time.map(|time| time.as_millis() as u64);
    let clocks = limits.time.into_iter().chain(limits.increment).map(milliseconds);
    let others = [
        ("movestogo", limits.moves_to_go.map(u64::from)),
        ("movetime", milliseconds(limits.move_time)),
        ("depth", limits.depth.map(u64::from)),
        ("nodes", limits.nodes),
    ];
    out.write_str(if limits.ponder { "go ponder" } else { "go" })?;
    for (word, number) in clock_words.into_iter().zip(clocks).chain(others) {
        if let Some(number) = number {
            write!(out, " {word} {number}")?;
        }
    }
    if limits.infinite { out.write_str(" infinite") } else { Ok(()) }
}
