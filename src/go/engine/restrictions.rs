//! The moves that a client keeps out of a search.

use std::collections::HashMap;

use crate::board::Color;
use crate::go::rules::{Grid, PASS, Point};

/// For each side's moves, the number of moves from the root before which they are not searched.
#[derive(Default)]
pub struct Restrictions {
    until: [HashMap<Point, usize>; 2],
    deepest: [usize; 2],
}

impl Restrictions {
    pub fn avoid(&mut self, color: Color, points: impl IntoIterator<Item = Point>, until_depth: usize) {
        for point in points {
            let until = self.until[color as usize].entry(point).or_insert(1);
            *until = until_depth.max(*until);
            self.deepest[color as usize] = self.deepest[color as usize].max(*until);
        }
    }

    pub fn allow_only(&mut self, color: Color, grid: Grid, points: &[Point], until_depth: usize) {
        self.avoid(color, grid.points().chain([PASS]).filter(|point| !points.contains(point)), until_depth);
    }

    /// Whether any move of `color` is forbidden after so many moves.
    pub fn hold_at(&self, color: Color, depth: usize) -> bool {
        depth < self.deepest[color as usize]
    }

    pub fn reach_below_root(&self) -> bool {
        self.deepest.iter().any(|&depth| depth > 1)
    }

    pub fn forbid(&self, color: Color, point: Point, depth: usize) -> bool {
        self.until[color as usize].get(&point).is_some_and(|&until| depth < until)
    }
}
