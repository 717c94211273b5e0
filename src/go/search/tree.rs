//! The search tree: choosing the next leaf by PUCT, backing results up, and pruning.

use std::collections::HashMap;
use std::sync::Arc;

use smallvec::SmallVec;

use super::leaf::Leaf;
use super::parameters::*;
use super::stats::{Stats, Utility, Weighted, discount_bad_moves};
use crate::board::Color;
use crate::go::rules::{Point, sign};

pub type NodeId = usize;
pub const ROOT: NodeId = 0;

pub struct Node {
    /// `None` while its evaluation is under way.
    pub leaf: Option<Arc<Leaf>>,
    /// The nodes of the leaf's first moves.
    pub children: Vec<NodeId>,
    /// The averages over the whole subtree.
    pub stats: Stats,
    /// The visits that no child accounts for: the first, later ones of a final position, and those of pruned children.
    pub own: Stats,
    mover: Color,
    /// The descents through this node that are not yet backed up. They count as visits, which spreads a batch out.
    in_flight: u32,
    pattern: Option<u64>,
    /// What this node has added to the errors of its pattern.
    error: ErrorSum,
}

impl Node {
    fn new(mover: Color) -> Node {
        let (stats, error) = (Stats::default(), ErrorSum::default());
        Node { leaf: None, children: Vec::new(), stats, own: stats, mover, in_flight: 0, pattern: None, error }
    }

    pub fn moves(&self) -> &[(Point, f32)] {
        self.leaf.as_ref().map_or(&[], |leaf| &leaf.moves)
    }

    fn add_own_visit(&mut self) {
        if let Some(leaf) = &self.leaf {
            self.own.merge(&Stats { visits: 1, values: leaf.values, ..Stats::default() }, leaf.weight);
        }
    }
}

/// A weighted sum of the differences between the search's utility and the network's.
#[derive(Clone, Copy, Default)]
struct ErrorSum {
    sum: f64,
    weight: f64,
}

/// A way from the root to a node without children to choose from.
pub struct Descent {
    path: Vec<NodeId>,
    pub moves: Vec<Point>,
    pub end: End,
}

#[derive(Clone, Copy, PartialEq)]
pub enum End {
    /// A new node, which needs an evaluation.
    New,
    /// A final position that is evaluated already.
    Final,
    /// A node whose evaluation is under way.
    Collision,
}

pub struct Tree {
    /// A parent comes before its children.
    pub nodes: Vec<Node>,
    utility: Utility,
    /// The utility that each move of the root loses for the mover, in the order of those moves.
    pub penalties: Vec<f32>,
    errors: HashMap<u64, ErrorSum>,
    /// The descents that will add a visit when they are backed up.
    pub unfinished: u32,
}

impl Tree {
    /// Builds a tree on `root`. The moves that `kept` names must lead its list, and keep their subtrees in `old`.
    pub fn new(
        root: Leaf,
        mover: Color,
        utility: Utility,
        penalties: Vec<f32>,
        old: Vec<Node>,
        kept: Vec<NodeId>,
    ) -> Tree {
        let mut root = Node { leaf: Some(Arc::new(root)), children: kept, ..Node::new(mover) };
        root.add_own_visit();
        let mut tree = Tree { nodes: vec![root], utility, penalties, errors: HashMap::new(), unfinished: 0 };
        tree.adopt(old, 0);
        tree
    }

    /// Moves the descendants of the root over from `old`. A node with up to `min_visits` keeps only their averages.
    fn adopt(&mut self, mut old: Vec<Node>, min_visits: u32) {
        let mut parent = ROOT;
        while parent < self.nodes.len() {
            for index in 0..self.nodes[parent].children.len() {
                let mut child =
                    std::mem::replace(&mut old[self.nodes[parent].children[index]], Node::new(Color::Black));
                if child.stats.visits <= min_visits {
                    (child.own, child.children) = (child.stats, Vec::new());
                }
                self.nodes[parent].children[index] = self.nodes.len();
                self.nodes.push(Node { error: ErrorSum::default(), ..child });
            }
            parent += 1;
        }
        self.errors.clear();
        (0..self.nodes.len()).rev().for_each(|node| self.update(node));
    }

    /// Drops the children of the least visited nodes, until at most `limit` nodes below the root's children are left.
    /// No descent may be in flight.
    pub fn prune(&mut self, limit: usize) {
        let mut parents: Vec<_> = self.nodes[1..].iter().map(|node| (node.stats.visits, node.children.len())).collect();
        parents.sort_unstable_by(|a, b| b.cmp(a));
        let mut nodes = 0;
        let first_too_many = parents.into_iter().find(|&(_, children)| {
            nodes += children;
            nodes > limit
        });
        let mut old = std::mem::take(&mut self.nodes);
        self.nodes.push(std::mem::replace(&mut old[ROOT], Node::new(Color::Black)));
        self.adopt(old, first_too_many.map_or(0, |(visits, _)| visits));
    }

    /// Follows the most promising moves from the root. The descent must be handed to `back_up` or `cancel`.
    pub fn descend(&mut self) -> Descent {
        let (mut path, mut moves, mut node) = (Vec::new(), Vec::new(), ROOT);
        let mut is_new = false;
        let end = loop {
            path.push(node);
            self.nodes[node].in_flight += 1;
            match &self.nodes[node].leaf {
                None if is_new => break End::New,
                None => break End::Collision,
                Some(leaf) if leaf.moves.is_empty() => break End::Final,
                Some(_) => {}
            }
            let index = self.select(node);
            moves.push(self.nodes[node].moves()[index].0);
            is_new = index == self.nodes[node].children.len();
            if is_new {
                let child = self.nodes.len();
                self.nodes.push(Node::new(self.nodes[node].mover.opposite()));
                self.nodes[node].children.push(child);
            }
            node = self.nodes[node].children[index];
        };
        self.unfinished += u32::from(end != End::Collision);
        Descent { path, moves, end }
    }

    /// Returns the index of the move with the highest PUCT value.
    fn select(&self, id: NodeId) -> usize {
        let node = &self.nodes[id];
        let (sign, moves) = (sign(node.mover), node.moves());
        let load = |child: &Node| child.stats.weight + child.in_flight as f32;
        let total: f32 = node.children.iter().map(|&child| load(&self.nodes[child])).sum();
        let exploration = (PUCT_EXPLORATION + PUCT_EXPLORATION_LOG * (total / PUCT_EXPLORATION_BASE).ln_1p())
            * (total + 0.01).sqrt()
            * volatility(&node.stats);

        // The more of the policy has been tried, the more the subtree says about an untried move.
        let tried = moves[..node.children.len()].iter().map(|(_, prior)| prior).sum::<f32>().min(1.0);
        let usual = node.own.utility + tried * tried * (node.stats.utility - node.own.utility);
        let first_play = sign * usual - tried.sqrt() * if id == ROOT { ROOT_FPU_REDUCTION } else { FPU_REDUCTION };

        let mut best = (f32::NEG_INFINITY, 0);
        for (index, &(_, prior)) in moves.iter().enumerate().take(node.children.len() + 1) {
            let child = node.children.get(index).map(|&child| &self.nodes[child]);
            let utility = child.filter(|child| child.leaf.is_some()).map_or(first_play, |it| sign * it.stats.utility);
            let penalty = if id == ROOT { self.penalties[index] } else { 0.0 };
            let value = utility - penalty + exploration * prior / (1.0 + child.map_or(0.0, load));
            if value > best.0 {
                best = (value, index);
            }
        }
        best.1
    }

    /// Gives the new node at the end of `descent` its evaluation.
    pub fn expand(&mut self, descent: &Descent, leaf: Arc<Leaf>, pattern: Option<u64>) {
        let node = &mut self.nodes[descent.path[descent.moves.len()]];
        (node.leaf, node.pattern) = (Some(leaf), pattern);
    }

    /// Adds a visit to the evaluated node at the end of `descent`, and updates the nodes above it.
    pub fn back_up(&mut self, descent: &Descent) {
        self.nodes[descent.path[descent.moves.len()]].add_own_visit();
        descent.path.iter().rev().for_each(|&node| self.update(node));
        self.unfinished -= 1;
        self.cancel(descent);
    }

    pub fn cancel(&mut self, descent: &Descent) {
        descent.path.iter().for_each(|&node| self.nodes[node].in_flight -= 1);
    }

    /// Works out a node's averages anew from its own evaluation and its children.
    fn update(&mut self, id: NodeId) {
        let node = &self.nodes[id];
        let visited = || {
            let children = node.children.iter().map(|&child| &self.nodes[child].stats).zip(node.moves());
            children.filter(|(stats, _)| stats.visits > 0)
        };
        let weigh = |(stats, &(_, prior)): (&Stats, &(Point, f32))| Weighted {
            prior,
            utility: sign(node.mover) * stats.utility,
            weight: stats.weight,
        };
        let mut weighted: SmallVec<[Weighted; 16]> = visited().map(weigh).collect();
        if weighted.len() > 1 {
            discount_bad_moves(&mut weighted);
        }
        let mut stats = Stats::default();
        visited().zip(&weighted).for_each(|((child, _), weighted)| stats.merge(child, weighted.weight));

        let node = &mut self.nodes[id];
        let mut utility = self.utility.of(node.own.values);
        if let Some(pattern) = node.pattern {
            let (errors, weight) = (self.errors.entry(pattern).or_default(), stats.weight.powf(SUBTREE_BIAS_EXPONENT));
            let error = ErrorSum { sum: (weight * (stats.utility - utility)).into(), weight: weight.into() };
            errors.sum += error.sum - node.error.sum;
            errors.weight += error.weight - node.error.weight;
            node.error = error;
            if errors.weight > 1e-3 {
                utility += SUBTREE_BIAS_FACTOR * (errors.sum / errors.weight) as f32;
            }
        }
        (node.own.utility, node.own.utility_square) = (utility, utility * utility);
        stats.merge(&node.own, node.own.weight);
        node.stats = stats;
    }
}

/// The factor on exploration: above 1 where the results of a node's visits vary much, and below where they agree.
fn volatility(stats: &Stats) -> f32 {
    let weight = (stats.weight - 1.0).max(0.0);
    let variance = (UTILITY_STDEV_PRIOR_WEIGHT * UTILITY_STDEV_PRIOR.powi(2) + stats.weight * stats.utility_variance())
        / (UTILITY_STDEV_PRIOR_WEIGHT + weight);
    1.0 + UTILITY_STDEV_SCALE * (variance.sqrt() / UTILITY_STDEV_PRIOR - 1.0)
}
