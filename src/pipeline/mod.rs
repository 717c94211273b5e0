//! Runs tasks on all cores and delivers their boards in order, in bounded memory.
//!
//! Each batch goes through four steps: it is read (in parallel), given its case numbers (in order),
//! rendered (in parallel) and written (in order). Every thread takes whichever step is earliest.

mod buffers;
mod duplicates;
mod numbering;
mod queue;
mod task;

use std::ops::ControlFlow;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Condvar, Mutex, MutexGuard, PoisonError};

pub(crate) use buffers::{Buffer, BufferPool};
pub(crate) use numbering::Numbering;
use queue::{Job, Queue};
#[cfg(feature = "compression")]
pub(crate) use task::AdvanceOnDrop;
pub(crate) use task::{Output, Task, Turn};

use crate::batch::Batch;
use crate::error::Result;
use crate::settings::ReadSettings;
use crate::system::threads::thread_count;

/// A rendered batch, which is ready to be written.
pub(crate) trait Piece: Send {
    fn heap_bytes(&self) -> usize;
}

impl Piece for () {
    fn heap_bytes(&self) -> usize {
        0
    }
}

impl Piece for Batch {
    fn heap_bytes(&self) -> usize {
        Batch::heap_bytes(self)
    }
}

impl<T: Send> Piece for Vec<T> {
    fn heap_bytes(&self) -> usize {
        self.capacity() * size_of::<T>()
    }
}

/// A piece with some extra data, whose size is negligible.
impl<P: Piece, N: Send> Piece for (P, N) {
    fn heap_bytes(&self) -> usize {
        self.0.heap_bytes()
    }
}

/// A writer's result: continue, end the run without an error, or fail.
pub(crate) type Flow = Result<ControlFlow<()>>;
pub(crate) const CONTINUE: Flow = Ok(ControlFlow::Continue(()));

/// Locks a mutex. A panic while it was held is re-raised when the threads are joined.
pub(crate) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

struct Shared<'a, P> {
    queue: Queue<'a, P>,
    idle: usize,
    outcome: Option<Result<()>>,
}

struct Workers<'a, 'w, P> {
    shared: Mutex<Shared<'a, P>>,
    wake: Condvar,
    ended: &'w AtomicBool,
    render: &'w (dyn Fn(Batch) -> P + Sync),
    write: Mutex<&'w mut (dyn FnMut(P) -> Flow + Send)>,
}

/// Runs `root` and all that follows from it. `ended` is set when the run is over, so that a task that
/// waits for input can give up.
pub(crate) fn run<P: Piece>(
    settings: &ReadSettings,
    ended: &AtomicBool,
    root: Task<'_>,
    render: &(dyn Fn(Batch) -> P + Sync),
    write: &mut (dyn FnMut(P) -> Flow + Send),
) -> Result<()> {
    let queue = Queue::new(root, Numbering::new(settings));
    let shared = Mutex::new(Shared { queue, idle: 0, outcome: None });
    let workers = Workers { shared, wake: Condvar::new(), ended, render, write: Mutex::new(write) };
    // Starting threads costs more than a small input does, so they start once two jobs are ready.
    if workers.work(true) == Exit::NeedsThreads {
        let extra_threads = thread_count(settings.threads) - 1;
        match (extra_threads > 0).then(|| rayon::ThreadPoolBuilder::new().num_threads(extra_threads).build()) {
            Some(Ok(pool)) => pool.in_place_scope(|scope| {
                scope.spawn_broadcast(|_, _| _ = workers.work(false));
                workers.work(false)
            }),
            // If no threads can be started, this one does all the work.
            _ => workers.work(false),
        };
    }
    lock(&workers.shared).outcome.take().unwrap_or(Ok(()))
}

#[derive(PartialEq)]
enum Exit {
    RunEnded,
    NeedsThreads,
}

impl<'a, P: Piece> Workers<'a, '_, P> {
    fn work(&self, alone: bool) -> Exit {
        let _guard = EndOnPanic(self);
        let mut shared = lock(&self.shared);
        loop {
            if shared.outcome.is_some() {
                return Exit::RunEnded;
            }
            if let Some(outcome) = shared.queue.outcome() {
                self.end(&mut shared, outcome);
                continue;
            }
            let critical = if shared.idle > 0 { shared.queue.find(true) } else { None };
            let Some((id, job)) = critical.or_else(|| shared.queue.find(false)).and_then(|at| shared.queue.take(at))
            else {
                shared.idle += 1;
                shared = self.wake.wait(shared).unwrap_or_else(PoisonError::into_inner);
                shared.idle -= 1;
                continue;
            };
            let more = (alone || shared.idle > 0) && shared.queue.find(false).is_some();
            if more && alone {
                shared.queue.put_back(id, job);
                return Exit::NeedsThreads;
            }
            drop(shared);
            if more {
                self.wake.notify_one();
            }
            shared = self.perform(id, job);
        }
    }

    /// Runs a job with the lock released, and puts its result in the queue.
    fn perform(&self, id: u64, job: Job<'a, P>) -> MutexGuard<'_, Shared<'a, P>> {
        let mut shared;
        match job {
            Job::Run(task) => {
                let items = task.run();
                shared = lock(&self.shared);
                shared.queue.ran(id, items);
            }
            Job::Render(batch) => {
                let piece = (self.render)(batch);
                shared = lock(&self.shared);
                shared.queue.rendered(id, piece);
            }
            Job::Write(piece) => {
                let flow = lock(&self.write)(piece);
                shared = lock(&self.shared);
                match flow {
                    Ok(ControlFlow::Continue(())) => shared.queue.written(id),
                    end => self.end(&mut shared, end.map(drop)),
                }
            }
        }
        shared
    }

    fn end(&self, shared: &mut Shared<'a, P>, outcome: Result<()>) {
        shared.outcome.get_or_insert(outcome);
        self.ended.store(true, Ordering::Relaxed);
        self.wake.notify_all();
    }
}

/// Keeps the other threads from waiting for ever for a job whose thread has panicked.
struct EndOnPanic<'c, 'a, 'w, P: Piece>(&'c Workers<'a, 'w, P>);

impl<P: Piece> Drop for EndOnPanic<'_, '_, '_, P> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            self.0.end(&mut lock(&self.0.shared), Ok(()));
        }
    }
}
