//! A game as the page and the server exchange it: rules, a start and moves, all as text.

use std::collections::BTreeMap;

use anyhow::{Context, Result, ensure};
use ludus::game::Side;
use ludus::games::{self, go::Go};
use ludus::notation::{Dialect, Notation};
use ludus::records::MAX_MOVES;
use ludus::referee::Referee;
use serde::{Deserialize, Serialize};

use super::frame::{Choices, Frame, dead_stones};

/// Stands before a move by the side that has just moved, as Go records may have.
const OUT_OF_TURN: &str = "again ";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Line {
    pub game: String,
    pub options: BTreeMap<String, String>,
    pub start: Option<String>,
    /// Go's handicap stones, as a way to ask for a start.
    #[serde(skip_serializing)]
    pub handicap: u32,
    pub moves: Vec<String>,
    /// Stones of a finished game of Go. Each turns its chain from alive to dead, or back.
    pub dead: Vec<String>,
}

/// A line with all that the page needs to show it.
#[derive(Serialize)]
pub struct Replay {
    line: Line,
    /// The start, and the position after each move.
    frames: Vec<Frame>,
    /// The moves in the last position.
    choices: Choices,
}

impl Line {
    /// The game that a referee holds.
    pub fn of(referee: &dyn Referee) -> Line {
        let alternates = referee.record::<Go>().is_some();
        let mut last_mover = None;
        let text = |index| {
            let (side, text) = referee.played(index, Dialect::Standard);
            let is_again = last_mover.replace(side) == Some(side);
            if alternates && is_again { format!("{OUT_OF_TURN}{text}") } else { text }
        };
        let options = referee.options().iter();
        Line {
            game: referee.info().id.to_owned(),
            options: options.map(|(spec, value)| (spec.name.into(), value.into())).collect(),
            start: referee.start_text(Dialect::Standard),
            moves: (0..referee.move_count()).map(text).collect(),
            ..Line::default()
        }
    }

    /// A referee at the end of the line.
    pub fn referee(&self) -> Result<Box<dyn Referee>> {
        self.play_through(|_| {})
    }

    pub fn frames(&self) -> Result<Vec<Frame>> {
        Ok(self.replay()?.frames)
    }

    pub fn replay(&self) -> Result<Replay> {
        let mut frames = Vec::new();
        let referee = self.play_through(|referee| frames.push(Frame::of(referee, &[])))?;
        frames[self.moves.len()] = Frame::of(&*referee, &self.dead);
        let line = Line { dead: dead_stones(&*referee, &self.dead), ..Line::of(&*referee) };
        Ok(Replay { line, frames, choices: Choices::of(&*referee) })
    }

    fn play_through(&self, mut visit: impl FnMut(&dyn Referee)) -> Result<Box<dyn Referee>> {
        let length = self.moves.len().max(self.dead.len());
        ensure!(length <= MAX_MOVES, "the game is over the limit of {MAX_MOVES} moves");
        let mut referee = self.start()?;
        visit(&*referee);
        for text in &self.moves {
            if text.starts_with(OUT_OF_TURN) {
                let other: Side = !referee.mover();
                ensure!(referee.set_mover(other), "this game has no moves out of turn");
            }
            referee.replay_text(text.trim_start_matches(OUT_OF_TURN))?;
            visit(&*referee);
        }
        Ok(referee)
    }

    fn start(&self) -> Result<Box<dyn Referee>> {
        let mut referee = games::find(&self.game)?;
        for (name, value) in &self.options {
            referee.set_option(name, value)?;
        }
        if let Some(start) = &self.start {
            referee.set_position(start)?;
        } else if self.handicap > 0 {
            let go = referee.record::<Go>().context("only Go has handicap stones")?.game();
            let board = go.fixed_handicap(self.handicap).and_then(|at| go.handicap_start(at));
            let board = board.with_context(|| {
                format!("this board takes at most {} handicap stones", go.max_fixed_handicap())
            })?;
            referee.set_position(&go.position_text(&board, Dialect::Standard))?;
        }
        Ok(referee)
    }
}
