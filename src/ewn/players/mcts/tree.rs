//! Grows the search tree, one iteration at a time.

use super::node::Node;
use super::policies::TreePolicy;
use crate::ewn::rules::{State, Step};
use crate::ewn::search::{Budget, Limit};
use crate::random::Random;

/// This many nodes take 320 MiB. A full tree stops growing, but the search goes on evaluating its leaves.
const MAX_NODES: usize = 1 << 24;

pub(crate) struct Tree<P> {
    policy: P,
    nodes: Vec<Node>,
    random: Random,
}

impl<P: TreePolicy> Tree<P> {
    pub fn new(policy: P, random: Random) -> Tree<P> {
        Tree { policy, nodes: Vec::new(), random }
    }

    pub fn choose(&mut self, state: State, face: usize, limit: Limit) -> Step {
        let mut budget = Budget::new(limit);
        let winning_or_first = state.best_step(face, |step| state.after(step).is_lost());
        if state.after(winning_or_first).is_lost() || state.steps_for(face).count() == 1 {
            return winning_or_first;
        }
        self.nodes.clear();
        self.nodes.push(Node::default());
        self.expand(0, state);
        while budget.spend().is_ok() {
            self.descend(0, state, face);
        }
        let children = &self.nodes[1..][..state.steps().count()];
        state.best_step(face, |step| {
            children.iter().find(|child| child.step == step).map(|child| (child.visits, child.mean, child.prior))
        })
    }

    fn expand(&mut self, node: usize, state: State) {
        let first = self.nodes.len();
        (self.nodes[node].children, self.nodes[node].face) = (first as u32, self.random.below(6) as u8);
        state.steps().for_each(|step| self.nodes.push(Node { step, ..Node::default() }));
        self.policy.set_priors(state, &mut self.nodes[first..]);
    }

    /// Runs one iteration from an expanded node whose roll is known, and returns the outcome for the mover.
    fn descend(&mut self, node: usize, state: State, face: usize) -> f32 {
        let ([low, high], starts) = (state.own.alive().movable_by(face), state.own.step_starts());
        // The children are in the order of their pieces, and the two pieces that a roll can move are next to each
        // other.
        let start = |piece: u8| self.nodes[node].children as usize + usize::from(starts[usize::from(piece)]);
        let legal = start(low)..start(high + 1);
        let child = legal.start + self.policy.select(&self.nodes[legal]);
        let outcome = 1.0 - self.visit(child, state.after(self.nodes[child].step));
        let child = &mut self.nodes[child];
        child.visits = child.visits.saturating_add(1);
        child.mean += (outcome - child.mean) / child.visits as f32;
        outcome
    }

    /// Runs one iteration from a node before its roll, and returns the outcome for the mover.
    fn visit(&mut self, node: usize, state: State) -> f32 {
        if state.is_lost() {
            return 0.0;
        }
        if self.nodes[node].children == 0 {
            if self.nodes[node].visits == 0 || self.nodes.len() + Step::SLOTS > MAX_NODES {
                return self.policy.evaluate_leaf(state, &self.nodes[node], &mut self.random);
            }
            self.expand(node, state);
        }
        let face = self.nodes[node].face;
        self.nodes[node].face = (face + 1) % 6;
        self.descend(node, state, usize::from(face))
    }
}
