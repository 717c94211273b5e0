//! The zone of a proof: the points on which a further stone of the loser could spoil it.
//!
//! A move outside the zone of the answer to a pass has that same answer, so it needs no search.

use crate::board::Color;
use crate::go::rules::{Point, Position};

const WORDS: usize = 8;
const BITS: usize = 64 * WORDS;

/// A set of points. Above 21x21 several points share a bit, which makes a zone larger, and so keeps it valid.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct Zone([u64; WORDS]);

impl Zone {
    pub const EVERYWHERE: Zone = Zone([u64::MAX; WORDS]);

    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        self.0[point.index() / 64 % WORDS] >> (point.index() % 64) & 1 != 0
    }

    #[inline]
    pub fn add(&mut self, point: Point) {
        self.0[point.index() / 64 % WORDS] |= 1 << (point.index() % 64);
    }

    #[inline]
    pub fn join(&mut self, other: &Zone) {
        self.0.iter_mut().zip(other.0).for_each(|(word, other)| *word |= other);
    }

    pub fn with(mut self, points: impl IntoIterator<Item = Point>) -> Zone {
        points.into_iter().for_each(|point| self.add(point));
        self
    }

    /// Adds a string and all that touches it, on which its lack of liberties depends.
    pub fn add_with_border(&mut self, position: &Position, string: Point) {
        for stone in position.stones(string) {
            self.add(stone);
            position.grid.beside(stone).into_iter().for_each(|other| self.add(other));
        }
    }

    /// Grows until no move outside captures a string of the `winner` in it, or makes a suicide in it legal. `checked`
    /// holds the points that earlier calls have seen in this position.
    pub fn close(&mut self, checked: &mut Zone, position: &Position, winner: Color, is_firm: impl Fn(Point) -> bool) {
        if *self == Zone::EVERYWHERE {
            return;
        }
        while let Some(word) = (0..WORDS).find(|&word| self.0[word] & !checked.0[word] != 0) {
            let bit = 64 * word + (self.0[word] & !checked.0[word]).trailing_zeros() as usize;
            checked.add(Point::from_index(bit));
            for point in (bit..position.grid.len()).step_by(BITS).map(Point::from_index) {
                if position.at(point) == winner {
                    position.stones(point).for_each(|stone| self.add(stone));
                    if position.grid.len() <= BITS {
                        position.stones(point).for_each(|stone| checked.add(stone));
                    }
                    if !is_firm(point) {
                        self.add_two_liberties(position, point);
                    }
                } else if position.is_empty(point) && !position.can_breathe(point, winner.opposite()) {
                    for other in position.grid.beside(point) {
                        self.add(other);
                        if position.at(other) == winner.opposite() {
                            self.add_with_border(position, other);
                        }
                    }
                }
            }
        }
    }

    fn add_two_liberties(&mut self, position: &Position, string: Point) {
        if position.liberty_count(string) == 1 {
            return self.add_with_border(position, string);
        }
        let liberties = position.liberties::<8>(string);
        let missing = 2usize.saturating_sub(liberties.iter().filter(|&&point| self.contains(point)).count());
        let before = *self;
        liberties.into_iter().filter(|&point| !before.contains(point)).take(missing).for_each(|point| self.add(point));
    }
}
