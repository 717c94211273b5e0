//! The work in flight, in output order, and the choice of what to do next.

use std::collections::VecDeque;

use super::Piece;
use super::numbering::Numbering;
use super::task::{Item, Task};
use crate::batch::Batch;
use crate::error::Error;

/// Below this much memory in flight, any ready work may start.
const BUDGET: usize = 20 << 20;
/// Up to this much, work near the front may start, so that files read ahead do not starve it.
const HARD_BUDGET: usize = 32 << 20;
const NEAR_FRONT: usize = 6 << 20;
/// Every slot counts this much against the budget, which bounds the number of slots.
const SLOT_WEIGHT: usize = 4 << 10;
/// This is about the size of a rendered batch.
const RENDER_WEIGHT: usize = 1 << 20;

/// A step that a thread can take.
pub(super) enum Job<'a, P> {
    Run(Task<'a>),
    Render(Batch),
    Write(P),
}

enum State<'a, P> {
    Waiting(Job<'a, P>),
    /// A thread has taken the job.
    Taken,
    /// The batch has been read, but some board before it has not.
    Unnumbered(Batch),
    /// The run ends here.
    Failed(Error),
}

struct Slot<'a, P> {
    id: u64,
    weight: usize,
    /// Whether the slot's boards and all before them have their case numbers.
    numbered: bool,
    state: State<'a, P>,
}

pub(super) struct Queue<'a, P> {
    slots: VecDeque<Slot<'a, P>>,
    numbering: Numbering,
    next_id: u64,
    weight: usize,
}

impl<'a, P: Piece> Queue<'a, P> {
    pub fn new(root: Task<'a>, numbering: Numbering) -> Self {
        let mut queue = Queue { slots: VecDeque::new(), numbering, next_id: 0, weight: 0 };
        queue.insert(0, root.weight, State::Waiting(Job::Run(root)));
        queue
    }

    /// Returns the result of the run, if it is over.
    pub fn outcome(&mut self) -> Option<Result<(), Error>> {
        match self.slots.front_mut().map(|slot| &mut slot.state) {
            None => Some(Ok(())),
            Some(state @ State::Failed(_)) => match std::mem::replace(state, State::Taken) {
                State::Failed(error) => Some(Err(error)),
                _ => None,
            },
            Some(_) => None,
        }
    }

    /// Returns the position of the earliest job that may start, or of the earliest critical one.
    pub fn find(&self, critical_only: bool) -> Option<usize> {
        let mut before = 0;
        for (index, slot) in self.slots.iter().enumerate() {
            let affordable = index == 0 || self.weight < BUDGET || self.weight < HARD_BUDGET && before < NEAR_FRONT;
            if !affordable {
                return None;
            }
            let ready = match &slot.state {
                State::Waiting(Job::Run(task)) => task.is_ready(index == 0) && (task.critical || !critical_only),
                State::Waiting(Job::Render(_)) => !critical_only,
                State::Waiting(Job::Write(_)) => index == 0 && !critical_only,
                State::Taken | State::Unnumbered(_) | State::Failed(_) => false,
            };
            if ready {
                return Some(index);
            }
            before += slot.weight;
        }
        None
    }

    /// Takes the job that [`find`](Self::find) found, with the id of its slot.
    pub fn take(&mut self, index: usize) -> Option<(u64, Job<'a, P>)> {
        let slot = &mut self.slots[index];
        let State::Waiting(job) = std::mem::replace(&mut slot.state, State::Taken) else { return None };
        if matches!(job, Job::Render(_)) {
            slot.weight += RENDER_WEIGHT;
            self.weight += RENDER_WEIGHT;
        }
        Some((slot.id, job))
    }

    pub fn put_back(&mut self, id: u64, job: Job<'a, P>) {
        if let Some(slot) = self.slots.iter_mut().find(|slot| slot.id == id) {
            slot.state = State::Waiting(job);
        }
    }

    pub fn ran(&mut self, id: u64, items: Vec<Item<'a>>) {
        // The slot is gone if a fault before it has ended the run.
        let Some(start) = self.remove(id) else { return };
        let mut index = start;
        for item in items {
            match item {
                Item::Task(task) => self.insert(index, task.weight, State::Waiting(Job::Run(task))),
                Item::Batch(batch) if self.joins_batch_before(index, &batch) => continue,
                Item::Batch(batch) => self.insert(index, batch.heap_bytes(), State::Unnumbered(batch)),
            }
            index += 1;
        }
        if start == 0 || self.slots[start - 1].numbered {
            self.number_from(start);
        }
    }

    pub fn rendered(&mut self, id: u64, piece: P) {
        if let Some(index) = self.remove(id) {
            self.insert(index, piece.heap_bytes(), State::Waiting(Job::Write(piece)));
            self.slots[index].numbered = true;
        }
    }

    pub fn written(&mut self, id: u64) {
        self.remove(id);
    }

    /// A stream that is read ahead gives many small batches. Joining them saves slots, so more fits the budget.
    fn joins_batch_before(&mut self, index: usize, batch: &Batch) -> bool {
        let before = index.checked_sub(1).map(|before| &mut self.slots[before]);
        let Some(Slot { state: State::Unnumbered(earlier), weight, .. }) = before else { return false };
        let joined = earlier.absorb(batch);
        let new_weight = earlier.heap_bytes() + SLOT_WEIGHT;
        self.weight = self.weight + new_weight - std::mem::replace(weight, new_weight);
        joined
    }

    fn number_from(&mut self, start: usize) {
        for index in start..self.slots.len() {
            let slot = &mut self.slots[index];
            let State::Unnumbered(batch) = &mut slot.state else { return };
            let fault = self.numbering.number(batch);
            slot.state = State::Waiting(Job::Render(std::mem::take(batch)));
            slot.numbered = true;
            if let Some(error) = fault {
                self.weight -= self.slots.drain(index + 1..).map(|slot| slot.weight).sum::<usize>();
                return self.insert(index + 1, 0, State::Failed(error));
            }
        }
    }

    fn insert(&mut self, index: usize, weight: usize, state: State<'a, P>) {
        let weight = weight + SLOT_WEIGHT;
        self.slots.insert(index, Slot { id: self.next_id, weight, numbered: false, state });
        self.next_id += 1;
        self.weight += weight;
    }

    fn remove(&mut self, id: u64) -> Option<usize> {
        let index = self.slots.iter().position(|slot| slot.id == id)?;
        self.weight -= self.slots.remove(index)?.weight;
        Some(index)
    }
}
