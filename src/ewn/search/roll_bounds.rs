//! Bounds on the value of a position before the roll, from bounds on the value of moving each piece.
//!
//! Faces that move the same piece share its moves, so each move is searched once and not once for each face.

use super::value::{Value, WIN};
use crate::ewn::rules::Pieces;

pub(super) struct RollBounds {
    alive: Pieces,
    pub lower: [Value; 6],
    pub upper: [Value; 6],
}

impl RollBounds {
    #[inline]
    pub fn new(alive: Pieces) -> RollBounds {
        RollBounds { alive, lower: [0; 6], upper: [WIN; 6] }
    }

    #[inline]
    pub fn at_least(&self) -> Value {
        self.alive.sum_over_faces(&self.lower) / 6
    }

    #[inline]
    pub fn at_most(&self) -> Value {
        self.alive.sum_over_faces(&self.upper) / 6
    }

    /// Returns the alpha-beta window for a move of `piece`. A value at or below its lower end is no better than a known
    /// move, or leaves the position at `alpha` or less. A value at or above its upper end lifts the position to `beta`.
    #[inline]
    pub fn window(&self, piece: u8, [alpha, beta]: [Value; 2]) -> [Value; 2] {
        let move_alpha = self.max_value_within(&self.upper, piece, 6 * alpha + 5);
        let move_beta = self.max_value_within(&self.lower, piece, 6 * beta - 1) + 1;
        [move_alpha.max(self.lower[usize::from(piece)]), move_beta.min(WIN)]
    }

    /// Returns the highest value of `piece` that keeps the sum over the faces within `limit`, or -1 if there is none.
    #[inline]
    fn max_value_within(&self, values: &[Value; 6], piece: u8, limit: Value) -> Value {
        let mut others = *values;
        others[usize::from(piece)] = 0;
        let room = limit - self.alive.sum_over_faces(&others);
        if room < 0 {
            return -1;
        }
        // The sum is the maximum of four linear functions of this piece's value, because the faces that it shares with
        // each of its two neighbors go either to that neighbor or to it.
        let faces = self.alive.faces(piece);
        let [own, below, above] = [faces.own, faces.below, faces.above].map(Value::from);
        let [low, high] = faces.neighbors.map(|neighbor| others[usize::from(neighbor)]);
        let line = |below: Value, above: Value| (room + below * low + above * high) / (own + below + above);
        match (below, above) {
            (0, 0) => line(0, 0),
            _ => line(0, 0).min(line(below, 0)).min(line(0, above)).min(line(below, above)),
        }
    }
}
