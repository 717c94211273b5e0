//! Which pieces the faces of the die move.

/// A set of pieces, as bits.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Pieces(u8);

/// The faces that can move a piece.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Faces {
    /// Those that move no other piece.
    pub own: u8,
    /// Those between it and the next piece below, which move either.
    pub below: u8,
    pub above: u8,
    /// The next pieces below and above; itself where there is none.
    pub neighbors: [u8; 2],
}

/// For each set and face, the nearest pieces at or below and at or above. Where one is missing, the other is twice.
const NAMED: [[[u8; 2]; 8]; 64] = {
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

const FACES: [[Faces; 8]; 64] = {
    let (mut table, mut index) = ([[Faces { own: 0, below: 0, above: 0, neighbors: [0; 2] }; 8]; 64], 0);
    while index < 64 * 6 {
        table[index / 6][index % 6].neighbors = [(index % 6) as u8; 2];
        index += 1;
    }
    index = 6;
    while index < 64 * 6 {
        let ([low, high], faces) = (NAMED[index / 6][index % 6], &mut table[index / 6]);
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

    /// Every set but the empty one.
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

    /// The two pieces that a face, from 0, lets the player choose from. They may be the same.
    #[inline]
    pub fn named_by(self, face: usize) -> [u8; 2] {
        NAMED[self.index()][face % 8]
    }

    #[inline]
    pub fn faces(self, piece: u8) -> Faces {
        FACES[self.index()][usize::from(piece % 8)]
    }

    /// The number of faces that can move a piece.
    #[inline]
    pub fn share(self, piece: u8) -> u8 {
        let faces = self.faces(piece);
        faces.own + faces.below + faces.above
    }

    /// The sum over the six faces of the best value that each allows, given the value of moving each piece.
    #[inline]
    pub fn sum_over_faces<T: Copy + PartialOrd + std::iter::Sum>(self, values: &[T; 6]) -> T {
        let best = |face| {
            let [low, high] = self.named_by(face).map(|piece| values[usize::from(piece)]);
            if low > high { low } else { high }
        };
        (0..6).map(best).sum()
    }
}
