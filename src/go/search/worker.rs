//! One thread of a search. It picks batches of leaves, evaluates them, and backs the results up.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Condvar, Mutex};
use std::time::{Duration, Instant};

use super::leaf::{Cache, Leaf, briefing, has_ended, local_pattern, restrict};
use super::parameters::*;
use super::tree::{Descent, End, ROOT, Tree};
use crate::board::Color;
use crate::error::Result;
use crate::go::engine::{Limits, Restrictions, Stance};
use crate::go::network::{Evaluator, Features, FinalPass, Network, Symmetry};
use crate::go::rules::{Game, scramble};
use crate::pipeline::lock;

/// Below the root, the search follows the optimistic policy of the networks that have one.
const OPTIMISM: f32 = 1.0;
/// How long a thread without work waits for the others before it checks the limits again.
const IDLE_WAIT: Duration = Duration::from_millis(10);

/// What the threads of one search share.
pub struct Shared<'a> {
    pub game: &'a Game,
    /// Its playouts are part of its visits already.
    pub limits: Limits<'a>,
    pub stance: Stance,
    pub restrictions: Option<&'a Restrictions>,
    pub tree: Mutex<Tree>,
    pub cache: &'a Mutex<Cache>,
    pub threads: usize,
    pub seed: u64,
    pub max_nodes: usize,
    pub tree_changed: Condvar,
    pub failed: AtomicBool,
}

impl Shared<'_> {
    /// Whether the limits allow one more visit.
    pub fn may_go_on(&self, tree: &Tree) -> bool {
        let Limits { visits, deadline, stop, .. } = self.limits;
        tree.nodes[ROOT].stats.visits + tree.unfinished < visits.unwrap_or(MAX_VISITS).min(MAX_VISITS)
            && deadline.is_none_or(|deadline| Instant::now() < deadline)
            && !stop.is_some_and(|stop| stop.load(Ordering::Relaxed))
            && !self.failed.load(Ordering::Relaxed)
    }

    /// The restrictions on the side to move at the end of `descent`. A position that has any is never cached.
    fn restrictions_after(&self, descent: &Descent, mover: Color) -> Option<&Restrictions> {
        self.restrictions.filter(|restrictions| restrictions.hold_at(mover, descent.moves.len()))
    }

    fn next_descent(&self) -> Option<Descent> {
        let mut tree = lock(&self.tree);
        (tree.nodes.len() < self.max_nodes && self.may_go_on(&tree)).then(|| tree.descend())
    }

    fn finish(&self, descent: &Descent, leaf: Arc<Leaf>, pattern: Option<u64>) {
        let mut tree = lock(&self.tree);
        tree.expand(descent, leaf, pattern);
        tree.back_up(descent);
    }
}

/// A leaf that waits for the network.
struct Request {
    descent: Descent,
    mover: Color,
    is_final: bool,
    key: u64,
    pattern: Option<u64>,
}

#[derive(Default)]
struct Batch {
    requests: Vec<Request>,
    features: Vec<Features>,
    /// These stay in flight until the batch is done, which steers the next descents elsewhere.
    collisions: Vec<Descent>,
}

pub struct Worker {
    pub evaluator: Evaluator,
    /// The time that the last batch took for each leaf.
    time_per_leaf: Duration,
}

impl Worker {
    pub fn new(evaluator: Evaluator) -> Worker {
        Worker { evaluator, time_per_leaf: Duration::ZERO }
    }

    /// Searches until a limit is reached or the tree is full, and calls `after_batch` between batches.
    pub fn run(&mut self, shared: &Shared, mut after_batch: impl FnMut()) -> Result<()> {
        while self.step(shared).inspect_err(|_| shared.failed.store(true, Ordering::Relaxed))? {
            after_batch();
        }
        Ok(())
    }

    /// Gathers and evaluates one batch. Returns whether there may be more to do.
    fn step(&mut self, shared: &Shared) -> Result<bool> {
        let (size, mut batch) = (self.batch_size(shared), Batch::default());
        let mut has_more = true;
        // Cached and final positions need no network, but a run of them must not hold up the batch for long.
        for _ in 0..4 * size {
            let Some(descent) = shared.next_descent() else {
                has_more = false;
                break;
            };
            match descent.end {
                End::New => prepare(shared, self.evaluator.network(), descent, &mut batch)?,
                End::Final => lock(&shared.tree).back_up(&descent),
                End::Collision => batch.collisions.push(descent),
            }
            if batch.requests.len() == size {
                break;
            }
        }
        if !batch.requests.is_empty() {
            self.evaluate(shared, &batch)?;
        }
        let mut tree = lock(&shared.tree);
        batch.collisions.iter().for_each(|descent| tree.cancel(descent));
        if batch.collisions.len() == 4 * size && tree.unfinished > 0 {
            drop(shared.tree_changed.wait_timeout(tree, IDLE_WAIT));
        }
        Ok(has_more)
    }

    fn batch_size(&self, shared: &Shared) -> usize {
        let visits = lock(&shared.tree).nodes[ROOT].stats.visits as usize;
        let useful = MIN_BATCH + visits / (VISITS_PER_BATCHED_LEAF * shared.threads);
        let time_left = shared.limits.deadline.map(|deadline| deadline.saturating_duration_since(Instant::now()));
        let in_time = time_left.map_or(usize::MAX, |left| left.div_duration_f32(self.time_per_leaf) as usize);
        useful.min(in_time).clamp(1, self.evaluator.best_batch(shared.game.grid().size))
    }

    fn evaluate(&mut self, shared: &Shared, batch: &Batch) -> Result<()> {
        let start = Instant::now();
        let evaluations = self.evaluator.evaluate(&batch.features, OPTIMISM)?;
        self.time_per_leaf = start.elapsed() / evaluations.len() as u32;
        for (Request { descent, mover, is_final, key, pattern }, mut evaluation) in
            batch.requests.iter().zip(evaluations)
        {
            let (grid, restrictions) = (shared.game.grid(), shared.restrictions_after(descent, *mover));
            if let Some(restrictions) = restrictions {
                restrict(&mut evaluation, grid, |point| restrictions.forbid(*mover, point, descent.moves.len()));
            }
            let leaf = Arc::new(Leaf::new(grid, *mover, &evaluation, *is_final));
            if restrictions.is_none() {
                lock(shared.cache).insert(*key, Arc::clone(&leaf));
            }
            shared.finish(descent, leaf, *pattern);
        }
        shared.tree_changed.notify_all();
        Ok(())
    }
}

/// Finishes a new node at once if its position is counted or cached, and else adds it to the batch.
fn prepare(shared: &Shared, network: &Network, descent: Descent, batch: &mut Batch) -> Result<()> {
    let mut game = shared.game.clone();
    descent.moves.iter().for_each(|&point| game.force(point, game.to_move));
    let has_ended = has_ended(&game);
    if let Some(leaf) = has_ended.then(|| Leaf::count(&game)).flatten() {
        shared.finish(&descent, Arc::new(leaf), None);
        return Ok(());
    }
    // Each position gets a random symmetry, so that the network's errors do not all lean one way.
    let symmetry = Symmetry::ALL[scramble((game.position.hash() ^ shared.seed) as u32 as usize) as usize % 8];
    let final_pass = if has_ended { FinalPass::Hidden } else { FinalPass::OnlyIfWinning };
    let features =
        network.encode(&game, symmetry, briefing(shared.stance, game.to_move, descent.moves.len(), final_pass))?;
    let is_final = has_ended || descent.moves.len() >= MAX_DEPTH;
    let (key, pattern) = (Cache::key(&game, &features, is_final), local_pattern(&game));
    let cached = lock(shared.cache).get(key).filter(|_| shared.restrictions_after(&descent, game.to_move).is_none());
    match cached {
        Some(leaf) => shared.finish(&descent, leaf, pattern),
        None => {
            batch.requests.push(Request { descent, mover: game.to_move, is_final, key, pattern });
            batch.features.push(features);
        }
    }
    Ok(())
}
