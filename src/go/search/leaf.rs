//! What the search keeps of one position's evaluation, and the cache of such evaluations.

use std::collections::HashMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use super::parameters::*;
use super::stats::{Utility, Values};
use crate::board::Color;
use crate::go::engine::Stance;
use crate::go::network::{Area, Briefing, Evaluation, Features, FinalPass};
use crate::go::rules::{Game, Grid, PASS, Point, sign};
use crate::record::Scoring;

/// Ownership is stored in these parts of 1.
const OWNERSHIP_UNIT: f32 = i16::MAX as f32;

#[derive(Clone)]
pub struct Leaf {
    /// The moves in the order in which they get their first visit, with their priors. A final position has none.
    pub moves: Box<[(Point, f32)]>,
    pub values: Values,
    /// The visits that one visit here is worth.
    pub weight: f32,
    /// Black's, row by row.
    ownership: Box<[i16]>,
}

/// The legal moves of an evaluation with their priors, the likeliest first.
pub fn ranked_moves(grid: Grid, evaluation: &Evaluation) -> Vec<(Point, f32)> {
    let moves = grid.points().chain([PASS]).zip(&evaluation.policy);
    let mut moves: Vec<_> = moves.filter_map(|(point, prior)| Some((point, (*prior)?))).collect();
    moves.sort_unstable_by(|a, b| b.1.total_cmp(&a.1).then(a.0.cmp(&b.0)));
    moves
}

impl Leaf {
    pub fn new(grid: Grid, mover: Color, evaluation: &Evaluation, is_final: bool) -> Leaf {
        let (sign, Evaluation { win, loss, lead, score_mean, score_stdev, .. }) = (sign(mover), evaluation);
        let moves = if is_final { Vec::new() } else { ranked_moves(grid, evaluation) };
        let kept =
            moves.into_iter().enumerate().filter(|&(rank, (point, _))| rank < MAX_MOVES_PER_NODE || point == PASS);
        let error = evaluation.uncertainty.map(|it| it.value_error + Utility::per_point(grid.size) * it.score_error);
        Leaf {
            moves: kept.map(|(_, ranked)| ranked).collect(),
            values: Values {
                win_loss: sign * (win - loss),
                lead: sign * lead,
                score: sign * score_mean,
                score_square: score_mean * score_mean + score_stdev * score_stdev,
            },
            weight: error.map_or(1.0, |error| UNIT_UNCERTAINTY / (error + UNIT_UNCERTAINTY / MAX_VISIT_WEIGHT)),
            ownership: evaluation.ownership.iter().map(|owner| (sign * owner * OWNERSHIP_UNIT) as i16).collect(),
        }
    }

    /// Counts a game whose rules take all stones on the board for alive. With other rules it returns `None`:
    /// the players would agree on the dead stones, so the network has to judge the final position.
    pub fn count(game: &Game) -> Option<Leaf> {
        (game.rules.scoring == Scoring::Area && !game.rules.friendly_pass).then(|| {
            let area = Area::of(&game.position, game.rules);
            let score = area.black_lead() as f32 - game.area_to_tie();
            let owner = |point| area.owner(point).map_or(0, |owner| (sign(owner) * OWNERSHIP_UNIT) as i16);
            let win_loss = f32::from(score > 0.0) - f32::from(score < 0.0);
            Leaf {
                moves: Box::default(),
                values: Values { win_loss, lead: score, score, score_square: score * score },
                weight: 1.0,
                ownership: game.grid().points().map(owner).collect(),
            }
        })
    }

    /// Black's ownership of each point, row by row.
    pub fn ownership(&self) -> impl Iterator<Item = f32> {
        self.ownership.iter().map(|&owner| f32::from(owner) / OWNERSHIP_UNIT)
    }
}

/// What the network is told of a position `depth` moves below the root.
pub fn briefing(stance: Stance, mover: Color, depth: usize, final_pass: FinalPass) -> Briefing {
    let moves_shown = if stance.ignores_history { depth } else { usize::MAX };
    Briefing { final_pass, moves_shown, advantage: sign(mover) * stance.black_advantage }
}

/// Takes the forbidden moves out of a policy, and shares their probability among the others.
pub fn restrict(evaluation: &mut Evaluation, grid: Grid, is_forbidden: impl Fn(Point) -> bool) {
    for (point, prior) in grid.points().chain([PASS]).zip(&mut evaluation.policy) {
        *prior = prior.filter(|_| !is_forbidden(point)).map(|prior| prior.max(LEAST_PRIOR));
    }
    let sum: f32 = evaluation.policy.iter().flatten().sum();
    evaluation.policy.iter_mut().flatten().for_each(|prior| *prior /= sum);
}

/// Whether passes have ended the game. The pass that takes the button does not count.
pub fn has_ended(game: &Game) -> bool {
    let passes = game.passes();
    let took_button = || game.rules.button && game.moves[..game.moves.len() - passes].iter().all(|it| it.1 != PASS);
    passes > 2 || passes == 2 && !took_button()
}

/// The evaluations that were used last. When the newer generation is full, the older one is dropped.
#[derive(Default)]
pub struct Cache {
    newer: HashMap<u64, Arc<Leaf>>,
    older: HashMap<u64, Arc<Leaf>>,
}

impl Cache {
    /// A hash of all the network's inputs but the order of the last stones, so that transpositions share an entry.
    pub fn key(game: &Game, features: &Features, is_final: bool) -> u64 {
        let (mut hasher, size) = (DefaultHasher::new(), features.size());
        (game.position.hash(), game.to_move as u8, size.width(), size.height(), is_final).hash(&mut hasher);
        features.globals().map(f32::to_bits).hash(&mut hasher);
        let banned = game
            .grid()
            .points()
            .enumerate()
            .filter(|&(at, point)| game.position.is_empty(point) && !features.is_legal(at));
        banned.for_each(|(_, point)| point.hash(&mut hasher));
        hasher.finish()
    }

    pub fn get(&mut self, key: u64) -> Option<Arc<Leaf>> {
        if let Some(leaf) = self.older.remove(&key) {
            self.insert(key, leaf);
        }
        self.newer.get(&key).cloned()
    }

    pub fn insert(&mut self, key: u64, leaf: Arc<Leaf>) {
        if self.newer.len() >= CACHE_GENERATION {
            self.older = std::mem::take(&mut self.newer);
        }
        self.newer.insert(key, leaf);
    }
}

/// A hash of the last two moves and the 5x5 points around the last. The network tends to misjudge all positions
/// that share it in the same way, so its error in some of them corrects the others.
pub fn local_pattern(game: &Game) -> Option<u64> {
    let &[.., (_, before), (color, last)] = &game.moves[..] else { return None };
    let (position, grid, mut hasher) = (game.earlier_position(1), game.grid(), DefaultHasher::new());
    let (column, row) = grid.place(last.placed()?);
    (color as u8, last, before).hash(&mut hasher);
    for row in row.saturating_sub(2)..(row + 3).min(grid.size.height()) {
        for point in (column.saturating_sub(2)..(column + 3).min(grid.size.width())).map(|it| grid.point(it, row)) {
            hasher.write_u8(2 * position.at(point) as u8 + u8::from(position.liberty_count(point) == 1));
        }
    }
    Some(hasher.finish())
}
