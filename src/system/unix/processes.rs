//! Starting and ending outside programs, and what happens when this one is asked to end.
#![allow(unsafe_code)]

use std::io;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use rustix::process::{Pid, Signal, kill_process_group};
use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};
use signal_hook::iterator::Signals;

/// Runs `command` in the system's shell. The terminal does not send it Ctrl-C.
pub fn shell(command: &str) -> Command {
    let mut shell = Command::new("sh");
    shell.args(["-c", command]).process_group(0);
    shell
}

/// A [`shell`] with all that it starts.
pub struct ProcessGroup(Pid);

impl ProcessGroup {
    pub fn of(shell: &Child) -> io::Result<ProcessGroup> {
        Ok(ProcessGroup(Pid::from_child(shell)))
    }

    pub fn kill(&self) {
        let _ = kill_process_group(self.0, Signal::KILL);
    }
}

/// Runs `clean_up` on a thread of its own on Ctrl-C or another request to exit, and then exits.
///
/// The result of `clean_up` lives until the exit, so a lock in it keeps other threads from going on. A command may
/// call this only once, because the first clean-up to finish ends the process.
pub fn before_forced_exit<T>(clean_up: impl FnOnce() -> T + Send + 'static) -> io::Result<()> {
    // A run under `nohup` must survive its terminal.
    let unless_ignored = [SIGHUP, SIGQUIT].into_iter().filter(|&signal| !is_ignored(signal));
    let mut signals = Signals::new([SIGINT, SIGTERM].into_iter().chain(unless_ignored))?;
    let wait = move || {
        if let Some(signal) = signals.forever().next() {
            let _held = clean_up();
            let _ = signal_hook::low_level::emulate_default_handler(signal);
        }
    };
    std::thread::Builder::new().spawn(wait).map(drop)
}

fn is_ignored(signal: libc::c_int) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, and with a null new action the call only writes the current one there.
    unsafe {
        let mut action: libc::sigaction = std::mem::zeroed();
        libc::sigaction(signal, std::ptr::null(), &mut action) == 0 && action.sa_sigaction == libc::SIG_IGN
    }
}
