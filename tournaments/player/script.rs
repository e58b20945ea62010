//! A game so far, written for one engine.

use ludus::game::Side;
use ludus::notation::Dialect;
use ludus::protocol::ugi::Command;
use ludus::referee::Referee;

/// A start and moves in one dialect. It grows a move at a time, so no ply rewrites the game.
#[derive(Clone, Debug)]
pub struct Script {
    /// The first position, unless that is the standard start.
    pub start: Option<String>,
    list: String,
    separator: &'static str,
    /// Who made each move, and where its text begins and ends in `list`.
    spans: Vec<(Side, usize, usize)>,
}

impl Script {
    pub fn new(start: Option<String>, separator: &'static str) -> Script {
        Script { start, list: String::new(), separator, spans: Vec::new() }
    }

    pub fn of(referee: &dyn Referee, dialect: Dialect) -> Script {
        let separator = referee.info().move_separator(dialect);
        let mut script = Script::new(referee.start_text(dialect), separator);
        for index in 0..referee.move_count() {
            let (side, text) = referee.played(index, dialect);
            script.push(side, &text);
        }
        script
    }

    pub fn push(&mut self, side: Side, text: &str) {
        if !self.list.is_empty() {
            self.list.push_str(self.separator);
        }
        self.spans.push((side, self.list.len(), self.list.len() + text.len()));
        self.list.push_str(text);
    }

    pub fn len(&self) -> usize {
        self.spans.len()
    }

    /// The moves from this index on.
    pub fn moves_from(&self, first: usize) -> impl Iterator<Item = (Side, &str)> {
        self.spans.iter().skip(first).map(|&(side, start, end)| (side, &self.list[start..end]))
    }

    pub fn position_command(&self) -> Command<'_> {
        Command::Position { start: self.start.as_deref(), moves: &self.list }
    }
}
