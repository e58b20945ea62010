//! Why a game ends, and how an engine can fail.

use std::time::Duration;

use ludus::protocol::MAX_LINE_BYTES;
use serde::{Deserialize, Serialize};
use thiserror::Error;

/// Why a game ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Rules,
    Resignation,
    Adjudication,
    Time,
    IllegalMove,
    Crash,
}

impl Reason {
    pub fn name(self) -> &'static str {
        ["rules", "resignation", "adjudication", "time", "illegal-move", "crash"][self as usize]
    }
}

/// What went wrong in an exchange. Each message follows the engine's name.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum Fault {
    #[error("gave no {awaited} within {} ms", .allowed.as_millis())]
    Late { awaited: &'static str, allowed: Duration },
    #[error("{0}")]
    Ended(String),
    #[error("wrote a line or response of over {MAX_LINE_BYTES} bytes")]
    Overlong,
    #[error("stopped reading its input")]
    Deaf,
    #[error("answered with an {0}")]
    Illegal(String),
    #[error("refused {0}")]
    Refused(String),
    #[error("cannot start: {0}")]
    NotStarted(String),
    #[error("cannot {0}")]
    Unsupported(&'static str),
    #[error("was interrupted")]
    Cancelled,
}

impl Fault {
    /// The reason for the forfeit; none if no game is to be scored.
    pub fn reason(&self) -> Option<Reason> {
        match self {
            Fault::Late { .. } => Some(Reason::Time),
            Fault::Ended(_) | Fault::Overlong | Fault::Deaf => Some(Reason::Crash),
            Fault::Illegal(_) | Fault::Refused(_) => Some(Reason::IllegalMove),
            Fault::NotStarted(_) | Fault::Unsupported(_) | Fault::Cancelled => None,
        }
    }
}
