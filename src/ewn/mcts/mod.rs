//! Monte-Carlo tree search with chance nodes.
//!
//! A node is a position before the roll. Its children are the moves of all its pieces, and a roll only narrows the
//! choice among them, so faces that name the same piece share what is learned.

mod guides;

pub(crate) use guides::{Guide, Playouts};

use super::limit::{Budget, Limit};
use super::rules::{State, Step};
use crate::contest::Random;

/// 320 MiB. A full tree stops growing, and its leaves go on being judged.
const MAX_NODES: usize = 1 << 24;

#[derive(Clone, Copy, Default)]
pub(crate) struct Node {
    visits: u32,
    /// The mean outcome for the side that moved here.
    mean: f32,
    /// What the guide thinks of the move.
    prior: f32,
    /// The index of the first child, or 0.
    children: u32,
    step: Step,
    /// The face of the next roll here. Taking the faces in turn removes most of the noise of dice.
    face: u8,
}

pub(crate) struct Tree<G> {
    guide: G,
    nodes: Vec<Node>,
    random: Random,
}

impl<G: Guide> Tree<G> {
    pub fn new(guide: G, random: Random) -> Tree<G> {
        Tree { guide, nodes: Vec::new(), random }
    }

    pub fn choose(&mut self, state: State, face: usize, limit: Limit) -> Step {
        let mut budget = Budget::new(limit);
        let obvious = state.best_step(face, |step| state.after(step).is_lost());
        if state.after(obvious).is_lost() || state.steps_for(face).count() == 1 {
            return obvious;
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
        self.guide.set_priors(state, &mut self.nodes[first..]);
    }

    /// One iteration from an expanded node, after its roll. Gives the outcome for the mover.
    fn descend(&mut self, node: usize, state: State, face: usize) -> f32 {
        let ([low, high], starts) = (state.own.alive().named_by(face), state.own.step_starts());
        // The children are in the order of their pieces, and the two that a roll names are neighbors.
        let start = |piece: u8| self.nodes[node].children as usize + usize::from(starts[usize::from(piece)]);
        let legal = start(low)..start(high + 1);
        let child = legal.start + self.guide.select(&self.nodes[legal]);
        let outcome = 1.0 - self.visit(child, state.after(self.nodes[child].step));
        let child = &mut self.nodes[child];
        child.visits = child.visits.saturating_add(1);
        child.mean += (outcome - child.mean) / child.visits as f32;
        outcome
    }

    /// One iteration from a node, before its roll.
    fn visit(&mut self, node: usize, state: State) -> f32 {
        if state.is_lost() {
            return 0.0;
        }
        if self.nodes[node].children == 0 {
            if self.nodes[node].visits == 0 || self.nodes.len() + Step::SLOTS > MAX_NODES {
                return self.guide.judge(state, &self.nodes[node], &mut self.random);
            }
            self.expand(node, state);
        }
        let face = self.nodes[node].face;
        self.nodes[node].face = (face + 1) % 6;
        self.descend(node, state, usize::from(face))
    }
}
