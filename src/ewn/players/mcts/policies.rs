//! How the tree search selects moves and evaluates leaves: by playouts, the n-tuple network or the CNN.

use std::sync::Arc;

use super::node::Node;
use crate::ewn::networks::{Cnn, Ntuple};
use crate::ewn::rules::{State, playout};
use crate::ewn::search::Evaluate;
use crate::random::Random;

/// The UCB1 exploration constant with playouts. They are noisier than a network, so it is the largest of the three.
const PLAYOUT_UCB_EXPLORATION: f32 = 0.7;
/// The UCB1 exploration constant with the n-tuple network.
const NTUPLE_UCB_EXPLORATION: f32 = 0.3;
/// The PUCT exploration constant with the CNN.
const PUCT_EXPLORATION: f32 = 0.5;
/// The n-tuple network's value of a move counts as this many visits.
const NTUPLE_PRIOR_VISITS: f32 = 4.0;
/// The softmax temperature of the CNN's policy, which is trained to be too sharp to guide a search.
const CNN_TEMPERATURE: f32 = 2.0;
/// Logits are clamped to this, so that their exponentials neither overflow nor vanish.
const MAX_LOGIT: f32 = 40.0;

pub(crate) trait TreePolicy: Send {
    fn set_priors(&self, state: State, children: &mut [Node]);

    /// Returns the index of the move to try next, among those that the roll allows.
    fn select(&self, legal: &[Node]) -> usize;

    /// Estimates the outcome for the mover at a leaf.
    fn evaluate_leaf(&self, state: State, leaf: &Node, random: &mut Random) -> f32;
}

fn highest_scoring(legal: &[Node], score: impl Fn(&Node) -> f32) -> usize {
    let scores = legal.iter().map(score).enumerate();
    scores.fold((0, f32::MIN), |best, next| if next.1 > best.1 { next } else { best }).0
}

fn visits(legal: &[Node]) -> f32 {
    legal.iter().map(|node| node.visits as f32).sum()
}

/// UCB1 and uniformly random playouts.
pub(crate) struct Playouts;

impl TreePolicy for Playouts {
    fn set_priors(&self, _: State, _: &mut [Node]) {}

    fn select(&self, legal: &[Node]) -> usize {
        legal.iter().position(|node| node.visits == 0).unwrap_or_else(|| {
            let log_visits = visits(legal).ln();
            highest_scoring(legal, |node| {
                node.mean + PLAYOUT_UCB_EXPLORATION * (log_visits / node.visits as f32).sqrt()
            })
        })
    }

    fn evaluate_leaf(&self, state: State, _: &Node, random: &mut Random) -> f32 {
        (playout::length(state, random) % 2) as f32
    }
}

/// UCB1 in which the network's value of a move acts as earlier visits, and replaces the playout.
impl TreePolicy for Arc<Ntuple> {
    fn set_priors(&self, state: State, children: &mut [Node]) {
        children.iter_mut().for_each(|child| child.prior = self.win_probability_after(state, child.step));
    }

    fn select(&self, legal: &[Node]) -> usize {
        let log_visits = (visits(legal) + 1.0).ln();
        highest_scoring(legal, |node| {
            let visits = node.visits as f32 + NTUPLE_PRIOR_VISITS;
            node.mean
                + (node.prior - node.mean) * NTUPLE_PRIOR_VISITS / visits
                + NTUPLE_UCB_EXPLORATION * (log_visits / visits).sqrt()
        })
    }

    fn evaluate_leaf(&self, _: State, leaf: &Node, _: &mut Random) -> f32 {
        1.0 - leaf.prior
    }
}

/// PUCT: the network's policy gives the priors, and its win probability replaces the playout.
impl TreePolicy for Arc<Cnn> {
    fn set_priors(&self, state: State, children: &mut [Node]) {
        let outputs = self.forward(state);
        for child in children {
            child.prior =
                (outputs.policy_logit(state, child.step) / CNN_TEMPERATURE).clamp(-MAX_LOGIT, MAX_LOGIT).exp();
            child.mean = outputs.win_probability();
        }
    }

    fn select(&self, legal: &[Node]) -> usize {
        let scale = PUCT_EXPLORATION * (visits(legal) + 1.0).sqrt() / legal.iter().map(|node| node.prior).sum::<f32>();
        highest_scoring(legal, |node| node.mean + scale * node.prior / (1.0 + node.visits as f32))
    }

    fn evaluate_leaf(&self, state: State, _: &Node, _: &mut Random) -> f32 {
        self.forward(state).win_probability()
    }
}
