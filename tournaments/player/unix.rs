//! Everything about engine processes that is particular to Unix.
//!
//! An engine is started by a *keeper*: another run of this binary, which hands the engine its
//! three pipes and then only waits. When the engine exits, or the harness lets go of the error
//! pipe (as it does even under `kill -9`), the keeper kills all that the engine has started.

use std::fs::{self, File};
use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, Child, Command, ExitCode, ExitStatus};
use std::time::Duration;
use std::{env, thread};

use arrayvec::ArrayVec;
use nix::errno::Errno;
use nix::fcntl::{FcntlArg, OFlag, fcntl};
use nix::poll::{PollFd, PollFlags, PollTimeout, poll};
use nix::sys::signal::{Signal, kill, killpg};
use nix::sys::wait::{WaitPidFlag, WaitStatus, wait, waitpid};
use nix::unistd::{Pid, dup2_stdin, dup2_stdout};

/// Holds the engine's program, and so tells a run of this binary that it is a keeper.
const PROGRAM_VARIABLE: &str = "LUDUS_KEEPER_PROGRAM";
/// Holds the arguments as JSON. On the keeper's command line, they would fool `pgrep`.
const ARGUMENTS_VARIABLE: &str = "LUDUS_KEEPER_ARGUMENTS";
/// The exit codes by which shells, and keepers, report a failure to start and a signal.
const NOT_STARTED: u8 = 127;
const SIGNALLED: i32 = 128;

/// A command that runs `program` under a keeper, out of reach of the terminal's Ctrl-C.
pub fn kept_command(program: &Path, arguments: &[String]) -> io::Result<Command> {
    // Unlike the binary's path, this link outlasts a rebuild during an event.
    let is_linux = cfg!(target_os = "linux");
    let own = if is_linux { PathBuf::from("/proc/self/exe") } else { env::current_exe()? };
    let mut command = Command::new(own);
    command.arg0("keeper").process_group(0);
    command.env(PROGRAM_VARIABLE, program);
    command.env(ARGUMENTS_VARIABLE, serde_json::to_string(arguments)?);
    Ok(command)
}

/// Does the keeper's work if this process was started as one.
pub fn run_keeper_if_asked() -> Option<ExitCode> {
    let program = PathBuf::from(env::var_os(PROGRAM_VARIABLE)?);
    Some(ExitCode::from(keep(&program).unwrap_or_else(|error| {
        writeln!(io::stderr(), "cannot run {}: {error}", program.display()).ok();
        NOT_STARTED
    })))
}

fn keep(program: &Path) -> io::Result<u8> {
    let arguments: Vec<String> =
        serde_json::from_str(&env::var(ARGUMENTS_VARIABLE).map_err(io::Error::other)?)?;
    let mut command = Command::new(program);
    command.args(arguments).env_remove(PROGRAM_VARIABLE).env_remove(ARGUMENTS_VARIABLE);
    // Orphans then come to the keeper, even those that have left the engine's group.
    #[cfg(target_os = "linux")]
    nix::sys::prctl::set_child_subreaper(true)?;
    signal_when_orphaned(&mut command, Signal::SIGKILL);
    let engine = Pid::from_raw(command.process_group(0).spawn()?.id() as i32);
    let null = File::options().read(true).write(true).open("/dev/null")?;
    dup2_stdin(&null)?;
    dup2_stdout(&null)?;
    thread::spawn(move || {
        // Asked for no event, `poll` returns only once the pipe has no reader.
        let stderr = io::stderr();
        let mut watched = [PollFd::new(stderr.as_fd(), PollFlags::empty())];
        while poll(&mut watched, PollTimeout::NONE) == Err(Errno::EINTR) {}
        kill(engine, Signal::SIGKILL).ok();
    });
    let code = loop {
        match wait()? {
            WaitStatus::Exited(pid, code) if pid == engine => break code,
            WaitStatus::Signaled(pid, signal, _) if pid == engine => {
                break SIGNALLED + signal as i32;
            }
            _ => {}
        }
    };
    killpg(engine, Signal::SIGKILL).ok();
    kill_orphans();
    Ok(code as u8)
}

fn signal_when_orphaned(command: &mut Command, signal: Signal) {
    #[cfg(target_os = "linux")]
    // SAFETY: the closure makes one system call, and neither allocates nor locks.
    unsafe {
        command.pre_exec(move || Ok(nix::sys::prctl::set_pdeathsig(signal)?));
    }
    #[cfg(not(target_os = "linux"))]
    let _ = (command, signal);
}

/// Has the process asked to stop when the thread that starts it ends, even by `kill -9`.
pub fn stop_with_this_thread(command: &mut Command) {
    signal_when_orphaned(command, Signal::SIGTERM);
}

pub fn ask_to_stop(child: &Child) {
    kill(Pid::from_raw(child.id() as i32), Signal::SIGTERM).ok();
}

/// Kills this process's children, and theirs as it inherits them, until there are none.
fn kill_orphans() {
    while let Ok(status) = waitpid(None, Some(WaitPidFlag::WNOHANG)) {
        if status == WaitStatus::StillAlive {
            if children().filter(|&child| kill(child, Signal::SIGKILL).is_ok()).count() == 0 {
                return;
            }
            wait().ok();
        }
    }
}

fn children() -> impl Iterator<Item = Pid> {
    fs::read_dir("/proc").into_iter().flatten().filter_map(|entry| {
        let entry = entry.ok()?;
        let pid = entry.file_name().to_str()?.parse().ok()?;
        let stat = fs::read(entry.path().join("stat")).ok()?;
        let stat = String::from_utf8_lossy(&stat);
        let parent = stat.rsplit_once(')')?.1.split_whitespace().nth(1)?;
        (parent.parse() == Ok(process::id())).then(|| Pid::from_raw(pid))
    })
}

/// How an engine ended, from its keeper's status.
pub fn describe_exit(status: ExitStatus) -> String {
    match status.code() {
        Some(code) => match Signal::try_from(code - SIGNALLED) {
            Ok(signal) => format!("was killed by {signal}"),
            Err(_) => format!("exited with status {code}"),
        },
        None => "was killed".to_owned(),
    }
}

pub fn set_nonblocking(pipe: &impl AsFd) -> io::Result<()> {
    fcntl(pipe, FcntlArg::F_SETFL(OFlag::O_NONBLOCK))?;
    Ok(())
}

/// Waits until a pipe can be read or written, at most `timeout`, and says which can be read.
pub fn wait_for_pipes(
    readers: [Option<&dyn AsFd>; 2],
    writer: Option<&dyn AsFd>,
    timeout: Duration,
) -> [bool; 2] {
    let watch = |pipe, events| PollFd::new(AsFd::as_fd(pipe) as BorrowedFd, events);
    let mut watched: ArrayVec<_, 3> =
        readers.iter().flatten().map(|&pipe| watch(pipe, PollFlags::POLLIN)).collect();
    watched.extend(writer.map(|pipe| watch(pipe, PollFlags::POLLOUT)));
    let milliseconds = u16::try_from(timeout.as_micros().div_ceil(1000)).unwrap_or(u16::MAX);
    // An interrupted wait reports nothing, and the caller waits again.
    poll(&mut watched, milliseconds).ok();
    let mut ready = watched.iter().map(|pipe| pipe.any().unwrap_or(true));
    readers.map(|reader| reader.is_some() && ready.next() == Some(true))
}
