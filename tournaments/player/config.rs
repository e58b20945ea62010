//! Everything that a user can say about one engine.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::str::FromStr;
use std::time::Duration;

use ludus::error::Quoted;
use ludus::notation::Dialect;
use serde::{Deserialize, Serialize};

use super::{Limit, Spec, TimeControl};

/// One engine. Times are in milliseconds.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EngineConfig {
    pub command: Spec,
    /// Its name in results, instead of what it calls itself.
    pub name: Option<String>,
    /// Its working folder.
    pub folder: Option<PathBuf>,
    /// Sent by `setoption`, or under GTP as the command `NAME VALUE`.
    #[serde(default)]
    pub options: BTreeMap<String, OptionValue>,
    pub tc: Option<TimeControl>,
    pub movetime: Option<u64>,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
    /// Whether it thinks on its opponent's time.
    #[serde(default)]
    pub ponder: bool,
    /// How moves and positions are written for it, instead of its protocol's usual way.
    pub notation: Option<Notation>,
    /// How long it may take to start, and to get ready for each game.
    pub startup: Option<u64>,
    /// How late a move may be.
    pub margin: Option<u64>,
    /// How long a move may take when no time limits it.
    pub timeout: Option<u64>,
}

impl EngineConfig {
    pub fn new(command: Spec) -> EngineConfig {
        EngineConfig {
            command,
            name: None,
            folder: None,
            options: BTreeMap::new(),
            tc: None,
            movetime: None,
            nodes: None,
            depth: None,
            ponder: false,
            notation: None,
            startup: None,
            margin: None,
            timeout: None,
        }
    }

    /// Its own limit if it has one, else the game's.
    pub fn limit_or(&self, general: Limit) -> Limit {
        let &EngineConfig { tc, movetime, nodes, depth, .. } = self;
        let own = Limit { tc, movetime, nodes, depth };
        if own.is_empty() { general } else { own }
    }

    pub fn startup_time(&self) -> Duration {
        milliseconds(self.startup.unwrap_or(20_000))
    }
}

/// A user's number as a time, cut to a length that can be added to any instant.
pub fn milliseconds(count: u64) -> Duration {
    Duration::from_millis(count.min(1 << 40))
}

/// The value of an engine's option, which a file may give as text, a number or a boolean.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "toml::Value")]
pub struct OptionValue(pub String);

impl TryFrom<toml::Value> for OptionValue {
    type Error = &'static str;

    fn try_from(value: toml::Value) -> Result<OptionValue, Self::Error> {
        use toml::Value::{Boolean, Float, Integer, String};
        match value {
            String(text) if !text.contains(['\n', '\r']) => Ok(OptionValue(text)),
            Integer(_) | Float(_) | Boolean(_) => Ok(OptionValue(value.to_string())),
            _ => Err("an option's value is one line of text, a number, true or false"),
        }
    }
}

/// A dialect, by its name.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "&'static str")]
pub struct Notation(pub Dialect);

impl FromStr for Notation {
    type Err = String;

    fn from_str(text: &str) -> Result<Notation, String> {
        let found = Dialect::NAMED.iter().find(|(name, _)| name.eq_ignore_ascii_case(text.trim()));
        found.map(|&(_, dialect)| Notation(dialect)).ok_or_else(|| {
            let known = Dialect::NAMED.map(|(name, _)| name).join(", ");
            format!("unknown notation {} (known: {known})", Quoted::from(text))
        })
    }
}

impl TryFrom<String> for Notation {
    type Error = String;

    fn try_from(text: String) -> Result<Notation, String> {
        text.parse()
    }
}

impl From<Notation> for &'static str {
    fn from(notation: Notation) -> &'static str {
        let named = Dialect::NAMED.iter().find(|(_, dialect)| *dialect == notation.0);
        named.expect("every dialect has a name").0
    }
}
