//! Encodes the stones around a point, as the side to move sees them.

use crate::board::Color;
use crate::go::rules::{Point, Position};

/// Encodes the eight points around `point` in two bits each, as if `color` were Black.
#[inline(always)]
pub fn ring(position: &Position, point: Point, color: Color) -> usize {
    let ring = usize::from(position.ring(point));
    if color == Color::Black { ring } else { (ring & 0x5555) << 1 | ring >> 1 & 0x5555 }
}

/// Encodes the four adjacent points in three bits each: empty, off the board, or an own or enemy string with one, two
/// or more liberties.
#[inline(always)]
pub fn cross(position: &Position, point: Point, color: Color) -> usize {
    const BASES: [[usize; 4]; 2] = [[0, 1, 4, 1], [0, 4, 1, 1]];
    let class = |other| BASES[color as usize][position.at(other) as usize] + position.liberty_count(other).min(3);
    position.grid.beside(point).into_iter().fold(0, |cross, other| cross << 3 | class(other))
}
