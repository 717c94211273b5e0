//! Prepares the tree for a new position: its moves, their penalties, and what is kept of the last search.

use super::leaf::{Leaf, ranked_moves};
use super::parameters::{ENDING_PENALTY, LEAST_PRIOR, NOISE_CONCENTRATION, NOISE_SHARE, SETTLED_OWNERSHIP};
use super::stats::Utility;
use super::tree::{NodeId, ROOT, Tree};
use crate::go::engine::AnalysisOptions;
use crate::go::network::Evaluation;
use crate::go::rules::{Game, PASS, Point};
use crate::random::Random;
use crate::record::Scoring;

/// Returns the tree for `game`, with the matching subtree of the `last` search if there is one.
pub fn plant(game: &Game, evaluation: &Evaluation, options: &AnalysisOptions, last: Option<(Game, Tree)>) -> Tree {
    let mut moves = ranked_moves(game.grid(), evaluation);
    let (legal, restrictions) = (moves.len(), options.restrictions);
    moves.retain(|&(point, _)| {
        !options.avoid.contains(&point) && !restrictions.is_some_and(|it| it.forbid(game.to_move, point, 0))
    });
    let is_restricted = !options.avoid.is_empty() || moves.len() < legal;
    if moves.is_empty() {
        moves.push((PASS, 1.0));
    }
    if options.wide_root > 0.0 || is_restricted {
        moves
            .iter_mut()
            .for_each(|(_, prior)| *prior = prior.max(LEAST_PRIOR).powf(1.0 / (1.0 + 4.0 * options.wide_root)));
        let sum: f32 = moves.iter().map(|(_, prior)| prior).sum();
        moves.iter_mut().for_each(|(_, prior)| *prior /= sum);
    }
    if let Some(seed) = options.root_noise {
        let noise = Random::new(seed).dirichlet(moves.len(), NOISE_CONCENTRATION);
        moves.iter_mut().zip(noise).for_each(|((_, prior), noise)| *prior += NOISE_SHARE * (noise - *prior));
        moves.sort_by(|a, b| b.1.total_cmp(&a.1));
    }
    let mut leaf = Leaf::new(game.grid(), game.to_move, evaluation, true);
    let (mut expected_score, mut old, mut kept) = (leaf.values.score, Vec::new(), Vec::new());
    if let Some((earlier, tree)) = last
        && let Some(node) = find(&earlier, &tree, game).map(|node| &tree.nodes[node])
    {
        let child = |point| node.moves().iter().zip(&node.children).find(|(it, _)| it.0 == point).map(|(_, &id)| id);
        moves.sort_by_cached_key(|&(point, _)| child(point).is_none());
        kept = moves.iter().map_while(|&(point, _)| child(point)).collect();
        expected_score = node.stats.values.score;
        old = tree.nodes;
    }
    let per_point = Utility::per_point(game.grid().size);
    let penalties = moves.iter().map(|&(point, _)| per_point * ending_penalty(game, evaluation, point)).collect();
    leaf.moves = moves.into();
    Tree::new(leaf, game.to_move, Utility::new(game.grid().size, expected_score), penalties, old, kept)
}

/// Finds the node of `game` in the tree of an `earlier` position.
fn find(earlier: &Game, tree: &Tree, game: &Game) -> Option<NodeId> {
    let (mut replayed, mut node) = (earlier.clone(), ROOT);
    for &(color, point) in game.moves.strip_prefix(&earlier.moves[..]).filter(|_| earlier.grid() == game.grid())? {
        let index = tree.nodes[node].moves().iter().position(|it| it.0 == point && color == replayed.to_move)?;
        node = *tree.nodes[node].children.get(index)?;
        replayed.force(point, color);
    }
    let terms = |game: &Game| (game.start.hash(), game.position.hash(), game.to_move, game.rules, game.area_to_tie());
    (terms(&replayed) == terms(game)).then_some(node)
}

/// The points that a move is held to lose, so that the game ends as people end it. The network is indifferent to
/// moves that change no score: those inside settled areas, and under territory scoring the filling of dame.
fn ending_penalty(game: &Game, evaluation: &Evaluation, point: Point) -> f32 {
    let (position, grid, color) = (&game.position, game.grid(), game.to_move);
    if point == PASS {
        return if game.rules.scoring == Scoring::Territory { ENDING_PENALTY * 2.0 / 3.0 } else { 0.0 };
    }
    let (column, row) = grid.place(point);
    let ownership = evaluation.ownership[row * grid.size.width() + column];
    let touches_opponent = grid.beside(point).iter().any(|&other| position.at(other) == color.opposite());
    let may_be_needed = position.ko_ban(color).is_some()
        || position.captures(point, color)
        || ownership > 0.0 && touches_opponent && !game.rules.friendly_pass;
    let settledness = (ownership.abs() - SETTLED_OWNERSHIP) / (1.0 - SETTLED_OWNERSHIP);
    if may_be_needed { 0.0 } else { ENDING_PENALTY * settledness.max(0.0) }
}
