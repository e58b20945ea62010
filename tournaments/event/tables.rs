//! Playing several games at once on this machine, each at a table with its own thread and engines.

use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::Result;
use crossbeam_channel::RecvTimeoutError;

use super::agenda::Fixture;
use super::definition::Contest;
use super::draft::start_engine;
use super::game::{LiveGame, StoredGame, milliseconds, unix_time_ms};
use crate::player::{Arbiter, Cancel, Evidence, GameSetup, Player, Progress, play_game};

const TICK: Duration = Duration::from_millis(200);
/// Engines that a table keeps running between games, so that a small event never restarts one.
const KEPT_ENGINES: usize = 4;

/// Where games come from and where their results go.
pub trait Desk: Send {
    fn next(&mut self) -> Result<Option<Fixture>>;
    fn record(&mut self, game: &StoredGame, evidence: Option<&Evidence>) -> Result<()>;
    /// Called a few times a second.
    fn tick(&mut self, live: Vec<LiveGame>) -> Result<()>;
}

/// What all the tables share.
#[derive(Clone, Copy)]
pub struct Venue<'a> {
    pub contest: &'a Contest,
    pub base: &'a Path,
    pub cancel: &'a Cancel,
}

pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Runs `work` on each of `count` threads, and `tick` meanwhile. The first error cancels the rest.
pub fn supervise(
    count: usize,
    cancel: &Cancel,
    work: impl Fn(usize) -> Result<()> + Sync,
    mut tick: impl FnMut() -> Result<()>,
) -> Result<()> {
    let (sender, results) = crossbeam_channel::unbounded();
    thread::scope(|scope| {
        for index in 0..count {
            let (reply, work) = (sender.clone(), &work);
            let thread = thread::Builder::new();
            if let Err(error) = thread.spawn_scoped(scope, move || reply.send(work(index))) {
                sender.send(Err(error.into()))?;
            }
        }
        drop(sender);
        let mut outcome = Ok(());
        loop {
            let result = match results.recv_timeout(TICK) {
                Ok(result) => result,
                Err(RecvTimeoutError::Timeout) => tick(),
                Err(RecvTimeoutError::Disconnected) => return outcome,
            };
            outcome = outcome.and(result);
            if outcome.is_err() {
                cancel.cancel();
            }
        }
    })
}

/// Plays every game that the desk gives out.
pub fn play_all(venue: Venue<'_>, concurrency: usize, desk: &mut dyn Desk) -> Result<()> {
    let desk = Mutex::new(desk);
    let boards: Vec<Mutex<Option<LiveGame>>> = (0..concurrency).map(|_| Mutex::default()).collect();
    let work = |index: usize| {
        let mut table = Table { venue, board: &boards[index], arbiter: None, engines: Vec::new() };
        let mut next = locked(&desk).next()?;
        while let Some(fixture) = next {
            let (game, evidence) = table.play(&fixture)?;
            let mut desk = locked(&desk);
            desk.record(&game, evidence.as_ref())?;
            next = desk.next()?;
        }
        Ok(())
    };
    let tick = || {
        let live = boards.iter().filter_map(|board| locked(board).clone()).collect();
        locked(&desk).tick(live)
    };
    supervise(concurrency, venue.cancel, work, tick)
}

struct Table<'a> {
    venue: Venue<'a>,
    board: &'a Mutex<Option<LiveGame>>,
    arbiter: Option<Arbiter>,
    /// The most recently used last.
    engines: Vec<(usize, Player)>,
}

impl Table<'_> {
    fn play(&mut self, fixture: &Fixture) -> Result<(StoredGame, Option<Evidence>)> {
        let Venue { contest, base, cancel } = self.venue;
        let arbiter = match &mut self.arbiter {
            Some(arbiter) => arbiter,
            none => none.insert(Arbiter::start(&contest.rules(base), cancel)?),
        };
        for engine in fixture.engines {
            let kept = self.engines.iter().position(|(running, _)| *running == engine);
            let seated = match kept {
                Some(index) => self.engines.remove(index),
                None => (engine, start_engine(contest, engine, base, cancel)?),
            };
            self.engines.push(seated);
        }
        self.engines.drain(..self.engines.len().saturating_sub(KEPT_ENGINES));
        let [.., (_, p1), (_, p2)] = &mut self.engines[..] else { unreachable!("two are seated") };
        if let Some([p1_values, p2_values]) = &fixture.values {
            p1.retune(p1_values)?;
            p2.retune(p2_values)?;
        }

        let [p1_name, p2_name] = fixture.engines.map(|engine| contest.engines[engine].name.clone());
        let Fixture { id, ref opening, limit, .. } = *fixture;
        let live =
            LiveGame { id, contest: fixture.contest, p1: p1_name, p2: p2_name, ..<_>::default() };
        let setup = GameSetup { opening, limit, adjudication: contest.adjudication };
        let mut played = play_game(arbiter, [p1, p2], &setup, &mut |progress| {
            show(locked(self.board).get_or_insert_with(|| live.clone()), progress);
        })?;
        *locked(self.board) = None;
        // The signal that stops a run may have reached an engine too, which is not its fault.
        anyhow::ensure!(played.evidence.is_none() || !cancel.is_cancelled(), "interrupted");
        let evidence = played.evidence.take();
        Ok((StoredGame::new(fixture, contest, played), evidence))
    }
}

fn show(live: &mut LiveGame, progress: &Progress<'_>) {
    if live.moves.is_empty() {
        live.start = progress.start.map(str::to_owned);
    }
    live.moves.extend(progress.moves.iter().skip(live.moves.len()).cloned());
    live.mover = progress.mover as usize;
    live.clocks_ms = progress.clocks.map(|clock| clock.map(milliseconds));
    live.moved_at_ms = unix_time_ms();
}
