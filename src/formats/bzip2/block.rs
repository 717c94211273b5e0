//! Reads a block as far as the output of the Burrows-Wheeler transform.

use std::hint::select_unpredictable;
use std::io::{self, BufRead};

use super::bits::BitReader;
use super::huffman::Code;
use crate::formats::corrupt;

/// Each group of this many symbols has a selector, which names its Huffman code.
const GROUP_SYMBOLS: usize = 50;
/// Short runs are written as this many bytes, whatever their length, which saves a branch.
const SHORT_RUN: usize = 16;

/// Replaces `bytes` with the block that follows its checksum, of up to `max_len` bytes.
/// Returns the origin: the place of the content among its sorted rotations.
pub(super) fn read(input: &mut BitReader<impl BufRead>, max_len: usize, bytes: &mut Vec<u8>) -> io::Result<usize> {
    if input.take(1)? == 1 {
        return Err(corrupt("a block is randomised, as by bzip2 before 0.9.5; decompress it into a pipe"));
    }
    let (origin, used) = (input.take(24)? as usize, read_used_bytes(input)?);
    let code_count = input.take(3)? as usize;
    if used.is_empty() || !(2..=6).contains(&code_count) {
        return Err(corrupt("a block has an invalid header"));
    }
    let selectors = read_selectors(input, code_count)?;
    let codes = (0..code_count).map(|_| Code::read(input, used.len() as u16 + 2)).collect::<io::Result<Vec<_>>>()?;
    bytes.resize(max_len + SHORT_RUN, 0);
    let len = read_symbols(input, selectors.iter().map(|&selector| &codes[usize::from(selector)]), &used, bytes)?;
    bytes.truncate(len);
    if origin < len { Ok(origin) } else { Err(corrupt("a block starts beyond its end")) }
}

/// A bit for each range of 16 byte values says whether 16 bits follow for that range.
fn read_used_bytes(input: &mut BitReader<impl BufRead>) -> io::Result<Vec<u8>> {
    let set_bits = |bits: u32| (0..16u8).filter(move |index| bits & (0x8000 >> index) != 0);
    let mut used = Vec::new();
    for range in set_bits(input.take(16)?) {
        used.extend(set_bits(input.take(16)?).map(|index| 16 * range + index));
    }
    Ok(used)
}

/// Selectors are move-to-front coded, and then written in unary.
fn read_selectors(input: &mut BitReader<impl BufRead>, code_count: usize) -> io::Result<Vec<u8>> {
    let mut recent = [0, 1, 2, 3, 4, 5];
    let selectors = (0..input.take(15)?).map(|_| {
        let rank = (input.peek(8)? as u8).leading_ones();
        input.skip((rank + 1).min(8));
        let moved =
            recent[..code_count].get_mut(..=rank as usize).ok_or_else(|| corrupt("found an invalid selector"))?;
        moved.rotate_right(1);
        Ok(moved[0])
    });
    selectors.collect()
}

/// Fills the start of `bytes` from the symbols, and returns the length.
///
/// CellBytes 0 and 1 are the digits 1 and 2 of the length of a run of the last byte, lowest first. The last symbol ends
/// the block, and each other one is a byte's move-to-front rank plus 1.
fn read_symbols<'c>(
    input: &mut BitReader<impl BufRead>,
    codes: impl Iterator<Item = &'c Code>,
    used: &[u8],
    bytes: &mut [u8],
) -> io::Result<usize> {
    let (mut recent, mut len, mut digit_weight) = (RecentBytes::new(used), 0, 1);
    for code in codes {
        for _ in 0..GROUP_SYMBOLS {
            let symbol = code.decode(input)?;
            if symbol > used.len() {
                return Ok(len);
            }
            let is_run = symbol < 2;
            let copies = select_unpredictable(is_run, (symbol + 1) * digit_weight, 1);
            digit_weight = select_unpredictable(is_run, 2 * digit_weight, 1);
            let byte = recent.move_to_front(symbol.saturating_sub(1));
            let room = bytes.get_mut(len..len + copies + SHORT_RUN).ok_or_else(|| corrupt("a block is too long"))?;
            room[..SHORT_RUN].fill(byte);
            if copies > SHORT_RUN {
                room.fill(byte);
            }
            len += copies;
        }
    }
    Err(corrupt("a block has too few selectors"))
}

/// The byte values, the most recent first. The first eight stay in a register, and boards use few more.
struct RecentBytes {
    front: u64,
    rest: [u8; 248],
}

impl RecentBytes {
    fn new(used: &[u8]) -> RecentBytes {
        let at = |rank: usize| used.get(rank).copied().unwrap_or(0);
        RecentBytes {
            front: u64::from_le_bytes(std::array::from_fn(at)),
            rest: std::array::from_fn(|rank| at(rank + 8)),
        }
    }

    #[inline(always)]
    fn move_to_front(&mut self, rank: usize) -> u8 {
        if rank < 8 {
            let (byte, behind) = ((self.front >> (8 * rank)) as u8, u64::MAX << 8 << (8 * rank));
            self.front = self.front & behind | (self.front << 8) & !behind | u64::from(byte);
            return byte;
        }
        let byte = self.rest[rank - 8];
        self.rest.copy_within(..rank - 8, 1);
        self.rest[0] = (self.front >> 56) as u8;
        self.front = self.front << 8 | u64::from(byte);
        byte
    }
}
