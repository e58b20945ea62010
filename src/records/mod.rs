//! Game records: SGF for Go and Amazons, OGN for Wari, and a PGN-style text for the rest.

mod pgn;
mod sgf;

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, Read};
use std::path::Path;

use encoding_rs::UTF_8;
use thiserror::Error;

use crate::game::Outcome;
use crate::games;
use crate::notation::GameInfo;
use crate::referee::Referee;

/// The longest text that is read, in bytes: some 10,000 games of Go.
pub const MAX_BYTES: usize = 16 << 20;
/// The most moves that one game may have.
pub const MAX_MOVES: usize = 10_000;

/// What a record says about a game besides its moves. Empty text means unknown.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Tags {
    /// The names of p1 and p2.
    pub players: [String; 2],
    /// The tournament or match.
    pub event: String,
    /// Where it was played.
    pub site: String,
    /// Its round.
    pub round: String,
    /// Its date, as `2026-12-25`.
    pub date: String,
    /// The result, which a resignation or a count with dead stones may have decided.
    pub outcome: Option<Outcome>,
    /// Why it ended: `rules`, `resignation`, `time`, `illegal-move`, `crash` or other words.
    pub reason: String,
    /// The winner's lead in points.
    pub margin: Option<f64>,
}

/// One game with its tags and comments.
#[derive(Clone)]
pub struct GameRecord {
    /// The rules, the start and the moves.
    pub referee: Box<dyn Referee>,
    /// The players, the result and the occasion.
    pub tags: Tags,
    /// Each comment, under the number of moves that come before it.
    pub comments: BTreeMap<usize, String>,
}

impl GameRecord {
    /// A record with the referee's result, and no other tags.
    pub fn new(referee: Box<dyn Referee>) -> GameRecord {
        let tags = Tags { outcome: referee.outcome(), ..Tags::default() };
        GameRecord { referee, tags, comments: BTreeMap::new() }
    }

    /// The record in its game's format. Several can be joined into one file.
    pub fn text(&self) -> String {
        match extension(self.referee.info()) {
            "sgf" => sgf::write(self),
            _ => pgn::write(self),
        }
    }

    fn add_comment(&mut self, text: &str) {
        let comment = self.comments.entry(self.referee.move_count()).or_default();
        if !comment.is_empty() {
            comment.push('\n');
        }
        comment.push_str(&text.replace("\r\n", "\n"));
    }
}

/// Why a record was refused.
#[derive(Debug, Error)]
pub enum RecordError {
    /// The file could not be read.
    #[error(transparent)]
    Io(#[from] io::Error),
    /// It is longer than [`MAX_BYTES`].
    #[error("the record is over the limit of {} MiB", MAX_BYTES >> 20)]
    TooLong,
    /// It holds nothing like a game.
    #[error("there is no game in SGF, OGN or PGN")]
    NoGame,
    /// One of its games is wrong.
    #[error("game {game} (from line {line}): {cause}")]
    Game {
        /// The game's place in the text, from 1.
        game: usize,
        /// The line on which it begins.
        line: usize,
        /// What is wrong with it.
        cause: String,
    },
}

/// What is wrong with one game.
type Fault = Box<dyn std::error::Error + Send + Sync>;

/// The file extension of a game's records.
pub fn extension(game: &GameInfo) -> &'static str {
    match game.id {
        "go" | "amazons" => "sgf",
        "wari" => "ogn",
        _ => "pgn",
    }
}

/// Reads every game of a text in any of the formats: at least one. Of variations, the first is
/// taken. Each must be the `expected` game, whose options stand where the text names none.
pub fn read(text: &str, expected: Option<&dyn Referee>) -> Result<Vec<GameRecord>, RecordError> {
    if text.len() > MAX_BYTES {
        return Err(RecordError::TooLong);
    }
    let text = text.trim_start_matches('\u{feff}');
    let is_sgf = sgf::find_game(text).is_some_and(|start| !pgn::has_tag(&text[..start]));
    let mut records = Vec::new();
    let mut rest = text;
    while let Some(start) = if is_sgf { sgf::find_game(rest) } else { pgn::find_game(rest) } {
        rest = &rest[start..];
        let before = &text[..text.len() - rest.len()];
        let record =
            if is_sgf { sgf::take(&mut rest, expected) } else { pgn::take(&mut rest, expected) };
        records.push(record.map_err(|fault| locate(&fault, records.len() + 1, before))?);
    }
    if records.is_empty() { Err(RecordError::NoGame) } else { Ok(records) }
}

/// Reads a file as [`read`] does a text.
pub fn read_file(
    path: &Path,
    expected: Option<&dyn Referee>,
) -> Result<Vec<GameRecord>, RecordError> {
    read(&load_text(path)?, expected)
}

/// Reads the bytes of a file as [`read`] does a text.
pub fn read_bytes(
    bytes: &[u8],
    expected: Option<&dyn Referee>,
) -> Result<Vec<GameRecord>, RecordError> {
    read(&decode(bytes)?, expected)
}

/// Replays at most `moves` moves of the first game in an SGF file, for an engine that is playing
/// `current`. Its Go rules stay in force unless the file names others.
pub fn load_sgf(
    path: &Path,
    current: &dyn Referee,
    moves: usize,
) -> Result<Box<dyn Referee>, RecordError> {
    let text = load_text(path)?;
    let (before, game) = text.split_at(sgf::find_game(&text).ok_or(RecordError::NoGame)?);
    sgf::load(game, current, moves).map_err(|fault| locate(&fault, 1, before))
}

fn load_text(path: &Path) -> Result<String, RecordError> {
    let mut bytes = Vec::new();
    File::open(path)?.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    decode(&bytes)
}

fn decode(bytes: &[u8]) -> Result<String, RecordError> {
    if bytes.len() > MAX_BYTES {
        return Err(RecordError::TooLong);
    }
    Ok(sgf::charset(bytes).unwrap_or(UTF_8).decode(bytes).0.into_owned())
}

fn locate(fault: &Fault, game: usize, before: &str) -> RecordError {
    RecordError::Game { game, line: before.split('\n').count(), cause: fault.to_string() }
}

/// The standard start of the game that a record names.
fn start_of(id: &str, expected: Option<&dyn Referee>) -> Result<Box<dyn Referee>, Fault> {
    let named = games::find(id)?;
    let Some(expected) = expected else { return Ok(named) };
    if expected.info().id != named.info().id {
        let (found, wanted) = (named.info().title, expected.info().title);
        return Err(format!("it is a game of {found}, not {wanted}").into());
    }
    let mut referee = expected.duplicate();
    referee.reset();
    Ok(referee)
}

fn check_length(moves: usize) -> Result<(), Fault> {
    if moves > MAX_MOVES {
        return Err(format!("it is over the limit of {MAX_MOVES} moves").into());
    }
    Ok(())
}
