//! Grades the liberties of a string by how hard they are to remove.

use arrayvec::ArrayVec;

use crate::board::Color;
use crate::go::rules::{Point, Position};

/// A string with this many liberties has escaped.
pub const ESCAPE: usize = 5;
/// The grade of a liberty, by the liberties that an enemy stone would have there.
const GRADE_BY_FILLER_LIBERTIES: [f32; 4] = [2.5, 2.0, 1.25, 1.0];
/// This is added for each liberty that the string gains by extending there.
const GRADE_PER_LIBERTY_GAINED: f32 = 0.5;
/// The total grade of a string that has escaped is its number of liberties plus this.
const ESCAPE_BONUS: f32 = 2.0;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Liberty {
    pub point: Point,
    /// The liberties of an enemy stone that fills it, up to 3. At 0 it cannot be filled yet.
    pub filler_liberties: usize,
    /// The liberties of the string once it extends there, up to one past an escape.
    pub extended_liberties: usize,
}

impl Liberty {
    pub fn at(position: &Position, point: Point, owner: Color) -> Liberty {
        let filler_liberties = position.liberties_after::<3>(point, owner.opposite());
        Liberty {
            point,
            filler_liberties,
            extended_liberties: position.liberties_after::<{ ESCAPE + 1 }>(point, owner),
        }
    }

    /// Estimates how many moves the opponent needs to remove this liberty of a string that has `liberties`.
    pub fn grade(self, liberties: usize) -> f32 {
        GRADE_BY_FILLER_LIBERTIES[self.filler_liberties]
            + GRADE_PER_LIBERTY_GAINED * self.extended_liberties.saturating_sub(liberties) as f32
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

/// Returns the sum of the grades of a string's liberties.
pub fn total_grade(position: &Position, string: Point) -> f32 {
    match position.liberty_count(string) {
        count if count >= ESCAPE => count as f32 + ESCAPE_BONUS,
        count => graded::<4>(position, string).iter().map(|liberty| liberty.grade(count)).sum(),
    }
}
