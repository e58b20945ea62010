//! Playing batches of games on other machines, through Slurm or GNU parallel.
//!
//! Those programs place and start the workers. A worker reads one batch on its standard input and
//! writes each game to its output, so the machines need not share the event's folder.

mod launch;
mod worker;

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Result, bail, ensure};
use clap::value_parser;
use serde::{Deserialize, Serialize};

use self::launch::Running;
pub use self::worker::run_worker;
use super::agenda::Fixture;
use super::definition::Contest;
use super::game::{LiveGame, StoredGame};
use super::progress::say;
use super::tables::{Desk, Venue, locked, supervise};
use crate::player::Evidence;

const VERSION: &str = env!("CARGO_PKG_VERSION");
/// How many batches each worker's place gets in a wave, unless an SPRT decides between batches.
const BATCHES_IN_WAVE: usize = 16;
const MAX_GAMES_IN_WAVE: usize = 50_000;
const MAX_FRUITLESS_WAVES: u32 = 3;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Many machines", group = clap::ArgGroup::new("cluster"))]
pub struct ClusterArgs {
    /// Run the batches with Slurm's srun, which gets any options: --slurm="-p short"
    #[arg(long, group = "cluster", value_name = "OPTIONS", require_equals = true)]
    #[arg(num_args = 0..=1, default_missing_value = "")]
    slurm: Option<String>,
    /// Run the batches with GNU parallel on these ssh logins
    #[arg(long, group = "cluster", value_name = "HOST,HOST", value_delimiter = ',')]
    ssh: Vec<String>,
    /// Batches at once [default: 8 on Slurm, 1 on each ssh login]
    #[arg(long, requires = "cluster", value_name = "N", value_parser = value_parser!(u16).range(1..=1000))]
    jobs: Option<u16>,
    /// The most games in a batch
    #[arg(long, requires = "cluster", value_name = "N", default_value_t = 32)]
    #[arg(value_parser = value_parser!(u16).range(1..=10_000))]
    batch: u16,
    /// Where ludus is on the other machines [default: where it is here]
    #[arg(long, requires = "cluster", value_name = "PATH")]
    remote_ludus: Option<String>,
}

/// One line of a worker's input.
#[derive(Serialize, Deserialize)]
struct Batch {
    version: String,
    contest: Contest,
    base: PathBuf,
    concurrency: usize,
    fixtures: Vec<Fixture>,
}

/// One line of a worker's output.
#[derive(Serialize, Deserialize)]
enum Message {
    Game(Box<StoredGame>, Option<Evidence>),
    Live(Vec<LiveGame>),
    /// Something that another try would not mend, such as an engine that cannot start.
    Failure(String),
}

/// The games that were sent out and have not come back.
struct Dispatch<'a> {
    desk: &'a mut dyn Desk,
    awaited: BTreeMap<u64, Fixture>,
    live: BTreeMap<u64, LiveGame>,
}

impl ClusterArgs {
    pub fn is_used(&self) -> bool {
        self.slurm.is_some() || !self.ssh.is_empty()
    }

    fn jobs(&self) -> usize {
        self.jobs.map_or(if self.slurm.is_some() { 8 } else { 1 }, usize::from)
    }

    /// How many batches can run at once.
    fn places(&self) -> usize {
        self.jobs() * self.ssh.len().max(1)
    }

    /// Plays every game that the desk gives out, in waves. What one wave loses, the next repeats.
    pub fn play_all(
        &self,
        venue: Venue<'_>,
        concurrency: usize,
        is_sequential: bool,
        desk: &mut dyn Desk,
    ) -> Result<()> {
        let batches = self.places() * if is_sequential { 1 } else { BATCHES_IN_WAVE };
        let wave_size = MAX_GAMES_IN_WAVE.min(batches * usize::from(self.batch));
        let mut dispatch = Dispatch { desk, awaited: BTreeMap::new(), live: BTreeMap::new() };
        let mut fruitless = 0;
        loop {
            let is_retry = !dispatch.awaited.is_empty();
            while dispatch.awaited.len() < wave_size
                && let Some(fixture) = dispatch.desk.next()?
            {
                dispatch.awaited.insert(fixture.id, fixture);
            }
            let sent = dispatch.awaited.len();
            if sent == 0 {
                return Ok(());
            }
            self.run_wave(venue, concurrency, is_retry, &mut dispatch)?;
            ensure!(!venue.cancel.is_cancelled(), "interrupted");
            let lost = dispatch.awaited.len();
            fruitless = if lost == sent { fruitless + 1 } else { 0 };
            ensure!(
                fruitless < MAX_FRUITLESS_WAVES,
                "no worker returned a game in {fruitless} tries; the same command resumes"
            );
            if lost > 0 {
                say(&format!("warning: {lost} games did not come back, and are sent out again"));
            }
        }
    }

    fn run_wave(
        &self,
        venue: Venue<'_>,
        concurrency: usize,
        is_retry: bool,
        dispatch: &mut Dispatch<'_>,
    ) -> Result<()> {
        let fixtures: Vec<_> = dispatch.awaited.values().cloned().collect();
        let even_share = fixtures.len().div_ceil(self.places()).next_multiple_of(2);
        let batches = fixtures.chunks(even_share.min(self.batch.into())).map(|fixtures| Batch {
            version: VERSION.to_owned(),
            contest: venue.contest.clone(),
            base: venue.base.to_owned(),
            concurrency,
            fixtures: fixtures.to_vec(),
        });
        let batches: Vec<_> = batches.collect();
        // Each srun starts one worker, while one parallel starts them all.
        let (per_launch, at_once) =
            if self.slurm.is_some() { (1, self.jobs()) } else { (batches.len(), 1) };
        let launches = Mutex::new(batches.chunks(per_launch));
        let (dispatch, running) = (Mutex::new(dispatch), Running::default());
        let work = |_| {
            let next = || locked(&launches).next().filter(|_| !venue.cancel.is_cancelled());
            std::iter::from_fn(next).try_for_each(|batches| {
                let command = self.command(concurrency, is_retry)?;
                running.launch(command, batches, |message| locked(&dispatch).receive(message))
            })
        };
        let tick = || {
            if venue.cancel.is_cancelled() {
                running.stop_all();
            }
            let mut dispatch = locked(&dispatch);
            let live = dispatch.live.values().cloned().collect();
            dispatch.desk.tick(live)
        };
        supervise(at_once, venue.cancel, work, tick)
    }
}

impl Dispatch<'_> {
    fn receive(&mut self, message: Message) -> Result<()> {
        match message {
            Message::Game(game, evidence) => {
                self.live.remove(&game.id);
                if self.awaited.remove(&game.id).is_some() {
                    self.desk.record(&game, evidence.as_ref())?;
                }
            }
            Message::Live(games) => {
                let awaited = games.into_iter().filter(|game| self.awaited.contains_key(&game.id));
                self.live.extend(awaited.map(|game| (game.id, game)));
            }
            Message::Failure(cause) => bail!("on a worker: {cause}"),
        }
        Ok(())
    }
}
