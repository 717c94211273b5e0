//! The symbols of a dump, and how a run of them is read.

use serde::{Deserialize, Serialize};

use crate::board::planes::CellBytes;
use crate::board::{Color, Size};
use crate::kernels::Layout;
use crate::settings::Symbols;

/// What a point holds.
pub(crate) type Stone = Option<Color>;

/// The order of the three states of a point, wherever they are listed.
pub(crate) const STONES: [Stone; 3] = [Some(Color::Black), Some(Color::White), None];

/// The ways to write a black stone, a white stone and an empty point, each with the commonest first.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Spelling(pub [Vec<String>; 3]);

impl Spelling {
    pub fn of(symbols: &Symbols) -> Spelling {
        Spelling(symbols.words().clone().map(|word| vec![word]))
    }

    /// Whether an alphabet can be made of this, which may have been edited.
    pub fn is_sound(&self) -> bool {
        let mut words: Vec<_> = self.0.iter().flatten().collect();
        words.sort_unstable();
        self.0.iter().all(|words| !words.is_empty()) && !words[0].is_empty() && words.is_sorted_by(|a, b| a < b)
    }
}

#[derive(Debug)]
pub(crate) struct Alphabet {
    pub spelling: Spelling,
    /// For each byte that is a whole symbol, its stone.
    bytes: [Option<Stone>; 256],
    /// For each byte as a cell without separators: 1 if it is black, 2 if white, and 4 if it is none.
    classes: [u8; 256],
    /// Whether some symbol has several characters, so that cells need separators.
    has_words: bool,
    /// The symbols as numbers, if they all are. `1.0` is then the same as `1`.
    numbers: Option<[f64; 3]>,
    is_judges: bool,
}

pub(super) fn is_blank(byte: u8) -> bool {
    matches!(byte, b' ' | b'\t')
}

impl Alphabet {
    pub fn new(spelling: Spelling) -> Alphabet {
        let mut bytes = [None; 256];
        for (words, stone) in spelling.0.iter().zip(STONES) {
            let single_bytes = words.iter().filter(|word| word.len() == 1);
            single_bytes.for_each(|word| bytes[usize::from(word.as_bytes()[0])] = Some(stone));
        }
        let [black, white, empty] = spelling.0.each_ref().map(|words| words[0].parse::<i16>().ok().map(f64::from));
        let has_words = spelling.0.iter().flatten().any(|word| word.chars().count() > 1);
        let class =
            |stone: Option<Stone>| stone.filter(|_| !has_words).map_or(4, |stone| stone.map_or(0, |it| it as u8 + 1));
        Alphabet {
            bytes,
            classes: bytes.map(class),
            has_words,
            numbers: (|| Some([black?, white?, empty?]))(),
            is_judges: spelling.0 == [["1"], ["0"], ["#"]],
            spelling,
        }
    }

    pub fn judges() -> Alphabet {
        Alphabet::new(Spelling::of(&Symbols::default()))
    }

    pub fn is_judges(&self) -> bool {
        self.is_judges
    }

    pub(super) fn is_numeric(&self) -> bool {
        self.numbers.is_some()
    }

    pub(super) fn has_words(&self) -> bool {
        self.has_words
    }

    /// Lists the symbols, for a message.
    pub fn expected(&self) -> String {
        let [black, white, empty] = self.spelling.0.each_ref().map(|words| &words[0]);
        let [first, second, third] = if self.is_judges { [empty, white, black] } else { [black, white, empty] };
        format!("'{first}', '{second}' or '{third}'")
    }

    /// Whether this byte alone can be a cell of a row without separators.
    pub(super) fn is_cell(&self, byte: u8) -> bool {
        !self.has_words && self.bytes[usize::from(byte)].is_some()
    }

    /// Whether this byte after a digit may belong to a row, and so need not end a line number.
    pub(super) fn may_follow_digit(&self, byte: u8) -> bool {
        self.bytes[usize::from(byte)].is_some() || byte == b'.' && self.numbers.is_some()
    }

    /// A comma separates cells unless it marks star points.
    pub(super) fn is_separator(&self, byte: u8) -> bool {
        matches!(byte, b' ' | b'\t' | b',' | b';') && self.bytes[usize::from(byte)].is_none()
    }

    /// Returns the text up to the next separator or quote.
    pub(super) fn field<'t>(&self, text: &'t [u8]) -> &'t [u8] {
        &text[..text.iter().position(|&byte| self.is_separator(byte) || byte == b'"').unwrap_or(text.len())]
    }

    /// Returns the stone of a whole symbol.
    pub fn stone(&self, word: &[u8]) -> Option<Stone> {
        if let [byte] = word {
            return self.bytes[usize::from(*byte)];
        }
        let spelt = self.spelling.0.iter().position(|words| words.iter().any(|known| known.as_bytes() == word));
        let by_value = || {
            let is_whole = matches!(word, [b'0'..=b'9', .., b'0'..=b'9'] | [b'-' | b'+', b'0'..=b'9', ..])
                && !word.ends_with(b".");
            let numbers = self.numbers.filter(|_| is_whole)?;
            // The word may lie in a mapping, which can change after a check for UTF-8.
            let value: f64 = String::from_utf8(word.to_vec()).ok()?.parse().ok()?;
            numbers.iter().position(|&number| number == value)
        };
        spelt.or_else(by_value).map(|index| STONES[index])
    }

    /// Returns the stone and the length of the cell at the start of `text`.
    #[inline]
    pub(super) fn cell(&self, text: &[u8], spaced: bool) -> Option<(Stone, usize)> {
        if self.has_words || spaced && self.numbers.is_some() {
            let field = self.field(text);
            return Some((self.stone(field)?, field.len()));
        }
        let len = text.first()?.leading_ones().max(1) as usize;
        Some((self.stone(text.get(..len)?)?, len))
    }

    /// Counts the cells in `text`, whatever else it holds.
    pub(super) fn cells(&self, text: &[u8]) -> usize {
        if self.has_words || self.numbers.is_some() && text.iter().any(|&byte| self.is_separator(byte)) {
            let fields = text.split(|&byte| self.is_separator(byte) || byte == b'"');
            return fields.filter(|field| self.stone(field).is_some()).count();
        }
        (0..text.len()).filter(|&at| self.cell(&text[at..], false).is_some()).count()
    }

    /// Visits at most `limit` cells, all of them `spaced` apart or none. Fails with the offset of the first wrong byte.
    #[inline]
    pub fn walk(&self, text: &[u8], spaced: bool, limit: usize, mut visit: impl FnMut(Stone)) -> Result<(), usize> {
        let quoted = text.len() > 2 && text.starts_with(b"\"") && text.ends_with(b"\"");
        let (mut offset, mut cells, mut apart, mut delimited) = (0, 0, true, false);
        while let Some(&byte) = text.get(offset) {
            if spaced && self.is_separator(byte) && (is_blank(byte) || !delimited) {
                // A second comma would close an empty field, which is a lost cell.
                (offset, apart, delimited) = (offset + 1, true, delimited || !is_blank(byte));
            } else if spaced && quoted && byte == b'"' {
                offset += 1;
            } else {
                let is_due = cells < limit && (apart || !spaced);
                let (stone, len) = self.cell(&text[offset..], spaced).filter(|_| is_due).ok_or(offset)?;
                visit(stone);
                (offset, cells, apart, delimited) = (offset + len, cells + 1, false, false);
            }
        }
        Ok(())
    }

    /// Returns a bit for each black stone and for each white one, if each of up to 64 bytes is a cell.
    #[inline(always)]
    pub(super) fn bits(&self, text: &[u8]) -> Option<[u64; 2]> {
        let (mut black, mut white, mut all) = (0, 0, 0);
        for class in text.iter().rev().map(|&byte| u64::from(self.classes[usize::from(byte)])) {
            (black, white, all) = (black << 1 | class & 1, white << 1 | class >> 1, all | class);
        }
        (all < 4).then_some([black, white])
    }

    /// Returns the stone of each byte of `text`, or `None` for one that is no cell of a row without separators.
    #[inline]
    pub fn stones_of_bytes(&self, text: &[u8]) -> impl Iterator<Item = Option<Stone>> {
        text.iter().map(|&byte| self.bytes[usize::from(byte)].filter(|_| !self.has_words))
    }

    /// Returns the layout of `text`, which is one board of plain rows, if a kernel can read boards like it.
    pub fn layout(&self, text: &[u8], size: Size) -> Option<Layout> {
        let byte = |word: &String| word.bytes().next().filter(|_| word.len() == 1 && !self.has_words);
        let [black, white, empty] = self.spelling.0.each_ref().map(|words| byte(&words[0]));
        let mut symbols = CellBytes::new([black?, white?, empty?]);
        symbols.star = self.spelling.0[2].get(1).and_then(byte).unwrap_or(symbols.empty);
        // The rest of a number such as `1.0` would not go with every digit.
        let is_plain = |&byte: &u8| self.is_cell(byte) || !byte.is_ascii_graphic() || b",;\"".contains(&byte);
        text.iter().all(is_plain).then(|| Layout::of(text, size, symbols))?
    }

    /// If the symbols are `1`, `-1` and `0` in some order, returns where those of Black and White are in this one.
    pub(super) fn signs(&self) -> Option<[usize; 2]> {
        let places = self.spelling.0.each_ref().map(|words| ["1", "-1", "0"].iter().position(|sign| *sign == words[0]));
        places[2].and(Some([places[0]?, places[1]?]))
    }
}
