//! The element types of arrays, and their values as stones.

/// The code for any element that is none of the three symbols.
pub(super) const OTHER: u8 = 2;
pub(super) const MINUS_ONE: u8 = -1i8 as u8;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Class {
    Unsigned,
    Signed,
    Float,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Dtype {
    class: Class,
    pub size: usize,
    big_endian: bool,
    /// The values that stand for 1, -1 and 0.
    pub symbols: [i16; 3],
}

const SIGNS: [i16; 3] = [1, -1, 0];

impl Dtype {
    pub const INT8: Dtype = Dtype { class: Class::Signed, size: 1, big_endian: false, symbols: SIGNS };

    /// Parses a description such as `<f4`.
    pub fn parse(descr: &str) -> Option<Dtype> {
        let (kind, size) = descr.trim_start_matches(['<', '>', '|', '=']).split_at_checked(1)?;
        let (class, size) = match (kind, size.parse().ok()?) {
            ("b", 1) => (Class::Unsigned, 1),
            ("u", size @ (1 | 2 | 4 | 8)) => (Class::Unsigned, size),
            ("i", size @ (1 | 2 | 4 | 8)) => (Class::Signed, size),
            ("f", size @ (2 | 4 | 8)) => (Class::Float, size),
            _ => return None,
        };
        Some(Dtype { class, size, big_endian: descr.starts_with('>') && size > 1, symbols: SIGNS })
    }

    /// Returns this type with other values for Black, White and an empty point, if it can hold them.
    pub fn with_symbols(self, symbols: [i16; 3]) -> Option<Dtype> {
        let range = match (self.class, self.size) {
            (Class::Unsigned, 1) => 0..=255,
            (Class::Unsigned, _) => 0..=i16::MAX,
            (Class::Signed, 1) => -128..=127,
            (Class::Float, 2) => -2048..=2048,
            _ => i16::MIN..=i16::MAX,
        };
        symbols.iter().all(|symbol| range.contains(symbol)).then_some(Dtype { symbols, ..self })
    }

    pub fn is_unsigned(self) -> bool {
        self.class == Class::Unsigned
    }

    pub fn is_signed_integer(self) -> bool {
        self.class == Class::Signed
    }

    pub fn is_float(self) -> bool {
        self.class == Class::Float
    }

    /// For each symbol, its bits and those that count, as a little-endian load sees them.
    fn patterns(self) -> [[u64; 2]; 3] {
        let (all, sign) = (u64::MAX >> (64 - 8 * self.size), 1 << (8 * self.size - 1));
        let pattern = |value: i16| match (self.class, self.size) {
            // Unsigned types have no -1, and no element matches this.
            (Class::Unsigned, _) if value < 0 => [1, 0],
            (Class::Unsigned | Class::Signed, _) => [i64::from(value) as u64 & all, all],
            (Class::Float, _) if value == 0 => [0, all & !sign],
            (Class::Float, 2) => {
                let single = u64::from(f32::from(value.abs()).to_bits());
                [((single >> 13) - ((127 - 15) << 10)) | if value < 0 { sign } else { 0 }, all]
            }
            (Class::Float, 4) => [f32::from(value).to_bits().into(), all],
            (Class::Float, _) => [f64::from(value).to_bits(), all],
        };
        self.symbols.map(|value| pattern(value).map(|bits| self.in_stored_order(bits)))
    }

    fn in_stored_order(self, bits: u64) -> u64 {
        if self.big_endian { bits.swap_bytes() >> (64 - 8 * self.size) } else { bits }
    }

    /// Fills `codes` from every `step`-th element: 0, 1, [`MINUS_ONE`] or [`OTHER`].
    #[inline(always)]
    pub fn read(self, elements: &[u8], step: usize, codes: &mut [u8]) {
        macro_rules! read_as {
            ($word:ty) => {{
                let [black, white, empty] = self.patterns().map(|pattern| pattern.map(|bits| bits as $word));
                let code = |bytes: &[u8; size_of::<$word>()]| {
                    let bits = <$word>::from_le_bytes(*bytes);
                    let is = |[pattern, mask]: [$word; 2]| bits & mask == pattern;
                    let unless_black = if is(white) { MINUS_ONE } else { OTHER * u8::from(!is(empty)) };
                    if is(black) { 1 } else { unless_black }
                };
                let elements = elements.as_chunks().0;
                // Contiguous elements have a loop of their own, so that the compiler vectorises it.
                if step == 1 {
                    for (slot, bytes) in codes.iter_mut().zip(elements) {
                        *slot = code(bytes);
                    }
                } else {
                    codes.iter_mut().zip(elements.iter().step_by(step)).for_each(|(slot, bytes)| *slot = code(bytes));
                }
            }};
        }
        match self.size {
            1 => read_as!(u8),
            2 => read_as!(u16),
            4 => read_as!(u32),
            _ => read_as!(u64),
        }
    }

    /// The value of the element at `index`, for a message.
    pub fn show(self, elements: &[u8], index: usize) -> String {
        let stored =
            elements[index * self.size..][..self.size].iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte));
        let (bits, unused) = (self.in_stored_order(stored), 64 - 8 * self.size);
        match (self.class, self.size) {
            (Class::Unsigned, _) => bits.to_string(),
            (Class::Signed, _) => ((bits << unused) as i64 >> unused).to_string(),
            (Class::Float, 2) => format!("the float16 0x{bits:04X}"),
            (Class::Float, 4) => format!("{:?}", f32::from_bits(bits as u32)),
            (Class::Float, _) => format!("{:?}", f64::from_bits(bits)),
        }
    }
}
