//! Makes what a network learns from: the moves of stored games, a teacher's labels, and self-play.

#[cfg(feature = "python")]
pub mod examples;
#[cfg(feature = "archives")]
mod labelling;
#[cfg(feature = "archives")]
mod npz;
#[cfg(feature = "archives")]
mod row;
#[cfg(feature = "archives")]
mod self_play;

#[cfg(feature = "archives")]
pub use {
    labelling::{Labelling, Trace},
    npz::write_npz,
    self_play::SelfPlay,
};

use crate::board::Size;
use crate::go::network::{Features, PLANES};
use crate::go::rules::{Grid, Point};

/// Every board is stored at the top left of a square of this side.
pub const SIDE: usize = 19;
pub const POINTS: usize = SIDE * SIDE;

/// The place in that square of a board's point, which is numbered `row * width + column`.
fn padded(point: usize, size: Size) -> usize {
    point / size.width() * SIDE + point % size.width()
}

/// The number of a stone's point on its own board. A pass has none.
fn point_number(grid: Grid, point: Point) -> Option<usize> {
    point.placed().map(|point| grid.place(point)).map(|(column, row)| row * grid.size.width() + column)
}

/// The plane and the place of each input that is 1.
fn set_inputs(features: &Features) -> impl Iterator<Item = (usize, usize)> {
    features.points().iter().enumerate().flat_map(|(point, &bits)| {
        let rest = std::iter::successors(Some(bits), |bits| Some(bits & bits.wrapping_sub(1)));
        let planes = rest.map(|bits| bits.trailing_zeros() as usize).take_while(|&plane| plane < PLANES);
        let place = padded(point, features.size());
        planes.map(move |plane| (plane, place))
    })
}
