//! An outside program that answers lines, and may crash, hang or babble.

use std::io::{self, BufRead, BufReader, Read, Write};
use std::os::unix::process::CommandExt;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process_group};

/// A longer line arrives in pieces of this size.
const MAX_LINE_BYTES: u64 = 1 << 16;
/// How long a program has to end by itself once its input closes.
const GRACE: Duration = Duration::from_millis(100);

pub struct Program {
    child: Child,
    /// Threads do the writing and the reading, so that neither can block past a deadline.
    requests: Option<Sender<String>>,
    answers: Receiver<String>,
}

impl Program {
    /// Runs `command` in a shell. Its messages go to our stderr.
    pub fn start(command: &str) -> io::Result<Program> {
        let mut shell = Command::new("sh");
        // A group of its own lets us stop whatever the shell has started.
        shell.args(["-c", command]).stdin(Stdio::piped()).stdout(Stdio::piped()).process_group(0);
        let mut child = shell.spawn()?;
        let (mut input, output) = child.stdin.take().zip(child.stdout.take()).ok_or(io::ErrorKind::BrokenPipe)?;
        let (requests, to_write) = mpsc::channel::<String>();
        let (read, answers) = mpsc::sync_channel(16);
        thread::spawn(move || to_write.iter().try_for_each(|line| input.write_all(line.as_bytes())));
        thread::spawn(move || {
            let (mut output, mut line) = (BufReader::new(output), Vec::new());
            while output.by_ref().take(MAX_LINE_BYTES).read_until(b'\n', &mut line).is_ok_and(|len| len > 0)
                && read.send(String::from_utf8_lossy(&line).trim_end().to_owned()).is_ok()
            {
                line.clear();
            }
        });
        Ok(Program { child, requests: Some(requests), answers })
    }

    /// A program that has gone shows as such in the next [`read_line`](Self::read_line).
    pub fn send_line(&mut self, line: &str) {
        self.requests.iter().for_each(|requests| _ = requests.send(format!("{line}\n")));
    }

    /// The next line, without its end. It fails with `TimedOut` or `UnexpectedEof`.
    pub fn read_line(&mut self, deadline: Instant) -> io::Result<String> {
        self.answers.recv_timeout(deadline.saturating_duration_since(Instant::now())).map_err(|error| match error {
            RecvTimeoutError::Timeout => io::Error::new(io::ErrorKind::TimedOut, "it did not answer in time"),
            RecvTimeoutError::Disconnected => {
                io::Error::new(io::ErrorKind::UnexpectedEof, "it ended without an answer")
            }
        })
    }
}

impl Drop for Program {
    fn drop(&mut self) {
        self.requests = None;
        let deadline = Instant::now() + GRACE;
        while Instant::now() < deadline && self.read_line(deadline).is_ok() {}
        let _ = kill_process_group(Pid::from_child(&self.child), Signal::KILL);
        let _ = self.child.wait();
    }
}
