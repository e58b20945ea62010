//! Running an event round by round, here or on other machines, until nothing is left to play.

use std::io::Write;
use std::process::ExitCode;

use anyhow::{Context, Result};
use ludus::shard::Shard;
use signal_hook::consts::{SIGINT, SIGTERM};

use super::agenda::{Agenda, Fixture};
use super::book::Book;
use super::cluster::ClusterArgs;
use super::draft::Event;
use super::folder::{FORFEITS_FOLDER, Folder};
use super::game::{LiveGame, StoredGame};
use super::plan::Plan;
use super::progress::{ProgressLine, say};
use super::tables::{Desk, Venue, play_all};
use crate::player::{Cancel, Evidence};
use crate::report::Summary;
use crate::tuning::assignments;

pub const MAX_CONCURRENCY: i64 = 1024;
/// What a shell reports for a program that Ctrl-C ended.
const INTERRUPTED: u8 = 130;

/// How a run plays its games, none of which changes the event.
pub struct Manner<'a> {
    pub concurrency: usize,
    pub shard: Shard,
    pub cluster: &'a ClusterArgs,
}

/// Ctrl-C, and the signal that `kill` sends.
pub struct Signals {
    /// Raised by a signal, and also by an error.
    pub cancel: Cancel,
    signalled: Cancel,
}

impl Signals {
    pub fn catch() -> Result<Signals> {
        let signals = Signals { cancel: Cancel::default(), signalled: Cancel::default() };
        for signal in [SIGINT, SIGTERM] {
            // A second signal ends the run at once, which loses no stored game either.
            signal_hook::flag::register_conditional_default(signal, signals.signalled.flag())?;
            signal_hook::flag::register(signal, signals.signalled.flag())?;
            signal_hook::flag::register(signal, signals.cancel.flag())?;
        }
        Ok(signals)
    }

    pub fn have_come(&self) -> bool {
        self.signalled.is_cancelled()
    }
}

/// Runs `command` with a flag that Ctrl-C raises, and tells an interruption from an error.
pub fn interruptible(command: impl FnOnce(&Cancel) -> Result<()>) -> Result<ExitCode> {
    let signals = Signals::catch()?;
    match command(&signals.cancel) {
        Err(_) if signals.have_come() => {
            say(
                "Interrupted. The same command resumes, and `ludus report` shows the results so far.",
            );
            Ok(ExitCode::from(INTERRUPTED))
        }
        ended => ended.map(|()| ExitCode::SUCCESS),
    }
}

/// Plays what the folder lacks, and prints the results.
pub fn run(event: &Event, mut folder: Folder, manner: &Manner<'_>, cancel: &Cancel) -> Result<()> {
    let resumed = match folder.ledger.played() {
        0 => String::new(),
        played => format!(", which has {played} already"),
    };
    say(&format!("Games go to {}{resumed}", folder.path.display()));
    if let Some(sprt) = event.definition.sprt {
        say(&sprt.to_string());
        if manner.shard.count > 1 {
            say("warning: a shard sees too few of the pairs to stop at the SPRT's verdict");
        }
    }
    let mut progress = ProgressLine::default();
    let played = (0..event.definition.contests.len()).try_for_each(|contest| {
        play_contest(event, contest, &mut folder, &mut progress, manner, cancel)
    });
    ProgressLine::clear();
    played.and(folder.sync())?;
    let summary = Summary::of(&folder.ledger);
    summary.warn();
    match &summary.tuned {
        Some(values) => writeln!(std::io::stdout(), "{}", assignments(values))?,
        None => write!(std::io::stdout(), "{summary}")?,
    }
    if !summary.finished {
        say("This shard has played its part. `ludus merge` joins it with the others.");
    }
    Ok(())
}

fn play_contest(
    event: &Event,
    index: usize,
    folder: &mut Folder,
    progress: &mut ProgressLine,
    manner: &Manner<'_>,
    cancel: &Cancel,
) -> Result<()> {
    let Event { definition, openings, base } = event;
    let contest = &definition.contests[index];
    loop {
        let (plan, played_before) = (Plan::of(&folder.ledger, index), folder.ledger.played());
        if plan.is_finished {
            return Ok(());
        }
        let book = Book::new(&openings[index], definition.seed, contest, base, cancel)?;
        let agenda = Agenda::new(&plan.rounds, manner.shard, book, &folder.ledger);
        let round = plan.rounds.last().map_or("", |round| &round.title);
        let title = format!("{}: {round}", contest.game);
        let scheduled = plan.scheduled;
        let mut director = Director { folder, progress, agenda, contest: index, title, scheduled };
        let venue = Venue { contest, base, cancel };
        let Manner { concurrency, cluster, .. } = *manner;
        if cluster.is_used() {
            cluster.play_all(venue, concurrency, definition.sprt.is_some(), &mut director)?;
        } else {
            play_all(venue, concurrency, &mut director)?;
        }
        drop(director);
        // A shard has to wait for the others before the next round can be paired.
        if folder.ledger.played() == played_before {
            return Ok(());
        }
    }
}

/// Gives out one round's games, and stores their results.
struct Director<'a> {
    folder: &'a mut Folder,
    progress: &'a mut ProgressLine,
    agenda: Agenda<'a>,
    contest: usize,
    title: String,
    scheduled: u64,
}

impl Desk for Director<'_> {
    fn next(&mut self) -> Result<Option<Fixture>> {
        self.agenda.next(&self.folder.ledger)
    }

    fn record(&mut self, game: &StoredGame, evidence: Option<&Evidence>) -> Result<()> {
        let forfeits = self.folder.path.join(FORFEITS_FOLDER);
        if let Some(evidence) = evidence {
            let saved = evidence.save(&forfeits, &game.id.to_string());
            saved.with_context(|| format!("cannot write in {}", forfeits.display()))?;
        }
        self.folder.append(game)?;
        self.progress.note(game, &self.folder.ledger, &forfeits);
        Ok(())
    }

    fn tick(&mut self, live: Vec<LiveGame>) -> Result<()> {
        self.folder.publish(live);
        self.progress.show(&self.folder.ledger, self.contest, &self.title, self.scheduled);
        self.folder.sync()
    }
}
