//! A game with its names and comments: what the page opens, pastes, replays and saves.

use std::collections::BTreeMap;

use anyhow::{Result, anyhow, ensure};
use ludus::game::{Outcome, Side};
use ludus::records::{self, GameRecord, Tags};
use ludus::referee::Referee;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::frame::final_count;
use super::line::Line;
use super::thinker::Score;

#[derive(Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Document {
    pub line: Line,
    pub players: [String; 2],
    pub event: String,
    pub site: String,
    pub round: String,
    pub date: String,
    pub outcome: Option<String>,
    pub reason: Option<String>,
    pub margin: Option<f64>,
    /// By the number of moves played before them, as the scores are.
    pub comments: BTreeMap<usize, String>,
    pub scores: BTreeMap<usize, Score>,
}

impl Document {
    pub fn of(GameRecord { referee, tags, comments }: GameRecord) -> Document {
        let Tags { players, event, site, round, date, outcome, reason, margin } = tags;
        Document {
            line: Line::of(&*referee),
            outcome: outcome.map(|outcome| outcome.name().to_owned()),
            reason: Some(reason).filter(|reason| !reason.is_empty()),
            scores: BTreeMap::new(),
            players,
            event,
            site,
            round,
            date,
            margin,
            comments,
        }
    }

    /// The record's text, and the extension of its format.
    pub fn write(self) -> Result<Value> {
        let Document { line, players, event, site, round, date, comments, .. } = self;
        let referee = line.referee()?;
        let outcomes = [Outcome::Win(Side::P1), Outcome::Win(Side::P2), Outcome::Draw];
        let stated =
            outcomes.into_iter().find(|known| Some(known.name()) == self.outcome.as_deref());
        let (counted, totals) = final_count(&*referee, &line.dead).unzip();
        let outcome = stated.or(counted);
        let lead = totals.flatten().map(|[p1, p2]| (p1 - p2).abs());
        let is_counted =
            outcome == counted && self.reason.as_deref().is_none_or(|why| why == "rules");
        let margin = self.margin.or(lead.filter(|_| is_counted));
        let reason = self.reason.unwrap_or_default();
        let tags = Tags { players, event, site, round, date, outcome, reason, margin };
        let extension = records::extension(referee.info());
        Ok(json!({ "extension": extension, "text": GameRecord { referee, tags, comments }.text() }))
    }
}

/// Reads the records of any game, or else a position or a list of moves under `rules`.
pub fn read(bytes: &[u8], rules: &dyn Referee) -> Result<Vec<Document>> {
    let (text, ..) = encoding_rs::UTF_8.decode(bytes);
    let text = text.trim();
    ensure!(!text.is_empty(), "there is nothing to open");
    let plain =
        |referee: &dyn Referee| vec![Document { line: Line::of(referee), ..Document::default() }];
    let mut referee = rules.duplicate();
    let Err(as_position) = referee.set_position(text) else { return Ok(plain(&*referee)) };
    let Err(as_moves) = referee.play_typed_list(text) else { return Ok(plain(&*referee)) };
    let names_its_game = text.contains("(;") || text.to_lowercase().contains("[variant");
    match records::read_bytes(bytes, Some(rules).filter(|_| !names_its_game)) {
        Ok(records) => Ok(records.into_iter().map(Document::of).collect()),
        Err(as_record) if text.contains(['[', '.']) => Err(as_record.into()),
        Err(_) => Err(anyhow!(
            "this is no record, no position ({}) and no list of moves: {as_moves}",
            as_position.cause
        )),
    }
}
