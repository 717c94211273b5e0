//! The vital points of small eye spaces (nakade).

use arrayvec::ArrayVec;

use super::surroundings::ring;
use crate::board::Color;
use crate::go::rules::{Point, Position, SmallSet};

/// An eye space of this many points lives without a further move.
const LIVING_SPACE: usize = 7;

/// Returns the point that decides whether `owner` can make two eyes in the small space that contains `start`.
#[inline]
pub fn vital_point(position: &Position, start: Point, owner: Color) -> Option<Point> {
    // Most points are ruled out at once, because an enemy stone is next to them or they lie in the open.
    let beside = ring(position, start, owner) & 0xFF;
    if beside >> 1 & !beside & 0x55 != 0 || position.ring(start).count_ones() < 2 {
        return None;
    }
    let mut space = ArrayVec::<Point, LIVING_SPACE>::new();
    space.push(start);
    let mut done = 0;
    while let Some(&point) = space.get(done) {
        for other in position.grid.beside(point) {
            if position.at(other) == owner.opposite()
                || position.is_empty(other) && space.push_new(other) && space.len() == LIVING_SPACE
            {
                return None;
            }
        }
        done += 1;
    }
    centre(position, &space).filter(|_| space.len() > 2)
}

/// Returns the point of a shape at which the opponent can reduce it to one eye, if it has one.
pub fn centre(position: &Position, shape: &[Point]) -> Option<Point> {
    let degree = |point: Point| position.grid.beside(point).iter().filter(|other| shape.contains(other)).count();
    let has_square = shape.iter().map(|&point| degree(point)).sum::<usize>() >= 2 * shape.len();
    shape.iter().copied().find(|&point| degree(point) + 1 + usize::from(has_square) >= shape.len())
}

/// Returns the eyes of an enclosed space of three to six points, which may hold dead stones of the opponent.
/// A space that one move splits into two has one and a half.
pub fn eyes_of_shape(position: &Position, shape: &[Point]) -> Option<f32> {
    let is_square = |&point: &Point| position.grid.beside(point).iter().filter(|it| shape.contains(it)).count() == 2;
    (3..LIVING_SPACE).contains(&shape.len()).then(|| match centre(position, shape) {
        Some(vital_point) if position.is_empty(vital_point) && !shape.iter().all(is_square) => 1.5,
        Some(_) => 1.0,
        None => 2.0,
    })
}
