//! A small convolutional network that gives, in one pass, the mover's chance and a preference for each move.
//!
//! The 5x5 planes go through a 3x3 and a 2x2 convolution without padding, a fully connected layer, and the outputs.

use super::weights::Network;
use super::{add_scaled, layer, logistic, rectified};
use crate::ewn::rules::{State, Step, opposite};
use crate::ewn::stored::Content;

/// For each side, one for each number and one for the faces that move the piece.
pub(crate) const PLANES: usize = 14;
pub(crate) const FIRST: usize = 32;
pub(crate) const SECOND: usize = 48;
pub(crate) const HIDDEN: usize = 64;
/// The chance, and three moves from each square.
pub(crate) const OUTPUTS: usize = 1 + 3 * 25;

/// The inputs and outputs of each layer. A convolution's inputs are its window, row by row, and in that the planes.
pub(crate) const LAYERS: [[usize; 2]; 4] =
    [[9 * PLANES, FIRST], [4 * FIRST, SECOND], [4 * SECOND, HIDDEN], [HIDDEN, OUTPUTS]];

const fn layer_start(layer: usize) -> usize {
    if layer == 0 { 0 } else { layer_start(layer - 1) + (LAYERS[layer - 1][0] + 1) * LAYERS[layer - 1][1] }
}

/// For each window of the second convolution, the cells of the 3x3 grid in it.
pub(crate) const SECOND_WINDOWS: [[usize; 4]; 4] = [[0, 1, 3, 4], [1, 2, 4, 5], [3, 4, 6, 7], [4, 5, 7, 8]];

pub(crate) struct Cnn(Vec<f32>);

/// The logits of a position.
pub(crate) struct Outputs(pub [f32; OUTPUTS]);

impl Outputs {
    pub fn chance(&self) -> f32 {
        logistic(self.0[0])
    }

    pub fn preference(&self, state: State, step: Step) -> f32 {
        self.0[output_of(state, step)]
    }
}

pub(crate) fn output_of(state: State, step: Step) -> usize {
    usize::from(3 * (state.own.spot(step.piece) - 1) + step.way) + 1
}

/// Calls `visit` with the square, plane and value of each input that is not zero.
#[inline]
pub(crate) fn each_input(state: State, mut visit: impl FnMut(usize, usize, f32)) {
    for (side, army) in [state.own, state.other].into_iter().enumerate() {
        for (piece, spot) in army.pieces() {
            let square = usize::from(if side == 0 { spot } else { opposite(spot) }) - 1;
            visit(square, 7 * side + usize::from(piece), 1.0);
            visit(square, 7 * side + 6, f32::from(army.alive().share(piece)) / 2.0);
        }
    }
}

/// The same for each window of the first convolution: its cell of the 3x3 grid, the input within it, and the value.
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
    /// A row for each input of a layer, and then the biases.
    pub fn layer(&self, layer: usize) -> &[f32] {
        &self.0[layer_start(layer)..layer_start(layer + 1)]
    }

    pub fn forward(&self, state: State) -> Outputs {
        let rows = self.layer(0).as_chunks::<FIRST>().0;
        let mut grid = [rows[9 * PLANES]; 9];
        each_windowed_input(state, |cell, input, value| add_scaled(&mut grid[cell], value, &rows[input]));
        let grid = grid.map(rectified);
        let second: [[f32; SECOND]; 4] =
            SECOND_WINDOWS.map(|cells| rectified(layer(cells.map(|cell| grid[cell]).as_flattened(), self.layer(1))));
        let hidden: [f32; HIDDEN] = rectified(layer(second.as_flattened(), self.layer(2)));
        Outputs(layer(&hidden, self.layer(3)))
    }
}

impl Network for Cnn {
    const CONTENT: Content = Content::Cnn;
    const FILE: &str = "cnn.weights";
    const WEIGHTS: usize = layer_start(LAYERS.len());
    const STEPS: f32 = 2048.0;

    fn from_weights(weights: Vec<f32>) -> Cnn {
        Cnn(weights)
    }

    fn weights(&self) -> &[f32] {
        &self.0
    }
}
