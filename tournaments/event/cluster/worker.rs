//! `ludus worker`: one batch of games, on the machine that was chosen for it.

use std::io::{Write, stdin, stdout};
use std::process::ExitCode;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use serde_json::Value;

use super::{Batch, Message, VERSION};
use crate::event::agenda::Fixture;
use crate::event::game::{LiveGame, StoredGame};
use crate::event::reader::read_line;
use crate::event::run::Signals;
use crate::event::tables::{Desk, Venue, play_all};
use crate::player::{Cancel, Evidence};

/// Sending the live games is also how a worker finds that nobody listens any more.
const LIVE_INTERVAL: Duration = Duration::from_secs(1);
/// A scheduler ends a job's processes one by one. An engine that goes first has not crashed, so a
/// forfeit is held back until the worker would have gone too.
const FORFEIT_DELAY: Duration = Duration::from_millis(500);

pub fn run_worker() -> Result<ExitCode> {
    let signals = Signals::catch()?;
    let Err(error) = play_batch(&signals.cancel) else { return Ok(ExitCode::SUCCESS) };
    if !signals.have_come() {
        send(&Message::Failure(format!("{error:#}")))?;
    }
    Ok(ExitCode::FAILURE)
}

fn play_batch(cancel: &Cancel) -> Result<()> {
    let mut line = Vec::new();
    read_line(&mut stdin().lock(), &mut line)?;
    let batch: Value = serde_json::from_slice(&line).context("the input is not a batch")?;
    let version = &batch["version"];
    ensure!(version == VERSION, "ludus {VERSION} was sent a batch of version {version}");
    let Batch { contest, base, concurrency, fixtures, .. } = serde_json::from_value(batch)?;
    let is_known = |&engine: &usize| engine < contest.engines.len();
    let is_sound = |Fixture { engines: [a, b], .. }: &Fixture| a != b && is_known(a) && is_known(b);
    ensure!(fixtures.iter().all(is_sound), "a game's engines are not in the event");
    let mut desk = Outpost { fixtures: fixtures.into_iter(), shown_at: Instant::now(), cancel };
    play_all(Venue { contest: &contest, base: &base, cancel }, concurrency, &mut desk)
}

fn send(message: &Message) -> Result<()> {
    Ok(writeln!(stdout(), "{}", serde_json::to_string(message)?)?)
}

struct Outpost<'a> {
    fixtures: std::vec::IntoIter<Fixture>,
    shown_at: Instant,
    cancel: &'a Cancel,
}

impl Desk for Outpost<'_> {
    fn next(&mut self) -> Result<Option<Fixture>> {
        Ok(self.fixtures.next())
    }

    fn record(&mut self, game: &StoredGame, evidence: Option<&Evidence>) -> Result<()> {
        if evidence.is_some() {
            std::thread::sleep(FORFEIT_DELAY);
            ensure!(!self.cancel.is_cancelled(), "interrupted");
        }
        send(&Message::Game(Box::new(game.clone()), evidence.cloned()))
    }

    fn tick(&mut self, live: Vec<LiveGame>) -> Result<()> {
        if self.shown_at.elapsed() < LIVE_INTERVAL {
            return Ok(());
        }
        self.shown_at = Instant::now();
        send(&Message::Live(live))
    }
}
