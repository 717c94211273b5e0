//! A node of the search tree.

use crate::ewn::rules::Step;

#[derive(Clone, Copy, Default)]
pub(crate) struct Node {
    pub visits: u32,
    /// The mean outcome for the side that moved here.
    pub mean: f32,
    /// The tree policy's estimate of the move before any visit.
    pub prior: f32,
    /// The index of the first child, or 0 if the node is not expanded.
    pub children: u32,
    pub step: Step,
    /// The face of the next roll here. Cycling through the faces (stratified sampling) removes most of the dice's
    /// noise.
    pub face: u8,
}
