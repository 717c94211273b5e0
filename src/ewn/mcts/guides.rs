//! What steers a tree search: playouts alone, the n-tuple network, or the convolutional one.

use std::sync::Arc;

use super::Node;
use crate::contest::Random;
use crate::ewn::networks::{Cnn, Ntuple};
use crate::ewn::rules::{State, playout};
use crate::ewn::search::Evaluate;

// The weight of exploring against the mean outcome. The noisier the judge, the more it takes.
const PLAYOUT_EXPLORING: f32 = 0.7;
const NTUPLE_EXPLORING: f32 = 0.3;
const CNN_EXPLORING: f32 = 0.5;
/// The visits that the n-tuple network's value of a move counts as.
const NTUPLE_VISITS: f32 = 4.0;
/// Flattens the CNN's preferences, which are sharp enough to play by.
const CNN_TEMPERATURE: f32 = 2.0;

pub(crate) trait Guide: Send {
    fn set_priors(&self, state: State, children: &mut [Node]);

    /// The index of the move to try next, among those that the roll allows.
    fn select(&self, legal: &[Node]) -> usize;

    /// The outcome for the mover at a leaf.
    fn judge(&self, state: State, leaf: &Node, random: &mut Random) -> f32;
}

fn most_urgent(legal: &[Node], urgency: impl Fn(&Node) -> f32) -> usize {
    let urgencies = legal.iter().map(urgency).enumerate();
    urgencies.fold((0, f32::MIN), |best, next| if next.1 > best.1 { next } else { best }).0
}

fn visits(legal: &[Node]) -> f32 {
    legal.iter().map(|node| node.visits as f32).sum()
}

/// UCB1 and uniformly random playouts.
pub(crate) struct Playouts;

impl Guide for Playouts {
    fn set_priors(&self, _: State, _: &mut [Node]) {}

    fn select(&self, legal: &[Node]) -> usize {
        legal.iter().position(|node| node.visits == 0).unwrap_or_else(|| {
            let log_visits = visits(legal).ln();
            most_urgent(legal, |node| node.mean + PLAYOUT_EXPLORING * (log_visits / node.visits as f32).sqrt())
        })
    }

    fn judge(&self, state: State, _: &Node, random: &mut Random) -> f32 {
        (playout::length(state, random) % 2) as f32
    }
}

/// The network's value of a move counts as visits that it has had, and stands in for a playout.
impl Guide for Arc<Ntuple> {
    fn set_priors(&self, state: State, children: &mut [Node]) {
        children.iter_mut().for_each(|child| child.prior = self.chance_after(state, child.step));
    }

    fn select(&self, legal: &[Node]) -> usize {
        let log_visits = (visits(legal) + 1.0).ln();
        most_urgent(legal, |node| {
            let visits = node.visits as f32 + NTUPLE_VISITS;
            node.mean
                + (node.prior - node.mean) * NTUPLE_VISITS / visits
                + NTUPLE_EXPLORING * (log_visits / visits).sqrt()
        })
    }

    fn judge(&self, _: State, leaf: &Node, _: &mut Random) -> f32 {
        1.0 - leaf.prior
    }
}

/// PUCT: the network's preferences share out the exploring, and its chance stands in for a playout.
impl Guide for Arc<Cnn> {
    fn set_priors(&self, state: State, children: &mut [Node]) {
        let outputs = self.forward(state);
        for child in children {
            child.prior = (outputs.preference(state, child.step) / CNN_TEMPERATURE).clamp(-40.0, 40.0).exp();
            child.mean = outputs.chance();
        }
    }

    fn select(&self, legal: &[Node]) -> usize {
        let scale = CNN_EXPLORING * (visits(legal) + 1.0).sqrt() / legal.iter().map(|node| node.prior).sum::<f32>();
        most_urgent(legal, |node| node.mean + scale * node.prior / (1.0 + node.visits as f32))
    }

    fn judge(&self, state: State, _: &Node, _: &mut Random) -> f32 {
        self.forward(state).chance()
    }
}
