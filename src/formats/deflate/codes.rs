//! The two Huffman codes of a deflate block, and the header that describes them (RFC 1951, 3.2.5 to 3.2.7).

use std::io::{self, BufRead};

use super::bits::BitReader;
use super::huffman::{Entry, Table};
use crate::formats::corrupt;

const END_OF_BLOCK: usize = 256;
const MAX_LITERAL_CODES: usize = 286;
const MAX_DISTANCE_CODES: usize = 30;
/// The order in which a header gives the lengths of the code for code lengths.
const HEADER_ORDER: [usize; 19] = [16, 17, 18, 0, 8, 7, 9, 6, 10, 5, 11, 4, 12, 3, 13, 2, 14, 1, 15];

pub(super) struct Codes {
    /// The code for literals, match lengths and the end of the block.
    pub literals: Table<1024>,
    pub distances: Table<256>,
}

fn literal_or_length(symbol: usize) -> Entry {
    match symbol as u32 {
        byte @ ..256 => Entry::literal(byte as u8),
        256 => Entry::END_OF_BLOCK,
        symbol @ 257..261 => Entry::number(symbol - 254, 0),
        symbol @ 261..285 => {
            let extra_bits = (symbol - 261) / 4;
            Entry::number(3 + ((4 + (symbol - 261) % 4) << extra_bits), extra_bits)
        }
        285 => Entry::number(258, 0),
        _ => Entry::UNUSED,
    }
}

fn distance(symbol: usize) -> Entry {
    match symbol as u32 {
        symbol @ ..2 => Entry::number(symbol + 1, 0),
        symbol @ 2..30 => Entry::number(1 + ((2 + symbol % 2) << (symbol / 2 - 1)), symbol / 2 - 1),
        _ => Entry::UNUSED,
    }
}

impl Codes {
    pub const EMPTY: Codes = Codes { literals: Table::EMPTY, distances: Table::EMPTY };

    pub fn set_fixed(&mut self) -> io::Result<()> {
        let length = |symbol| match symbol {
            144..256 => 9,
            256..280 => 7,
            _ => 8,
        };
        self.build(&std::array::from_fn::<_, 288, _>(length), &[5; 32])
    }

    pub fn read(&mut self, input: &mut BitReader<impl BufRead>) -> io::Result<()> {
        let (literal_codes, distance_codes, header_codes) =
            (input.take(5)? + 257, input.take(5)? + 1, input.take(4)? + 4);
        if literal_codes > MAX_LITERAL_CODES || distance_codes > MAX_DISTANCE_CODES {
            return Err(corrupt("a block has too many codes"));
        }
        let mut header_lengths = [0; HEADER_ORDER.len()];
        for &symbol in &HEADER_ORDER[..header_codes] {
            header_lengths[symbol] = input.take(3)? as u8;
        }
        // The table for distances is free until the lengths have been read.
        let invalid_lengths = || corrupt("a block has invalid code lengths");
        if !self.distances.build(&header_lengths, |symbol| Entry::number(symbol as u32, 0)) {
            return Err(invalid_lengths());
        }
        let mut lengths = Vec::with_capacity(MAX_LITERAL_CODES + MAX_DISTANCE_CODES);
        while lengths.len() < literal_codes + distance_codes {
            let (length, repeats) = match input.take_code(&self.distances)? {
                (entry, _) if !entry.is_number() => return Err(invalid_lengths()),
                (_, 16) => (*lengths.last().ok_or_else(invalid_lengths)?, 3 + input.take(2)?),
                (_, 17) => (0, 3 + input.take(3)?),
                (_, 18) => (0, 11 + input.take(7)?),
                (_, length) => (length as u8, 1),
            };
            lengths.resize(lengths.len() + repeats, length);
        }
        if lengths.len() > literal_codes + distance_codes || lengths[END_OF_BLOCK] == 0 {
            return Err(invalid_lengths());
        }
        self.build(&lengths[..literal_codes], &lengths[literal_codes..])
    }

    fn build(&mut self, literal_lengths: &[u8], distance_lengths: &[u8]) -> io::Result<()> {
        let is_valid =
            self.literals.build(literal_lengths, literal_or_length) && self.distances.build(distance_lengths, distance);
        if is_valid { Ok(()) } else { Err(corrupt("a block has invalid code lengths")) }
    }
}
