//! Hosting a bot written for `CodinGame`'s Ultimate Tic-Tac-Toe. A process plays one game.

use std::time::Duration;

use ludus::error::Quoted;
use ludus::notation::Dialect;
use ludus::protocol::codingame::{self, parse_move};
use ludus::referee::Referee;

use super::{MoveNote, Thought, Turn};
use crate::player::EngineConfig;
use crate::player::fault::Fault;
use crate::player::process::Process;

/// A bot may think for a second on its first turn.
const FIRST_TURN: Duration = Duration::from_secs(1);

pub struct CodinGameDriver {
    patience: Duration,
    /// How many of the game's moves the bot knows.
    known_moves: usize,
}

impl CodinGameDriver {
    pub fn new(config: &EngineConfig, game: &dyn Referee) -> Result<CodinGameDriver, Fault> {
        if game.info().id != "ultimate" {
            return Err(Fault::Unsupported("play any game but ultimate by CodinGame's protocol"));
        }
        Ok(CodinGameDriver { patience: config.startup_time(), known_moves: 0 })
    }

    /// With no handshake, only an answer to a turn shows that the bot runs at all.
    pub fn try_out(&self, process: &mut Process, game: &dyn Referee) -> Result<(), Fault> {
        exchange(process, None, &game.legal_texts(Dialect::Standard), self.patience).map(drop)
    }

    pub fn search(&mut self, process: &mut Process, turn: &Turn) -> Result<Thought, Fault> {
        let referee = turn.referee.filter(|_| turn.script.start.is_none());
        let referee =
            referee.ok_or(Fault::Unsupported("be given a position by CodinGame's protocol"))?;
        // The bot's start-up is part of its first turn, and is not charged.
        let mut grace = if self.known_moves == 0 { FIRST_TURN } else { Duration::ZERO };
        let mut last = None;
        for (side, text) in turn.script.moves_from(self.known_moves) {
            if side == turn.mover {
                self.force(process, last.take(), text)?;
                grace = Duration::ZERO;
            } else {
                last = Some(text);
            }
        }
        let legal = referee.legal_texts(Dialect::Standard);
        let line = exchange(process, last, &legal, turn.allowed + grace)?;
        self.known_moves = turn.script.len() + 1;
        let text = parse_move(&line).ok_or_else(|| {
            let line = Quoted::from(&*line);
            Fault::Illegal(format!("illegal move {line}: a move is a row and a column, 0 to 8"))
        })?;
        let note =
            MoveNote { time: process.elapsed().saturating_sub(grace), ..MoveNote::default() };
        Ok(Thought { text, guess: None, note })
    }

    /// Has the bot play a move of the opening, by offering no other.
    fn force(&self, process: &mut Process, last: Option<&str>, text: &str) -> Result<(), Fault> {
        let line = exchange(process, last, &[text.to_owned()], self.patience)?;
        if parse_move(&line).as_deref() == Some(text) {
            return Ok(());
        }
        Err(Fault::Unsupported(
            "play an opening, as it ignores the list of legal moves: \
             give an openings file with the one line 'startpos'",
        ))
    }
}

fn exchange(
    process: &mut Process,
    last: Option<&str>,
    legal: &[String],
    allowed: Duration,
) -> Result<String, Fault> {
    codingame::Turn { last, legal }.to_string().lines().for_each(|line| process.send(line));
    process.ask();
    process.expect("move", allowed, |line| (!line.is_empty()).then(|| line.to_owned()))
}
