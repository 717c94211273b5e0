//! Checks an engine's dead stones by reading out the groups that are enclosed in a small space.
//!
//! Both engines estimate life and death from statistics, which miss seki, nakade and bent four in the corner.

mod enclosure;
mod search;
#[cfg(test)]
mod tests;

use enclosure::Enclosure;

use super::rules::{Point, Position, sign};
use crate::board::Color;

/// The node limits for each group: in an estimate, and in the count that decides a game.
pub const QUICK_NODES: usize = 2_000;
pub const FINAL_NODES: usize = 50_000;

/// A group whose status is not the one that was assumed.
pub struct Correction {
    pub color: Color,
    pub is_dead: bool,
    /// Its stones and all the space that it has.
    pub points: Vec<Point>,
}

impl Correction {
    /// Makes an ownership map, from -1 for White to 1 for Black, agree with the correction.
    pub fn apply(&self, position: &Position, ownership: &mut [f32]) {
        let (own, enemy) = (sign(self.color), self.color.opposite());
        for &point in &self.points {
            let is_shared = position.grid.beside(point).iter().any(|&other| position.at(other) == enemy);
            ownership[point] = match position.at(point).color() {
                _ if self.is_dead => -own,
                Some(color) if color == self.color => own,
                Some(_) => continue,
                None if is_shared => 0.0,
                None => own,
            };
        }
    }
}

/// Returns the groups that are taken to live but die even if they move first, and those among the `dead` that live
/// even if the opponent moves first. A group that needs more than `nodes` keeps its status.
pub fn corrections(position: &Position, dead: &[Point], nodes: usize) -> Vec<Correction> {
    let mut is_dead = vec![false; position.grid.len()];
    dead.iter().for_each(|&stone| is_dead[stone] = true);
    let mut enclosures = Enclosure::all(position, &is_dead);
    // The stones of a nakade can be captured, so the group around them has to be read first.
    enclosures.sort_by_key(|enclosure| std::cmp::Reverse(position.stone_count(enclosure.target)));
    let mut found: Vec<Correction> = Vec::new();
    for enclosure in enclosures {
        let touches = |other: &Correction| enclosure.points.iter().any(|point| other.points.contains(point));
        let seems_dead = is_dead[enclosure.target];
        let mover = if seems_dead { enclosure.color.opposite() } else { enclosure.color };
        if !found.iter().any(touches) && search::is_captured(position, &enclosure, mover, nodes) == Some(!seems_dead) {
            let inside = enclosure.inner_stones.into_iter().filter(|_| !seems_dead);
            let points = enclosure.points.into_iter().chain(inside).collect();
            found.push(Correction { color: enclosure.color, is_dead: !seems_dead, points });
        }
    }
    found
}
