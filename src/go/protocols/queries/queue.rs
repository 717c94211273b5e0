//! The positions that wait to be analysed, by priority, and those that are being analysed.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex, PoisonError};

use super::fields::Complaint;
use super::query::Query;
use crate::pipeline::lock;

/// Reading goes on while positions wait, so that `terminate` gets through. This bounds their memory.
const MAX_WAITING: usize = 1_000_000;

/// One position of a query.
pub(super) struct Job {
    pub query: Arc<Query>,
    pub turn: usize,
    pub stop: AtomicBool,
}

#[derive(Default)]
pub(super) struct Queue {
    state: Mutex<State>,
    changed: Condvar,
}

#[derive(Default)]
struct State {
    /// By priority, and then in the order of arrival.
    waiting: BTreeMap<(Reverse<i64>, u64), Arc<Job>>,
    running: Vec<Arc<Job>>,
    arrivals: u64,
    is_closed: bool,
}

impl Queue {
    pub fn push(&self, query: Arc<Query>) -> Result<(), Complaint> {
        let state = &mut *lock(&self.state);
        if state.waiting.len() + query.turns.len() > MAX_WAITING {
            return Err(Complaint::new(
                "analyzeTurns",
                format!("at most {MAX_WAITING} positions may wait; send it later"),
            ));
        }
        for &(turn, priority) in &query.turns {
            let job = Job { query: query.clone(), turn, stop: false.into() };
            state.waiting.insert((Reverse(priority), state.arrivals), Arc::new(job));
            state.arrivals += 1;
        }
        self.changed.notify_all();
        Ok(())
    }

    /// Waits for a job, and returns it with the number of unfinished ones. Returns `None` once no more can come.
    pub fn start_next(&self) -> Option<(Arc<Job>, usize)> {
        let waited = self.changed.wait_while(lock(&self.state), |state| state.waiting.is_empty() && !state.is_closed);
        let mut state = waited.unwrap_or_else(PoisonError::into_inner);
        let (_, job) = state.waiting.pop_first()?;
        state.running.push(job.clone());
        Some((job, state.running.len() + state.waiting.len()))
    }

    pub fn finish(&self, job: &Arc<Job>) {
        lock(&self.state).running.retain(|running| !Arc::ptr_eq(running, job));
    }

    /// Stops the chosen jobs that run, and returns the chosen ones that had not started.
    pub fn terminate(&self, is_chosen: impl Fn(&Job) -> bool) -> Vec<Arc<Job>> {
        let mut state = lock(&self.state);
        state.running.iter().filter(|job| is_chosen(job)).for_each(|job| job.stop.store(true, Ordering::Relaxed));
        state.waiting.extract_if(.., |_, job| is_chosen(job)).map(|(_, job)| job).collect()
    }

    /// Says that no more jobs will come.
    pub fn close(&self) {
        lock(&self.state).is_closed = true;
        self.changed.notify_all();
    }
}
