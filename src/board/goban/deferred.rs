//! Plays many moves where only the last position is wanted, and looks for captures seldom.
//!
//! While stones are only added, a group without liberties stays so. So stones go down unchecked until one meets an
//! occupied point, and a single flood fill then finds all that should have been captured.

use super::{Goban, bits, word};
use crate::board::Color;

/// A column, a row and a colour.
pub(crate) type Move = (usize, usize, Color);

/// For each row, Black's points in the low half of a word and White's in the high half.
type BothSides = [u64; HALF];

const HALF: usize = 32;
/// Fewer moves, as between the captures of a ko, take less time one by one.
const FEWEST_FOR_A_FILL: usize = 8;
/// Up to this many moves are picked out without a branch for each.
const MOST_AGAIN: usize = 64;

impl Goban {
    /// Plays the first of `steps` as [`play`](Self::play) would, while they are moves on empty points. Returns how many.
    #[inline(always)]
    pub fn play_many<T>(&mut self, steps: &[T], as_move: impl Fn(&T) -> Option<Move>) -> usize {
        // Setup may have left groups without liberties, which no move captures.
        let can_defer = self.planes.is_none()
            && self.can_fill()
            && (self.counts == [0; 2] || steps.len() >= FEWEST_FOR_A_FILL && self.all_have_liberties());
        let mut played = 0;
        while can_defer && let len @ 1.. = self.put_down(&steps[played..], &as_move) {
            self.capture_late(steps[played..][..len].iter().filter_map(&as_move), len);
            played += len;
        }
        while let Some((column, row, color)) = steps.get(played).and_then(&as_move)
            && self.is_empty(column, row)
        {
            self.play(column, row, color);
            played += 1;
        }
        played
    }

    /// Whether the board is small enough for a flood fill of both sides at once.
    #[inline(always)]
    pub fn can_fill(&self) -> bool {
        self.size.width().max(self.size.height()) < HALF
    }

    /// Whether every group has a liberty, on a board that [can be filled](Self::can_fill).
    #[inline(always)]
    pub fn all_have_liberties(&self) -> bool {
        self.without_liberties().is_none()
    }

    /// Adds stones without capturing, as long as their points are empty. Returns how many.
    #[inline(always)]
    fn put_down<T>(&mut self, steps: &[T], as_move: impl Fn(&T) -> Option<Move>) -> usize {
        let (mut len, mut whites) = (0, 0);
        while let Some((column, row, color)) = steps.get(len).and_then(&as_move)
            && self.is_empty(column, row)
        {
            self.stones[color as usize][word(row + 1)] |= 1 << column;
            self.empty[word(row + 1)] ^= 1 << column;
            (len, whites) = (len + 1, whites + color as u16);
        }
        self.counts = [self.counts[0] + len as u16 - whites, self.counts[1] + whites];
        len
    }

    /// Makes the captures of the `len` moves that were just put down.
    #[inline(always)]
    fn capture_late(&mut self, moves: impl Iterator<Item = Move> + Clone, len: usize) {
        let mut region = [u64::MAX; HALF];
        if len >= FEWEST_FOR_A_FILL {
            let Some(mut dead) = self.without_liberties() else { return };
            let mut contested = [0; HALF];
            for at in 1..=self.size.height() {
                contested[half(at)] = dead[half(at)] & with_neighbours(&dead, at).rotate_left(HALF as u32);
            }
            let is_contested = contested.iter().fold(0, |any, row| any | row) != 0;
            if is_contested {
                dead.iter_mut().zip(&contested).for_each(|(dead, contested)| *dead ^= contested);
                self.fill(&mut contested, &mut dead);
                for at in 1..=self.size.height() {
                    let around = with_neighbours(&contested, at);
                    region[half(at)] = around | around >> HALF;
                }
            }
            self.remove(&dead);
            if !is_contested {
                return;
            }
        }
        // One capture may give another group its liberty, so the moves that bear on them are played again in order.
        let (mut again, mut count) = ([[0; 4]; MOST_AGAIN], 0);
        for (column, row, color) in moves.clone() {
            again[count % MOST_AGAIN] = [column as u8, row as u8, color as u8, 0];
            count += (region[half(row + 1)] >> column & 1) as usize;
        }
        if count >= MOST_AGAIN {
            return self.play_again(moves.filter(|&(column, row, _)| region[half(row + 1)] >> column & 1 != 0));
        }
        let color = |side: u8| if side == 0 { Color::Black } else { Color::White };
        self.play_again(again[..count].iter().map(|&[column, row, side, _]| (column.into(), row.into(), color(side))));
    }

    #[inline(always)]
    fn play_again(&mut self, moves: impl Iterator<Item = Move> + Clone) {
        for (column, row, color) in moves.clone() {
            self.stones[color as usize][word(row + 1)] ^= 1 << column;
            self.empty[word(row + 1)] ^= 1 << column;
            self.counts[color as usize] -= 1;
        }
        for (column, row, color) in moves {
            self.play(column, row, color);
        }
    }

    #[inline(always)]
    fn remove(&mut self, dead: &BothSides) {
        for at in 1..=self.size.height() {
            let sides = [dead[half(at)] as u32, (dead[half(at)] >> HALF) as u32];
            for (side, columns) in sides.into_iter().enumerate() {
                self.stones[side][word(at)] ^= u64::from(columns);
                self.counts[side] -= columns.count_ones() as u16;
            }
            self.empty[word(at)] |= u64::from(sides[0] | sides[1]);
        }
    }

    /// Returns the stones of the groups that have no liberty, if there are any.
    #[inline(always)]
    fn without_liberties(&self) -> Option<BothSides> {
        let (mut dead, mut alive) = ([0; HALF], [0; HALF]);
        for at in 1..=self.size.height() {
            let (stones, free) = (self.stones[0][half(at)] | self.stones[1][half(at)] << HALF, self.beside_empty(at));
            (alive[half(at)], dead[half(at)]) = (stones & (free | free << HALF), stones & !(free | free << HALF));
        }
        self.fill(&mut alive, &mut dead).then_some(dead)
    }

    /// Moves all stones that connect to `reached` there from `others`. Returns whether any are left.
    #[inline(always)]
    fn fill(&self, reached: &mut BothSides, others: &mut BothSides) -> bool {
        // A bit for each row that has stones left.
        let rows = 1..self.size.height() + 1;
        let mut rows_left = rows.fold(0u64, |rows, at| rows | u64::from(others[half(at)] != 0) << at);
        loop {
            let mut any_moved = 0;
            for at in bits(rows_left) {
                let mut moved = others[half(at)] & with_neighbours(reached, at);
                moved |= others[half(at)] & (moved << 1 | moved >> 1);
                (reached[half(at)], others[half(at)]) = (reached[half(at)] | moved, others[half(at)] ^ moved);
                rows_left ^= u64::from(others[half(at)] == 0) << at;
                any_moved |= moved;
            }
            if rows_left == 0 || any_moved == 0 {
                return rows_left != 0;
            }
        }
    }
}

/// The index of a row. The remainder lets the compiler drop the bounds check, and leads from the last row to the first.
#[inline(always)]
fn half(row: usize) -> usize {
    row % HALF
}

/// Returns the points of a row that are among `rows` or next to one of them.
#[inline(always)]
fn with_neighbours(rows: &BothSides, at: usize) -> u64 {
    let row = rows[half(at)];
    row | row << 1 | row >> 1 | rows[half(at - 1)] | rows[half(at + 1)]
}

#[cfg(test)]
mod tests {
    use rand_xoshiro::Xoshiro256PlusPlus;
    use rand_xoshiro::rand_core::{Rng, SeedableRng};

    use super::*;
    use crate::board::Size;

    #[test]
    fn random_games_end_as_they_do_move_by_move() {
        let mut random = Xoshiro256PlusPlus::seed_from_u64(1);
        let mut below = |limit: usize| random.next_u32() as usize % limit;
        for game in 0..3000 {
            let (width, height) = [(2, 3), (5, 5), (9, 9), (19, 19), (31, 4), (3, 31), (32, 3)][game % 7];
            let [mut plain, mut deferring] = [(); 2].map(|()| Goban::new(Size::new(width, height).unwrap(), false));
            let colors = [Color::Black, Color::White];
            for _ in 0..game % 5 / 4 * width * height {
                let (column, row, stone) = (below(width), below(height), colors[below(2)]);
                [&mut plain, &mut deferring].into_iter().for_each(|goban| goban.set(row, 1 << column, Some(stone)));
            }
            let mut moves = Vec::new();
            for _ in 0..below(4 * width * height) {
                let (column, row, color) = (below(width), below(height), colors[below(2)]);
                if plain.is_empty(column, row) {
                    plain.play(column, row, color);
                    moves.push((column, row, color));
                }
            }
            assert_eq!(deferring.play_many(&moves, |&it| Some(it)), moves.len(), "game {game}");
            assert!((plain.stones, plain.empty, plain.counts) == (deferring.stones, deferring.empty, deferring.counts));
        }
    }
}
