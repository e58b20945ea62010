//! A game as an event's folder holds it: finished, or in progress.

use std::time::{Duration, SystemTime};

use ludus::game::{Outcome, Side};
use ludus::hashing::mix_pair;
use ludus::score::{StatedScore, WIN};
use serde::{Deserialize, Serialize};

use super::agenda::Fixture;
use super::definition::Contest;
use super::round::first_id;
use crate::player::{PlayedGame, Reason};
use crate::tuning::Values;

/// One line of `games.jsonl`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct StoredGame {
    pub id: u64,
    pub game: String,
    /// Counts from 0, as does `round`.
    pub contest: usize,
    pub round: usize,
    pub p1: String,
    pub p2: String,
    #[serde(with = "outcome_name")]
    pub result: Outcome,
    pub reason: Reason,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub detail: String,
    /// The position that the game began from, unless that is the standard start.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub start: Option<String>,
    /// How many of the moves were the opening.
    pub opening: usize,
    pub moves: Vec<String>,
    /// The mover's score for each later move, if any was given. A win in N moves is 32000 - N.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub scores: Vec<Option<i32>>,
    /// Left out of games without a time limit, so that their lines are the same in every run.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub times_ms: Vec<u64>,
    /// The seeds, reachable squares or points of p1 and p2 at the end.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tally: Option<[f64; 2]>,
    /// In a tuning, the options of p1 and p2.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub values: Option<[Values; 2]>,
}

impl StoredGame {
    pub(super) fn new(fixture: &Fixture, contest: &Contest, played: PlayedGame) -> StoredGame {
        let [p1, p2] = fixture.engines.map(|engine| &contest.engines[engine]);
        let limits = [p1, p2].map(|entrant| entrant.config.limit_or(fixture.limit));
        let is_timed = limits.iter().any(|limit| limit.tc.is_some() || limit.movetime.is_some());
        let is_scored = played.notes.iter().any(|note| note.score.is_some());
        let notes_if = |is_kept: bool| played.notes.iter().filter(move |_| is_kept);
        StoredGame {
            id: fixture.id,
            game: contest.game.clone(),
            contest: fixture.contest,
            round: fixture.round,
            p1: p1.name.clone(),
            p2: p2.name.clone(),
            result: played.outcome,
            reason: played.reason,
            opening: fixture.opening.moves.len(),
            scores: notes_if(is_scored).map(|note| note.score.map(score_number)).collect(),
            times_ms: notes_if(is_timed).map(|note| milliseconds(note.time)).collect(),
            detail: played.detail.unwrap_or_default(),
            start: played.start,
            moves: played.moves,
            tally: played.tally,
            values: fixture.values.clone(),
        }
    }

    /// Its place in its round, from 1.
    pub fn number(&self) -> u64 {
        self.id - first_id(self.contest, self.round) + 1
    }

    /// The half points that p1 scored.
    pub(super) fn p1_half_points(&self) -> usize {
        match self.result {
            Outcome::Win(Side::P1) => 2,
            Outcome::Draw => 1,
            Outcome::Win(Side::P2) => 0,
        }
    }

    /// The side that lost by failing, rather than by being outplayed.
    pub(super) fn forfeiter(&self) -> Option<Side> {
        match (self.result, self.reason) {
            (Outcome::Win(winner), Reason::Time | Reason::IllegalMove | Reason::Crash) => {
                Some(!winner)
            }
            _ => None,
        }
    }

    /// The same for two games that have the same players and moves.
    pub(super) fn fingerprint(&self) -> u64 {
        digest([&self.p1, &self.p2].into_iter().chain(&self.start).chain(&self.moves))
    }
}

fn score_number(score: StatedScore) -> i32 {
    match score {
        StatedScore::Centi(centi) => centi,
        StatedScore::Mate(moves) if moves > 0 => WIN - moves,
        StatedScore::Mate(moves) => -WIN - moves,
    }
}

/// A hash of a list of texts that is the same on every machine and in every version.
pub(super) fn digest(texts: impl Iterator<Item = impl AsRef<str>>) -> u64 {
    texts.fold(0, |hash, text| {
        text.as_ref().bytes().chain([0xff]).fold(hash, |hash, byte| mix_pair(hash, byte.into()))
    })
}

mod outcome_name {
    use ludus::game::{Outcome, Side};
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    #[expect(clippy::trivially_copy_pass_by_ref, reason = "serde passes a reference")]
    pub fn serialize<S: Serializer>(outcome: &Outcome, out: S) -> Result<S::Ok, S::Error> {
        out.serialize_str(outcome.name())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<Outcome, D::Error> {
        let name = String::deserialize(input)?;
        let mut outcomes = Side::BOTH.map(Outcome::Win).into_iter().chain([Outcome::Draw]);
        let outcome = outcomes.find(|outcome| outcome.name() == name);
        outcome.ok_or_else(|| D::Error::unknown_variant(&name, &["p1win", "p2win", "draw"]))
    }
}

/// A game in progress.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct LiveGame {
    pub id: u64,
    pub contest: usize,
    pub p1: String,
    pub p2: String,
    pub start: Option<String>,
    pub moves: Vec<String>,
    /// The side to move: 0 for p1, 1 for p2.
    pub mover: usize,
    /// The clocks after the last move.
    pub clocks_ms: [Option<u64>; 2],
    /// The Unix time of the last move.
    pub moved_at_ms: u64,
    /// The time since then, which a reader fills in.
    pub thinking_ms: u64,
}

pub(super) fn milliseconds(time: Duration) -> u64 {
    time.as_millis() as u64
}

pub(super) fn unix_time_ms() -> u64 {
    SystemTime::UNIX_EPOCH.elapsed().map_or(0, milliseconds)
}
