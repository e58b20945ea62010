//! Time controls, and one player's clock.

use std::fmt::{self, Display};
use std::num::NonZeroU32;
use std::str::FromStr;
use std::time::Duration;

use ludus::error::Quoted;
use ludus::game::Side;
use ludus::limits::Limits;
use serde::{Deserialize, Serialize};

use super::config::milliseconds;

/// `[MOVES/]SECONDS[+INCREMENT]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct TimeControl {
    /// The base time is added again after each run of this many moves.
    pub moves: Option<NonZeroU32>,
    pub base: Duration,
    pub increment: Duration,
}

impl FromStr for TimeControl {
    type Err = String;

    fn from_str(text: &str) -> Result<TimeControl, String> {
        const YEAR: f64 = 365.0 * 24.0 * 3600.0;
        let seconds = |text: &str| {
            let number = text.trim().parse().ok().filter(|number| (0.0..=YEAR).contains(number));
            number.map(|number: f64| Duration::from_millis((number * 1000.0).round() as u64))
        };
        let parse = || {
            let (moves, times) = match text.split_once('/') {
                Some((moves, times)) => (Some(moves.trim().parse().ok()?), times),
                None => (None, text),
            };
            let (base, increment) = times.split_once('+').unwrap_or((times, "0"));
            let base = seconds(base).filter(|base| !base.is_zero())?;
            Some(TimeControl { moves, base, increment: seconds(increment)? })
        };
        parse().ok_or_else(|| {
            let text = Quoted::from(text);
            format!("bad time control {text}: expected seconds above 0, as in 60, 10+0.1 or 40/60")
        })
    }
}

impl Display for TimeControl {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let seconds = |time: Duration| time.as_millis() as f64 / 1000.0;
        if let Some(moves) = self.moves {
            write!(out, "{moves}/")?;
        }
        write!(out, "{}+{}", seconds(self.base), seconds(self.increment))
    }
}

impl TryFrom<String> for TimeControl {
    type Error = String;

    fn try_from(text: String) -> Result<TimeControl, String> {
        text.parse()
    }
}

impl From<TimeControl> for String {
    fn from(control: TimeControl) -> String {
        control.to_string()
    }
}

/// What bounds a player's thinking, in any mix.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Limit {
    pub tc: Option<TimeControl>,
    /// In milliseconds.
    pub movetime: Option<u64>,
    pub nodes: Option<u64>,
    pub depth: Option<u32>,
}

impl Limit {
    pub fn is_empty(&self) -> bool {
        *self == Limit::default()
    }

    /// The times of one search, as the limit of a game that begins with it.
    pub fn resembling(limits: &Limits, mover: Side) -> Limit {
        let clock = |base| TimeControl { moves: None, base, increment: Duration::ZERO };
        let movetime = limits.move_time.map(|time| time.as_millis() as u64);
        Limit { tc: limits.time[mover as usize].map(clock), movetime, ..Limit::default() }
    }
}

/// One player's time in one game.
#[derive(Clone, Copy, Debug)]
pub struct Clock {
    pub limit: Limit,
    moves_made: u32,
    /// What remains, under a time control.
    pub left: Option<Duration>,
}

impl Clock {
    pub fn new(limit: Limit) -> Clock {
        Clock { limit, moves_made: 0, left: limit.tc.map(|tc| tc.base) }
    }

    /// Accounts for a move that took `time`.
    pub fn charge(&mut self, time: Duration) {
        self.moves_made += 1;
        if let (Some(left), Some(tc)) = (&mut self.left, self.limit.tc) {
            *left = left.saturating_sub(time) + tc.increment;
            if tc.moves.is_some_and(|moves| self.moves_made % moves == 0) {
                *left += tc.base;
            }
        }
    }

    /// What `side` is told when it is to move.
    pub fn limits(clocks: &[Clock; 2], side: Side) -> Limits {
        let own = &clocks[side as usize];
        let Limit { tc, movetime, nodes, depth } = own.limit;
        let mut limits =
            Limits { move_time: movetime.map(milliseconds), nodes, depth, ..Limits::default() };
        if let Some(tc) = tc {
            // Engines expect two clocks, so an opponent without one is shown with the mover's.
            let shown =
                clocks.each_ref().map(|clock| if clock.left.is_some() { clock } else { own });
            limits.time = shown.map(|clock| clock.left);
            limits.increment = shown.map(|clock| clock.limit.tc.map(|tc| tc.increment));
            limits.moves_to_go = tc.moves.map(|moves| moves.get() - own.moves_made % moves);
        }
        limits
    }
}
