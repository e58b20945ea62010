//! Everything that decides which games an event has and how they are played.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use ludus::error::UnknownGame;
use ludus::games;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::round::MAX_GAMES_IN_ROUND;
use crate::player::{Adjudication, EngineConfig, Limit, Rules, TimeControl};
use crate::statistics::Sprt;
use crate::tuning::{Spsa, Tuning};

pub const MAX_CONTESTS: usize = 64;
pub const MAX_ENGINES: usize = 256;
pub const MAX_NAME_LENGTH: usize = 100;
/// Where an SPRT gives up, unless the user says.
pub const SPRT_GAMES: u64 = 1_000_000;

/// An event, as its folder stores it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Definition {
    pub name: String,
    pub format: Format,
    pub seed: u64,
    /// How many games two engines play when they meet.
    pub games: u64,
    /// How many rounds a Swiss has.
    pub rounds: usize,
    /// How many engines, from the first, run a gauntlet.
    pub challengers: usize,
    pub playoff: Option<Playoff>,
    pub sprt: Option<Sprt>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub tuning: Option<Tuning>,
    pub contests: Vec<Contest>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Format {
    Match,
    RoundRobin,
    Gauntlet,
    Swiss,
    Knockout,
    /// A round robin in each game, and a medal table.
    Olympiad,
}

/// Extra games between engines that are tied for a medal or in a knockout.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Playoff {
    pub games: u64,
    /// How many play-offs one tie can have.
    pub attempts: u32,
    /// If empty, a third of the event's time.
    pub limit: Limit,
}

/// The part of an event that is played in one game.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Contest {
    pub game: String,
    pub options: BTreeMap<String, String>,
    pub referee: Option<EngineConfig>,
    pub limit: Limit,
    pub adjudication: Adjudication,
    /// A digest of the openings, if a file gave them.
    pub openings: Option<String>,
    /// Whether ties go to the engine with more territory left in the games that it won.
    pub territory_tiebreak: bool,
    /// In the order of seeding.
    pub engines: Vec<Entrant>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entrant {
    /// Unique in its contest.
    pub name: String,
    /// Who gets its medals, if not itself.
    pub team: Option<String>,
    #[serde(rename = "engine")]
    pub config: EngineConfig,
    /// When its program or script was last changed, in Unix time.
    pub built_at_ms: Option<u64>,
}

impl Entrant {
    pub fn new(config: EngineConfig, team: Option<String>) -> Entrant {
        Entrant { name: String::new(), team, config, built_at_ms: None }
    }
}

impl Default for Playoff {
    fn default() -> Playoff {
        Playoff { games: 2, attempts: 3, limit: Limit::default() }
    }
}

impl Playoff {
    pub fn limit_after(&self, usual: Limit) -> Limit {
        let faster = Limit {
            tc: usual.tc.map(|tc| TimeControl {
                base: tc.base / 3,
                increment: tc.increment / 3,
                ..tc
            }),
            movetime: usual.movetime.map(|time| time.div_ceil(3)),
            ..usual
        };
        if self.limit.is_empty() { faster } else { self.limit }
    }
}

impl Contest {
    /// A contest with no engines yet, in one of our games or in any that `referee` knows.
    pub fn new(game: &str, referee: Option<EngineConfig>) -> Result<Contest, UnknownGame> {
        let game = if referee.is_some() { game } else { games::find(game)?.info().id };
        Ok(Contest {
            game: game.to_owned(),
            options: BTreeMap::new(),
            referee,
            limit: Limit::default(),
            adjudication: Adjudication::default(),
            openings: None,
            territory_tiebreak: false,
            engines: Vec::new(),
        })
    }

    /// Sets a rule option. One of our games checks it, and stores it in its own spelling.
    pub fn set_option(&mut self, name: &str, value: &str) -> anyhow::Result<()> {
        if self.referee.is_some() {
            self.options.insert(name.to_owned(), value.to_owned());
            return Ok(());
        }
        let mut referee = games::find(&self.game)?;
        referee.set_option(name, value)?;
        let set = referee
            .options()
            .iter()
            .filter(|(spec, _)| spec.name.eq_ignore_ascii_case(name.trim()));
        self.options.extend(set.map(|(spec, value)| (spec.name.to_owned(), value.to_owned())));
        Ok(())
    }

    /// The rules, with any referee engine's folder taken from `base`.
    pub fn rules(&self, base: &Path) -> Rules {
        Rules {
            game: self.game.clone(),
            options: self.options.clone().into_iter().collect(),
            referee: self.referee.as_ref().map(|referee| based_at(referee, base)),
        }
    }

    pub fn engine_named(&self, name: &str) -> Option<usize> {
        self.engines.iter().position(|entrant| entrant.name == name)
    }
}

/// The same engine, with its folder taken from `base`.
pub fn based_at(config: &EngineConfig, base: &Path) -> EngineConfig {
    let folder: PathBuf = config.folder.as_ref().map_or(base.into(), |folder| base.join(folder));
    EngineConfig { folder: Some(folder), ..config.clone() }
}

impl Definition {
    /// Whether its rounds fit in the numbering of games.
    pub fn check_size(&self) -> Result<(), String> {
        let engines = self.contests.iter().map(|contest| contest.engines.len()).max().unwrap_or(2);
        let most = MAX_GAMES_IN_ROUND / (engines * (engines - 1)) as u64 * 2;
        if (1..=most).contains(&self.games) {
            Ok(())
        } else {
            Err(format!("{engines} engines can play from 1 to {most} games, not {}", self.games))
        }
    }

    /// The first setting that `other` changes, among those that decide the games.
    pub fn difference(&self, other: &Definition) -> Option<String> {
        let [before, after] = [self, other].map(|definition| {
            let mut bare =
                Definition { name: String::new(), games: 0, rounds: 0, ..definition.clone() };
            for entrant in bare.contests.iter_mut().flat_map(|contest| &mut contest.engines) {
                (entrant.built_at_ms, entrant.config.startup) = (None, None);
            }
            serde_json::json!(bare)
        });
        first_difference("", &before, &after)
    }

    /// Where a tuning stands before its first game.
    pub fn spsa(&self) -> Option<Spsa> {
        self.tuning.clone().map(|tuning| Spsa::new(tuning, self.seed))
    }

    pub fn entrants(&self) -> impl Iterator<Item = &Entrant> {
        self.contests.iter().flat_map(|contest| &contest.engines)
    }

    /// Takes on the length of `other` where that is greater.
    pub fn extend_to(&mut self, other: &Definition) {
        self.games = self.games.max(other.games);
        self.rounds = self.rounds.max(other.rounds);
    }
}

fn first_difference(path: &str, before: &Value, after: &Value) -> Option<String> {
    let name = path.trim_start_matches('.');
    match (before, after) {
        _ if before == after => None,
        (Value::Object(old), Value::Object(new)) => {
            let mut keys = old.keys().chain(new.keys());
            keys.find_map(|key| {
                first_difference(&format!("{path}.{key}"), &before[key], &after[key])
            })
        }
        (Value::Array(old), Value::Array(new)) if old.len() == new.len() => (0..old.len())
            .find_map(|at| first_difference(&format!("{path}.{}", at + 1), &old[at], &new[at])),
        (Value::Array(old), Value::Array(new)) => {
            Some(format!("the number of {name} was {} and is now {}", old.len(), new.len()))
        }
        _ => {
            let [old, new] = [before, after].map(|value| {
                if value.is_null() { "not set".to_owned() } else { value.to_string() }
            });
            Some(format!("{name} was {old} and is now {new}"))
        }
    }
}
