//! The event that the server shows. Its folder is read as far as it has grown.

use std::path::PathBuf;
use std::sync::Mutex;
use std::time::Instant;

use anyhow::{Context, Result, ensure};
use ludus::parallel::locked;
use serde_json::{Value, json};

use super::frame::Frame;
use super::game_list::{Filter, row};
use super::line::{Line, chain_names};
use super::recording::Recording;
use crate::event::{EventReader, LiveGame};
use crate::player::sketch;

const LIVE_BOARDS: usize = 24;
/// A large league's ratings take seconds, so they get at most one part in this many of the time.
const SUMMARY_SHARE: u32 = 5;

pub struct WatchedEvent {
    folders: Vec<PathBuf>,
    /// Whether visitors may enter the moves of entrants by hand.
    pub takes_moves: bool,
    reader: Mutex<Option<EventReader>>,
    summary: Mutex<KeptSummary>,
}

#[derive(Default)]
struct KeptSummary {
    value: Value,
    is_current: bool,
    not_before: Option<Instant>,
}

impl WatchedEvent {
    /// A folder may still be empty: its event is shown once it begins.
    pub fn open(folders: Vec<PathBuf>, takes_moves: bool) -> Result<WatchedEvent> {
        for folder in &folders {
            ensure!(folder.is_dir(), "there is no folder {}", folder.display());
        }
        let event = WatchedEvent {
            folders,
            takes_moves,
            reader: Mutex::default(),
            summary: Mutex::default(),
        };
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

    pub(super) fn read<T>(&self, look: impl FnOnce(&EventReader) -> Result<T>) -> Result<T> {
        ensure!(self.exists(), "to watch an event, give its folder: ludus serve DIR");
        let mut reader = locked(&self.reader);
        let event = match &mut *reader {
            Some(event) => event,
            none => none.insert(EventReader::open(&self.folders)?),
        };
        if event.refresh()? {
            locked(&self.summary).is_current = false;
        }
        look(event)
    }

    fn summary(&self, event: &EventReader) -> Value {
        let (mut kept, began) = (locked(&self.summary), Instant::now());
        if !kept.is_current && kept.not_before.is_none_or(|due| began >= due) {
            let value = json!(event.summary());
            let is_costly = began.elapsed().as_millis() > 100;
            let not_before = is_costly.then(|| began + SUMMARY_SHARE * began.elapsed());
            *kept = KeptSummary { value, is_current: true, not_before };
        }
        kept.value.clone()
    }

    pub fn state(&self) -> Result<Value> {
        self.read(|event| {
            let (games, awaited) = event.live().map(|live| (live.games, live.awaited)).unzip();
            let boards = |mut games: Vec<LiveGame>| -> Value {
                games.sort_by_key(|game| !game.by_hand.contains(&true));
                games.iter().filter_map(|game| live_board(event, game)).take(LIVE_BOARDS).collect()
            };
            Ok(json!({
                "summary": self.summary(event),
                "count": event.len(),
                "live": games.map(boards),
                "awaited": awaited.unwrap_or_default(),
            }))
        })
    }

    /// A game in progress, or else its place among the finished ones or those that wait.
    pub fn live_game(&self, id: u64) -> Result<Value> {
        // The finished games are read after these, so one that ends meanwhile is among them.
        let live = self.read(|event| Ok(event.live()))?;
        let (games, awaited) = live.map(|live| (live.games, live.awaited)).unzip();
        self.read(|event| {
            let running = games.iter().flatten().find(|game| game.id == id);
            Ok(json!({
                "live": running.and_then(|game| live_board(event, game)),
                "index": event.ledger.place_of(id),
                "awaited": awaited.into_iter().flatten().find(|game| game.id == id),
                "running": games.is_some(),
            }))
        })
    }

    /// A page of games, latest first, and how many the filter lets through in all and after it.
    pub fn list(&self, filter: &Filter) -> Result<Value> {
        self.read(|event| {
            let (indices, matching, later) = filter.page(&event.ledger);
            let rows: Vec<_> =
                indices.into_iter().map(|index| row(event, index)).collect::<Result<_>>()?;
            Ok(json!({ "rows": rows, "matching": matching, "later": later }))
        })
    }

    pub fn game(&self, index: usize) -> Result<Recording> {
        self.read(|event| Recording::of(event, index))
    }

    pub fn game_with_id(&self, id: u64) -> Result<Recording> {
        self.read(|event| Recording::of(event, index_of(event, id)?))
    }

    /// One of a game's transcripts or logs, and no other file.
    pub fn paper(&self, id: u64, name: &str) -> Result<Vec<u8>> {
        self.read(|event| {
            let papers = event.papers(&event.game(index_of(event, id)?)?);
            let (folder, _) =
                papers.iter().find(|(_, own)| own == name).context("the game has no such file")?;
            Ok(std::fs::read(event.find_file(folder, name).context("the file has gone")?)?)
        })
    }
}

fn index_of(event: &EventReader, id: u64) -> Result<usize> {
    event.ledger.place_of(id).with_context(|| format!("the event has no finished game {id}"))
}

fn live_board(event: &EventReader, game: &LiveGame) -> Option<Value> {
    let referee = event.replay_moves(game.contest, game.start.as_deref(), &game.moves).ok()?;
    let mut clocks_ms = game.clocks_ms;
    if let Some(Some(left)) = clocks_ms.get_mut(game.mover) {
        *left = left.saturating_sub(game.thinking_ms);
    }
    let mut board = json!({
        "id": game.id.to_string(),
        "players": [game.p1, game.p2],
        "mover": game.mover,
        "clocks_ms": clocks_ms,
        "by_hand": game.by_hand,
        "question": game.question,
    });
    if let Some(mut referee) = referee {
        // A move is asked for after the end of play only if the dead stones are disputed.
        if game.question.as_ref().is_some_and(|it| it.dead.is_none()) && referee.awaits_agreement()
        {
            referee.resume();
        }
        // The page turns a chain over for each of its stones that is named.
        if let Some(dead) = game.question.as_ref().and_then(|question| question.dead.as_ref()) {
            board["question"]["dead"] =
                json!(chain_names(&*referee, &referee.parse_stones(dead).ok()?).join(" "));
        }
        (board["line"], board["frame"]) =
            (json!(Line::of(&*referee)), json!(Frame::of(&*referee, None)));
    } else {
        board["sketch"] = json!(game.position.as_deref().map(sketch).unwrap_or_default());
        board["moves"] = json!(game.moves);
    }
    Some(board)
}
