//! Working within the limits that `ulimit` sets.
#![allow(unsafe_code)]

/// The bytes that `ulimit -v` allows.
pub fn address_space_limit() -> Option<u64> {
    rustix::process::getrlimit(rustix::process::Resource::As).current
}

/// Changes the whole process, so only the command may call it, before it starts a thread.
pub fn adapt_process() {
    // A write past `ulimit -f` then fails instead of killing the process.
    extern "C" fn do_nothing(_: libc::c_int) {}
    // SAFETY: the handler does nothing. Unlike `SIG_IGN`, it is not passed on to outside programs.
    unsafe { libc::signal(libc::SIGXFSZ, do_nothing as *const () as libc::sighandler_t) };
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        keep_freed_memory();
        address_space_limit().into_iter().for_each(limit_arenas);
    }
}

/// Keeps glibc from handing the results of each chunk back to the system, and then faulting in fresh pages for the next.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn keep_freed_memory() {
    for (setting, bytes) in [(libc::M_MMAP_THRESHOLD, 2 << 20), (libc::M_TRIM_THRESHOLD, 6 << 20)] {
        // SAFETY: the call takes no pointer, and only sets a number under the allocator's lock.
        unsafe { libc::mallopt(setting, bytes) };
    }
}

/// Keeps glibc's arenas to an eighth of the address space. It reserves one for each thread, and they could
/// otherwise leave no room for buffers under `ulimit -v`.
#[cfg(all(target_os = "linux", target_env = "gnu"))]
fn limit_arenas(address_space: u64) {
    const ARENA_BYTES: u64 = 64 << 20;
    // The main thread's arena counts too, but reserves nothing.
    let arenas = 1 + address_space / 8 / ARENA_BYTES;
    // SAFETY: the call takes no pointer, and only sets a number under the allocator's lock.
    unsafe { libc::mallopt(libc::M_ARENA_MAX, arenas.try_into().unwrap_or(libc::c_int::MAX)) };
}
