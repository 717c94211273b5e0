//! Starting and ending outside programs, and what happens when this one is asked to end.
#![allow(unsafe_code)]

use std::io;
use std::os::windows::io::{AsRawHandle, HandleOrNull, OwnedHandle};
use std::os::windows::process::CommandExt;
use std::process::{Child, Command};
use std::ptr::null;

use windows_sys::Win32::Foundation::STATUS_CONTROL_C_EXIT;
use windows_sys::Win32::System::JobObjects::{
    AssignProcessToJobObject, CreateJobObjectW, JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE,
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION, JobObjectExtendedLimitInformation, SetInformationJobObject,
    TerminateJobObject,
};
use windows_sys::Win32::System::Threading::CREATE_NEW_PROCESS_GROUP;

/// Runs `command` in the system's shell. The console does not send it Ctrl-C.
pub fn shell(command: &str) -> Command {
    let mut shell = Command::new("cmd");
    // With /S, the shell takes off the outer quotes and leaves the rest as it was typed.
    shell.raw_arg(format!("/D /S /C \"{command}\"")).creation_flags(CREATE_NEW_PROCESS_GROUP);
    shell
}

/// A [`shell`] with all that it starts, as a job object. The system ends them if this process ends.
pub struct ProcessGroup(OwnedHandle);

impl ProcessGroup {
    pub fn of(shell: &Child) -> io::Result<ProcessGroup> {
        // SAFETY: both arguments may be null, and the result is null or a new handle that nothing else owns.
        let job = unsafe { HandleOrNull::from_raw_handle(CreateJobObjectW(null(), null())) };
        let job = OwnedHandle::try_from(job).map_err(|_| io::Error::last_os_error())?;
        let mut limits = JOBOBJECT_EXTENDED_LIMIT_INFORMATION::default();
        limits.BasicLimitInformation.LimitFlags = JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE;
        let (handle, len) = (job.as_raw_handle(), size_of_val(&limits) as u32);
        // SAFETY: both handles are open, and `limits` has the type and the length that its class asks for.
        let worked = unsafe {
            SetInformationJobObject(handle, JobObjectExtendedLimitInformation, (&raw const limits).cast(), len) != 0
                && AssignProcessToJobObject(handle, shell.as_raw_handle()) != 0
        };
        if worked { Ok(ProcessGroup(job)) } else { Err(io::Error::last_os_error()) }
    }

    pub fn kill(&self) {
        // SAFETY: the handle is open.
        unsafe { TerminateJobObject(self.0.as_raw_handle(), 1) };
    }
}

/// Runs `clean_up` on a thread of its own on Ctrl-C or Ctrl-Break, and then exits.
///
/// The result of `clean_up` lives until the exit, so a lock in it keeps other threads from going on. A command may
/// call this only once.
pub fn before_forced_exit<T>(clean_up: impl FnOnce() -> T + Send + 'static) -> io::Result<()> {
    let mut clean_up = Some(clean_up);
    let exit = move || {
        let _held = clean_up.take().map(|clean_up| clean_up());
        std::process::exit(STATUS_CONTROL_C_EXIT);
    };
    ctrlc::set_handler(exit).map_err(io::Error::other)
}
