//! Lists every point that can matter to a fight, whether or not a rule of `moves.rs` proposes it.

use smallvec::SmallVec;

use super::grades::ESCAPE;
use super::moves::Fight;
use crate::go::rules::{Point, Position, SmallSet};

struct LocalPoints<'a> {
    position: &'a Position,
    points: SmallVec<[Point; 64]>,
}

impl LocalPoints<'_> {
    fn add(&mut self, points: impl IntoIterator<Item = Point>) {
        for point in points.into_iter().filter(|&point| self.position.is_empty(point)) {
            self.points.push_new(point);
        }
    }

    fn add_liberties(&mut self, strings: impl IntoIterator<Item = Point>) {
        strings.into_iter().for_each(|string| self.add(self.position.liberties::<{ ESCAPE - 1 }>(string)));
    }
}

/// The strings beside `point` that have at most `liberties`.
fn weak_beside(position: &Position, point: Point, liberties: usize) -> impl Iterator<Item = Point> {
    let strings = position.grid.beside(point).into_iter().filter_map(|other| position.string_at(other));
    strings.filter(move |&string| position.liberty_count(string) <= liberties)
}

impl Fight<'_> {
    /// Returns the empty points of the fight, those nearest to the target first.
    pub fn local_points(&self) -> SmallVec<[Point; 64]> {
        let (position, grid) = (self.position, self.position.grid);
        let liberties = || self.liberties.iter().map(|liberty| liberty.point);
        let one_away = || liberties().flat_map(|point| grid.beside(point)).filter(|&point| position.is_empty(point));
        let neighbours = position.weak_neighbours(self.target, (self.liberties.len() + 1).min(ESCAPE - 1));
        let mut local = LocalPoints { position, points: SmallVec::new() };

        local.add(liberties().chain(one_away()));
        local.add_liberties(neighbours.iter().copied());
        local.add_liberties(liberties().flat_map(|point| weak_beside(position, point, ESCAPE - 1)));
        local.add(liberties().flat_map(|point| grid.diagonal(point)));
        // A weak neighbour is in a capturing race with the target, so its own fight is local too.
        for &string in neighbours.iter().filter(|&&string| position.liberty_count(string) <= 3) {
            local.add_liberties(position.weak_neighbours(string, 3));
            for liberty in position.liberties::<3>(string) {
                local.add(grid.beside(liberty));
                local.add_liberties(weak_beside(position, liberty, 2));
            }
        }
        // These moves help or harm a string that the target could join, or that could fill its liberty.
        let target = position.string(self.target);
        for string in liberties().flat_map(|point| weak_beside(position, point, 3)).filter(|&string| string != target) {
            local.add_liberties(position.weak_neighbours(string, 2));
        }
        for point in one_away() {
            local.add(grid.beside(point));
            local.add_liberties(weak_beside(position, point, 2));
        }
        local.points
    }
}
