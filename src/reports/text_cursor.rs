//! Writes short strings and numbers with copies of fixed length.
//!
//! A case is formatted in a few nanoseconds this way. With `write!` or `itoa`, formatting takes longer
//! than counting (the `format` group of `cargo bench`).

use crate::board::Size;

/// A string of up to `N` bytes, stored as `N`.
#[derive(Clone, Copy)]
pub(super) struct Short<const N: usize> {
    bytes: [u8; N],
    len: u8,
}

impl<const N: usize> Short<N> {
    /// # Panics
    /// If the parts are longer than `N` together.
    pub fn of(parts: &[&str]) -> Self {
        let (mut bytes, mut len) = ([0; N], 0);
        for part in parts {
            bytes[len..len + part.len()].copy_from_slice(part.as_bytes());
            len += part.len();
        }
        Short { bytes, len: len as u8 }
    }
}

/// The numbers below `COUNT`, with leading zeros up to `width`.
const fn numbers<const COUNT: usize>(width: usize) -> [Short<4>; COUNT] {
    let mut table = [Short { bytes: [0; 4], len: 0 }; COUNT];
    let mut number = 0;
    while number < COUNT {
        let digits = if number == 0 { 1 } else { number.ilog10() as usize + 1 };
        let (mut at, mut rest) = (if digits > width { digits } else { width }, number);
        table[number].len = at as u8;
        while at > 0 {
            at -= 1;
            table[number].bytes[at] = b'0' + (rest % 10) as u8;
            rest /= 10;
        }
        number += 1;
    }
    table
}

/// Every possible count of stones.
pub(super) static NUMBERS: [Short<4>; Size::MAX_POINTS + 1] = numbers(1);
static LAST_TWO_DIGITS: [Short<4>; 100] = numbers(2);

/// The room that a cursor needs past the end of its text.
pub(super) const SLACK: usize = 64;

pub(super) struct TextCursor<'a> {
    bytes: &'a mut [u8],
    pub at: usize,
}

impl<'a> TextCursor<'a> {
    pub fn new(bytes: &'a mut [u8], at: usize) -> Self {
        TextCursor { bytes, at }
    }

    #[inline(always)]
    pub fn short<const N: usize>(&mut self, text: &Short<N>) {
        self.bytes[self.at..][..N].copy_from_slice(&text.bytes);
        self.at += usize::from(text.len);
    }

    #[inline(always)]
    pub fn any(&mut self, text: &[u8]) {
        self.bytes[self.at..][..text.len()].copy_from_slice(text);
        self.at += text.len();
    }

    /// For each item, writes `prefix`, its number counted from `first`, and then whatever `rest` writes.
    #[inline(always)]
    pub fn numbered<T>(&mut self, prefix: &str, first: u64, mut items: &[T], mut rest: impl FnMut(&mut Self, &T)) {
        let (mut hundreds, mut units) = (first / 100, (first % 100) as usize);
        let mut digits = itoa::Buffer::new();
        while let Some(group) = items.split_off(..items.len().min(100 - units)).filter(|group| !group.is_empty()) {
            let start = Short::<32>::of(&[prefix, if hundreds == 0 { "" } else { digits.format(hundreds) }]);
            let endings = if hundreds == 0 { &NUMBERS[units..100] } else { &LAST_TWO_DIGITS[units..] };
            for (item, ending) in group.iter().zip(endings) {
                self.short(&start);
                self.short(ending);
                rest(self, item);
            }
            (hundreds, units) = (hundreds + 1, 0);
        }
    }
}
