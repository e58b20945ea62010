//! Operated matches on disk: one JSON file each, replaced whole and flushed at every change.

use std::fs::{self, File, TryLockError};
use std::io::{ErrorKind, Write};
use std::path::PathBuf;
use std::sync::Mutex;

use anyhow::{Context, Result, bail, ensure};
use serde_json::{Value, json};

use super::sessions::lock;
use super::table::Table;

const FORMAT: u64 = 1;
const LISTED: usize = 200;

pub struct Store {
    folder: PathBuf,
    /// Held from the first use on, so that two servers never write over each other's moves.
    claim: Mutex<Option<File>>,
}

impl Store {
    pub fn new(folder: PathBuf) -> Store {
        Store { folder, claim: Mutex::default() }
    }

    fn path(&self, id: u64) -> PathBuf {
        self.folder.join(format!("{id}.json"))
    }

    fn claim(&self) -> Result<()> {
        let mut claim = lock(&self.claim);
        if claim.is_none() {
            fs::create_dir_all(&self.folder)?;
            let file = File::create(self.folder.join("lock"))?;
            match file.try_lock() {
                Ok(()) => *claim = Some(file),
                Err(TryLockError::Error(error)) => return Err(error.into()),
                Err(TryLockError::WouldBlock) => bail!(
                    "another ludus serve operates from {}: stop it, or choose a folder with --matches",
                    self.folder.display()
                ),
            }
        }
        Ok(())
    }

    pub fn save(&self, id: u64, table: &Table) -> Result<()> {
        let write = || -> Result<()> {
            self.claim()?;
            let mut file = tempfile::NamedTempFile::new_in(&self.folder)?;
            let text = format!("{}\n", json!({ "format": FORMAT, "table": table }));
            file.write_all(text.as_bytes())?;
            file.as_file().sync_all()?;
            file.persist(self.path(id))?;
            // This makes the new name durable too. Not every system can open a folder.
            File::open(&self.folder).and_then(|folder| folder.sync_all()).ok();
            Ok(())
        };
        write().with_context(|| format!("cannot save the match in {}", self.folder.display()))
    }

    pub fn read(&self, id: u64) -> Result<Table> {
        let read = || -> Result<Table> {
            let mut stored: Value = serde_json::from_slice(&fs::read(self.path(id))?)?;
            let format = stored.get("format").and_then(Value::as_u64);
            ensure!(format == Some(FORMAT), "this version of Ludus reads format {FORMAT} only");
            Ok(serde_json::from_value(stored["table"].take())?)
        };
        read().with_context(|| format!("cannot read {}", self.path(id).display()))
    }

    /// Reads a match in order to go on with it.
    pub fn load(&self, id: u64) -> Result<Option<Table>> {
        if !self.path(id).exists() {
            return Ok(None);
        }
        self.claim()?;
        self.read(id).map(Some)
    }

    /// The newest matches, newest first.
    pub fn ids(&self) -> Result<Vec<u64>> {
        let entries = match fs::read_dir(&self.folder) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(Vec::new()),
            entries => entries.with_context(|| format!("cannot read {}", self.folder.display()))?,
        };
        let id =
            |entry: fs::DirEntry| entry.file_name().to_str()?.strip_suffix(".json")?.parse().ok();
        let mut ids: Vec<u64> = entries.flatten().filter_map(id).collect();
        ids.sort_unstable_by(|left, right| right.cmp(left));
        ids.truncate(LISTED);
        Ok(ids)
    }
}
