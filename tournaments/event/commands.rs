//! `ludus match`, `ludus tournament` and `ludus merge`.

use std::fs;
use std::io::{ErrorKind, Write};
use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::{Context, Result};
use ludus::shard::Shard;

use super::cluster::ClusterArgs;
use super::definition::Definition;
use super::file;
use super::flags::MatchArgs;
use super::folder::{DEFINITION_FILE, FORFEITS_FOLDER, Folder, read_definition};
use super::plan::Plan;
use super::reader::{EventReader, common_definition};
use super::run::{MAX_CONCURRENCY, Manner, interruptible, run};

/// Where events go without `--out`.
const EVENTS_FOLDER: &str = "ludus-events";

/// The flags that every event has.
#[derive(clap::Args)]
pub struct SessionArgs {
    /// The event's folder; running the same command again resumes it [default: in ludus-events]
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// How many games are played at once [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=MAX_CONCURRENCY))]
    concurrency: Option<u16>,
}

/// The flags that matches and tournaments share.
#[derive(clap::Args)]
pub struct RunArgs {
    #[command(flatten)]
    session: SessionArgs,
    /// Play only the Ith of every N pairs of games
    #[arg(long, value_name = "I/N")]
    shard: Option<Shard>,
    #[command(flatten)]
    cluster: ClusterArgs,
}

#[derive(clap::Args)]
pub struct TournamentArgs {
    /// The event's description
    #[arg(value_name = "FILE.toml")]
    file: PathBuf,
    #[command(flatten)]
    run: RunArgs,
}

#[derive(clap::Args)]
pub struct MergeArgs {
    /// Folders that hold parts of one event
    #[arg(value_name = "DIR", required = true)]
    folders: Vec<PathBuf>,
    /// The folder that gains the games that it lacks
    #[arg(long, value_name = "DIR")]
    out: PathBuf,
}

impl SessionArgs {
    pub fn concurrency_or(&self, default: usize) -> usize {
        self.concurrency.map_or(default, usize::from)
    }

    /// The folder that `--out` names, or else one with this name and a number.
    pub fn folder(&self, name: &str, definition: &Definition) -> Result<Folder> {
        match &self.out {
            Some(path) => Folder::open(path, definition.clone()),
            None => numbered_folder(&name.replace(std::path::is_separator, "-"), definition),
        }
    }
}

impl RunArgs {
    fn manner(&self, default_concurrency: usize) -> Manner<'_> {
        Manner {
            concurrency: self.session.concurrency_or(default_concurrency),
            shard: self.shard.unwrap_or(Shard::WHOLE),
            cluster: &self.cluster,
        }
    }

    /// A name for a folder that no other shard has.
    fn own_name(&self, name: &str) -> String {
        let name = name.replace(std::path::is_separator, "-");
        match self.shard {
            Some(Shard { number, count }) => format!("{name}-shard-{number}-of-{count}"),
            None => name,
        }
    }
}

pub fn run_match(args: &MatchArgs) -> Result<ExitCode> {
    interruptible(|cancel| {
        let draft = args.draft()?;
        let manner = args.run.manner(args.default_concurrency(&draft));
        let event = draft.prepare(cancel)?;
        let name = args.run.own_name(&event.definition.contests[0].game);
        let folder = args.run.session.folder(&name, &event.definition)?;
        run(&event, folder, &manner, cancel)
    })
}

/// The folder of this very match, with these builds, if it was left unfinished. Otherwise a new one.
fn numbered_folder(name: &str, definition: &Definition) -> Result<Folder> {
    fs::create_dir_all(EVENTS_FOLDER)
        .with_context(|| format!("cannot create {EVENTS_FOLDER} here; name a folder with --out"))?;
    let mut number = 0;
    loop {
        number += 1;
        let path = Path::new(EVENTS_FOLDER).join(format!("{name}-{number}"));
        match fs::create_dir(&path) {
            Ok(()) => return Folder::open(&path, definition.clone()),
            Err(error) if error.kind() == ErrorKind::AlreadyExists => {}
            Err(error) => return Err(error).context(format!("cannot create {}", path.display())),
        }
        if read_definition(&path).is_ok_and(|stored| stored == *definition)
            && let Ok(folder) = Folder::open(&path, definition.clone())
            && !Plan::of(&folder.ledger, 0).is_finished
        {
            return Ok(folder);
        }
    }
}

pub fn run_tournament(args: &TournamentArgs) -> Result<ExitCode> {
    interruptible(|cancel| {
        let (draft, concurrency) = file::read(&args.file)?;
        let event = draft.prepare(cancel)?;
        let name = args.run.own_name(&args.file.file_stem().unwrap_or_default().to_string_lossy());
        let path =
            args.run.session.out.clone().unwrap_or_else(|| Path::new(EVENTS_FOLDER).join(name));
        let folder = Folder::open(&path, event.definition.clone())?;
        run(&event, folder, &args.run.manner(concurrency), cancel)
    })
}

pub fn run_merge(MergeArgs { folders, out }: &MergeArgs) -> Result<ExitCode> {
    let parts = EventReader::open(folders)?;
    let mut all = Vec::from_iter(out.join(DEFINITION_FILE).exists().then(|| out.clone()));
    all.extend_from_slice(folders);
    let mut folder = Folder::open(out, common_definition(&all)?)?;
    let before = folder.ledger.played();
    for part in folders {
        copy_forfeits(part, out).with_context(|| format!("cannot copy from {}", part.display()))?;
    }
    parts.games().try_for_each(|game| folder.append(&game?))?;
    folder.sync()?;
    folder.ledger.conflicts += parts.ledger.conflicts;
    crate::report::Summary::of(&folder.ledger).warn();
    let (played, out) = (folder.ledger.played(), out.display());
    writeln!(std::io::stdout(), "{out} gained {} games, and has {played}", played - before)?;
    Ok(ExitCode::SUCCESS)
}

fn copy_forfeits(from: &Path, to: &Path) -> std::io::Result<()> {
    let [from, to] = [from, to].map(|folder| folder.join(FORFEITS_FOLDER));
    if from.is_dir() {
        fs::create_dir_all(&to)?;
        for file in fs::read_dir(&from)? {
            let name = file?.file_name();
            if !to.join(&name).exists() {
                fs::copy(from.join(&name), to.join(name))?;
            }
        }
    }
    Ok(())
}
