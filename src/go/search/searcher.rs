//! Runs searches, and keeps the tree and the cache from one to the next.

use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Instant;

use super::leaf::{Cache, briefing};
use super::parameters::MAX_NODES;
use super::root::plant;
use super::snapshot::snapshot;
use super::tree::{ROOT, Tree};
use super::worker::{Shared, Worker};
use crate::board::Color;
use crate::error::Result;
use crate::go::engine::{AnalysisOptions, Analyzer, Limits, RawOutputs, Snapshot, Stance};
use crate::go::network::{Evaluation, Evaluator, Features, FinalPass, Network, Symmetry};
use crate::go::rules::{Game, sign};
use crate::pipeline::lock;

/// A tree search with its threads' evaluators. It is used through [`Analyzer`].
pub struct Search {
    /// The first works on the calling thread.
    workers: Vec<Worker>,
    seed: u64,
    cache: Mutex<Cache>,
    last: Option<(Game, Tree)>,
    /// That of the last search, and so of the cache.
    stance: Stance,
    pub(super) max_nodes: usize,
}

impl Search {
    /// The `seed` chooses the symmetries under which the network sees the positions below the root.
    pub fn new(network: &Arc<Network>, threads: usize, seed: u64) -> Search {
        let workers = (0..threads.max(1)).map(|_| Worker::new(Evaluator::new(Arc::clone(network)))).collect();
        Search { workers, seed, cache: Mutex::default(), last: None, stance: Stance::default(), max_nodes: MAX_NODES }
    }

    /// Returns a search on the same network for another thread, which it does not leave.
    pub fn fork(&self) -> Search {
        Search::new(self.network(), 1, self.seed)
    }

    /// Searches each game from scratch. At one visit they go through the network together, with the same results.
    pub fn analyze_each(&mut self, games: &[&Game], limits: Limits, options: AnalysisOptions) -> Result<Vec<Snapshot>> {
        if limits.visits != Some(1) {
            let from_scratch = |game: &&Game| {
                self.clear();
                self.analyze(game, limits, options)
            };
            return games.iter().map(from_scratch).collect();
        }
        let features = games.iter().map(|game| self.root_features(game, options.stance)).collect::<Result<Vec<_>>>()?;
        let evaluations = self.workers[0].evaluator.evaluate(&features, Evaluator::ROOT_OPTIMISM)?;
        let unsearched = |(game, evaluation): (&&Game, _)| {
            snapshot(&plant(game, &evaluation, &options, None), game, &evaluation, &options)
        };
        Ok(games.iter().zip(evaluations).map(unsearched).collect())
    }

    fn network(&self) -> &Arc<Network> {
        self.workers[0].evaluator.network()
    }

    fn root_features(&self, game: &Game, stance: Stance) -> Result<Features> {
        self.network().encode(game, Symmetry::ALL[0], briefing(stance, game.to_move, 0, FinalPass::Hidden))
    }

    fn evaluate(&mut self, features: Features, optimism: f32) -> Result<Evaluation> {
        Ok(self.workers[0].evaluator.evaluate(&[features], optimism)?.remove(0))
    }

    #[cfg(test)]
    pub(super) fn node_count(&self) -> usize {
        self.last.as_ref().map_or(0, |(_, tree)| tree.nodes.len())
    }
}

/// Runs all workers until a limit is reached or the tree is full.
fn run_workers(workers: &mut [Worker], shared: &Shared, after_batch: impl FnMut()) -> Result<()> {
    let (first, others) = workers.split_at_mut(1);
    thread::scope(|scope| {
        // A thread that cannot be started only makes the search slower.
        let start =
            |worker| thread::Builder::new().spawn_scoped(scope, move || Worker::run(worker, shared, || {})).ok();
        let threads: Vec<_> = others.iter_mut().filter_map(start).collect();
        let result = first[0].run(shared, after_batch);
        let joined = threads.into_iter().map(|thread| thread.join().unwrap_or_else(|it| std::panic::resume_unwind(it)));
        joined.collect::<Result<()>>().and(result)
    })
}

impl Analyzer for Search {
    fn analyze(&mut self, game: &Game, limits: Limits, options: AnalysisOptions) -> Result<Snapshot> {
        let (mut last_report, mut wait) = (Instant::now(), options.reports.map(|reports| reports.first_after));
        let AnalysisOptions { mut stance, restrictions, .. } = options;
        if !self.network().knows_advantage() {
            stance.black_advantage = 0.0;
        }
        if std::mem::replace(&mut self.stance, stance) != stance {
            self.clear();
        }
        // A tree that is restricted below its root serves no other search.
        let shares_trees = !restrictions.is_some_and(|it| it.reach_below_root());
        let evaluation = self.evaluate(self.root_features(game, stance)?, Evaluator::ROOT_OPTIMISM)?;
        let tree = plant(game, &evaluation, &options, self.last.take().filter(|_| shares_trees));
        let with_playouts = limits.playouts.map(|playouts| playouts.saturating_add(tree.nodes[ROOT].stats.visits - 1));
        let shared = Shared {
            game,
            limits: Limits { visits: limits.visits.into_iter().chain(with_playouts).min(), ..limits },
            stance,
            restrictions,
            tree: Mutex::new(tree),
            cache: &self.cache,
            threads: self.workers.len(),
            seed: self.seed,
            max_nodes: self.max_nodes,
            tree_changed: Default::default(),
            failed: false.into(),
        };
        let mut report = || {
            if let Some(reports) = options.reports.filter(|_| Some(last_report.elapsed()) >= wait) {
                let snapshot = snapshot(&lock(&shared.tree), game, &evaluation, &options);
                (reports.send)(&snapshot);
                (last_report, wait) = (Instant::now(), Some(reports.interval));
            }
        };
        while shared.may_go_on(&lock(&shared.tree)) {
            if lock(&shared.tree).nodes.len() >= self.max_nodes {
                lock(&shared.tree).prune(self.max_nodes / 2);
            }
            run_workers(&mut self.workers, &shared, &mut report)?;
        }
        let tree = shared.tree.into_inner().unwrap_or_else(PoisonError::into_inner);
        let snapshot = snapshot(&tree, game, &evaluation, &options);
        self.last = shares_trees.then(|| (game.clone(), tree));
        Ok(snapshot)
    }

    fn raw_outputs(
        &mut self,
        game: &Game,
        symmetry: usize,
        optimism: Option<f32>,
        stance: Stance,
    ) -> Result<RawOutputs> {
        let briefing = briefing(stance, game.to_move, 0, FinalPass::AsRuled);
        let features = self.network().encode(game, Symmetry::ALL[symmetry], briefing)?;
        let evaluation = self.evaluate(features, optimism.unwrap_or(Evaluator::ROOT_OPTIMISM))?;
        let errors = evaluation.reported_uncertainty();
        let Evaluation { policy, win, loss, no_result, lead, score_mean, score_stdev, ownership, .. } = evaluation;
        let (for_white, (win, loss)) =
            (-sign(game.to_move), if game.to_move == Color::White { (win, loss) } else { (loss, win) });
        let mut policy: Vec<f32> = policy.iter().map(|prior| prior.unwrap_or(f32::NAN)).collect();
        let pass = policy.split_off(policy.len() - 1);
        Ok(vec![
            ("whiteWin", vec![win]),
            ("whiteLoss", vec![loss]),
            ("noResult", vec![no_result]),
            ("whiteLead", vec![for_white * lead]),
            ("whiteScoreSelfplay", vec![for_white * score_mean]),
            ("whiteScoreSelfplaySq", vec![score_mean * score_mean + score_stdev * score_stdev]),
            ("varTimeLeft", vec![errors[0]]),
            ("shorttermWinlossError", vec![errors[1]]),
            ("shorttermScoreError", vec![errors[2]]),
            ("policy", policy),
            ("policyPass", pass),
            ("whiteOwnership", ownership.iter().map(|owner| for_white * owner).collect()),
        ])
    }

    fn set_threads(&mut self, threads: usize) {
        let network = Arc::clone(self.network());
        self.workers.resize_with(threads.max(1), || Worker::new(Evaluator::new(Arc::clone(&network))));
    }

    fn clear(&mut self) {
        (self.cache, self.last) = Default::default();
    }
}
