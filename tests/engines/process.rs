//! Running an engine.

use std::io::{BufRead, BufReader, Lines, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Output, Stdio};

pub fn command(game: &str, arguments: &[&str]) -> Command {
    let name = format!("ludus-{game}{}", std::env::consts::EXE_SUFFIX);
    let mut command = Command::new(Path::new(env!("CARGO_BIN_EXE_ludus")).with_file_name(name));
    command.args(["-o", "Hash=4"]).args(arguments);
    // The tables in a user's own cache must not change what a test sees.
    command.env("XDG_CACHE_HOME", env!("CARGO_TARGET_TMPDIR"));
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    command
}

pub fn run(game: &str, arguments: &[&str], input: &[u8]) -> Output {
    let mut child = command(game, arguments).spawn().unwrap();
    let (mut stdin, input) = (child.stdin.take().unwrap(), input.to_vec());
    std::thread::spawn(move || stdin.write_all(&input));
    child.wait_with_output().unwrap()
}

/// The lines of a run that must succeed with nothing on standard error.
pub fn lines(game: &str, arguments: &[&str], input: impl AsRef<[u8]>) -> Vec<String> {
    let output = run(game, arguments, input.as_ref());
    assert!(output.status.success() && output.stderr.is_empty(), "{output:?}");
    String::from_utf8(output.stdout).unwrap().lines().map(str::to_owned).collect()
}

/// The error output of a run that must fail without a panic.
pub fn failure(game: &str, arguments: &[&str], input: &str) -> String {
    let output = run(game, arguments, input.as_bytes());
    assert!(output.status.code().is_some_and(|code| code == 1 || code == 2), "{output:?}");
    String::from_utf8(output.stderr).unwrap()
}

/// An engine that is spoken to a line at a time.
pub struct Conversation {
    child: Child,
    replies: Lines<BufReader<ChildStdout>>,
}

impl Conversation {
    pub fn start(game: &str, arguments: &[&str]) -> Conversation {
        let mut child = command(game, arguments).spawn().unwrap();
        let replies = BufReader::new(child.stdout.take().unwrap()).lines();
        Conversation { child, replies }
    }

    /// Sends lines, and gives the replies up to the first that begins with `last`.
    pub fn ask(&mut self, text: &str, last: &str) -> Vec<String> {
        writeln!(self.child.stdin.as_mut().unwrap(), "{text}").unwrap();
        let mut replies: Vec<String> = Vec::new();
        while replies.last().is_none_or(|line| !line.starts_with(last)) {
            replies.push(self.replies.next().expect("the engine is running").unwrap());
        }
        replies
    }

    #[allow(dead_code, reason = "only the benchmark asks")]
    pub fn peak_memory(&self) -> String {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        status.lines().find_map(|line| line.strip_prefix("VmHWM:")).unwrap().trim().to_owned()
    }
}

impl Drop for Conversation {
    fn drop(&mut self) {
        let _ = (self.child.kill(), self.child.wait());
    }
}
