//! Tasks, and the batches and further tasks that they produce.

use std::ops::{Deref, DerefMut};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::batch::{Batch, Collector};

/// Counts finished steps, so that a task can wait for the ones before it.
#[derive(Clone, Default)]
pub(crate) struct Turn(Arc<AtomicU64>);

impl Turn {
    pub fn advance(&self) {
        self.0.fetch_add(1, Ordering::Release);
    }

    /// Returns a guard that advances the turn when it is dropped.
    #[cfg(feature = "compression")]
    pub fn on_drop(&self) -> AdvanceOnDrop {
        AdvanceOnDrop(self.clone())
    }

    pub fn has_reached(&self, step: u64) -> bool {
        self.0.load(Ordering::Acquire) >= step
    }
}

#[cfg(feature = "compression")]
pub(crate) struct AdvanceOnDrop(Turn);

#[cfg(feature = "compression")]
impl Drop for AdvanceOnDrop {
    fn drop(&mut self) {
        self.0.advance();
    }
}

enum Gate {
    Open,
    /// All earlier output has been written.
    First,
    Turn(Turn, u64),
}

/// Work that puts batches and further tasks in its own place in the output.
///
/// A task may wait only for tasks that stand before it, so the first one can always run.
pub(crate) struct Task<'a> {
    work: Box<dyn FnOnce(&mut Output<'a>) + Send + 'a>,
    gate: Gate,
    /// The memory that the task holds, or will while it runs.
    pub(super) weight: usize,
    pub(super) critical: bool,
}

impl<'a> Task<'a> {
    pub fn new(weight: usize, work: impl FnOnce(&mut Output<'a>) + Send + 'a) -> Self {
        Task { work: Box::new(work), gate: Gate::Open, weight, critical: false }
    }

    pub fn at_turn(self, turn: &Turn, step: u64) -> Self {
        Task { gate: Gate::Turn(turn.clone(), step), ..self }
    }

    /// Delays the task until all earlier output is written. Work that may block must not start while an
    /// earlier fault could still end the run.
    pub fn when_first(self) -> Self {
        Task { gate: Gate::First, ..self }
    }

    /// Marks a task on the run's critical path. The thread that made it runs it next, with its cache
    /// warm, and leaves the other work to an idle thread.
    pub fn critical(self) -> Self {
        Task { critical: true, ..self }
    }

    pub(super) fn is_ready(&self, first: bool) -> bool {
        match &self.gate {
            Gate::Open => true,
            Gate::First => first,
            Gate::Turn(turn, step) => turn.has_reached(*step),
        }
    }

    pub(super) fn run(self) -> Vec<Item<'a>> {
        let mut out = Output::default();
        (self.work)(&mut out);
        out.flush();
        out.items
    }
}

pub(super) enum Item<'a> {
    Batch(Batch),
    Task(Task<'a>),
}

/// The batches and tasks that replace a task in the queue, in order.
#[derive(Default)]
pub(crate) struct Output<'a> {
    items: Vec<Item<'a>>,
    collector: Collector,
}

impl<'a> Output<'a> {
    pub fn then(&mut self, task: Task<'a>) {
        self.flush();
        self.items.push(Item::Task(task));
    }

    /// Whether the task should return now, because it has scheduled further tasks or read many boards.
    pub fn should_yield(&self) -> bool {
        !self.items.is_empty() || self.is_full()
    }

    fn flush(&mut self) {
        self.items.extend(self.collector.take().into_iter().map(Item::Batch));
    }
}

impl Deref for Output<'_> {
    type Target = Collector;

    fn deref(&self) -> &Collector {
        &self.collector
    }
}

impl DerefMut for Output<'_> {
    fn deref_mut(&mut self) -> &mut Collector {
        &mut self.collector
    }
}
