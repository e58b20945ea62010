//! Playing several games at once on this machine, each on a thread with its own engines.

use std::path::Path;
use std::sync::{Arc, Condvar, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use anyhow::{Result, bail};
use crossbeam_channel::RecvTimeoutError;
use ludus::parallel::locked;

use super::agenda::Fixture;
use super::definition::Contest;
use super::game::{LiveGame, Papers, StoredGame};
use super::hand::Tray;
use super::remote::Lobby;
use super::runner::Runner;
use crate::player::Cancel;

pub const TICK: Duration = Duration::from_millis(200);

/// Where games come from and where their results go.
pub trait Desk: Send {
    fn next(&mut self) -> Result<Next>;
    /// Takes back a game that it gave out, which has no result if it was called off.
    fn record(&mut self, fixture: &Fixture, played: Option<(StoredGame, Papers)>) -> Result<()>;
    /// Called a few times a second.
    fn tick(&mut self, live: Vec<LiveGame>) -> Result<()>;
}

#[expect(clippy::large_enum_variant, reason = "it is taken apart as soon as it is given")]
pub enum Next {
    Play(Assignment),
    /// No game can begin yet.
    Wait,
    Done,
}

pub struct Assignment {
    pub fixture: Fixture,
    pub contest: Arc<Contest>,
    /// Raised if the game is called off.
    pub abort: Cancel,
}

/// What all the runners share.
#[derive(Clone, Copy)]
pub struct Venue<'a> {
    pub base: &'a Path,
    pub cancel: &'a Cancel,
    pub keeps_logs: bool,
    pub lobby: Option<&'a Lobby>,
    pub tray: Option<&'a Tray>,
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

/// What the threads take turns at.
struct Counter<'a, 'v> {
    desk: &'a mut dyn Desk,
    /// The latest last, so that spare threads start no spare engines.
    idle_runners: Vec<Runner<'v>>,
    waiting_threads: usize,
}

/// Plays every game that the desk gives out, on at most this many threads.
pub fn play_all(venue: Venue<'_>, threads: usize, desk: &mut dyn Desk) -> Result<()> {
    let shared = Mutex::new(Counter { desk, idle_runners: Vec::new(), waiting_threads: 0 });
    let (news, boards) =
        (Condvar::new(), (0..threads).map(|_| Mutex::default()).collect::<Vec<_>>());
    let work = |index: usize| {
        let mut counter = locked(&shared);
        loop {
            let assignment = match counter.desk.next()? {
                Next::Play(_) | Next::Wait if venue.cancel.is_cancelled() => bail!("interrupted"),
                Next::Play(assignment) => assignment,
                Next::Wait => {
                    counter.waiting_threads += 1;
                    (counter, _) =
                        news.wait_timeout(counter, TICK).unwrap_or_else(PoisonError::into_inner);
                    counter.waiting_threads -= 1;
                    continue;
                }
                Next::Done => break,
            };
            if counter.waiting_threads > 0 {
                news.notify_one();
            }
            let mut runner = counter.idle_runners.pop().unwrap_or_else(|| Runner::new(venue));
            drop(counter);
            let played = runner.play(&assignment, &boards[index])?;
            counter = locked(&shared);
            counter.idle_runners.push(runner);
            counter.desk.record(&assignment.fixture, played)?;
            // Only now, so that a watcher finds the game either in progress or finished.
            *locked(&boards[index]) = None;
        }
        // Engines are given time to quit, which each thread waits out for a runner of its own.
        let runner = counter.idle_runners.pop();
        drop(counter);
        news.notify_all();
        drop(runner);
        Ok(())
    };
    let tick = || {
        let live = boards.iter().filter_map(|board| locked(board).clone()).collect();
        locked(&shared).desk.tick(live)
    };
    supervise(threads, venue.cancel, work, tick)
}
