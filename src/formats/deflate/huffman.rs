//! Lookup tables for the Huffman codes of deflate (RFC 1951).

const MAX_CODE_BITS: u32 = 15;

/// What a code stands for, and how many bits it takes. The fields are packed, so that one load gets all.
#[derive(Clone, Copy)]
pub(super) struct Entry(u32);

impl Entry {
    const LITERAL: u32 = 1 << 15;
    const SUBTABLE: u32 = 1 << 14;
    const END: u32 = 1 << 13;
    const INVALID: u32 = 1 << 12;

    pub const END_OF_BLOCK: Entry = Entry(Entry::END);
    pub const UNUSED: Entry = Entry(Entry::INVALID);

    pub fn literal(byte: u8) -> Entry {
        Entry(u32::from(byte) << 16 | Entry::LITERAL)
    }

    /// A number that is `base` plus the value of the `extra_bits` after the code.
    pub fn number(base: u32, extra_bits: u32) -> Entry {
        Entry(base << 16 | extra_bits)
    }

    fn with_code_bits(self, bits: u32) -> Entry {
        Entry(self.0 + (bits << 8) + bits)
    }

    #[inline(always)]
    pub fn is_literal(self) -> bool {
        self.0 & Entry::LITERAL != 0
    }

    #[inline(always)]
    pub fn is_number(self) -> bool {
        self.0 & (Entry::LITERAL | Entry::SUBTABLE | Entry::END | Entry::INVALID) == 0
    }

    pub fn is_end_of_block(self) -> bool {
        self.0 & Entry::END != 0
    }

    /// Returns the length of the code and its extra bits.
    #[inline(always)]
    pub fn bits(self) -> u32 {
        self.0 & 63
    }

    #[inline(always)]
    pub fn byte(self) -> u8 {
        (self.0 >> 16) as u8
    }

    /// Returns the number, given the input from the start of the code on.
    #[inline(always)]
    pub fn value(self, input: u64) -> usize {
        (self.0 >> 16) as usize + ((input & !(u64::MAX << self.bits())) >> (self.0 >> 8 & 63)) as usize
    }
}

/// A code takes one lookup if it fits the `LEN` entries, and two if it is longer.
pub(super) struct Table<const LEN: usize> {
    entries: [Entry; LEN],
    subtables: Vec<Entry>,
}

impl<const LEN: usize> Table<LEN> {
    const BITS: u32 = LEN.ilog2();
    const SUBTABLE_LEN: usize = 1 << (MAX_CODE_BITS - Self::BITS);

    pub const EMPTY: Self = Table { entries: [Entry::UNUSED; LEN], subtables: Vec::new() };

    /// Fills the table for the canonical code with these lengths. Returns false if they make no complete
    /// code. As in zlib, a code of one symbol or none need not be complete.
    pub fn build(&mut self, lengths: &[u8], meaning: impl Fn(usize) -> Entry) -> bool {
        let mut counts = [0u32; MAX_CODE_BITS as usize + 1];
        lengths.iter().for_each(|&len| counts[usize::from(len)] += 1);
        let (mut next_code, mut code) = ([0; MAX_CODE_BITS as usize + 1], 0);
        for len in 1..=MAX_CODE_BITS as usize {
            next_code[len] = code << 1;
            code = next_code[len] + counts[len];
        }
        let used = lengths.len() as u32 - counts[0];
        if code != 1 << MAX_CODE_BITS && (used > 1 || used != counts[1]) {
            return false;
        }
        self.entries.fill(Entry::UNUSED.with_code_bits(1));
        self.subtables.clear();
        for (symbol, &len) in lengths.iter().enumerate().filter(|&(_, &len)| len > 0) {
            let (code, len) = (&mut next_code[usize::from(len)], u32::from(len));
            // Deflate stores a code with its first bit lowest.
            let (index, entry) = ((code.reverse_bits() >> (32 - len)) as usize, meaning(symbol).with_code_bits(len));
            *code += 1;
            let (slots, step) = if len <= Self::BITS {
                (&mut self.entries[index..], 1 << len)
            } else {
                let link = &mut self.entries[index % LEN];
                if link.0 & Entry::SUBTABLE == 0 {
                    *link = Entry((self.subtables.len() as u32) << 16 | Entry::SUBTABLE);
                    self.subtables.resize(self.subtables.len() + Self::SUBTABLE_LEN, Entry::UNUSED);
                }
                let subtable = &mut self.subtables[(link.0 >> 16) as usize..][..Self::SUBTABLE_LEN];
                (&mut subtable[index >> Self::BITS..], 1 << (len - Self::BITS))
            };
            slots.iter_mut().step_by(step).for_each(|slot| *slot = entry);
        }
        true
    }

    /// Looks up the code at the low end of `input`. The entry of a long code is neither a literal nor a
    /// number, and needs [`resolve`](Self::resolve).
    #[inline(always)]
    pub fn first_lookup(&self, input: u64) -> Entry {
        self.entries[input as usize % LEN]
    }

    #[inline(always)]
    pub fn resolve(&self, entry: Entry, input: u64) -> Entry {
        if entry.0 & Entry::SUBTABLE == 0 {
            return entry;
        }
        self.subtables[(entry.0 >> 16) as usize + (input >> Self::BITS) as usize % Self::SUBTABLE_LEN]
    }
}
