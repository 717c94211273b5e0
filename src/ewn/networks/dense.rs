//! A small fully connected network over the pieces, quick enough for the leaves of a search.
//!
//! Each piece is one input: its side, its spot and its *role*, which is its number with the nearest numbers left below
//! and above it. The role fixes the faces that move it now, and where they go when it is captured.

use std::sync::LazyLock;

use super::weights::Network;
use super::{add_scaled, dot, layer, logistic, rectified};
use crate::contest::Random;
use crate::ewn::rules::{Pieces, State};
use crate::ewn::search::Evaluate;
use crate::ewn::stored::Content;

const ROLES: usize = 56;
const INPUTS: usize = 2 * ROLES * 25;
const FIRST: usize = 64;
const SECOND: usize = 32;
/// Where the second and the last layer start among the weights.
const SECOND_AT: usize = (INPUTS + 1) * FIRST;
const LAST_AT: usize = SECOND_AT + (FIRST + 1) * SECOND;

/// The role of each piece of each set. A set takes the roles of its reversal if that is lower, and lone pieces share one.
static ROLE: LazyLock<[[u8; 8]; 64]> = LazyLock::new(|| {
    let triples = |piece: u8| (0..=piece).flat_map(move |below| (piece..6).map(move |above| (piece, [below, above])));
    let roles: Vec<_> = (0..6).flat_map(triples).collect();
    let mut table = [[0; 8]; 64];
    for set in Pieces::all().filter(|set| !set.is_lone()) {
        for piece in set.iter() {
            let (like, as_piece) = if set.reversed() < set { (set.reversed(), 5 - piece) } else { (set, piece) };
            let role = roles.partition_point(|&role| role < (as_piece, like.faces(as_piece).neighbors));
            table[set.index()][usize::from(piece)] = role as u8;
        }
    }
    table
});

pub(crate) struct Dense(Vec<f32>);

struct Activations {
    first: [f32; FIRST],
    second: [f32; SECOND],
    chance: f32,
}

#[inline(always)]
fn each_input(state: State, mut visit: impl FnMut(usize)) {
    let table = &*ROLE;
    for (side, army) in [state.own, state.other].into_iter().enumerate() {
        let roles = &table[army.alive().index()];
        for (piece, spot) in army.pieces() {
            visit((side * ROLES + usize::from(roles[usize::from(piece)])) * 25 + usize::from(spot) - 1);
        }
    }
}

impl Dense {
    /// The weights that training starts from.
    pub fn untrained(random: &mut Random) -> Dense {
        let deviation = |index| if index < SECOND_AT { 0.02 } else { 0.15 };
        Dense((0..Dense::WEIGHTS).map(|index| (random.bell() * deviation(index)) as f32).collect())
    }

    #[inline]
    fn forward(&self, state: State) -> Activations {
        let rows = self.0[..SECOND_AT].as_chunks::<FIRST>().0;
        let mut first = rows[INPUTS];
        each_input(state, |input| add_scaled(&mut first, 1.0, &rows[input]));
        let first = rectified(first);
        let second = rectified(layer(&first, &self.0[SECOND_AT..LAST_AT]));
        let (last, bias) = self.0[LAST_AT..].as_chunks();
        Activations { first, second, chance: logistic(dot(&second, &last[0]) + bias[0]) }
    }

    /// One step of gradient descent on the cross entropy. Gives the error before it.
    pub fn learn(&mut self, state: State, target: f32, rate: f32) -> f32 {
        let Activations { first, second, chance } = self.forward(state);
        let (early, last) = self.0.split_at_mut(LAST_AT);
        let (inputs, hidden) = early.split_at_mut(SECOND_AT);
        let (inputs, hidden) = (inputs.as_chunks_mut::<FIRST>().0, hidden.as_chunks_mut::<SECOND>().0);
        let (last, bias) = last.as_chunks_mut::<SECOND>();

        let change = rate * (target - chance);
        let second_change = std::array::from_fn(|unit| f32::from(second[unit] > 0.0) * change * last[0][unit]);
        add_scaled(&mut last[0], change, &second);
        bias[0] += change;

        let mut first_change = [0.0; FIRST];
        for unit in (0..FIRST).filter(|&unit| first[unit] > 0.0) {
            first_change[unit] = dot(&hidden[unit], &second_change);
            add_scaled(&mut hidden[unit], first[unit], &second_change);
        }
        add_scaled(&mut hidden[FIRST], 1.0, &second_change);
        // An input is seldom active, and so takes larger steps.
        each_input(state, |input| add_scaled(&mut inputs[input], 4.0, &first_change));
        add_scaled(&mut inputs[INPUTS], 1.0, &first_change);
        target - chance
    }
}

impl Evaluate for Dense {
    fn chance(&self, state: State) -> f32 {
        self.forward(state).chance
    }
}

impl Network for Dense {
    const CONTENT: Content = Content::Dense;
    const FILE: &str = "dense.weights";
    const WEIGHTS: usize = LAST_AT + SECOND + 1;
    const STEPS: f32 = 2048.0;

    fn from_weights(weights: Vec<f32>) -> Dense {
        Dense(weights)
    }

    fn weights(&self) -> &[f32] {
        &self.0
    }
}
