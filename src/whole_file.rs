//! Files that are written whole or not at all.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use anyhow::Context;

/// Replaces a file with these parts, and makes its folder if need be.
pub fn write(path: &Path, parts: &[&[u8]]) -> anyhow::Result<()> {
    let write = || -> io::Result<()> {
        let folder = path.parent().unwrap_or(path);
        fs::create_dir_all(folder)?;
        // Unlike a temporary file's, these permissions let other users read the file.
        let mut draft = tempfile::Builder::new().make_in(folder, |path| File::create_new(path))?;
        parts.iter().try_for_each(|part| draft.write_all(part))?;
        draft.as_file().sync_all()?;
        draft.persist(path).map(drop).map_err(|failure| failure.error)
    };
    write().with_context(|| format!("cannot write {}", path.display()))
}
