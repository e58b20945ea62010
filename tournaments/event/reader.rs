//! Reading an event's folder, or the folders of its shards, while it runs or afterwards.

use std::fs::{self, File};
use std::io::{BufRead, BufReader, ErrorKind, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use ludus::referee::Referee;

use super::definition::Definition;
use super::folder::{GAMES_FILE, LIVE_FILE, Live, read_definition};
use super::game::{LiveGame, StoredGame, unix_time_ms};
use super::ledger::Ledger;

const MAX_LINE_BYTES: u64 = 64 << 20;
/// A run that has not rewritten its live games for this long was killed.
const STALE_AFTER_MS: u64 = 5000;

/// Takes no lock, and keeps in memory only the results and where each game is.
pub struct EventReader {
    pub ledger: Ledger,
    journals: Vec<Journal>,
    /// The journal and the offset of each game, in the order of finishing.
    places: Vec<(usize, u64)>,
}

/// How far one folder's games have been read.
struct Journal {
    folder: PathBuf,
    offset: u64,
    lines: u64,
}

impl EventReader {
    /// Reads one folder, or several that hold parts of one event.
    pub fn open(folders: &[PathBuf]) -> Result<EventReader> {
        let journal = |folder: &PathBuf| Journal { folder: folder.clone(), offset: 0, lines: 0 };
        let mut reader = EventReader {
            ledger: Ledger::new(common_definition(folders)?),
            journals: folders.iter().map(journal).collect(),
            places: Vec::new(),
        };
        reader.read_on()?;
        Ok(reader)
    }

    /// Reads the games that have finished since.
    pub fn refresh(&mut self) -> Result<()> {
        let folders: Vec<_> = self.folders().map(Path::to_owned).collect();
        let has_shrunk = |journal: &Journal| {
            fs::metadata(journal.path()).map_or(0, |file| file.len()) < journal.offset
        };
        if common_definition(&folders)? != self.ledger.definition
            || self.journals.iter().any(has_shrunk)
        {
            *self = EventReader::open(&folders)?;
        }
        self.read_on()
    }

    pub fn folders(&self) -> impl Iterator<Item = &Path> {
        self.journals.iter().map(|journal| journal.folder.as_path())
    }

    /// The number of games.
    pub fn len(&self) -> usize {
        self.places.len()
    }

    /// A game by its place in the order of finishing, from 0.
    pub fn game(&self, index: usize) -> Result<StoredGame> {
        let &(journal, offset) = self.places.get(index).context("there is no such game")?;
        let mut file = File::open(self.journals[journal].path())?;
        file.seek(SeekFrom::Start(offset))?;
        let mut line = Vec::new();
        read_line(&mut BufReader::new(file), &mut line)?;
        Ok(serde_json::from_slice(&line)?)
    }

    pub fn games(&self) -> impl Iterator<Item = Result<StoredGame>> {
        (0..self.len()).map(|index| self.game(index))
    }

    /// The game with all its moves played, unless a referee engine knew its rules.
    pub fn replay(&self, game: &StoredGame) -> Result<Option<Box<dyn Referee>>> {
        self.replay_moves(game.contest, game.start.as_deref(), &game.moves)
            .with_context(|| format!("game {}", game.id))
    }

    /// The same for the parts of a game, such as one in progress.
    pub fn replay_moves(
        &self,
        contest: usize,
        start: Option<&str>,
        moves: &[String],
    ) -> Result<Option<Box<dyn Referee>>> {
        let contest = self.ledger.definition.contests.get(contest).context("no such contest")?;
        if contest.referee.is_some() {
            return Ok(None);
        }
        let mut referee = contest.rules(Path::new(".")).builtin()?;
        if let Some(start) = start {
            referee.set_position(start)?;
        }
        moves.iter().try_for_each(|text| referee.replay_text(text))?;
        Ok(Some(referee))
    }

    /// The games in progress, if a run is going on.
    pub fn live(&self) -> Option<Vec<LiveGame>> {
        let now = unix_time_ms();
        let read = |folder: &Path| {
            let live: Live =
                serde_json::from_slice(&fs::read(folder.join(LIVE_FILE)).ok()?).ok()?;
            (now.abs_diff(live.written_at_ms) < STALE_AFTER_MS).then_some(live.games)
        };
        let mut games = self.folders().filter_map(read).reduce(|a, b| [a, b].concat())?;
        for game in &mut games {
            game.thinking_ms = now.saturating_sub(game.moved_at_ms);
        }
        Some(games)
    }

    /// The length of the first folder's games, without any torn last line.
    pub(super) fn sound_length(&self) -> u64 {
        self.journals[0].offset
    }

    fn read_on(&mut self) -> Result<()> {
        for (index, journal) in self.journals.iter_mut().enumerate() {
            let read = journal.read_on(|game, offset| {
                if self.ledger.add(game)? {
                    self.places.push((index, offset));
                }
                Ok(())
            });
            read.with_context(|| format!("cannot read {}", journal.path().display()))?;
        }
        Ok(())
    }
}

impl Journal {
    fn path(&self) -> PathBuf {
        self.folder.join(GAMES_FILE)
    }

    /// Visits each further game with its offset. A broken last line is one that is being written,
    /// or was cut off, and stays unread.
    fn read_on(&mut self, mut visit: impl FnMut(&StoredGame, u64) -> Result<()>) -> Result<()> {
        let mut file = match File::open(self.path()) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(()),
            opened => opened?,
        };
        let unread = file.metadata()?.len().saturating_sub(self.offset);
        file.seek(SeekFrom::Start(self.offset))?;
        let (mut input, mut line) = (BufReader::new(file.take(unread)), Vec::new());
        while read_line(&mut input, &mut line)? {
            let damage = || {
                format!(
                    "line {} is damaged (delete it, and its game is played again)",
                    self.lines + 1
                )
            };
            match serde_json::from_slice(&line) {
                Ok(game) => visit(&game, self.offset).with_context(damage)?,
                Err(_) if line.trim_ascii().is_empty() => {}
                Err(error) if !error.is_data() && input.fill_buf()?.is_empty() => break,
                Err(error) => bail!("{}: {error}", damage()),
            }
            self.offset += line.len() as u64;
            self.lines += u64::from(line.ends_with(b"\n"));
        }
        Ok(())
    }
}

/// Replaces `line` with the next one, and says whether there was one.
pub(super) fn read_line(input: &mut impl BufRead, line: &mut Vec<u8>) -> Result<bool> {
    line.clear();
    let length = input.take(MAX_LINE_BYTES).read_until(b'\n', line)?;
    ensure!((length as u64) < MAX_LINE_BYTES, "a line is over the limit of {MAX_LINE_BYTES} bytes");
    Ok(length > 0)
}

/// The event that all these folders hold, at the greatest length that any asks for.
pub(super) fn common_definition(folders: &[PathBuf]) -> Result<Definition> {
    let (first, others) = folders.split_first().context("no folder was named")?;
    let mut definition = read_definition(first)?;
    for folder in others {
        let other = read_definition(folder)?;
        if let Some(difference) = definition.difference(&other) {
            bail!(
                "{} and {} hold different events: {difference}",
                first.display(),
                folder.display()
            );
        }
        definition.extend_to(&other);
    }
    Ok(definition)
}
