//! Finds the groups that living enemy stones confine to a small space.

use crate::board::Color;
use crate::go::rules::{Point, Position, Stone};
use crate::go::solver::{Place, Region};

/// A group with more empty points than this, or twice as many with the dead stones in them, is too large to read out.
const MAX_EMPTY: usize = 14;
/// A string of the wall with this few liberties may be captured from outside.
const WEAK_LIBERTIES: usize = 2;

const RACING_STONES: usize = 5;

pub struct Enclosure {
    pub color: Color,
    /// The largest string of the group, whose capture counts as its death.
    pub target: Point,
    /// The group's stones, and the empty points and dead stones that they reach.
    pub points: Vec<Point>,
    /// Enemy stones that are taken to live, and that touch nothing but `points`.
    pub inner_stones: Vec<Point>,
    /// The other weak strings of the wall, the dead stones in their eyes, and the liberties of both.
    pub weak_wall: Vec<Point>,
}

impl Enclosure {
    pub fn all(position: &Position, is_dead: &[bool]) -> Vec<Enclosure> {
        let (grid, mut found) = (position.grid, Vec::new());
        for color in [Color::Black, Color::White] {
            let is_wall = |point: Point| position.at(point) == color.opposite() && !is_dead[point];
            let mut unseen: Vec<bool> =
                grid.points_with_rim().map(|point| position.at(point) != Stone::Rim && !is_wall(point)).collect();
            for start in grid.points().filter(|&point| position.at(point) == color) {
                let mut points = Vec::from_iter(std::mem::take(&mut unseen[start]).then_some(start));
                let mut done = 0;
                while let Some(&point) = points.get(done) {
                    points.extend(grid.beside(point).into_iter().filter(|&other| std::mem::take(&mut unseen[other])));
                    done += 1;
                }
                found.extend(Enclosure::new(position, color, points, is_dead));
            }
        }
        found
    }

    /// A group that joins other stones of its colour through the weak wall has escaped.
    pub fn region(&self, position: &Position, defender: Color) -> Region {
        let outside = |point: Point| if position.at(point) == defender { Place::Open } else { Place::Outside };
        let mut places: Vec<Place> = position.grid.points_with_rim().map(outside).collect();
        [&self.points, &self.inner_stones, &self.weak_wall]
            .into_iter()
            .flatten()
            .for_each(|&point| places[point] = Place::Inside);
        Region::new(position, defender, places)
    }

    fn new(position: &Position, color: Color, points: Vec<Point>, is_dead: &[bool]) -> Option<Enclosure> {
        let (grid, stones) = (position.grid, points.iter().copied().filter(|&point| position.at(point) == color));
        let empty = points.iter().filter(|&&point| position.is_empty(point)).count();
        if empty > MAX_EMPTY || points.len() - stones.clone().count() > 2 * MAX_EMPTY {
            return None;
        }
        let target = stones.max_by_key(|&stone| position.stone_count(stone))?;
        let around = points.iter().flat_map(|&point| grid.beside(point)).filter(|point| !points.contains(point));
        let mut wall: Vec<Point> = around.filter_map(|point| position.string_at(point)).collect();
        wall.sort_unstable();
        wall.dedup();
        // A large group that seems dead may be in a seki with a string that has few liberties of its own.
        let is_in_race = is_dead[target] && position.stone_count(target) >= RACING_STONES;
        let is_weak = |string: Point| {
            let liberties = position.liberties::<{ MAX_EMPTY + WEAK_LIBERTIES + 1 }>(string);
            liberties.iter().filter(|point| !is_in_race || !points.contains(point)).count() <= WEAK_LIBERTIES
        };
        let (mut inner_stones, mut weak_wall) = (Vec::new(), Vec::new());
        for &string in &wall {
            let is_inside = |point: Point| {
                position.at(point) == Stone::Rim || position.string_at(point) == Some(string) || points.contains(&point)
            };
            if position.stones(string).flat_map(|stone| grid.beside(stone)).all(is_inside) {
                inner_stones.extend(position.stones(string));
            } else if is_weak(string) {
                let prisoners = position.weak_neighbours(string, WEAK_LIBERTIES).into_iter().filter(|&it| is_dead[it]);
                for string in prisoners.chain([string]) {
                    weak_wall.extend(
                        position.stones(string).chain(position.liberties::<{ MAX_EMPTY + WEAK_LIBERTIES }>(string)),
                    );
                }
            }
        }
        // A group that has the whole board to itself is not enclosed.
        let has_wall = wall.iter().any(|string| !inner_stones.contains(string));
        has_wall.then_some(Enclosure { color, target, points, inner_stones, weak_wall })
    }
}
