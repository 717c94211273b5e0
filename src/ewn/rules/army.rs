//! One side's pieces, packed into 64 bits.
//!
//! A square is a *spot* as its owner sees it: `1 + files + 5 * ranks`, counting the files and ranks
//! left to the goal. So one set of tables serves both sides.

use super::dice::Pieces;

pub(crate) const GOAL: u8 = 1;
/// Spots run from 1 to 25, and 0 is a captured piece.
pub(crate) const SPOTS: usize = 26;

/// A 1 in each of the six bytes that hold a piece.
const ONES: u64 = 0x0101_0101_0101;
const HIGH_BITS: u64 = 0x80 * ONES;

/// The files and ranks left to the goal.
pub(crate) const fn steps_left(spot: u8) -> [u8; 2] {
    [(spot - 1) % 5, (spot - 1) / 5]
}

/// The fewest moves to the goal.
pub(crate) const fn distance(spot: u8) -> u8 {
    let [files, ranks] = steps_left(spot);
    if files > ranks { files } else { ranks }
}

/// The same square as the other side sees it.
pub(crate) const fn opposite(spot: u8) -> u8 {
    26 - spot
}

/// The spot's mirror image in the a5-e1 diagonal.
pub(crate) const fn mirrored(spot: u8) -> u8 {
    let [files, ranks] = steps_left(spot);
    1 + ranks + 5 * files
}

/// For each spot, the spots that a piece can move to (the diagonal one first) and how many there are.
const TARGETS: [([u8; 3], u8); 32] = {
    let (mut table, mut spot) = ([([0; 3], 0); 32], GOAL + 1);
    while (spot as usize) < SPOTS {
        table[spot as usize] = match steps_left(spot) {
            [_, 0] => ([spot - 1, 0, 0], 1),
            [0, _] => ([spot - 5, 0, 0], 1),
            _ => ([spot - 6, spot - 1, spot - 5], 3),
        };
        spot += 1;
    }
    table
};

pub(super) const fn targets(spot: u8) -> ([u8; 3], u8) {
    TARGETS[spot as usize % 32]
}

/// A move within a search.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Step {
    /// The piece's number, less one.
    pub piece: u8,
    /// The index of the move among those of its piece, from 0 to 2.
    pub direction: u8,
    pub to: u8,
}

impl Step {
    /// The most moves that a position can have: three for each of six pieces.
    pub const SLOTS: usize = 18;

    /// A number below [`Self::SLOTS`] that no other move of the position has.
    pub fn slot(self) -> usize {
        usize::from(3 * self.piece + self.direction)
    }
}

/// One side's pieces. Each of the low six bytes holds the spot of one piece.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Army(u64);

impl Army {
    #[inline]
    pub fn spot(self, piece: u8) -> u8 {
        (self.0 >> (8 * piece)) as u8
    }

    #[inline]
    pub fn with(self, piece: u8, spot: u8) -> Army {
        Army(self.0 & !(0xff << (8 * piece)) | u64::from(spot) << (8 * piece))
    }

    #[inline]
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn alive(self) -> Pieces {
        // The multiplication gathers the high bit of each byte in the top byte.
        Pieces::from_bits((nonzero_bytes(self.0).wrapping_mul(0x0002_0408_1020_4081) >> 56) as u8)
    }

    /// Returns each piece that is not captured, with its spot.
    #[inline]
    pub fn pieces(self) -> impl Iterator<Item = (u8, u8)> {
        self.alive().iter().map(move |piece| (piece, self.spot(piece)))
    }

    #[inline]
    pub fn holds(self, spot: u8) -> bool {
        nonzero_bytes(self.0 ^ (ONES * u64::from(spot))) != HIGH_BITS
    }

    /// Returns the army without the piece on `spot`, if it has one there.
    #[inline]
    pub fn cleared(self, spot: u8) -> Army {
        let others = nonzero_bytes(self.0 ^ (ONES * u64::from(spot)));
        Army(self.0 & (others - (others >> 7)))
    }

    #[inline]
    pub fn after(self, step: Step) -> Army {
        self.cleared(step.to).with(step.piece, step.to)
    }

    #[inline]
    pub fn steps_of(self, piece: u8) -> impl Iterator<Item = Step> {
        let (spots, count) = targets(self.spot(piece));
        (0..count).map(move |direction| Step { piece, direction, to: spots[usize::from(direction)] })
    }

    /// Returns the index of each piece's first move in the list of all moves, followed by the length of that list.
    #[inline]
    pub fn step_starts(self) -> [u8; 7] {
        let mut starts = [0; 7];
        for piece in 0..6 {
            starts[piece + 1] = starts[piece] + targets(self.spot(piece as u8)).1;
        }
        starts
    }

    /// Returns an upper bound on the number of armies that this one can become before a piece reaches the goal.
    pub fn reachable_placements(self) -> f64 {
        let places = |(_, spot)| f64::from(steps_left(spot).iter().map(|steps| steps + 1).product::<u8>());
        self.pieces().map(places).product()
    }

    pub fn mirrored(self) -> Army {
        self.pieces().fold(Army(0), |army, (piece, spot)| army.with(piece, mirrored(spot)))
    }

    /// Returns the army with each piece number n changed to 7 - n.
    #[inline]
    pub fn reversed(self) -> Army {
        Army(self.0.swap_bytes() >> 16)
    }

    /// Returns the canonical numbering. The die treats an army and its reversal alike, and always moves a lone piece.
    #[inline]
    pub fn renumbered(self) -> Army {
        let (alive, reversed) = (self.alive(), self.reversed());
        if alive.is_lone() {
            return Army(self.0 >> (self.0.trailing_zeros() & 56));
        }
        (alive, self).min((reversed.alive(), reversed)).1
    }

    /// Packs the six spots into 30 bits.
    #[inline]
    pub fn packed(self) -> u64 {
        let pairs = self.0 & 0x001f_001f_001f | self.0 >> 3 & 0x03e0_03e0_03e0;
        pairs & 0x3ff | pairs >> 6 & 0xf_fc00 | pairs >> 12 & 0x3ff0_0000
    }
}

/// Sets the high bit of each byte that is not zero, and clears all other bits. No byte may be above 128.
#[inline]
fn nonzero_bytes(word: u64) -> u64 {
    (word + (HIGH_BITS - ONES)) & HIGH_BITS
}
