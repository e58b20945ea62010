//! A game being played or operated: its moves, clocks and result. It is stored in this form.

use std::time::Duration;

use anyhow::{Result, ensure};
use ludus::game::{Outcome, Side, Step};
use ludus::limits::Limits;
use ludus::notation::Dialect;
use ludus::referee::Referee;
use serde::{Deserialize, Serialize};

use super::line::Line;
use super::thinker::{FULL_STRENGTH, Score};
use crate::player::EngineConfig;

const MAX_NAME_CHARACTERS: usize = 200;
const MAX_CLOCK_MS: u64 = 1000 * 3600 * 1000;
const UNTIMED_MOVE: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mode {
    Play,
    /// The real board and clock are elsewhere: no flag falls here, and every change is stored.
    Operate,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct EngineSeat {
    pub name: String,
    pub side: usize,
    pub level: Option<u32>,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TimeControl {
    pub base_ms: u64,
    pub increment_ms: u64,
}

/// What is agreed before the first move.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Terms {
    pub mode: Mode,
    pub players: [String; 2],
    #[serde(default)]
    pub event: String,
    #[serde(default)]
    pub date: String,
    pub engine: Option<EngineSeat>,
    pub time: Option<TimeControl>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Reason {
    Resignation,
    Time,
    Agreement,
    Adjudication,
}

/// An end that the board does not show.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ending {
    /// None in a draw.
    pub winner: Option<usize>,
    pub reason: Reason,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    pub terms: Terms,
    pub line: Line,
    /// What the clocks showed at `running_since`.
    pub clocks_ms: [u64; 2],
    /// When the mover's clock was last read, in Unix milliseconds; none while it stands still.
    pub running_since: Option<u64>,
    /// The clocks before each move made at this table, for taking it back.
    pub earlier_clocks_ms: Vec<[u64; 2]>,
    /// The clocks and the engine wait, and either side's moves may be entered.
    pub paused: bool,
    pub ending: Option<Ending>,
    /// The engine's latest opinion.
    pub score: Option<Score>,
}

pub fn check_clock(milliseconds: u64) -> Result<()> {
    ensure!(milliseconds <= MAX_CLOCK_MS, "a clock holds at most 1,000 hours");
    Ok(())
}

pub fn check_side(side: Option<usize>) -> Result<()> {
    ensure!(side.is_none_or(|side| side < 2), "a side is 0 or 1");
    Ok(())
}

/// A table with the referee of its line.
#[derive(Clone)]
pub struct Game {
    pub table: Table,
    pub referee: Box<dyn Referee>,
}

impl Game {
    pub fn new(terms: Terms, line: Line, now: u64) -> Result<Game> {
        let table = Table {
            clocks_ms: [terms.time.map_or(0, |time| time.base_ms); 2],
            // A player gets to look at the board first; an operator starts with the real clock.
            running_since: (terms.mode == Mode::Operate).then_some(now),
            earlier_clocks_ms: Vec::new(),
            paused: false,
            ending: None,
            score: None,
            terms,
            line,
        };
        Game::restore(table)
    }

    pub fn restore(mut table: Table) -> Result<Game> {
        let Terms { players: [p1, p2], event, date, engine, time, .. } = &table.terms;
        let is_short = |text: &&String| text.chars().count() <= MAX_NAME_CHARACTERS;
        ensure!(
            [p1, p2, event, date].iter().all(is_short),
            "a name has at most {MAX_NAME_CHARACTERS} characters"
        );
        check_side(engine.as_ref().map(|engine| engine.side))?;
        let level = engine.as_ref().and_then(|engine| engine.level);
        ensure!(
            level.is_none_or(|level| (1..=FULL_STRENGTH).contains(&level)),
            "a level is from 1 to {FULL_STRENGTH}"
        );
        if let Some(time) = time {
            check_clock(time.base_ms.max(time.increment_ms))?;
            ensure!(time.base_ms > 0, "a clock needs some time to begin with");
        }
        let referee = table.line.referee()?;
        table.line = Line { dead: table.line.dead, ..Line::of(&*referee) };
        Ok(Game { table, referee })
    }

    pub fn is_over(&self) -> bool {
        self.table.ending.is_some() || self.referee.outcome().is_some()
    }

    pub fn engine_side(&self) -> Option<Side> {
        self.table.terms.engine.as_ref().map(|engine| Side::BOTH[engine.side])
    }

    pub fn awaits_engine(&self) -> bool {
        !self.is_over() && !self.table.paused && self.engine_side() == Some(self.referee.mover())
    }

    pub fn clocks_ms(&self, now: u64) -> [u64; 2] {
        let mut clocks = self.table.clocks_ms;
        let spent = self.table.running_since.map_or(0, |since| now.saturating_sub(since));
        let mover = &mut clocks[self.referee.mover() as usize];
        *mover = mover.saturating_sub(spent);
        clocks
    }

    pub fn is_flag_down(&self, now: u64) -> bool {
        let terms = &self.table.terms;
        let can_fall = terms.mode == Mode::Play && terms.time.is_some() && !self.is_over();
        can_fall && self.clocks_ms(now)[self.referee.mover() as usize] == 0
    }

    /// Makes a change with the clocks stopped, then starts whichever should run.
    pub fn change(&mut self, now: u64, change: impl FnOnce(&mut Game) -> Result<()>) -> Result<()> {
        self.table.clocks_ms = self.clocks_ms(now);
        change(self)?;
        self.table.running_since = (!self.is_over() && !self.table.paused).then_some(now);
        Ok(())
    }

    pub fn play(&mut self, steps: &[Step]) {
        let (mover, table) = (self.referee.mover(), &mut self.table);
        table.line.moves.push(self.referee.move_text(steps, Dialect::Standard));
        table.earlier_clocks_ms.push(table.clocks_ms);
        table.clocks_ms[mover as usize] += table.terms.time.map_or(0, |time| time.increment_ms);
        self.referee.play(steps);
    }

    pub fn take_back(&mut self) -> bool {
        let Some(clocks) = self.table.earlier_clocks_ms.pop() else { return false };
        if self.table.terms.mode == Mode::Play {
            self.table.clocks_ms = clocks;
        }
        self.table.line.moves.pop();
        self.table.line.dead.clear();
        self.table.score = None;
        self.referee.undo()
    }

    pub fn lose(&mut self, loser: Side, reason: Reason) {
        self.table.ending = Some(Ending { winner: Some(!loser as usize), reason });
    }

    /// The clocks, along with any limit that the engine is configured with.
    pub fn limits(
        &self,
        &EngineConfig { movetime, nodes, depth, .. }: &EngineConfig,
        now: u64,
    ) -> Limits {
        let move_time = movetime.map(|time| Duration::from_millis(time.min(MAX_CLOCK_MS)));
        let own = Limits { move_time, nodes, depth, ..Limits::default() };
        let Some(time) = self.table.terms.time else {
            let usual = Limits { move_time: Some(UNTIMED_MOVE), ..own };
            return if own == Limits::default() { usual } else { own };
        };
        // An operator's copy of the clock may run out before the real one does.
        let least = if self.table.terms.mode == Mode::Operate { 1000 } else { 1 };
        Limits {
            time: self.clocks_ms(now).map(|left| Some(Duration::from_millis(left.max(least)))),
            increment: [Some(Duration::from_millis(time.increment_ms)); 2],
            ..own
        }
    }

    /// The result, and its reason unless that is the rules.
    pub fn result(&self) -> Option<(Outcome, Option<Reason>)> {
        let Some(Ending { winner, reason }) = self.table.ending else {
            let counted = super::frame::final_count(&*self.referee, &self.table.line.dead);
            return counted.map(|(outcome, _)| (outcome, None));
        };
        let winner = winner.and_then(|side| Side::BOTH.get(side));
        Some((winner.map_or(Outcome::Draw, |&side| Outcome::Win(side)), Some(reason)))
    }
}
