//! The event that the server shows. Its folder is read as far as it has grown, and never written.

use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Context, Result, ensure};
use ludus::score::{StatedScore, WIN, is_decisive};
use serde::Serialize;
use serde_json::{Value, json};

use super::document::Document;
use super::frame::Frame;
use super::line::Line;
use super::sessions::lock;
use super::thinker::Score;
use crate::event::{EventReader, LiveGame};

const GAMES_A_PAGE: usize = 20;
const LIVE_BOARDS: usize = 24;
/// A game that has just left the live boards is among this many of the latest.
const RECENT_GAMES: usize = 200;

pub struct WatchedEvent {
    folders: Vec<PathBuf>,
    reader: Mutex<Option<EventReader>>,
}

impl WatchedEvent {
    /// A folder may still be empty: its event is shown once it begins.
    pub fn open(folders: Vec<PathBuf>) -> Result<WatchedEvent> {
        for folder in &folders {
            ensure!(folder.is_dir(), "there is no folder {}", folder.display());
        }
        let event = WatchedEvent { folders, reader: Mutex::default() };
        if event.exists()
            && let Err(error) = event.read(|_| Ok(()))
        {
            log::warn!("{error:#}");
        }
        Ok(event)
    }

    pub fn exists(&self) -> bool {
        !self.folders.is_empty()
    }

    fn read<T>(&self, look: impl FnOnce(&EventReader) -> Result<T>) -> Result<T> {
        ensure!(self.exists(), "to watch an event, give its folder: ludus serve DIR");
        let mut reader = lock(&self.reader);
        let event = match &mut *reader {
            Some(event) => event,
            none => none.insert(EventReader::open(&self.folders)?),
        };
        event.refresh()?;
        look(event)
    }

    pub fn state(&self) -> Result<Value> {
        self.read(|event| {
            let boards = |games: Vec<LiveGame>| -> Value {
                games.iter().filter_map(|game| live_board(event, game)).take(LIVE_BOARDS).collect()
            };
            let live = event.live().map(boards);
            Ok(json!({ "summary": event.summary(), "count": event.len(), "live": live }))
        })
    }

    /// A game in progress, or else its place among the finished ones.
    pub fn live_game(&self, id: u64) -> Result<Value> {
        self.read(|event| {
            let running = event.live().into_iter().flatten().find(|game| game.id == id);
            if let Some(board) = running.and_then(|game| live_board(event, &game)) {
                return Ok(json!({ "live": board, "index": null }));
            }
            let mut recent = (0..event.len()).rev().take(RECENT_GAMES);
            let index = recent.find(|&index| event.game(index).is_ok_and(|game| game.id == id));
            Ok(json!({ "live": null, "index": index }))
        })
    }

    /// A page of games, latest first.
    pub fn games(&self, before: usize) -> Result<Vec<Value>> {
        self.read(|event| {
            let indices = (0..before.min(event.len())).rev().take(GAMES_A_PAGE);
            indices.map(|index| row(event, index)).collect()
        })
    }

    pub fn game(&self, index: usize) -> Result<Recording> {
        self.read(|event| {
            Recording::of(event, index)?
                .context("this game has a referee engine, and no board here")
        })
    }
}

fn live_board(event: &EventReader, game: &LiveGame) -> Option<Value> {
    let referee = event.replay_moves(game.contest, game.start.as_deref(), &game.moves).ok()??;
    let mut clocks_ms = game.clocks_ms;
    if let Some(Some(left)) = clocks_ms.get_mut(game.mover) {
        *left = left.saturating_sub(game.thinking_ms);
    }
    Some(json!({
        "id": game.id.to_string(),
        "players": [game.p1, game.p2],
        "line": Line::of(&*referee),
        "frame": Frame::of(&*referee, &[]),
        "clocks_ms": clocks_ms,
    }))
}

pub fn row(event: &EventReader, index: usize) -> Result<Value> {
    let game = event.game(index)?;
    Ok(json!({
        "index": index,
        "game": game.game,
        "players": [game.p1, game.p2],
        "outcome": game.result.name(),
        "reason": game.reason,
        "moves": game.moves.len(),
    }))
}

/// A finished game, ready to replay.
#[derive(Serialize)]
pub struct Recording {
    document: Document,
    frames: Vec<Frame>,
}

impl Recording {
    /// None if only a referee engine knows the game's rules.
    pub fn of(event: &EventReader, index: usize) -> Result<Option<Recording>> {
        let game = event.game(index)?;
        let Some(record) = event.record(&game)? else { return Ok(None) };
        let stated = |score: i32| {
            if is_decisive(score) {
                StatedScore::Mate(score.signum() * (WIN - score.abs()))
            } else {
                StatedScore::Centi(score)
            }
        };
        let scores =
            (game.opening..game.moves.len()).zip(&game.scores).filter_map(|(at, score)| {
                let (mover, _) = record.referee.played(at, ludus::notation::Dialect::Standard);
                Some((at, Score::of(stated((*score)?), mover)))
            });
        let document = Document { scores: scores.collect(), ..Document::of(record) };
        Ok(Some(Recording { frames: document.line.frames()?, document }))
    }
}
