//! A small convolutional network that gives, in one pass, the mover's win probability and a policy logit for each move.
//!
//! The 5x5 planes go through a 3x3 and a 2x2 convolution without padding, a fully connected layer, and the outputs.

use super::layers::{add_scaled, layer, logistic, relu};
use super::weights::Network;
use crate::ewn::file_header::Content;
use crate::ewn::rules::{State, Step, opposite};

/// Each side has a plane for each piece number, and one for the number of faces that move the piece.
pub(crate) const PLANES: usize = 14;
/// The channels of the first convolution.
pub(crate) const FIRST_CHANNELS: usize = 32;
/// The channels of the second convolution.
pub(crate) const SECOND_CHANNELS: usize = 48;
/// The units of the fully connected layer.
pub(crate) const HIDDEN_UNITS: usize = 64;
/// One output for the win probability, and one for each of the three moves from each square.
pub(crate) const OUTPUTS: usize = 1 + 3 * 25;

/// The numbers of inputs and outputs of each layer. A convolution's inputs are ordered by row, column and plane.
pub(crate) const LAYERS: [[usize; 2]; 4] = [
    [9 * PLANES, FIRST_CHANNELS],
    [4 * FIRST_CHANNELS, SECOND_CHANNELS],
    [4 * SECOND_CHANNELS, HIDDEN_UNITS],
    [HIDDEN_UNITS, OUTPUTS],
];

const fn layer_start(layer: usize) -> usize {
    if layer == 0 { 0 } else { layer_start(layer - 1) + (LAYERS[layer - 1][0] + 1) * LAYERS[layer - 1][1] }
}

/// For each window of the second convolution, the cells of the 3x3 grid in it.
pub(crate) const SECOND_WINDOWS: [[usize; 4]; 4] = [[0, 1, 3, 4], [1, 2, 4, 5], [3, 4, 6, 7], [4, 5, 7, 8]];

pub struct Cnn(Vec<f32>);

/// The logits of a position.
pub struct Outputs(pub [f32; OUTPUTS]);

impl Outputs {
    pub fn win_probability(&self) -> f32 {
        logistic(self.0[0])
    }

    pub fn policy_logit(&self, state: State, step: Step) -> f32 {
        self.0[output_of(state, step)]
    }
}

pub(crate) fn output_of(state: State, step: Step) -> usize {
    usize::from(3 * (state.own.spot(step.piece) - 1) + step.direction) + 1
}

/// Calls `visit` with the square, plane and value of each input that is not zero.
#[inline]
pub(crate) fn each_input(state: State, mut visit: impl FnMut(usize, usize, f32)) {
    for (side, army) in [state.own, state.other].into_iter().enumerate() {
        for (piece, spot) in army.pieces() {
            let square = usize::from(if side == 0 { spot } else { opposite(spot) }) - 1;
            visit(square, 7 * side + usize::from(piece), 1.0);
            visit(square, 7 * side + 6, f32::from(army.alive().face_count(piece)) / 2.0);
        }
    }
}

/// Calls `visit` for each input that is not zero and each window of the first convolution that covers it, with the
/// window's cell in the 3x3 grid, the input's index in the window, and its value.
#[inline]
pub(crate) fn each_windowed_input(state: State, mut visit: impl FnMut(usize, usize, f32)) {
    each_input(state, |square, plane, value| {
        let (x, y) = (square % 5, square / 5);
        for top in y.saturating_sub(2)..=y.min(2) {
            for left in x.saturating_sub(2)..=x.min(2) {
                visit(3 * top + left, (3 * (y - top) + x - left) * PLANES + plane, value);
            }
        }
    });
}

impl Cnn {
    /// Returns the weights of a layer: a row for each input, and then the biases.
    pub fn layer(&self, layer: usize) -> &[f32] {
        &self.0[layer_start(layer)..layer_start(layer + 1)]
    }

    pub fn forward(&self, state: State) -> Outputs {
        let rows = self.layer(0).as_chunks::<FIRST_CHANNELS>().0;
        let mut grid = [rows[9 * PLANES]; 9];
        each_windowed_input(state, |cell, input, value| add_scaled(&mut grid[cell], value, &rows[input]));
        let grid = grid.map(relu);
        let second: [[f32; SECOND_CHANNELS]; 4] =
            SECOND_WINDOWS.map(|cells| relu(layer(cells.map(|cell| grid[cell]).as_flattened(), self.layer(1))));
        let hidden: [f32; HIDDEN_UNITS] = relu(layer(second.as_flattened(), self.layer(2)));
        Outputs(layer(&hidden, self.layer(3)))
    }
}

impl Network for Cnn {
    const CONTENT: Content = Content::Cnn;
    const FILE: &str = "cnn.weights";
    const WEIGHTS: usize = layer_start(LAYERS.len());
    const QUANTIZATION_SCALE: f32 = 2048.0;

    fn from_weights(weights: Vec<f32>) -> Cnn {
        Cnn(weights)
    }

    fn weights(&self) -> &[f32] {
        &self.0
    }
}
