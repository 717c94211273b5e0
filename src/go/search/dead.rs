//! Finds dead stones from a network's ownership.

use crate::go::rules::{Point, Position, ownership_of};

/// A string is dead if its stones belong to the opponent by more than this on average.
const DEAD_OWNERSHIP: f32 = 0.1;

pub fn dead_stones(position: &Position, ownership: &[f32]) -> Vec<Point> {
    let is_dead = |&string: &Point| {
        let is_lost = |color| ownership_of(color, position.stones(string), ownership) < -DEAD_OWNERSHIP;
        position.at(string).color().is_some_and(is_lost)
    };
    let mut dead: Vec<_> = position.strings().filter(is_dead).flat_map(|string| position.stones(string)).collect();
    dead.sort_unstable();
    dead
}
