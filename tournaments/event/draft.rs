//! From what a user asked for to an event that can start: names, openings and working engines.

use std::path::{Path, PathBuf};
use std::time::UNIX_EPOCH;

use anyhow::{Context, Result};

use super::definition::{Contest, Definition, MAX_NAME_LENGTH, based_at};
use super::game::{digest, milliseconds};
use crate::openings::{self, Opening};
use crate::player::{Arbiter, Cancel, EngineConfig, Player};

/// A definition that still lacks the engines' names and the openings' digests.
pub struct Draft {
    pub definition: Definition,
    /// One for each contest.
    pub opening_files: Vec<Option<PathBuf>>,
    /// Where engines' relative paths start.
    pub base: PathBuf,
}

pub struct Event {
    pub definition: Definition,
    /// For each contest, the openings of its file, if it has one.
    pub openings: Vec<Vec<Opening>>,
    pub base: PathBuf,
}

impl Draft {
    /// Starts every engine once, so that one that cannot start stops the event before any game.
    pub fn prepare(self, cancel: &Cancel) -> Result<Event> {
        let Draft { mut definition, opening_files, base } = self;
        let mut books = Vec::new();
        for (contest, file) in definition.contests.iter_mut().zip(opening_files) {
            let mut arbiter = Arbiter::start(&contest.rules(&base), cancel)?;
            let book = file.map(|file| openings::load(&file, &mut arbiter)).transpose()?;
            contest.openings = book.as_ref().map(|book| {
                let digest = digest(book.iter().map(Opening::to_string));
                format!("{} with digest {digest:016x}", book.len())
            });
            books.push(book.unwrap_or_default());
            name_engines(contest, &base, cancel)?;
            for entrant in &mut contest.engines {
                entrant.built_at_ms = build_time(&based_at(&entrant.config, &base));
            }
        }
        Ok(Event { definition, openings: books, base })
    }
}

pub fn start_engine(
    contest: &Contest,
    engine: usize,
    base: &Path,
    cancel: &Cancel,
) -> Result<Player> {
    let config = based_at(&contest.engines[engine].config, base);
    Player::start(&config, &contest.rules(base), cancel)
        .with_context(|| format!("engine {} of {}", engine + 1, contest.game))
}

/// The later change of the program and of its first argument, which an interpreter's script is.
fn build_time(config: &EngineConfig) -> Option<u64> {
    let folder = config.folder.as_ref()?;
    let script = config.command.arguments().first().map(|word| folder.join(word));
    let files = config.command.locate(folder).into_iter().chain(script.filter(|it| it.is_file()));
    let changes = files.filter_map(|file| file.metadata().ok()?.modified().ok());
    changes.max()?.duration_since(UNIX_EPOCH).ok().map(milliseconds)
}

fn name_engines(contest: &mut Contest, base: &Path, cancel: &Cancel) -> Result<()> {
    let mut names: Vec<String> = Vec::new();
    for engine in 0..contest.engines.len() {
        let player = start_engine(contest, engine, base, cancel)?;
        let printable = player.name().chars().filter(|character| !character.is_control());
        names.push(printable.take(MAX_NAME_LENGTH).collect());
    }
    for (engine, name) in names.iter().enumerate() {
        let mut unique = name.clone();
        if names.iter().filter(|other| *other == name).count() > 1 {
            while names.contains(&unique) || contest.engine_named(&unique).is_some() {
                unique = format!("{unique}-{}", engine + 1);
            }
        }
        contest.engines[engine].name = unique;
    }
    Ok(())
}
