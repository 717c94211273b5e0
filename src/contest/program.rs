//! An outside program that answers requests line by line, and may crash, hang or write without end.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::process::{Child, ChildStderr, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use crate::error::{Error, Result};
use crate::system::os::processes::{self, ProcessGroup};

/// A longer line arrives in pieces of this size.
const MAX_LINE_BYTES: u64 = 1 << 16;
/// A program that is this many lines ahead of us has to wait, which bounds our memory.
const MAX_UNREAD_LINES: usize = 16;
/// How long a program has to exit by itself once its input closes, and how long we wait for its last messages.
const GRACE_PERIOD: Duration = Duration::from_millis(100);

/// The exit statuses with which dash, bash and the dynamic loader give up on a command that they cannot run.
const CANNOT_RUN_STATUSES: [i32; 4] = [2, 126, 127, 254];
/// What those three print, in lower case, when they are out of processes, file descriptors or memory.
const SHORTAGE_MESSAGES: [&str; 9] = [
    "cannot fork",
    "resource temporarily unavailable",
    "too many open files",
    "pipe call failed",
    "error 24",
    "cannot allocate",
    "out of memory",
    "out of space",
    "failed to map segment",
];
/// bash prints this while it waits for a free process, which can outlast a program's time.
const FORK_RETRY_MESSAGE: &str = "fork: retry";

/// The process group of each running program, with the id of its shell.
static PROCESS_GROUPS: Mutex<Vec<(u32, ProcessGroup)>> = Mutex::new(Vec::new());

fn process_groups() -> MutexGuard<'static, Vec<(u32, ProcessGroup)>> {
    PROCESS_GROUPS.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Kills all running programs, because this process is about to exit.
///
/// Until the result is dropped, any thread that starts a program or finds one dead is blocked. So no new program is
/// left behind, and no killed one is scored as a crash.
#[must_use]
pub fn kill_all_programs() -> impl Sized {
    let groups = process_groups();
    groups.iter().for_each(|(_, group)| group.kill());
    groups
}

/// Why a program gave no answer.
#[derive(Debug, thiserror::Error)]
pub enum NoAnswer {
    /// The deadline passed, which is the program's fault.
    #[error("it did not answer in time")]
    TimedOut,
    /// The program exited or closed its output, which is its fault.
    #[error("it ended without an answer")]
    Ended,
    /// We lacked the resources to run the program. This ends the contest, and must not count as a loss.
    #[error(transparent)]
    OurFailure(Error),
}

/// A running program. Dropping it kills the program and whatever that has started.
pub struct Program {
    command: String,
    shell: Child,
    /// Threads do the writing and the reading, so that neither can block past a deadline.
    requests: Option<Sender<String>>,
    answers: Receiver<String>,
    /// The first line on the program's stderr that reports a shortage. It disconnects when stderr closes.
    shortages: Receiver<String>,
}

impl Program {
    /// Runs `command` in a shell, and copies its messages to our stderr.
    ///
    /// An error is always our own failure. A command that does not exist shows later, as [`NoAnswer::Ended`].
    pub fn start(command: &str) -> Result<Program> {
        Program::spawn(command).map_err(|error| cannot_run(command, error))
    }

    fn spawn(command: &str) -> io::Result<Program> {
        let mut groups = process_groups();
        let mut shell =
            processes::shell(command).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn()?;
        groups.push((shell.id(), ProcessGroup::of(&shell).inspect_err(|_| _ = shell.kill())?));
        drop(groups);

        let (Some(mut stdin), Some(stdout), Some(stderr)) =
            (shell.stdin.take(), shell.stdout.take(), shell.stderr.take())
        else {
            unreachable!("all three streams are piped")
        };
        let (requests, unsent_requests) = mpsc::channel::<String>();
        let (answer_sender, answers) = mpsc::sync_channel(MAX_UNREAD_LINES);
        let (shortage_sender, shortages) = mpsc::sync_channel(1);
        // The value exists before the threads do, so that the shell is killed if one of them cannot start.
        let program = Program { command: command.into(), shell, requests: Some(requests), answers, shortages };
        thread::Builder::new()
            .spawn(move || unsent_requests.iter().try_for_each(|line| stdin.write_all(line.as_bytes())))?;
        thread::Builder::new().spawn(move || lines(stdout).try_for_each(|line| answer_sender.send(to_text(&line))))?;
        thread::Builder::new().spawn(move || copy_messages(stderr, &shortage_sender))?;
        Ok(program)
    }

    /// Sends a line without blocking. If the program has exited, the next [`read_line`](Self::read_line) says so.
    pub fn send_line(&mut self, line: &str) {
        if let Some(requests) = &self.requests {
            let _ = requests.send(format!("{line}\n"));
        }
    }

    /// Returns the program's next line, without trailing white space.
    pub fn read_line(&mut self, deadline: Instant) -> Result<String, NoAnswer> {
        let (fault, shortage) = match self.receive(deadline) {
            Ok(line) => return Ok(line),
            Err(RecvTimeoutError::Timeout) => {
                (NoAnswer::TimedOut, self.shortages.try_recv().ok().filter(|line| line.contains(FORK_RETRY_MESSAGE)))
            }
            Err(RecvTimeoutError::Disconnected) => {
                let shortage = self.shortages.recv_timeout(GRACE_PERIOD).ok();
                let status = self.kill().and_then(|status| status.code());
                (NoAnswer::Ended, shortage.filter(|_| status.is_some_and(|code| CANNOT_RUN_STATUSES.contains(&code))))
            }
        };
        Err(shortage.map_or(fault, |message| NoAnswer::OurFailure(cannot_run(&self.command, message))))
    }

    fn receive(&self, deadline: Instant) -> Result<String, RecvTimeoutError> {
        self.answers.recv_timeout(deadline.saturating_duration_since(Instant::now()))
    }

    /// Kills the process group, unless that is done already, and returns the shell's exit status.
    fn kill(&mut self) -> Option<ExitStatus> {
        let mut groups = process_groups();
        let index = groups.iter().position(|(id, _)| *id == self.shell.id())?;
        groups.swap_remove(index).1.kill();
        drop(groups);
        self.shell.wait().ok()
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.requests = None;
        let deadline = Instant::now() + GRACE_PERIOD;
        while Instant::now() < deadline && self.receive(deadline).is_ok() {}
        self.kill();
        // Its last messages should reach our stderr before we exit.
        let _ = self.shortages.recv_timeout(GRACE_PERIOD);
    }
}

fn cannot_run(command: &str, cause: impl std::fmt::Display) -> Error {
    io::Error::other(format!("cannot run '{command}': {cause}")).into()
}

/// The lines of a pipe, with their line ends.
fn lines(pipe: impl Read) -> impl Iterator<Item = Vec<u8>> {
    let mut pipe = BufReader::new(pipe);
    std::iter::from_fn(move || {
        let mut line = Vec::new();
        (pipe.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).ok()? > 0).then_some(line)
    })
}

fn to_text(line: &[u8]) -> String {
    String::from_utf8_lossy(line).trim_end().to_owned()
}

/// Copies a program's messages to our stderr. A shell that is short of resources can tell us so in no other way.
fn copy_messages(stderr: ChildStderr, shortages: &SyncSender<String>) {
    for line in lines(stderr) {
        // An engine says this at the start of every game, which would bury the messages that matter.
        if !line.trim_ascii_end().ends_with(b"GTP ready") {
            let _ = io::stderr().write_all(&line);
        }
        let lower_case = to_text(&line).to_lowercase();
        if SHORTAGE_MESSAGES.iter().any(|message| lower_case.contains(message)) {
            let _ = shortages.try_send(to_text(&line));
        }
    }
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    fn first_line(command: &str) -> Result<String, NoAnswer> {
        Program::start(command).unwrap().read_line(Instant::now() + Duration::from_secs(120))
    }

    #[test]
    fn a_crash_or_a_missing_command_is_the_fault_of_the_program() {
        for command in ["exit 2", "/no/such/program", "kill -9 $$", "echo 'Too many open files' >&2; exit 1"] {
            assert!(matches!(first_line(command), Err(NoAnswer::Ended)), "{command}");
        }
    }

    #[test]
    #[cfg(target_os = "linux")]
    fn a_shell_without_file_descriptors_or_memory_is_our_failure() {
        for command in ["ulimit -n 3; cat", "ulimit -n 3; echo | cat", "ulimit -v 1500; cat"] {
            assert!(matches!(first_line(command), Err(NoAnswer::OurFailure(_))), "{command}");
        }
    }
}
