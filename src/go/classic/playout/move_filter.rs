//! Rules out the moves that a playout never plays.

use arrayvec::ArrayVec;

use super::eye_shape::centre;
use crate::board::Color;
use crate::go::rules::{Point, Position, SmallSet};

/// The largest sacrifice that leaves its captor only one eye, which is the flower six.
const MAX_KILLING_SHAPE: usize = 6;

/// Whether a move on the empty `point` is legal, fills no eye, and gives up no stones except to kill.
#[inline]
pub fn is_sensible(position: &Position, point: Point, color: Color) -> bool {
    let ring = position.ring(point);
    let free_sides = !(ring | ring >> 1) & 0x55;
    if free_sides & free_sides.wrapping_sub(1) != 0 {
        return true;
    } else if position.is_eye(point, color) || position.ko_ban(color) == Some(point) {
        return false;
    }
    match position.liberties_after::<2>(point, color) {
        0 => false,
        1 => is_sacrifice(position, point, color),
        _ => true,
    }
}

/// Whether a self-atari may have a purpose: a throw-in, a capture, or a shape that leaves its captor only one eye.
fn is_sacrifice(position: &Position, point: Point, color: Color) -> bool {
    let friends = position.stones_beside(point, color, None);
    if friends == 0 || position.captures(point, color) {
        return true;
    }
    let mut shape = ArrayVec::<Point, MAX_KILLING_SHAPE>::new();
    shape.push(point);
    friends < MAX_KILLING_SHAPE && {
        let joined = position.grid.beside(point).into_iter().filter(|&other| position.at(other) == color);
        joined.flat_map(|other| position.stones(other)).for_each(|stone| _ = shape.push_new(stone));
        // Inside an eye space no other stones of the mover are near.
        let near = shape.iter().flat_map(|&stone| position.grid.diagonal(stone));
        centre(position, &shape).is_some()
            && (friends == 1 || near.filter(|other| position.at(*other) == color && !shape.contains(other)).count() < 2)
    }
}
