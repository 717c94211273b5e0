//! Reads the results out of a tree: the ranked moves, their variations, and ownership.

use super::parameters::{LCB_MIN_VISIT_SHARE, MAX_PV_MOVES};
use super::stats::Stats;
use super::tree::{NodeId, ROOT, Tree};
use crate::go::engine::{AnalysisOptions, FirstImpression, MoveInfo, Snapshot, Standing};
use crate::go::network::Evaluation;
use crate::go::rules::{Game, Grid, PASS, Point, sign};

/// A subtree with a smaller share of the visits adds only its first position to the ownership.
const MIN_OWNERSHIP_SHARE: f32 = 0.002;

pub fn snapshot(tree: &Tree, game: &Game, evaluation: &Evaluation, options: &AnalysisOptions) -> Snapshot {
    let (root, grid, sign) = (&tree.nodes[ROOT], game.grid(), sign(game.to_move));
    let ownership = |node, is_wanted: bool| if is_wanted { ownership(tree, node, grid) } else { Vec::new() };
    let prior = |point: Point| {
        let index = point.placed().map(|point| grid.place(point)).map(|(column, row)| row * grid.size.width() + column);
        evaluation.policy[index.unwrap_or(grid.size.points())].unwrap_or(0.0)
    };
    let child = |index: usize| root.children.get(index).copied().filter(|&child| tree.nodes[child].stats.visits > 0);
    let unvisited = Stats { visits: 0, weight: 0.0, ..root.stats };
    let stats = |index| child(index).map_or(&unvisited, |child| &tree.nodes[child].stats);
    let utility = |index| sign * stats(index).utility - tree.penalties[index];
    let utility_lcb = |index| utility(index) - stats(index).confidence_radius();

    let mut order: Vec<usize> = (0..root.moves().len()).collect();
    order.sort_by(|&a, &b| {
        stats(b).weight.total_cmp(&stats(a).weight).then(root.moves()[b].1.total_cmp(&root.moves()[a].1))
    });
    let visited = order.iter().take_while(|&&index| child(index).is_some()).count();
    let trusted =
        (0..visited).take_while(|&rank| stats(order[rank]).weight >= LCB_MIN_VISIT_SHARE * stats(order[0]).weight);
    if let Some(best) = trusted.min_by(|&a, &b| utility_lcb(order[b]).total_cmp(&utility_lcb(order[a]))) {
        order[..=best].rotate_right(1);
    }
    order.truncate(visited.max(options.min_moves).max(1));

    let info = |index: usize| {
        let (point, outlook) = (root.moves()[index].0, stats(index).outlook());
        MoveInfo {
            point,
            prior: prior(point),
            outlook,
            lcb: (outlook.standing.wins(game.to_move) - 0.5 * stats(index).confidence_radius()).max(0.0),
            utility_lcb: utility_lcb(index),
            pv: child(index).map_or(vec![(point, 0)], |child| principal_variation(tree, point, child)),
            ownership: ownership(child(index).unwrap_or(ROOT), options.move_ownership),
        }
    };
    Snapshot {
        to_move: game.to_move,
        root: root.stats.outlook(),
        first_impression: first_impression(evaluation, sign),
        moves: order.into_iter().map(info).collect(),
        policy: evaluation.policy.clone(),
        ownership: ownership(ROOT, options.ownership),
    }
}

fn first_impression(evaluation: &Evaluation, sign: f32) -> FirstImpression {
    let Evaluation { win, loss, no_result, lead, score_mean, score_stdev, .. } = *evaluation;
    let standing = Standing { lead: sign * lead, black_wins: 0.5 + 0.5 * sign * (win - loss) };
    let uncertainty = evaluation.reported_uncertainty();
    FirstImpression { standing, score_mean: sign * score_mean, score_stdev, no_result, uncertainty }
}

/// Follows the most visited moves, from the `first` move, which leads to `node`.
fn principal_variation(tree: &Tree, first: Point, node: NodeId) -> Vec<(Point, u32)> {
    let next = |&(_, node): &(Point, NodeId)| {
        let node = &tree.nodes[node];
        let children = node.children.iter().enumerate().filter(|(_, child)| tree.nodes[**child].stats.visits > 0);
        let best = children.min_by(|a, b| tree.nodes[*b.1].stats.weight.total_cmp(&tree.nodes[*a.1].stats.weight));
        best.map(|(index, &child)| (node.moves().get(index).map_or(PASS, |it| it.0), child))
    };
    let line = std::iter::successors(Some((first, node)), next).take(MAX_PV_MOVES);
    line.map(|(point, node)| (point, tree.nodes[node].stats.visits)).collect()
}

/// Averages the ownership over a subtree. A child counts by the square of its weight, so that good moves dominate.
fn ownership(tree: &Tree, top: NodeId, grid: Grid) -> Vec<f32> {
    let (mut sums, mut stack) = (vec![0.0; grid.len()], vec![(top, 1.0)]);
    while let Some((node, share)) = stack.pop() {
        let (node, weight) = (&tree.nodes[node], |child: NodeId| tree.nodes[child].stats.weight);
        let squares: f32 = node.children.iter().map(|&child| weight(child).powi(2)).sum();
        let mut own_share = share;
        if share >= MIN_OWNERSHIP_SHARE && squares > 0.0 {
            own_share *= node.own.weight / node.stats.weight;
            let visited = node.children.iter().filter(|&&child| weight(child) > 0.0);
            stack.extend(visited.map(|&child| (child, (share - own_share) * weight(child).powi(2) / squares)));
        }
        let owners = node.leaf.iter().flat_map(|leaf| leaf.ownership());
        grid.points().zip(owners).for_each(|(point, owner)| sums[point] += own_share * owner);
    }
    sums.into_iter().map(|sum: f32| sum.clamp(-1.0, 1.0)).collect()
}
