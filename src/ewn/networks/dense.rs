//! A small fully connected network over the pieces, quick enough for the leaves of a search.
//!
//! Each piece sets one input, chosen by its side, its spot and its *role*. The role is the piece's number together with
//! the nearest surviving numbers below and above it. It determines the faces that move the piece now, and which pieces
//! get them when it is captured.

use std::sync::LazyLock;

use super::layers::{add_scaled, dot, layer, logistic, relu};
use super::weights::Network;
use crate::ewn::file_header::Content;
use crate::ewn::rules::{Pieces, State};
use crate::ewn::search::Evaluate;
use crate::random::Random;

const ROLES: usize = 56;
const INPUTS: usize = 2 * ROLES * 25;
const FIRST_UNITS: usize = 64;
const SECOND_UNITS: usize = 32;
/// The offsets of the second and the last layer among the weights.
const SECOND_OFFSET: usize = (INPUTS + 1) * FIRST_UNITS;
const LAST_OFFSET: usize = SECOND_OFFSET + (FIRST_UNITS + 1) * SECOND_UNITS;

/// The standard deviation of the initial weights of the first layer.
const INITIAL_INPUT_DEVIATION: f64 = 0.02;
/// The standard deviation of the other initial weights.
const INITIAL_HIDDEN_DEVIATION: f64 = 0.15;
/// An input is seldom set, so its weights learn at this multiple of the rate.
const INPUT_RATE_FACTOR: f32 = 4.0;

/// The role of each piece in each set of pieces. A set and its reversal share their roles, and all lone pieces have
/// role 0.
static ROLE: LazyLock<[[u8; 8]; 64]> = LazyLock::new(|| {
    let triples = |piece: u8| (0..=piece).flat_map(move |below| (piece..6).map(move |above| (piece, [below, above])));
    let roles: Vec<_> = (0..6).flat_map(triples).collect();
    let mut table = [[0; 8]; 64];
    for set in Pieces::all().filter(|set| !set.is_lone()) {
        for piece in set.iter() {
            let (canonical, as_piece) = if set.reversed() < set { (set.reversed(), 5 - piece) } else { (set, piece) };
            let role = roles.partition_point(|&role| role < (as_piece, canonical.faces(as_piece).neighbors));
            table[set.index()][usize::from(piece)] = role as u8;
        }
    }
    table
});

pub struct Dense(Vec<f32>);

struct Activations {
    first: [f32; FIRST_UNITS],
    second: [f32; SECOND_UNITS],
    win_probability: f32,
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
        let deviation = |index| if index < SECOND_OFFSET { INITIAL_INPUT_DEVIATION } else { INITIAL_HIDDEN_DEVIATION };
        Dense((0..Dense::WEIGHTS).map(|index| (random.normal() * deviation(index)) as f32).collect())
    }

    #[inline]
    fn forward(&self, state: State) -> Activations {
        let rows = self.0[..SECOND_OFFSET].as_chunks::<FIRST_UNITS>().0;
        let mut first = rows[INPUTS];
        each_input(state, |input| add_scaled(&mut first, 1.0, &rows[input]));
        let first = relu(first);
        let second = relu(layer(&first, &self.0[SECOND_OFFSET..LAST_OFFSET]));
        let (last, bias) = self.0[LAST_OFFSET..].as_chunks();
        Activations { first, second, win_probability: logistic(dot(&second, &last[0]) + bias[0]) }
    }

    /// Takes one step of gradient descent on the cross entropy, and returns the error before that step.
    pub fn learn(&mut self, state: State, target: f32, rate: f32) -> f32 {
        let Activations { first, second, win_probability } = self.forward(state);
        let (early, last) = self.0.split_at_mut(LAST_OFFSET);
        let (inputs, hidden) = early.split_at_mut(SECOND_OFFSET);
        let (inputs, hidden) = (inputs.as_chunks_mut::<FIRST_UNITS>().0, hidden.as_chunks_mut::<SECOND_UNITS>().0);
        let (last, bias) = last.as_chunks_mut::<SECOND_UNITS>();

        let change = rate * (target - win_probability);
        let second_change = std::array::from_fn(|unit| f32::from(second[unit] > 0.0) * change * last[0][unit]);
        add_scaled(&mut last[0], change, &second);
        bias[0] += change;

        let mut first_change = [0.0; FIRST_UNITS];
        for unit in (0..FIRST_UNITS).filter(|&unit| first[unit] > 0.0) {
            first_change[unit] = dot(&hidden[unit], &second_change);
            add_scaled(&mut hidden[unit], first[unit], &second_change);
        }
        add_scaled(&mut hidden[FIRST_UNITS], 1.0, &second_change);
        each_input(state, |input| add_scaled(&mut inputs[input], INPUT_RATE_FACTOR, &first_change));
        add_scaled(&mut inputs[INPUTS], 1.0, &first_change);
        target - win_probability
    }
}

impl Evaluate for Dense {
    fn win_probability(&self, state: State) -> f32 {
        self.forward(state).win_probability
    }
}

impl Network for Dense {
    const CONTENT: Content = Content::Dense;
    const FILE: &str = "dense.weights";
    const WEIGHTS: usize = LAST_OFFSET + SECOND_UNITS + 1;
    const QUANTIZATION_SCALE: f32 = 2048.0;

    fn from_weights(weights: Vec<f32>) -> Dense {
        Dense(weights)
    }

    fn weights(&self) -> &[f32] {
        &self.0
    }
}
