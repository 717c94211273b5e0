//! The cells of one line of a dump, which are a row of a board or a whole board.

use super::alphabet::{Alphabet, Stone};
use crate::board::planes::TEXT_PLANE_WORDS;

/// The words that hold the cells of the largest board.
const WORDS: usize = TEXT_PLANE_WORDS - 1;

#[derive(Clone, Debug, Default)]
pub(super) struct Row {
    pub width: usize,
    /// For each 64 cells, a bit for each black stone and for each white one.
    words: [[u64; 2]; WORDS],
}

impl Row {
    /// Parses `text` as cells with or without separators.
    #[inline(always)]
    pub fn parse(text: &[u8], alphabet: &Alphabet) -> Option<Row> {
        let mut row = Row::default();
        row.read(text, alphabet).then_some(row)
    }

    /// Does the same in place, since a row is too large to move for each line. Returns whether `text` is one.
    #[inline(always)]
    pub fn read(&mut self, text: &[u8], alphabet: &Alphabet) -> bool {
        self.width = text.len();
        let mut chunks = text.chunks(64).zip(&mut self.words);
        let is_plain = chunks.all(|(text, words)| alphabet.bits(text).map(|bits| *words = bits).is_some());
        is_plain && text.len() <= 64 * WORDS || self.read_slowly(text, alphabet)
    }

    fn read_slowly(&mut self, text: &[u8], alphabet: &Alphabet) -> bool {
        let walk = |spaced| Row::walk(text, alphabet, spaced, usize::MAX).ok();
        walk(true).or_else(|| walk(false)).map(|row| *self = row).is_some()
    }

    /// See [`Alphabet::walk`].
    pub fn walk(text: &[u8], alphabet: &Alphabet, spaced: bool, limit: usize) -> Result<Row, usize> {
        let mut row = Row::default();
        alphabet.walk(text, spaced, limit, |stone| row.push(stone)).map(|()| row)
    }

    /// Past the largest board, cells only add to the width.
    pub fn push(&mut self, stone: Stone) {
        if let Some((words, color)) = self.words.get_mut(self.width / 64).zip(stone) {
            words[color as usize] |= 1 << (self.width % 64);
        }
        self.width += 1;
    }

    /// Returns Black's and White's bits for each 64 cells.
    pub fn words(&self) -> &[[u64; 2]] {
        &self.words[..self.width.div_ceil(64).min(WORDS)]
    }
}
