//! What an engine was told and what it said, in bounded memory.

use std::fs;
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

use ludus::error::Quoted;

/// Keeps the beginning and the end of a stream, where the causes of a failure are.
#[derive(Debug, Default)]
pub struct Excerpt(Vec<u8>);

impl Excerpt {
    const HEAD: usize = 32 << 10;
    const TAIL: usize = 128 << 10;

    pub fn push(&mut self, bytes: &[u8]) {
        self.0.extend_from_slice(bytes);
        if self.0.len() > Self::HEAD + 2 * Self::TAIL {
            let middle = Self::HEAD..self.0.len() - Self::TAIL;
            self.0.splice(middle, *b"\n[...]\n");
        }
    }

    pub fn text(&self) -> String {
        String::from_utf8_lossy(&self.0).into_owned()
    }
}

/// The lines of the handshake and of the present game, each with its time and direction.
#[derive(Debug, Default)]
pub struct Transcript {
    lines: Excerpt,
    handshake_bytes: Option<usize>,
}

impl Transcript {
    pub const SENT: char = '>';
    pub const RECEIVED: char = '<';

    pub fn push(&mut self, time: Duration, direction: char, line: &[u8]) {
        const KEPT_BYTES: usize = 16 << 10;
        write!(self.lines.0, "{} {direction} ", time.as_millis() as u64).ok();
        self.lines.push(&line[..line.len().min(KEPT_BYTES)]);
        self.lines.0.push(b'\n');
    }

    /// Forgets the last game.
    pub fn begin_game(&mut self) {
        let kept = self.handshake_bytes.get_or_insert(self.lines.0.len().min(Excerpt::HEAD));
        self.lines.0.truncate(*kept);
    }

    pub fn text(&self) -> String {
        self.lines.text()
    }
}

/// What an author needs to see after an engine has failed.
#[derive(Clone, Debug, Default, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
pub struct Evidence {
    /// Each line is the milliseconds since the start, `>` (sent) or `<` (received), and the text.
    pub transcript: String,
    pub stderr: String,
}

impl Evidence {
    /// The last run of lines that was sent, and the lines that were received after it.
    pub fn last_exchange(&self) -> [Vec<&str>; 2] {
        let (mut sent, mut received) = (Vec::new(), Vec::new());
        let entries = self.transcript.lines().filter_map(|line| line.split_once(' '));
        for (_, entry) in entries {
            if let Some(line) = entry.strip_prefix(Transcript::RECEIVED) {
                received.push(line.trim());
            } else if let Some(line) = entry.strip_prefix(Transcript::SENT) {
                if !received.is_empty() {
                    (sent, received) = (Vec::new(), Vec::new());
                }
                sent.push(line.trim());
            }
        }
        [sent, received]
    }

    /// The end of the error output, to go after a message; empty if there was none.
    pub fn last_words(&self) -> String {
        const SHOWN_LINES: usize = 5;
        let lines = self.stderr.lines().rev().filter(|line| !line.trim().is_empty());
        let shown = |line| format!("\n  its error output: {}", Quoted::from(line));
        let mut lines: Vec<_> = lines.take(SHOWN_LINES).map(shown).collect();
        lines.reverse();
        lines.concat()
    }

    /// Writes `STEM.transcript.txt` and `STEM.stderr.txt`.
    pub fn save(&self, folder: &Path, stem: &str) -> io::Result<()> {
        fs::create_dir_all(folder)?;
        fs::write(folder.join(format!("{stem}.transcript.txt")), &self.transcript)?;
        fs::write(folder.join(format!("{stem}.stderr.txt")), &self.stderr)
    }
}
