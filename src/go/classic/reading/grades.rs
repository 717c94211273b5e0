//! What each liberty of a string is worth.

use arrayvec::ArrayVec;

use crate::board::Color;
use crate::go::rules::{Point, Position};

/// A string with this many liberties has escaped.
pub const ESCAPE: usize = 5;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Liberty {
    pub point: Point,
    /// The liberties of an enemy stone that fills it, up to 3. At 0 it cannot be filled yet.
    pub filler: usize,
    /// The liberties of the string once it extends there, up to one past an escape.
    pub extended: usize,
}

impl Liberty {
    pub fn at(position: &Position, point: Point, owner: Color) -> Liberty {
        let filler = position.liberties_after::<3>(point, owner.opposite());
        Liberty { point, filler, extended: position.liberties_after::<{ ESCAPE + 1 }>(point, owner) }
    }

    /// About the moves that it takes the opponent to be rid of this liberty, for a string that has `liberties`:
    /// one to fill it, more where filling is unsafe, and a half for each liberty that lies beyond it.
    pub fn grade(self, liberties: usize) -> f32 {
        [2.5, 2.0, 1.25, 1.0][self.filler] + 0.5 * self.extended.saturating_sub(liberties) as f32
    }
}

/// The first `N` liberties of a string.
#[inline]
pub fn graded<const N: usize>(position: &Position, string: Point) -> ArrayVec<Liberty, N> {
    let mut liberties = ArrayVec::new();
    if let Some(owner) = position.at(string).color() {
        position.liberties::<N>(string).iter().for_each(|&point| liberties.push(Liberty::at(position, point, owner)));
    }
    liberties
}

/// The sum of a string's grades. Liberties enough for an escape count one each.
pub fn total_grade(position: &Position, string: Point) -> f32 {
    match position.liberty_count(string) {
        count if count >= ESCAPE => count as f32 + 2.0,
        count => graded::<4>(position, string).iter().map(|liberty| liberty.grade(count)).sum(),
    }
}
