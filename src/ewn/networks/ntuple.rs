//! An n-tuple network: a weight for each content of each of the 24 windows of 2x3 and 3x2 squares.
//!
//! A square is empty or holds a piece of either side. Pieces fall into four classes by how many faces move them. With
//! the piece numbers instead, a window would have 13^6 contents, too many to learn or to ship. A 3x2 window shares the
//! weights of its mirror image.

use std::sync::LazyLock;

use super::layers::logistic;
use super::weights::Network;
use crate::ewn::file_header::Content;
use crate::ewn::rules::{SPOTS, State, mirrored, opposite, steps_left};
use crate::ewn::search::Evaluate;

const WINDOWS: usize = 24;
const CLASS_OF_FACE_COUNT: [u8; 7] = [0, 1, 2, 3, 3, 4, 4];
const CLASSES: u8 = 4;
const SQUARE_STATES: usize = 1 + 2 * CLASSES as usize;
const CONTENTS: usize = SQUARE_STATES.pow(6);

/// What each state of each spot adds to the index of each window.
static DIGITS: LazyLock<[[[u32; WINDOWS]; SQUARE_STATES]; SPOTS]> = LazyLock::new(|| {
    let place_value = |spot: usize, window: usize| {
        let [x, y] =
            steps_left(if window.is_multiple_of(2) { spot as u8 } else { mirrored(spot as u8) }).map(usize::from);
        let (x, y) = (x.wrapping_sub(window / 2 % 4), y.wrapping_sub(window / 2 / 4));
        if x < 2 && y < 3 { SQUARE_STATES.pow((x + 2 * y) as u32) } else { 0 }
    };
    let digits = |spot: usize, state| std::array::from_fn(|window| (state * place_value(spot.max(1), window)) as u32);
    std::array::from_fn(|spot| std::array::from_fn(|state| digits(spot, state)))
});

pub struct Ntuple(Vec<f32>);

#[inline]
fn indices(state: State) -> [u32; WINDOWS] {
    let (digits, mut indices) = (&*DIGITS, std::array::from_fn(|window| (window / 2 * CONTENTS) as u32));
    for (side, army) in [state.own, state.other].into_iter().enumerate() {
        for (piece, spot) in army.pieces() {
            let class = CLASS_OF_FACE_COUNT[usize::from(army.alive().face_count(piece))];
            let (spot, class) = if side == 0 { (spot, class) } else { (opposite(spot), CLASSES + class) };
            let digits = &digits[usize::from(spot)][usize::from(class)];
            for window in 0..WINDOWS {
                indices[window] += digits[window];
            }
        }
    }
    indices
}

impl Ntuple {
    pub fn untrained() -> Ntuple {
        Ntuple(vec![0.0; Ntuple::WEIGHTS])
    }

    #[inline]
    fn win_probability_at(&self, indices: &[u32; WINDOWS]) -> f32 {
        logistic(indices.iter().map(|&index| self.0[index as usize]).sum())
    }

    /// Takes one step of gradient descent on the cross entropy, and returns the error before that step.
    pub fn learn(&mut self, state: State, target: f32, rate: f32) -> f32 {
        let indices = indices(state);
        let error = target - self.win_probability_at(&indices);
        indices.iter().for_each(|&index| self.0[index as usize] += rate * error);
        error
    }
}

impl Evaluate for Ntuple {
    #[inline]
    fn win_probability(&self, state: State) -> f32 {
        self.win_probability_at(&indices(state))
    }
}

impl Network for Ntuple {
    const CONTENT: Content = Content::Ntuple;
    const FILE: &str = "ntuple.weights";
    const WEIGHTS: usize = WINDOWS / 2 * CONTENTS;
    const QUANTIZATION_SCALE: f32 = 128.0;

    fn from_weights(weights: Vec<f32>) -> Ntuple {
        Ntuple(weights)
    }

    fn weights(&self) -> &[f32] {
        &self.0
    }
}
