//! How an engine is named on a command line: `[ugi:|uci:|gtp:|codingame:]COMMAND`.

use std::fmt::{self, Display};
use std::path::{Path, PathBuf};
use std::str::FromStr;
use std::{env, path};

use anyhow::{Context, Result, ensure};
use ludus::error::Quoted;
use serde::{Deserialize, Serialize};

/// What an engine speaks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Protocol {
    Ugi,
    Uci,
    Gtp,
    CodinGame,
}

impl Protocol {
    const ALL: [Protocol; 4] = [Protocol::Ugi, Protocol::Uci, Protocol::Gtp, Protocol::CodinGame];

    pub fn name(self) -> &'static str {
        ["ugi", "uci", "gtp", "codingame"][self as usize]
    }
}

/// A protocol and a command, which is split as a shell splits words and run without a shell.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Spec {
    pub protocol: Protocol,
    program: String,
    arguments: Vec<String>,
}

impl Spec {
    /// Our own engine for a game.
    pub fn ours(game: &str) -> Spec {
        let program = format!("ludus-{}", game.to_ascii_lowercase());
        Spec { protocol: Protocol::Ugi, program, arguments: Vec::new() }
    }

    pub fn arguments(&self) -> &[String] {
        &self.arguments
    }

    /// A name for an engine that gives none: the last file in `python3 bots/mine.py --fast`.
    pub fn short_name(&self) -> String {
        let script = self.arguments.iter().rfind(|word| Path::new(word).is_file());
        let name = Path::new(script.unwrap_or(&self.program)).file_stem().unwrap_or_default();
        name.to_string_lossy().into_owned()
    }

    /// The program to run. A path starts from `folder`. A bare name is left to the system's
    /// search, unless it is one of our engines and lies beside this binary.
    pub fn locate(&self, folder: &Path) -> Result<PathBuf> {
        if self.program.contains(path::is_separator) {
            let file = path::absolute(folder.join(&self.program))?;
            let hint = if self.arguments.is_empty() { "" } else { " (quote a path with spaces)" };
            ensure!(file.exists(), "there is no file {}{hint}", file.display());
            return Ok(file);
        }
        let sibling = env::current_exe().context("cannot find this program's own folder")?;
        let sibling = sibling.with_file_name(&self.program);
        let is_ours = self.program.starts_with("ludus-") && sibling.is_file();
        Ok(if is_ours { sibling } else { PathBuf::from(&self.program) })
    }
}

impl FromStr for Spec {
    type Err = String;

    fn from_str(text: &str) -> Result<Spec, String> {
        let prefixed = text.trim_start().split_once(':').and_then(|(prefix, command)| {
            let mut protocols = Protocol::ALL.into_iter();
            Some((protocols.find(|known| known.name().eq_ignore_ascii_case(prefix))?, command))
        });
        let (protocol, command) = prefixed.unwrap_or((Protocol::Ugi, text));
        let refuse = |cause| format!("the engine command {} {cause}", Quoted::from(text));
        if command.contains('\0') {
            return Err(refuse("has a NUL character"));
        }
        let words = shlex::split(command).ok_or_else(|| refuse("has an unclosed quote"))?;
        let mut words = words.into_iter();
        let program = words.next().filter(|word| !word.is_empty());
        let program = program.ok_or_else(|| refuse("names no program"))?;
        Ok(Spec { protocol, program, arguments: words.collect() })
    }
}

impl Display for Spec {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = [&self.program].into_iter().chain(&self.arguments).map(String::as_str);
        write!(out, "{}:{}", self.protocol.name(), shlex::try_join(words).map_err(|_| fmt::Error)?)
    }
}

impl TryFrom<String> for Spec {
    type Error = String;

    fn try_from(text: String) -> Result<Spec, String> {
        text.parse()
    }
}

impl From<Spec> for String {
    fn from(spec: Spec) -> String {
        spec.to_string()
    }
}
