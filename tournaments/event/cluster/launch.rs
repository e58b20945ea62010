//! Starting `srun` or `parallel`, and reading what their workers say.

use std::collections::HashMap;
use std::io::{BufReader, Seek, Write};
use std::process::{Child, ChildStdout, Command, Stdio};
use std::sync::Mutex;

use anyhow::{Context, Result};

use super::{Batch, ClusterArgs, Message};
use crate::event::reader::read_line;
use crate::event::tables::locked;
use crate::player::{ask_to_stop, stop_with_this_thread};

impl ClusterArgs {
    /// The command that starts a worker for each line of its input.
    pub(super) fn command(&self, concurrency: usize, is_retry: bool) -> Result<Command> {
        let ludus = match &self.remote_ludus {
            Some(path) => path.clone(),
            None => std::env::current_exe()?.to_string_lossy().into_owned(),
        };
        let mut command;
        if let Some(options) = &self.slurm {
            command = Command::new("srun");
            command.args(["--job-name=ludus", "--nodes=1", "--ntasks=1", "--quiet"]);
            command.args(["--quit-on-interrupt", &format!("--cpus-per-task={concurrency}")]);
            command.args(shlex::split(options).context("--slurm has an unclosed quote")?);
            command.args([&ludus, "worker"]);
        } else {
            command = Command::new("parallel");
            command.args(["--pipe", "-N1", "--line-buffer", "--jobs", &self.jobs().to_string()]);
            command.args(["--sshlogin", &self.ssh.join(",")]);
            // A host that is down fails at once, and so would be given most of the batches.
            if is_retry {
                command.args(["--retries", &self.ssh.len().to_string()]);
            }
            command.args([&shlex::try_quote(&ludus)?, "worker"]);
        }
        Ok(command)
    }
}

/// The launchers that have not ended, by process id.
#[derive(Default)]
pub struct Running(Mutex<HashMap<u32, Child>>);

impl Running {
    /// Runs `command` to its end. Its status is not asked, as the games that return say enough.
    pub fn launch(
        &self,
        mut command: Command,
        batches: &[Batch],
        receive: impl FnMut(Message) -> Result<()>,
    ) -> Result<()> {
        let mut input = tempfile::tempfile().context("cannot create a temporary file")?;
        for batch in batches {
            writeln!(input, "{}", serde_json::to_string(batch)?)?;
        }
        input.rewind()?;
        stop_with_this_thread(&mut command);
        let spawned = command.stdin(input).stdout(Stdio::piped()).spawn();
        let program = command.get_program().display();
        let mut child = spawned.with_context(|| format!("cannot run {program}"))?;
        let (id, output) = (child.id(), child.stdout.take().expect("the output is piped"));
        locked(&self.0).insert(id, child);
        let received = read_messages(output, receive);
        let mut child = locked(&self.0).remove(&id).expect("only this thread removes it");
        if received.is_err() {
            ask_to_stop(&child);
        }
        child.wait()?;
        received
    }

    pub fn stop_all(&self) {
        locked(&self.0).values().for_each(ask_to_stop);
    }
}

fn read_messages(
    output: ChildStdout,
    mut receive: impl FnMut(Message) -> Result<()>,
) -> Result<()> {
    let (mut output, mut line) = (BufReader::new(output), Vec::new());
    while read_line(&mut output, &mut line)? {
        // Login scripts write here too, and a killed worker leaves half a line.
        match serde_json::from_slice(&line) {
            Ok(message) => receive(message)?,
            Err(_) => log::info!("from a worker: {}", line.escape_ascii()),
        }
    }
    Ok(())
}
