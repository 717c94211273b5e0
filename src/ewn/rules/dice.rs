//! Which pieces the faces of the die move.

/// A set of pieces, as bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pieces(u8);

/// How many faces of the die can move a piece.
#[derive(Clone, Copy, Debug)]
pub struct Faces {
    /// The faces that can move only this piece.
    pub own: u8,
    /// The faces between this piece and the next lower one, which can move either.
    pub below: u8,
    /// The faces between this piece and the next higher one, which can move either.
    pub above: u8,
    /// The next lower and higher pieces. Where there is none, this piece stands in.
    pub neighbors: [u8; 2],
}

/// For each set of pieces and each face, the nearest piece at or below the face and the nearest at or above it. If only
/// one of them exists, it is listed twice.
const MOVABLE: [[[u8; 2]; 8]; 64] = {
    let (mut table, mut index) = ([[[0; 2]; 8]; 64], 6);
    while index < 64 * 6 {
        let (set, face) = ((index / 6) as u8, index % 6);
        let (below, above) = (set & ((2 << face) - 1), set >> face << face);
        let low = if below != 0 { below.ilog2() } else { above.trailing_zeros() };
        let high = if above != 0 { above.trailing_zeros() } else { low };
        table[set as usize][face] = [low as u8, high as u8];
        index += 1;
    }
    table
};

/// For each set of pieces, the [`Faces`] of each piece.
const FACES: [[Faces; 8]; 64] = {
    let (mut table, mut index) = ([[Faces { own: 0, below: 0, above: 0, neighbors: [0; 2] }; 8]; 64], 0);
    while index < 64 * 6 {
        table[index / 6][index % 6].neighbors = [(index % 6) as u8; 2];
        index += 1;
    }
    index = 6;
    while index < 64 * 6 {
        let ([low, high], faces) = (MOVABLE[index / 6][index % 6], &mut table[index / 6]);
        if low == high {
            faces[low as usize].own += 1;
        } else {
            faces[low as usize].above += 1;
            faces[low as usize].neighbors[1] = high;
            faces[high as usize].below += 1;
            faces[high as usize].neighbors[0] = low;
        }
        index += 1;
    }
    table
};

impl Pieces {
    #[inline]
    pub const fn from_bits(bits: u8) -> Pieces {
        Pieces(bits % 64)
    }

    /// Returns every set but the empty one.
    pub fn all() -> impl Iterator<Item = Pieces> {
        (1..64).map(Pieces)
    }

    #[inline]
    pub fn index(self) -> usize {
        usize::from(self.0 % 64)
    }

    pub fn count(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline]
    pub fn is_lone(self) -> bool {
        self.0 & self.0.wrapping_sub(1) == 0
    }

    pub fn reversed(self) -> Pieces {
        Pieces(self.0.reverse_bits() >> 2)
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = u8> {
        let mut bits = self.0;
        std::iter::from_fn(move || {
            let piece = (bits != 0).then(|| bits.trailing_zeros() as u8);
            bits &= bits.wrapping_sub(1);
            piece
        })
    }

    /// Returns the two pieces that a face lets the player choose from. They may be the same piece.
    #[inline]
    pub fn movable_by(self, face: usize) -> [u8; 2] {
        MOVABLE[self.index()][face % 8]
    }

    #[inline]
    pub fn faces(self, piece: u8) -> Faces {
        FACES[self.index()][usize::from(piece % 8)]
    }

    /// The number of faces that can move a piece.
    #[inline]
    pub fn face_count(self, piece: u8) -> u8 {
        let faces = self.faces(piece);
        faces.own + faces.below + faces.above
    }

    /// Sums, over the six faces, the best value that each face allows. `values` has the value of moving each piece.
    #[inline]
    pub fn sum_over_faces<T: Copy + PartialOrd + std::iter::Sum>(self, values: &[T; 6]) -> T {
        let best = |face| {
            let [low, high] = self.movable_by(face).map(|piece| values[usize::from(piece)]);
            if low > high { low } else { high }
        };
        (0..6).map(best).sum()
    }
}
