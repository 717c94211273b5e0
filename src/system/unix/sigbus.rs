//! Keeps a handler for SIGBUS in front of those of other code, and passes foreign signals on to them.
//!
//! Other code may install a handler at any time, and ours is then installed again, in front of it. Each
//! such layer has an entry point of its own, which knows the action behind it. A foreign handler that
//! restores or calls the action that it found thus reaches an earlier layer, and never itself.
#![allow(unsafe_code)]

use std::ffi::{c_int, c_void};
use std::ptr::{null, null_mut};
use std::sync::{Mutex, OnceLock, PoisonError};

use libc::{SIG_DFL, SIG_IGN, SIGBUS, sigaction, siginfo_t};

type Handler = extern "C" fn(c_int, *mut siginfo_t, *mut c_void);

/// The entry point of each layer. Their addresses are taken from here, so that they compare equal.
static LAYERS: [Handler; 8] =
    [handle::<0>, handle::<1>, handle::<2>, handle::<3>, handle::<4>, handle::<5>, handle::<6>, handle::<7>];
/// The action behind each layer that has been used.
static DISPLACED: [OnceLock<sigaction>; 8] = [const { OnceLock::new() }; 8];
static REPAIR: OnceLock<fn(usize) -> bool> = OnceLock::new();

/// Puts our handler in front, unless it is there, and returns whether that worked. The handler calls
/// `repair` with the address of a fault, and passes the signal on if that returns false.
pub(super) fn install(repair: fn(usize) -> bool) -> bool {
    static INSTALLING: Mutex<()> = Mutex::new(());
    let is_ours = |action: &sigaction| LAYERS.iter().any(|&layer| layer as usize == action.sa_sigaction);
    if is_ours(&current_action()) {
        return true;
    }
    let _one_at_a_time = INSTALLING.lock().unwrap_or_else(PoisonError::into_inner);
    REPAIR.get_or_init(|| repair);
    let current = current_action();
    let fits = |displaced: &OnceLock<sigaction>| displaced.get_or_init(|| current).sa_sigaction == current.sa_sigaction;
    is_ours(&current) || DISPLACED.iter().position(fits).is_some_and(|layer| set_action(LAYERS[layer] as usize))
}

fn current_action() -> sigaction {
    // SAFETY: all zeros is a valid `sigaction`, and the call only writes to it.
    unsafe {
        let mut action = std::mem::zeroed();
        libc::sigaction(SIGBUS, null(), &mut action);
        action
    }
}

/// `handler` is `SIG_DFL` or one of [`LAYERS`].
fn set_action(handler: libc::sighandler_t) -> bool {
    // SAFETY: all zeros is a valid `sigaction`, the layers have the signature that SA_SIGINFO asks for,
    // and the call is async-signal-safe.
    unsafe {
        let mut action: sigaction = std::mem::zeroed();
        action.sa_sigaction = handler;
        action.sa_flags = libc::SA_SIGINFO | libc::SA_ONSTACK | libc::SA_RESTART;
        libc::sigaction(SIGBUS, &action, null_mut()) == 0
    }
}

extern "C" fn handle<const LAYER: usize>(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    // The interrupted code may be about to read `errno`, which any call from here can change.
    let saved = errno::errno();
    repair_or_pass_on::<LAYER>(signal, info, context);
    errno::set_errno(saved);
}

fn repair_or_pass_on<const LAYER: usize>(signal: c_int, info: *mut siginfo_t, context: *mut c_void) {
    // SAFETY: with SA_SIGINFO the kernel passes a valid `siginfo_t`.
    let (code, address) = unsafe { ((*info).si_code, (*info).si_addr() as usize) };
    // A signal that `kill` or `raise` has sent has no address, and does not come again when we return.
    let is_fault = code > 0;
    if is_fault && REPAIR.get().is_some_and(|repair| repair(address)) {
        return;
    }
    let (displaced, flags) =
        DISPLACED[LAYER].get().map_or((SIG_DFL, 0), |action| (action.sa_sigaction, action.sa_flags));
    match displaced {
        SIG_IGN if !is_fault => {}
        SIG_DFL | SIG_IGN => {
            set_action(SIG_DFL);
            // SAFETY: `raise` is async-signal-safe. The process ends as soon as this handler returns.
            unsafe { libc::raise(signal) };
        }
        _ => {
            // SAFETY: the address was installed as a signal handler, and its flags tell its signature.
            unsafe {
                if flags & libc::SA_SIGINFO != 0 {
                    std::mem::transmute::<usize, Handler>(displaced)(signal, info, context);
                } else {
                    std::mem::transmute::<usize, extern "C" fn(c_int)>(displaced)(signal);
                }
            }
            // Rust's own handler sets the default action and counts on the fault to come again. After a
            // signal that was only sent, the process would run on unguarded.
            if !is_fault && current_action().sa_sigaction == SIG_DFL && !is_pending() {
                set_action(LAYERS[LAYER] as usize);
            }
        }
    }
}

/// Whether a handler has raised SIGBUS again, in order to end the process.
fn is_pending() -> bool {
    // SAFETY: all zeros is a valid `sigset_t`, and both calls are async-signal-safe.
    unsafe {
        let mut pending = std::mem::zeroed();
        libc::sigpending(&mut pending) == 0 && libc::sigismember(&pending, SIGBUS) == 1
    }
}

#[cfg(test)]
mod tests {
    use errno::{Errno, errno, set_errno};

    use super::*;

    #[test]
    fn the_handler_keeps_errno() {
        extern "C" fn foreign(_: c_int) {
            set_errno(Errno(libc::EBADF));
        }
        // A real signal would reach the handler that the other tests rely on, so this calls a layer that is not in use.
        let action = sigaction { sa_sigaction: foreign as *const () as usize, sa_flags: 0, ..current_action() };
        assert!(DISPLACED[7].set(action).is_ok());
        // SAFETY: all zeros is a valid `siginfo_t`.
        let mut info = unsafe { std::mem::zeroed() };
        set_errno(Errno(libc::EAGAIN));
        LAYERS[7](SIGBUS, &mut info, null_mut());
        assert_eq!(errno(), Errno(libc::EAGAIN));
    }
}
