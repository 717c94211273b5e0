//! The cells of one line of a dump, which are a row of a board or a whole board.

use super::alphabet::{Alphabet, Stone};
use crate::board::Color;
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
    #[inline]
    pub fn parse(text: &[u8], alphabet: &Alphabet) -> Option<Row> {
        let walk = |spaced| Row::walk(text, alphabet, spaced, usize::MAX).ok();
        Row::of_bytes(text, alphabet).or_else(|| walk(true)).or_else(|| walk(false))
    }

    /// The quick way for a row in which each byte is a cell.
    #[inline]
    fn of_bytes(text: &[u8], alphabet: &Alphabet) -> Option<Row> {
        let mut row = Row { width: text.len(), ..Row::default() };
        for (index, text) in text.chunks(64).enumerate() {
            let (mut black, mut white, mut valid) = (0, 0, true);
            for stone in alphabet.stones_of_bytes(text).rev() {
                black = black << 1 | u64::from(stone == Some(Some(Color::Black)));
                white = white << 1 | u64::from(stone == Some(Some(Color::White)));
                valid &= stone.is_some();
            }
            *row.words.get_mut(index).filter(|_| valid)? = [black, white];
        }
        Some(row)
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
