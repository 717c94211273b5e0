//! The element types of arrays, and their values as stones.

/// The code for any element that is not 0, 1 or -1.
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
}

impl Dtype {
    pub const INT8: Dtype = Dtype { class: Class::Signed, size: 1, big_endian: false };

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
        Some(Dtype { class, size, big_endian: descr.starts_with('>') && size > 1 })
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

    /// The bits of 1, of -1, and those that are clear in a zero, as a little-endian load sees them.
    fn patterns(self) -> [u64; 3] {
        let (all, sign) = (u64::MAX >> (64 - 8 * self.size), 1 << (8 * self.size - 1));
        let float_one = match self.size {
            2 => 0x3C00,
            4 => 1f32.to_bits().into(),
            _ => 1f64.to_bits(),
        };
        let patterns = match self.class {
            // Unsigned types have no -1. Repeating the bits of 1 is harmless, because 1 is tested first.
            Class::Unsigned => [1, 1, all],
            Class::Signed => [1, all, all],
            Class::Float => [float_one, float_one | sign, all & !sign],
        };
        patterns.map(|bits| self.in_stored_order(bits))
    }

    fn in_stored_order(self, bits: u64) -> u64 {
        if self.big_endian { bits.swap_bytes() >> (64 - 8 * self.size) } else { bits }
    }

    /// Fills `codes` from every `step`-th element: 0, 1, [`MINUS_ONE`] or [`OTHER`].
    #[inline(always)]
    pub fn read(self, elements: &[u8], step: usize, codes: &mut [u8]) {
        macro_rules! read_as {
            ($word:ty) => {{
                let [one, minus_one, nonzero] = self.patterns().map(|bits| bits as $word);
                let code = |bytes: &[u8; size_of::<$word>()]| {
                    let bits = <$word>::from_le_bytes(*bytes);
                    let unless_one = if bits == minus_one { MINUS_ONE } else { OTHER * u8::from(bits & nonzero != 0) };
                    if bits == one { 1 } else { unless_one }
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
