//! A board on which moves are played, with captures.

mod deferred;

use super::{Color, Counts, Size};

/// A word for each row, with a row of zeros above and below.
type Rows = [u64; 64];

/// Plays moves as SGF replays them: nothing is illegal.
pub(crate) struct Goban {
    size: Size,
    stones: [Rows; 2],
    empty: Rows,
    counts: [u16; 2],
    /// The same position in stored form, kept up to date if it is wanted.
    planes: Option<Vec<u8>>,
    /// Scratch for finding a group. It is all zeros between moves.
    group: Rows,
}

/// What a move did to the board.
#[derive(Clone, Copy)]
pub(crate) struct Played {
    pub was_empty: bool,
    pub captured: u16,
    /// The size of the group that the move left without liberties, if it was a suicide.
    pub own_stones_lost: u16,
}

impl Played {
    /// Whether the move added one stone to its side.
    pub fn is_ordinary(self) -> bool {
        self.was_empty && self.own_stones_lost == 0
    }
}

/// The index of a row's word. The remainder changes no valid index, and lets the compiler drop the bounds check.
#[inline(always)]
fn word(row: usize) -> usize {
    row % 64
}

impl Goban {
    pub fn new(size: Size, with_planes: bool) -> Goban {
        let mut empty = [0; 64];
        empty[1..=size.height()].fill((1 << size.width()) - 1);
        let planes = with_planes.then(|| vec![0; size.board_bytes()]);
        Goban { size, stones: [[0; 64]; 2], empty, counts: [0; 2], planes, group: [0; 64] }
    }

    pub fn counts(&self) -> Counts {
        Counts { black: self.counts[0], white: self.counts[1] }
    }

    /// Returns the position in stored form, or nothing unless the board was made with planes.
    pub fn planes(&self) -> &[u8] {
        self.planes.as_deref().unwrap_or_default()
    }

    /// A word for each row of one side's stones.
    #[inline(always)]
    pub fn rows(&self, color: Color) -> &[u64] {
        &self.stones[color as usize][1..=self.size.height()]
    }

    /// Overwrites the points of `row` that `columns` has a bit for. Nothing is captured.
    pub fn set(&mut self, row: usize, columns: u64, stone: Option<Color>) {
        for side in 0..2 {
            let wanted = if stone.is_some_and(|color| color as usize == side) { columns } else { 0 };
            let found = self.stones[side][row + 1] & columns;
            self.toggle(side, row + 1, found ^ wanted);
            self.counts[side] = self.counts[side] + wanted.count_ones() as u16 - found.count_ones() as u16;
        }
    }

    /// Overwrites the rectangle between two corners, each a column and a row.
    pub fn set_rectangle(&mut self, [left, top]: [u8; 2], [right, bottom]: [u8; 2], stone: Option<Color>) {
        let columns = ((2u64 << right) - 1) & (u64::MAX << left);
        (top..=bottom).for_each(|row| self.set(row.into(), columns, stone));
    }

    /// Whether a point is on the board and has no stone. The column and row must be below 64.
    #[inline]
    pub fn is_empty(&self, column: usize, row: usize) -> bool {
        self.empty[word(row + 1)] >> column & 1 != 0
    }

    /// Puts a stone on an empty point, for a move that is known to capture nothing.
    #[inline(always)]
    pub fn place(&mut self, column: usize, row: usize, color: Color) {
        self.stones[color as usize][word(row + 1)] |= 1 << column;
        self.empty[word(row + 1)] ^= 1 << column;
        if let Some(planes) = &mut self.planes {
            let point = 8 * color as usize * self.size.plane_bytes() + row * self.size.width() + column;
            planes[point / 8] |= 1 << (point % 8);
        }
        self.counts[color as usize] += 1;
    }

    /// Puts a stone down, removes the enemy groups beside it that have no liberty, and then its own
    /// group if that has none. Returns whether the point was empty.
    #[inline(always)]
    pub fn play(&mut self, column: usize, row: usize, color: Color) -> bool {
        self.play_and_report(column, row, color, &mut |_, _, _| {})
    }

    /// As [`play`](Self::play). `removed` gets the colour, the row and the columns of the stones that it takes off.
    #[inline(always)]
    pub fn play_and_report(
        &mut self,
        column: usize,
        row: usize,
        color: Color,
        removed: &mut impl FnMut(Color, usize, u64),
    ) -> bool {
        let (own, enemy, point, at) = (color as usize, 1 - color as usize, 1 << column, row + 1);
        let was_empty = self.empty[word(at)] & point != 0;
        if was_empty {
            self.toggle(own, at, point);
            self.counts[own] += 1;
        } else {
            self.set(row, point, Some(color));
        }
        // Only a stone with no empty point beside it can be part of a group without liberties.
        let neighbours = [(at - 1, point), (at, point << 1), (at, point >> 1), (at + 1, point)];
        let mut pending = 0u32;
        for (index, &(at, point)) in neighbours.iter().enumerate() {
            pending |= u32::from(self.stones[enemy][word(at)] & point & !self.beside_empty(at) != 0) << index;
        }
        while pending != 0 {
            let (at, point) = neighbours[pending.trailing_zeros() as usize % 4];
            self.remove_if_dead(enemy, at, point & self.stones[enemy][word(at)], removed);
            pending &= pending - 1;
        }
        if point & self.beside_empty(at) == 0 {
            self.remove_if_dead(own, at, point, removed);
        }
        was_empty
    }

    /// Plays as [`play`](Self::play) does, and says what the move did.
    #[inline]
    pub fn play_and_count(&mut self, column: usize, row: usize, color: Color) -> Played {
        let (own, enemy) = (self.counts[color as usize], self.counts[1 - color as usize]);
        let was_empty = self.play(column, row, color);
        let own_stones_lost = if was_empty { own + 1 - self.counts[color as usize] } else { 0 };
        Played { was_empty, captured: enemy - self.counts[1 - color as usize], own_stones_lost }
    }

    /// The points of a row that have an empty neighbour.
    #[inline(always)]
    fn beside_empty(&self, at: usize) -> u64 {
        let empty = |at| self.empty[word(at)];
        empty(at.wrapping_sub(1)) | empty(at + 1) | empty(at) << 1 | empty(at) >> 1
    }

    /// Finds the group of `seed` by flood fill, and removes it unless it has a liberty.
    fn remove_if_dead(&mut self, side: usize, start: usize, seed: u64, removed: &mut impl FnMut(Color, usize, u64)) {
        self.group[word(start)] = seed;
        // A bit for each row that has yet to be looked at, and for each that has been.
        let (mut pending, mut touched) = (1u64 << start, 0u64);
        let mut dead = true;
        while dead && pending != 0 {
            let at = pending.trailing_zeros() as usize;
            (pending, touched) = (pending & (pending - 1), touched | 1 << at);
            let stones = &self.stones[side];
            let row = spread(self.group[word(at)], stones[word(at)]);
            self.group[word(at)] = row;
            dead = row & self.beside_empty(at) == 0;
            for next in [word(at.wrapping_sub(1)), word(at + 1)] {
                let new = row & stones[next] & !self.group[next];
                self.group[next] |= new;
                pending |= u64::from(new != 0) << next;
            }
        }
        for at in bits(touched | pending) {
            let row = std::mem::take(&mut self.group[word(at)]);
            if dead {
                self.toggle(side, at, row);
                self.counts[side] -= row.count_ones() as u16;
                removed([Color::Black, Color::White][side], at.wrapping_sub(1), row);
            }
        }
    }

    /// Flips stones of one side. The caller updates the count.
    #[inline(always)]
    fn toggle(&mut self, side: usize, at: usize, columns: u64) {
        self.stones[side][word(at)] ^= columns;
        self.empty[word(at)] ^= columns;
        if let Some(planes) = &mut self.planes {
            let row_start = 8 * side * self.size.plane_bytes() + (at - 1) * self.size.width();
            bits(columns).map(|column| row_start + column).for_each(|point| planes[point / 8] ^= 1 << (point % 8));
        }
    }
}

/// The runs of `stones` that hold a bit of `seeds`.
#[inline(always)]
fn spread(seeds: u64, stones: u64) -> u64 {
    // A carry fills a run upwards. Downwards takes doubling steps, and runs of over four are rare.
    let mut filled = seeds | stones & (stones ^ stones.wrapping_add(seeds));
    let pairs = stones & stones >> 1;
    loop {
        filled |= stones & filled >> 1;
        filled |= pairs & filled >> 2;
        if stones & filled >> 1 & !filled == 0 {
            return filled;
        }
    }
}

/// The places of the bits that are set.
#[inline(always)]
pub(crate) fn bits(mut word: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let bit = (word != 0).then(|| word.trailing_zeros() as usize);
        word &= word.wrapping_sub(1);
        bit
    })
}
