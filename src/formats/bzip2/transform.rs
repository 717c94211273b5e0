//! Undoes the Burrows-Wheeler transform.
//!
//! The content is a linked list through a table of several megabytes, so each step waits for the cache. The list is
//! therefore cut at evenly spaced places of the table. Several of its pieces are followed at once, and then joined.

use std::ops::Range;

/// The number of pieces that are followed at once.
const LANES: usize = 16;
/// The distance between two cuts in the table, which is also the mean length of a piece.
const CUT_DISTANCE: usize = 512;

/// The buffers of the inverse transform, which serve all blocks of a file.
#[derive(Default)]
pub(super) struct Inverter {
    /// For each sorted rotation: its first byte, and above that the place of the rotation that starts a byte later.
    links: Vec<u32>,
    /// The byte that each lane found at each step.
    steps: Vec<[u8; LANES]>,
    /// The piece that starts at each cut.
    pieces: Vec<Piece>,
}

#[derive(Clone, Default)]
struct Piece {
    lane: usize,
    steps: Range<usize>,
    next: usize,
}

impl Inverter {
    /// Replaces the transformed `bytes` with the content, which is the sorted rotation number `origin`.
    pub fn invert(&mut self, bytes: &mut Vec<u8>, origin: usize) {
        let len = bytes.len();
        self.link(bytes);
        self.follow_pieces(len, origin % CUT_DISTANCE);
        bytes.clear();
        // The list of a periodic content is a cycle of one period, which is then passed several times.
        let mut piece = &self.pieces[origin / CUT_DISTANCE];
        while bytes.len() < len {
            let steps = self.steps[piece.steps.clone()].iter().take(len - bytes.len());
            bytes.extend(steps.map(|step| step[piece.lane % LANES]));
            piece = &self.pieces[piece.next];
        }
    }

    fn link(&mut self, bytes: &[u8]) {
        let mut places = [[0u32; 256]; 4];
        by_quarters(bytes, |quarter, _, byte| places[quarter][usize::from(byte)] += 1);
        let mut total = 0;
        for byte in 0..256 {
            for places in &mut places {
                total += std::mem::replace(&mut places[byte], total);
            }
        }
        self.links.resize(bytes.len(), 0);
        let links = &mut self.links[..];
        by_quarters(bytes, |quarter, index, byte| {
            let place = &mut places[quarter][usize::from(byte)];
            links[*place as usize] = (index as u32) << 8 | u32::from(byte);
            *place += 1;
        });
    }

    /// Follows the list from each cut to the next. The links are a permutation, so every piece ends.
    fn follow_pieces(&mut self, len: usize, first_cut: usize) {
        // A lane without a piece stays on a link to itself, which is at no cut.
        let idle = len + usize::from(len % CUT_DISTANCE == first_cut);
        self.links.resize(idle + 1, (idle as u32) << 8);
        let cuts = (len - first_cut).div_ceil(CUT_DISTANCE);
        self.pieces.resize(cuts, Piece::default());
        self.steps.clear();
        let start_of = |piece: usize| if piece < cuts { first_cut + piece * CUT_DISTANCE } else { idle };
        let mut places: [usize; LANES] = std::array::from_fn(start_of);
        let mut piece_and_first_step: [(usize, usize); LANES] = std::array::from_fn(|lane| (lane, 0));
        let (links, mut finished) = (&self.links[..], 0);
        while finished < cuts {
            let mut step = [0; LANES];
            for (lane, (place, byte)) in places.iter_mut().zip(&mut step).enumerate() {
                let link = links[*place];
                (*byte, *place) = (link as u8, link as usize >> 8);
                if *place % CUT_DISTANCE == first_cut {
                    let ((piece, first), end) = (piece_and_first_step[lane], self.steps.len() + 1);
                    self.pieces[piece] = Piece { lane, steps: first..end, next: *place / CUT_DISTANCE };
                    (piece_and_first_step[lane], *place) = ((LANES + finished, end), start_of(LANES + finished));
                    finished += 1;
                }
            }
            self.steps.push(step);
        }
    }
}

/// Visits each byte with its quarter and its index, a byte of each quarter in turn. Equal bytes in a row would wait
/// for each other's counters, so each quarter has its own.
#[inline(always)]
fn by_quarters(bytes: &[u8], mut visit: impl FnMut(usize, usize, u8)) {
    let quarter_len = bytes.len() / 4;
    for offset in 0..quarter_len {
        for quarter in 0..4 {
            let index = quarter * quarter_len + offset;
            visit(quarter, index, bytes[index]);
        }
    }
    (4 * quarter_len..bytes.len()).for_each(|index| visit(3, index, bytes[index]));
}
