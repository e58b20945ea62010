//! The files of an event's folder, and the one run at a time that may write them.

use std::fs::{self, File, TryLockError};
use std::io::{self, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};

use super::definition::{Definition, Format, MAX_CONTESTS, MAX_ENGINES};
use super::game::{LiveGame, StoredGame, unix_time_ms};
use super::ledger::Ledger;
use super::progress::say;
use super::reader::EventReader;
use super::trajectory::Trajectory;

pub const FORMAT_VERSION: u32 = 1;
pub const DEFINITION_FILE: &str = "event.json";
pub const GAMES_FILE: &str = "games.jsonl";
pub const LIVE_FILE: &str = "live.json";
pub const FORFEITS_FOLDER: &str = "forfeits";
const MAX_DEFINITION_BYTES: u64 = 64 << 20;
/// Games that finish closer together than this share one wait for the disk.
const SYNC_INTERVAL: Duration = Duration::from_millis(100);

#[derive(Serialize, Deserialize)]
struct Versioned<T> {
    format_version: u32,
    event: T,
}

/// What `live.json` holds.
#[derive(Serialize, Deserialize)]
pub struct Live {
    pub written_at_ms: u64,
    pub games: Vec<LiveGame>,
}

/// An event's folder, locked for writing.
pub struct Folder {
    pub path: PathBuf,
    pub ledger: Ledger,
    /// Holds the lock, which the system releases however the run ends.
    journal: File,
    trajectory: Option<Trajectory>,
    synced_at: Instant,
    is_synced: bool,
}

impl Folder {
    /// Begins an event, or resumes it with perhaps more games than before.
    pub fn open(path: &Path, definition: Definition) -> Result<Folder> {
        let mut journal = lock(path)?;
        let ledger = if journal.metadata()?.len() == 0 {
            Ledger::new(definition)
        } else {
            let mut reader = EventReader::open(&[path.to_owned()])?;
            check_continuation(&reader.ledger, &definition)
                .with_context(|| format!("cannot resume {}", path.display()))?;
            mend(&mut journal, reader.sound_length())
                .context("cannot mend the last game's line")?;
            for (before, now) in reader.ledger.definition.entrants().zip(definition.entrants()) {
                if before.built_at_ms != now.built_at_ms {
                    say(&format!(
                        "warning: the file of {} has changed since it last played",
                        now.name
                    ));
                }
            }
            reader.ledger.definition = definition;
            reader.ledger
        };
        if read_definition(path).ok().as_ref() != Some(&ledger.definition) {
            write_definition(path, &ledger.definition).with_context(|| {
                format!("cannot write {}", path.join(DEFINITION_FILE).display())
            })?;
        }
        Ok(Folder {
            path: path.into(),
            trajectory: Trajectory::begin(path, &ledger)?,
            ledger,
            journal,
            synced_at: Instant::now(),
            is_synced: true,
        })
    }

    /// Stores a game, unless it is there already.
    pub fn append(&mut self, game: &StoredGame) -> Result<()> {
        if self.ledger.add(game)? {
            let mut line = serde_json::to_vec(game)?;
            line.push(b'\n');
            let length = self.journal.metadata()?.len();
            // Another game may finish before the run stops, and must not follow half a line.
            let written = self.journal.write_all(&line);
            written.or_else(|error| self.journal.set_len(length).and(Err(error))).with_context(
                || format!("cannot store game {}; the same command resumes from there", game.id),
            )?;
            self.is_synced = false;
            if let Some(trajectory) = &mut self.trajectory {
                trajectory.catch_up(&self.ledger)?;
            }
        }
        if self.synced_at.elapsed() >= SYNC_INTERVAL { self.sync() } else { Ok(()) }
    }

    /// Waits until every stored game is on the disk.
    pub fn sync(&mut self) -> Result<()> {
        if !self.is_synced {
            self.journal.sync_data().context("cannot flush the games to disk")?;
            (self.synced_at, self.is_synced) = (Instant::now(), true);
        }
        Ok(())
    }

    /// Shows the games in progress to readers. Nothing depends on it, so a failure is only logged.
    pub fn publish(&self, games: Vec<LiveGame>) {
        let live = serde_json::json!(Live { written_at_ms: unix_time_ms(), games });
        let draft = self.path.join(LIVE_FILE).with_extension("new");
        let written = fs::write(&draft, live.to_string());
        if let Err(error) = written.and_then(|()| fs::rename(draft, self.path.join(LIVE_FILE))) {
            log::info!("cannot write {LIVE_FILE}: {error}");
        }
    }
}

impl Drop for Folder {
    fn drop(&mut self) {
        let _ = fs::remove_file(self.path.join(LIVE_FILE));
    }
}

fn lock(path: &Path) -> Result<File> {
    let mut options = File::options();
    options.read(true).append(true).create(true);
    let opened = fs::create_dir_all(path).and_then(|()| options.open(path.join(GAMES_FILE)));
    let journal = opened.with_context(|| format!("cannot write in {}", path.display()))?;
    match journal.try_lock() {
        Err(TryLockError::WouldBlock) => bail!("another run is using {}", path.display()),
        locked => locked.with_context(|| format!("cannot lock {}", path.display()))?,
    }
    Ok(journal)
}

fn check_continuation(ledger: &Ledger, asked: &Definition) -> Result<()> {
    let stored = &ledger.definition;
    if let Some(difference) = stored.difference(asked) {
        bail!("the configuration has changed: {difference}. Change it back, or use another --out");
    }
    for (setting, before, now) in [
        ("games", stored.games, asked.games),
        ("rounds", stored.rounds as u64, asked.rounds as u64),
    ] {
        ensure!(now >= before, "{setting} was {before} and is now {now}, and can only grow");
    }
    let last_round = ledger.tallies.iter().filter_map(super::Tally::last_round).max().unwrap_or(0);
    let has_played_off = stored.format == Format::Swiss && last_round >= stored.rounds;
    ensure!(
        asked.games == stored.games || last_round == 0,
        "games cannot grow, since later rounds were paired by the results of {} games",
        stored.games
    );
    ensure!(
        asked.rounds == stored.rounds || !has_played_off,
        "rounds cannot grow after a play-off"
    );
    Ok(())
}

/// Cuts off a torn last line, and ends a whole one.
fn mend(journal: &mut File, sound_length: u64) -> io::Result<()> {
    journal.set_len(sound_length)?;
    let mut last = *b"\n";
    if sound_length > 0 {
        journal.seek(SeekFrom::End(-1))?;
        journal.read_exact(&mut last)?;
    }
    if last == *b"\n" { Ok(()) } else { journal.write_all(b"\n") }
}

fn write_definition(path: &Path, event: &Definition) -> Result<()> {
    let text = serde_json::to_string_pretty(&Versioned { format_version: FORMAT_VERSION, event })?;
    let draft_path = path.join(DEFINITION_FILE).with_extension("new");
    let mut draft = File::create(&draft_path)?;
    writeln!(draft, "{text}")?;
    draft.sync_all()?;
    fs::rename(draft_path, path.join(DEFINITION_FILE))?;
    // Some systems cannot flush a folder, and there is nothing else to try on those.
    let _ = File::open(path).and_then(|folder| folder.sync_all());
    Ok(())
}

pub fn read_definition(folder: &Path) -> Result<Definition> {
    let path = folder.join(DEFINITION_FILE);
    let text = ludus::text_file::read(&path, MAX_DEFINITION_BYTES)
        .with_context(|| format!("{} holds no event: {DEFINITION_FILE}", folder.display()))?;
    parse_definition(&text).with_context(|| format!("cannot read {}", path.display()))
}

fn parse_definition(text: &str) -> Result<Definition> {
    let Versioned { format_version, event } = serde_json::from_str(text)?;
    ensure!(
        format_version == FORMAT_VERSION,
        "it has format version {format_version}, and this ludus reads version {FORMAT_VERSION}"
    );
    let definition: Definition = serde_json::from_value(event)?;
    let mut sizes = definition.contests.iter().map(|contest| contest.engines.len());
    ensure!(
        (1..=MAX_CONTESTS).contains(&sizes.len())
            && sizes.all(|engines| (2..=MAX_ENGINES).contains(&engines)),
        "it has too few or too many contests or engines"
    );
    definition.check_size().map_err(anyhow::Error::msg)?;
    Ok(definition)
}
