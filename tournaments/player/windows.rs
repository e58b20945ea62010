//! Everything about engine processes that is particular to Windows.
//!
//! An engine runs in a job object, whose processes the system kills when the harness lets go of it,
//! however the harness ends. Pipes cannot be polled here, so a thread serves each.

use std::io::{self, ErrorKind, Read, Write};
use std::path::Path;
use std::process::{Command, ExitCode, ExitStatus};
use std::sync::Once;
use std::thread;
use std::time::Duration;

use crossbeam_channel::{Receiver, Select, Sender, TryRecvError, TrySendError, bounded};
use process_wrap::std::{ChildWrapper, CommandWrap, CreationFlags, JobObject, KillOnDrop};
use windows::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation,
    SetInformationJobObject,
};
use windows::Win32::System::Threading::{CREATE_NEW_PROCESS_GROUP, GetCurrentProcess};

use super::process::CHUNK_BYTES;

/// Exit codes from here on are exceptions, such as an access violation.
const FIRST_EXCEPTION: u32 = 0xc000_0000;

/// The chunks that wait in a channel. An engine that floods its output waits, and fills no memory.
const CHUNKS: usize = 4;

type Channel = (Sender<Vec<u8>>, Receiver<Vec<u8>>);

pub struct Child {
    pub stdin: Option<Writer>,
    pub stdout: Option<Reader>,
    pub stderr: Option<Reader>,
    /// Holds the error output open while the engine runs, as a keeper does on Unix.
    running: Option<Sender<Vec<u8>>>,
    job: Box<dyn ChildWrapper>,
}

impl Child {
    pub fn wait(&mut self) -> io::Result<ExitStatus> {
        self.job.inner_mut().wait()
    }
}

/// A pipe that is read without blocking, into a buffer of [`CHUNK_BYTES`].
pub struct Reader(Receiver<Vec<u8>>);

impl Reader {
    fn new(mut pipe: impl Read + Send + 'static, (sender, chunks): Channel) -> Reader {
        thread::spawn(move || {
            let mut chunk = vec![0; CHUNK_BYTES];
            while let Ok(count @ 1..) = pipe.read(&mut chunk)
                && sender.send(chunk[..count].to_vec()).is_ok()
            {}
        });
        Reader(chunks)
    }
}

impl Read for Reader {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.0.try_recv() {
            Ok(chunk) => chunk.as_slice().read(buffer),
            Err(TryRecvError::Empty) => Err(ErrorKind::WouldBlock.into()),
            Err(TryRecvError::Disconnected) => Ok(0),
        }
    }
}

/// A pipe that is written without blocking.
pub struct Writer(Sender<Vec<u8>>);

impl Writer {
    fn new(mut pipe: impl Write + Send + 'static) -> Writer {
        let (sender, chunks): Channel = bounded(CHUNKS);
        thread::spawn(move || chunks.iter().try_for_each(|chunk| pipe.write_all(&chunk)));
        Writer(sender)
    }
}

impl Write for Writer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        let chunk = &bytes[..bytes.len().min(CHUNK_BYTES)];
        match self.0.try_send(chunk.to_vec()) {
            Ok(()) => Ok(chunk.len()),
            Err(TrySendError::Full(_)) => Err(ErrorKind::WouldBlock.into()),
            Err(TrySendError::Disconnected(_)) => Err(ErrorKind::BrokenPipe.into()),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[expect(clippy::unnecessary_wraps, reason = "it can fail on Unix")]
pub fn command(program: &Path, arguments: &[String]) -> io::Result<Command> {
    let mut command = Command::new(program);
    command.args(arguments);
    Ok(command)
}

/// Puts the harness in a job that closes when it ends, and that its later children are born into.
///
/// An engine is created suspended and only then joins its own job. A harness killed between the two
/// would otherwise leave it suspended for ever.
fn join_outer_job() -> windows::core::Result<()> {
    let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
    limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
    let (address, size) = ((&raw const limits).cast(), size_of_val(&limits) as u32);
    // SAFETY: `limits` is of the class that is named, and the job's handle is never closed.
    unsafe {
        let job = CreateJobObjectW(None, None)?;
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, address, size)?;
        AssignProcessToJobObject(job, GetCurrentProcess())
    }
}

/// Starts a [`command`] whose three pipes are set.
pub fn spawn(command: Command) -> io::Result<Child> {
    // Not before the first engine, since the browser of `serve --open` must outlive the harness.
    static JOINED: Once = Once::new();
    JOINED.call_once(|| {
        if let Err(error) = join_outer_job() {
            log::warn!("an engine that is still starting may outlive a killed harness: {error}");
        }
    });
    let mut command = CommandWrap::from(command);
    // A group of its own keeps the console's Ctrl-C from the engine.
    command.wrap(CreationFlags(CREATE_NEW_PROCESS_GROUP.0)).wrap(KillOnDrop).wrap(JobObject);
    let mut job = command.spawn()?;
    let errors = bounded(CHUNKS);
    Ok(Child {
        running: Some(errors.0.clone()),
        stdin: job.stdin().take().map(Writer::new),
        stdout: job.stdout().take().map(|pipe| Reader::new(pipe, bounded(CHUNKS))),
        stderr: job.stderr().take().map(|pipe| Reader::new(pipe, errors)),
        job,
    })
}

/// Kills the engine and all that it has started, and waits until the engine is gone.
pub fn end(child: &mut Child) {
    child.job.start_kill().ok();
    child.wait().ok();
}

/// The system does a keeper's work here.
pub fn run_keeper_if_asked() -> Option<ExitCode> {
    None
}

pub fn describe_exit(status: ExitStatus) -> String {
    match status.code().unwrap_or_default() as u32 {
        code @ FIRST_EXCEPTION.. => format!("crashed with exception {code:#010X}"),
        code => format!("exited with status {code}"),
    }
}

/// Waits at most `timeout` until the output or the error output can be read, or the input written
/// if that is wanted, and says which of the two can be read.
pub fn wait_for_pipes(child: &mut Child, wants_to_write: bool, timeout: Duration) -> [bool; 2] {
    // What an engine leaves running would hold its pipes open.
    if child.running.take_if(|_| matches!(child.job.inner_mut().try_wait(), Ok(Some(_)))).is_some()
    {
        child.job.start_kill().ok();
    }
    let readers = [&child.stdout, &child.stderr].map(|pipe| pipe.as_ref().map(|pipe| &pipe.0));
    let mut any = Select::new();
    for reader in readers.into_iter().flatten() {
        any.recv(reader);
    }
    if let Some(writer) = child.stdin.as_ref().filter(|_| wants_to_write) {
        any.send(&writer.0);
    }
    // An engine that has closed its output is about to exit, which no channel would tell.
    let limit =
        if child.stdout.is_some() { timeout } else { timeout.min(Duration::from_millis(1)) };
    any.ready_timeout(limit).ok();
    readers.map(|reader| {
        let mut one = Select::new();
        reader.map(|reader| one.recv(reader));
        one.try_ready().is_ok()
    })
}
