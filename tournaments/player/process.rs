//! An engine's pipes, polled from the caller's own thread. Nothing here blocks without a deadline.

use std::fmt::Display;
use std::io::{ErrorKind, Read, Write};
use std::path::Path;
use std::process::{Child, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use anyhow::{Result, ensure};
use ludus::protocol::MAX_LINE_BYTES;

use super::fault::Fault;
use super::transcript::{Evidence, Excerpt, Transcript};
use super::{EngineConfig, unix};

/// The longest that the pipes go unwatched while the harness is running.
pub const GLANCE: Duration = Duration::from_millis(10);
/// How long an engine has to exit by itself.
const EXIT_TIME: Duration = Duration::from_secs(1);

/// A request to give up, which any thread or a signal handler can make.
#[derive(Clone, Debug, Default)]
pub struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn cancel(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// The flag itself, for a signal handler to raise.
    pub fn flag(&self) -> Arc<AtomicBool> {
        self.0.clone()
    }
}

/// A running engine. Dropping it kills the engine and whatever that has started.
pub struct Process {
    child: Child,
    cancel: Cancel,
    /// What the engine's input has not taken yet.
    outbox: Vec<u8>,
    /// Its output, of which `taken` bytes have been handed on as lines.
    inbox: Vec<u8>,
    taken: usize,
    chunk: Box<[u8]>,
    born: Instant,
    /// When the stopwatch was started, and when the pipes were last looked at.
    asked: Instant,
    looked: Instant,
    /// The time that the engine has certainly taken since it was asked.
    elapsed: Duration,
    pub transcript: Transcript,
    stderr: Excerpt,
}

impl Process {
    pub fn spawn(config: &EngineConfig, cancel: &Cancel) -> Result<Process> {
        let folder = config.folder.as_deref().unwrap_or(Path::new("."));
        ensure!(folder.is_dir(), "there is no folder {}", folder.display());
        let program = config.command.locate(folder)?;
        let mut command = unix::kept_command(&program, config.command.arguments())?;
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let now = Instant::now();
        let process = Process {
            child: command.current_dir(folder).spawn()?,
            cancel: cancel.clone(),
            outbox: Vec::new(),
            inbox: Vec::new(),
            taken: 0,
            chunk: vec![0; 64 << 10].into(),
            born: now,
            asked: now,
            looked: now,
            elapsed: Duration::ZERO,
            transcript: Transcript::default(),
            stderr: Excerpt::default(),
        };
        process.child.stdin.iter().try_for_each(unix::set_nonblocking)?;
        Ok(process)
    }

    /// Writes the queued lines, and only then starts the stopwatch that deadlines are measured by.
    pub fn ask(&mut self) {
        self.flush();
        self.asked = Instant::now();
        self.looked = self.asked;
        self.elapsed = Duration::ZERO;
    }

    /// The stopwatch's reading when the last line arrived.
    pub fn elapsed(&self) -> Duration {
        self.elapsed
    }

    /// Queues a line. Queued lines go out together, in one write.
    pub fn send(&mut self, line: impl Display) {
        let start = self.outbox.len();
        write!(self.outbox, "{line}").ok();
        self.transcript.push(self.looked - self.born, Transcript::SENT, &self.outbox[start..]);
        self.outbox.push(b'\n');
    }

    /// Writes as much of the queue as the engine's input will take.
    fn flush(&mut self) {
        let Some(stdin) = self.child.stdin.as_mut().filter(|_| !self.outbox.is_empty()) else {
            return;
        };
        match stdin.write(&self.outbox) {
            Ok(count) => drop(self.outbox.drain(..count)),
            Err(error)
                if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {}
            // What the engine wrote before it closed its input still counts, so read on.
            Err(_) => self.child.stdin = None,
        }
    }

    /// Hands lines to `accept` until it gives something, while the stopwatch is within `allowed`.
    pub fn expect<T>(
        &mut self,
        awaited: &'static str,
        allowed: Duration,
        mut accept: impl FnMut(&str) -> Option<T>,
    ) -> Result<T, Fault> {
        loop {
            if let Some(found) = self.step(awaited, allowed, &mut accept)? {
                return Ok(found);
            }
        }
    }

    /// One turn of [`Self::expect`], for callers with something to do between glances.
    pub fn step<T>(
        &mut self,
        awaited: &'static str,
        allowed: Duration,
        accept: impl FnMut(&str) -> Option<T>,
    ) -> Result<Option<T>, Fault> {
        if self.cancel.is_cancelled() {
            return Err(Fault::Cancelled);
        }
        if self.elapsed > allowed {
            return Err(if self.outbox.is_empty() {
                Fault::Late { awaited, allowed }
            } else {
                Fault::Deaf
            });
        }
        self.flush();
        if let Some(found) = self.take_lines(accept) {
            return Ok(Some(found));
        }
        if self.inbox.len() > MAX_LINE_BYTES {
            return Err(Fault::Overlong);
        }
        if self.outbox.len() > 4 * MAX_LINE_BYTES {
            return Err(Fault::Deaf);
        }
        if self.child.stdout.is_none() {
            let ending = self.wait_for_exit(EXIT_TIME);
            return Err(Fault::Ended(ending.unwrap_or_else(|| "closed its output".to_owned())));
        }
        self.look(allowed.saturating_sub(self.elapsed).min(GLANCE));
        Ok(None)
    }

    /// Empties the pipes of an engine whose turn it is not, so that it is never blocked on them.
    pub fn drain(&mut self, accept: impl FnMut(&str) -> Option<()>) {
        self.flush();
        if self.inbox.len() <= MAX_LINE_BYTES {
            self.look(Duration::ZERO);
            self.take_lines(accept);
        }
    }

    fn take_lines<T>(&mut self, mut accept: impl FnMut(&str) -> Option<T>) -> Option<T> {
        while let Some(length) = memchr::memchr(b'\n', &self.inbox[self.taken..]) {
            let line = self.inbox[self.taken..][..length].trim_ascii_end();
            self.taken += length + 1;
            self.transcript.push(self.looked - self.born, Transcript::RECEIVED, line);
            if let Some(found) = accept(&String::from_utf8_lossy(line)) {
                return Some(found);
            }
        }
        self.inbox.drain(..self.taken);
        self.taken = 0;
        None
    }

    /// Waits up to `timeout` for the pipes, reads each once, and moves the stopwatch on.
    fn look(&mut self, timeout: Duration) {
        let Child { stdin, stdout, stderr, .. } = &mut self.child;
        let readers =
            [stdout.as_ref().map(|pipe| pipe as _), stderr.as_ref().map(|pipe| pipe as _)];
        let writer = stdin.as_ref().filter(|_| !self.outbox.is_empty()).map(|pipe| pipe as _);
        let [has_output, has_errors] = unix::wait_for_pipes(readers, writer, timeout);
        let now = Instant::now();
        // A longer gap between looks means that the harness itself was kept waiting, by a busy
        // machine or Ctrl-Z. Output found after one may have been there nearly all along.
        let arrival = if has_output { now.min(self.looked + GLANCE) } else { now };
        self.elapsed = arrival - self.asked;
        self.looked = now;
        if has_output {
            self.inbox.extend_from_slice(read_or_close(stdout, &mut self.chunk));
        }
        if has_errors {
            self.stderr.push(read_or_close(stderr, &mut self.chunk));
        }
    }

    /// Closes the engine's input, after whatever is queued.
    pub fn close_input(&mut self) {
        self.flush();
        self.child.stdin = None;
    }

    /// Says how the engine ended, if it does within `patience`.
    pub fn wait_for_exit(&mut self, patience: Duration) -> Option<String> {
        let deadline = Instant::now() + patience;
        // The keeper holds the error pipe until it has cleared up.
        while self.child.stderr.is_some() {
            if Instant::now() > deadline || self.cancel.is_cancelled() {
                return None;
            }
            self.look(GLANCE);
            self.take_lines(|_| None::<()>);
            self.inbox.truncate(MAX_LINE_BYTES);
        }
        self.child.wait().ok().map(unix::describe_exit)
    }

    /// Lets the engine exit by itself, so that it can save what it has learned.
    pub fn quit(mut self) {
        self.send("quit");
        self.close_input();
        self.wait_for_exit(EXIT_TIME);
    }

    /// All that has passed, with any output that was not yet read or never finished its line.
    pub fn evidence(&mut self) -> Evidence {
        self.drain(|_| None);
        if self.taken < self.inbox.len() {
            let unfinished = &self.inbox[self.taken..];
            self.transcript.push(self.looked - self.born, Transcript::RECEIVED, unfinished);
        }
        Evidence { transcript: self.transcript.text(), stderr: self.stderr.text() }
    }
}

fn read_or_close<'a>(pipe: &mut Option<impl Read>, chunk: &'a mut [u8]) -> &'a [u8] {
    let count = pipe.as_mut().and_then(|pipe| pipe.read(chunk).ok()).unwrap_or(0);
    if count == 0 {
        *pipe = None;
    }
    &chunk[..count]
}

impl Drop for Process {
    fn drop(&mut self) {
        // This is the keeper's signal to kill the engine.
        self.child.stderr = None;
        self.child.wait().ok();
    }
}
