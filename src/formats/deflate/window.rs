//! The output of a deflate stream, and the inner loop that fills it.

use super::codes::Codes;

/// The furthest that a match reaches back.
const HISTORY: usize = 32 << 10;
/// Decoding pauses once the output has passed this length.
pub(super) const CAPACITY: usize = HISTORY + (128 << 10);
/// Matches are copied in pieces of this length, and so write past their end.
const PIECE: usize = 32;
/// This many bytes in whole pieces cover the longest match.
const LONGEST_COPY: usize = 258usize.next_multiple_of(PIECE);
/// This is room for two literals and the longest match that start below `CAPACITY`.
const SLACK: usize = 512;
/// One round of the inner loop loads 8 bytes twice.
const MIN_INPUT: usize = 16;

pub(super) struct Window {
    pub bytes: Box<[u8; CAPACITY + SLACK]>,
    pub len: usize,
}

impl Window {
    pub fn new() -> Window {
        Window { bytes: vec![0; CAPACITY + SLACK].try_into().expect("the vector has the array's length"), len: 0 }
    }

    pub fn is_full(&self) -> bool {
        self.len >= CAPACITY
    }

    /// Drops all but the bytes that later matches may refer to.
    pub fn slide(&mut self) {
        self.bytes.copy_within(self.len - HISTORY..self.len, 0);
        self.len = HISTORY;
    }

    pub fn push(&mut self, byte: u8) {
        self.bytes[self.len] = byte;
        self.len += 1;
    }

    /// `distance` must not be greater than `self.len`.
    pub fn push_match(&mut self, distance: usize, len: usize) {
        copy_match(&mut self.bytes, self.len, distance, len);
        self.len += len;
    }

    /// Decodes literals and matches for as long as nothing needs care: it stops before the end of the block,
    /// before anything invalid, and near the end of `input` or of the window. `bits` holds `count` bits that
    /// come before `input`, fewer than 8 both before and after. Returns the bytes of `input` that were used.
    #[inline(always)]
    pub fn decode_fast(&mut self, codes: &Codes, input: &[u8], state: (&mut u64, &mut u32)) -> usize {
        let (out, mut len, mut at) = (&mut *self.bytes, self.len, 0);
        let (mut bits, mut count) = (*state.0, *state.1);
        while len < CAPACITY
            && let Some(ahead) = input.get(at..).and_then(<[u8]>::first_chunk::<MIN_INPUT>)
        {
            // This brings `count` to 56 or more. The bits above it are right too, and are loaded again later.
            let refill = |offset: usize, bits: &mut u64, count: &mut u32| {
                *bits |= u64::from_le_bytes(std::array::from_fn(|index| ahead[offset % 8 + index])) << *count;
                let loaded = (63 - *count) as usize / 8;
                *count |= 56;
                loaded
            };
            let loaded = refill(0, &mut bits, &mut count);
            at += loaded;
            let mut entry = codes.literals.first_lookup(bits);
            if entry.is_literal() {
                for _ in 0..2 {
                    if entry.is_literal() {
                        out[len] = entry.byte();
                        (len, bits, count) = (len + 1, bits >> entry.bits(), count - entry.bits());
                        entry = codes.literals.first_lookup(bits);
                    }
                }
                at += refill(loaded, &mut bits, &mut count);
            }
            if !entry.is_number() {
                entry = codes.literals.resolve(entry, bits);
                if entry.is_literal() {
                    out[len] = entry.byte();
                    (len, bits, count) = (len + 1, bits >> entry.bits(), count - entry.bits());
                    continue;
                } else if !entry.is_number() {
                    break;
                }
            }
            // A length and a distance take at most 48 bits.
            let after_length = bits >> entry.bits();
            let mut second = codes.distances.first_lookup(after_length);
            if !second.is_number() {
                second = codes.distances.resolve(second, after_length);
                if !second.is_number() {
                    break;
                }
            }
            let (match_len, distance) = (entry.value(bits), second.value(after_length));
            if distance > len {
                break;
            }
            (bits, count) = (after_length >> second.bits(), count - entry.bits() - second.bits());
            copy_match(out, len, distance, match_len);
            len += match_len;
        }
        (self.len, *state.0, *state.1) = (len, bits & !(u64::MAX << (count % 8)), count % 8);
        at - count as usize / 8
    }
}

#[inline(always)]
fn copy_match(out: &mut [u8; CAPACITY + SLACK], mut at: usize, mut distance: usize, len: usize) {
    // In the positions of a game most matches are long. Copying a fixed length saves a mispredicted branch for each.
    if len > PIECE && distance >= LONGEST_COPY {
        let (before, after) = out.split_at_mut(at);
        let pieces = before[at - distance..][..LONGEST_COPY].chunks_exact(PIECE);
        return after[..LONGEST_COPY]
            .chunks_exact_mut(PIECE)
            .zip(pieces)
            .for_each(|(to, from)| to.copy_from_slice(from));
    }
    let end = at + len;
    loop {
        out.copy_within(at - distance..at - distance + PIECE, at);
        // Only `distance` bytes of the piece are right if it overlaps its source. They double the pattern.
        if distance >= PIECE {
            at += PIECE;
        } else {
            at += distance;
            distance *= 2;
        }
        if at >= end {
            return;
        }
    }
}
