//! Bounds on the value of a position before the roll, from bounds on the value of moving each piece.
//!
//! Faces that name the same piece share its moves, so each move is searched once, not once a face.

use super::{Value, WIN};
use crate::ewn::rules::Pieces;

pub(super) struct Roll {
    alive: Pieces,
    pub lower: [Value; 6],
    pub upper: [Value; 6],
}

impl Roll {
    #[inline]
    pub fn new(alive: Pieces) -> Roll {
        Roll { alive, lower: [0; 6], upper: [WIN; 6] }
    }

    #[inline]
    pub fn at_least(&self) -> Value {
        self.alive.sum_over_faces(&self.lower) / 6
    }

    #[inline]
    pub fn at_most(&self) -> Value {
        self.alive.sum_over_faces(&self.upper) / 6
    }

    /// The values of a move of `piece` that matter. At or below the first it is no better than a known one, or
    /// leaves the position at `alpha` or less; at or above the second it lifts the position to `beta`.
    #[inline]
    pub fn window(&self, piece: u8, [alpha, beta]: [Value; 2]) -> [Value; 2] {
        let futile = self.most_within(&self.upper, piece, 6 * alpha + 5);
        let enough = self.most_within(&self.lower, piece, 6 * beta - 1) + 1;
        [futile.max(self.lower[usize::from(piece)]), enough.min(WIN)]
    }

    /// The highest value of `piece` that keeps the sum over the faces within `limit`; negative if there is none.
    #[inline]
    fn most_within(&self, values: &[Value; 6], piece: u8, limit: Value) -> Value {
        let mut others = *values;
        others[usize::from(piece)] = 0;
        let room = limit - self.alive.sum_over_faces(&others);
        if room < 0 {
            return -1;
        }
        // The sum is the highest of four lines: the faces shared with each neighbor go to it, or to this piece.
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
