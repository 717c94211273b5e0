//! The Huffman codes of a block.

use std::io::{self, BufRead};

use super::bits::BitReader;
use crate::formats::corrupt;

const MAX_BITS: u32 = 20;
/// Codes of up to this length are found by one lookup.
const TABLE_BITS: u32 = 10;

#[derive(Clone, Copy, Default)]
struct Entry {
    symbol: u16,
    /// The length of the code, or 0 if there is none.
    bits: u16,
}

pub(super) struct Code {
    short: [Entry; 1 << TABLE_BITS],
    /// The longer codes in ascending order, each with the first value of `MAX_BITS` bits that comes after it.
    long: Vec<(u32, Entry)>,
}

impl Code {
    /// Reads the code lengths of `symbols` symbols. Each is stored as steps up or down from the one before.
    pub fn read(input: &mut BitReader<impl BufRead>, symbols: u16) -> io::Result<Code> {
        let (mut entries, mut bits) = (Vec::new(), input.take(5)?);
        for symbol in 0..symbols {
            loop {
                if !(1..=MAX_BITS).contains(&bits) {
                    return Err(corrupt("found an invalid code length"));
                }
                if input.take(1)? == 0 {
                    break;
                }
                bits = bits + 1 - 2 * input.take(1)?;
            }
            entries.push(Entry { symbol, bits: bits as u16 });
        }
        entries.sort_by_key(|entry| entry.bits);
        let (mut code, mut end) = (Code { short: [Entry::default(); _], long: Vec::new() }, 0);
        for entry in entries {
            let start = end;
            end += 1 << (MAX_BITS - u32::from(entry.bits));
            // The format's own decoder never reaches the symbols for which no code is left, and accepts the rest.
            if end > 1 << MAX_BITS {
                break;
            } else if u32::from(entry.bits) <= TABLE_BITS {
                let [start, end] = [start, end].map(|value: u32| (value >> (MAX_BITS - TABLE_BITS)) as usize);
                code.short[start..end].fill(entry);
            } else {
                code.long.push((end, entry));
            }
        }
        Ok(code)
    }

    /// Reads one symbol. The end of a stream is longer than any code, so looking ahead cannot pass it.
    #[inline(always)]
    pub fn decode(&self, input: &mut BitReader<impl BufRead>) -> io::Result<usize> {
        let ahead = input.peek(MAX_BITS)?;
        let mut entry = self.short[(ahead >> (MAX_BITS - TABLE_BITS)) as usize];
        if entry.bits == 0 {
            let found = self.long.get(self.long.partition_point(|&(end, _)| end <= ahead));
            entry = found.ok_or_else(|| corrupt("found an invalid code"))?.1;
        }
        input.skip(entry.bits.into());
        Ok(entry.symbol.into())
    }
}
