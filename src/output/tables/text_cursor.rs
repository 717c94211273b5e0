//! Writes short strings and numbers with copies of fixed length.
//!
//! A case is formatted in a few nanoseconds this way. With `write!` or `itoa`, formatting takes longer
//! than counting (the `format` group of `cargo bench`).

use crate::board::Size;
use crate::pipeline::Buffer;

/// A string of up to `N` bytes, stored as `N`.
#[derive(Clone, Copy)]
pub(super) struct Short<const N: usize> {
    bytes: [u8; N],
    len: u8,
}

impl<const N: usize> Short<N> {
    /// # Panics
    /// If the parts are longer than `N` together.
    #[inline(always)]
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
const SLACK: usize = 64;

/// Lets `write` add at most `most` bytes to `text`.
#[inline(always)]
pub(super) fn append(text: &mut Buffer, most: usize, write: impl FnOnce(&mut TextCursor)) {
    let start = text.len();
    text.resize(start + most + SLACK);
    let mut cursor = TextCursor::new(text, start);
    write(&mut cursor);
    let end = cursor.at;
    text.resize(end);
}

pub(super) struct TextCursor<'a> {
    bytes: &'a mut [u8],
    at: usize,
}

impl<'a> TextCursor<'a> {
    fn new(bytes: &'a mut [u8], at: usize) -> Self {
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
    pub fn numbered<T>(&mut self, prefix: &str, first: u64, items: &[T], mut rest: impl FnMut(&mut Self, &T)) {
        let mut digits = itoa::Buffer::new();
        for (hundreds, units, group) in by_hundreds(first, items) {
            let start = Short::<32>::of(&[prefix, if hundreds == 0 { "" } else { digits.format(hundreds) }]);
            let endings = if hundreds == 0 { &NUMBERS[units..100] } else { &LAST_TWO_DIGITS[units..] };
            for (item, ending) in group.iter().zip(endings) {
                self.short(&start);
                self.short(ending);
                rest(self, item);
            }
        }
    }

    /// As [`numbered`](Self::numbered), where the rest is one of three endings. The last two digits
    /// and the ending are then one copy.
    pub fn numbered_choices<T>(
        &mut self,
        prefix: &str,
        first: u64,
        items: &[T],
        endings: &Endings,
        choose: impl Fn(&T) -> usize,
    ) {
        let mut digits = itoa::Buffer::new();
        for (hundreds, units, group) in by_hundreds(first, items) {
            let digits = digits.format(hundreds);
            let gap = prefix.len() + digits.len();
            let Some(len) = endings.same_len.filter(|_| hundreds > 0 && gap <= 16) else {
                let first = hundreds * 100 + units as u64;
                self.numbered(prefix, first, group, |cursor, item| cursor.short(&endings.alone[choose(item)]));
                continue;
            };
            // Choosing in a loop of its own lets the compiler vectorise it.
            let mut choices = [0; 100];
            choices.iter_mut().zip(group).for_each(|(choice, item)| *choice = choose(item) as u8);
            let start = Short::<16>::of(&[prefix, digits]).bytes;
            let text = &mut self.bytes[self.at..];
            for (index, (&choice, tails)) in
                choices[..group.len()].iter().zip(&endings.after_digits[units..]).enumerate()
            {
                let line = &mut text[index * (gap + len)..][..32];
                line[..16].copy_from_slice(&start);
                line[gap..gap + 16].copy_from_slice(&tails[usize::from(choice) % 4]);
            }
            self.at += group.len() * (gap + len);
        }
    }
}

/// Three ways to end a numbered line.
pub(super) struct Endings {
    alone: [Short<16>; 3],
    /// Each ending after each pair of digits.
    after_digits: [[[u8; 16]; 4]; 100],
    /// The length of those, if all have the same.
    same_len: Option<usize>,
}

impl Endings {
    pub fn new(endings: [&str; 3]) -> Endings {
        let mut after_digits = [[[0; 16]; 4]; 100];
        for (tails, digits) in after_digits.iter_mut().zip(&LAST_TWO_DIGITS) {
            for (tail, ending) in tails.iter_mut().zip(endings) {
                tail[..2].copy_from_slice(&digits.bytes[..2]);
                tail[2..][..ending.len()].copy_from_slice(ending.as_bytes());
            }
        }
        let same_len = endings.iter().all(|ending| ending.len() == endings[0].len()).then_some(2 + endings[0].len());
        Endings { alone: endings.map(|ending| Short::of(&[ending])), after_digits, same_len }
    }
}

/// Groups the items whose numbers, counted from `first`, differ only in the last two digits. Gives
/// the hundreds and the last two digits of each group's first number.
fn by_hundreds<T>(first: u64, mut items: &[T]) -> impl Iterator<Item = (u64, usize, &[T])> {
    let mut number = first;
    std::iter::from_fn(move || {
        let (hundreds, units) = (number / 100, (number % 100) as usize);
        let group = items.split_off(..items.len().min(100 - units)).filter(|group| !group.is_empty())?;
        number += group.len() as u64;
        Some((hundreds, units, group))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_carry_over_every_power_of_ten() {
        let items: Vec<usize> = (0..250).map(|index| index * index % 7 % 3).collect();
        for words in [[" a\n", " b\n", " c\n"], ["\n", " long\n", " b\n"]] {
            for first in (0..19).map(|power| 10u64.pow(power).saturating_sub(120).max(1)) {
                let mut bytes = vec![0; 20_000];
                let mut cursor = TextCursor::new(&mut bytes, 0);
                cursor.numbered_choices("Case #", first, &items, &Endings::new(words), |&item| item);
                let len = cursor.at;
                let lines: Vec<_> =
                    (first..).zip(&items).map(|(case, &item)| format!("Case #{case}{}", words[item])).collect();
                assert_eq!(String::from_utf8_lossy(&bytes[..len]), lines.concat());
            }
        }
    }
}
