//! The points on which the life of a group is fought out.

use std::collections::VecDeque;

use crate::board::Color;
use crate::go::rules::{Point, Position, Stone};

/// Attacking stones with no more room than this, themselves included, are no wall.
const CRAMPED_ROOM: usize = 10;
/// With less space than this behind them, and fewer than two eyes, attacking stones are in a capturing race.
const RACE_SPACE: usize = 7;
/// The region reaches this far into points that are as near to the wall as to the group, and then one step more.
const DISPUTED_REACH: u8 = 3;
/// A group with more ground than this is open, and its region ends [`OPEN_REACH`] steps from its stones.
const MAX_GROUND: usize = 28;
const OPEN_REACH: u8 = 2;
/// Friendly stones across a gap are taken to live if they have this much ground.
const HAVEN_GROUND: usize = 12;
/// A point outside is open if the wall is at least this many steps away.
const OPEN_STEPS: u8 = 3;
/// Within this many steps of the group, the region grows twice more towards the wall and along the edge.
const LINK_REACH: u8 = 4;
const LINK_RINGS: usize = 2;
const FAR: u8 = u8::MAX;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Place {
    Inside,
    /// The attacker's ground, where the defender may not play.
    Outside,
    /// The same, but a group that gets liberties there has escaped.
    Open,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Region {
    places: Vec<Place>,
    /// Whether an attacking stone on the point would be part of the wall.
    anchors: Vec<bool>,
    anchoring_points: Vec<Point>,
}

impl Region {
    pub fn new(position: &Position, defender: Color, places: Vec<Place>) -> Region {
        let grid = position.grid;
        let is_beyond = |point: Point| {
            places[point] != Place::Inside && position.at(point) != Stone::Rim && position.at(point) != defender
        };
        let mut anchors = vec![true; grid.len()];
        let inside = || grid.points().filter(|&point| places[point] == Place::Inside);
        inside().for_each(|point| anchors[point] = grid.beside(point).into_iter().any(is_beyond));
        Region { anchoring_points: inside().filter(|&point| anchors[point]).collect(), places, anchors }
    }

    /// Finds the region of the group of `target` from the stones alone. It includes the other side of a capturing race.
    pub fn around(position: &Position, target: Point) -> Region {
        Finder::new(position, position.at(target).color().unwrap_or(Color::Black), RACE_SPACE).region(target)
    }

    /// A region that takes any large group for a living wall. It is far quicker to read, but misjudges a race with one.
    pub fn within_wall(position: &Position, target: Point) -> Region {
        Finder::new(position, position.at(target).color().unwrap_or(Color::Black), 0).region(target)
    }

    /// Returns the largest string of each group with at most `ground` empty points behind it, and such a region.
    pub fn of_groups(position: &Position, ground: usize) -> Vec<(Point, Region)> {
        let mut found = Vec::new();
        for color in [Color::Black, Color::White] {
            let (mut finder, mut seen) = (Finder::new(position, color, 0), vec![false; position.grid.len()]);
            for string in position.strings().filter(|&string| position.at(string) == color) {
                let points = finder.ground(string, &mut seen);
                let stones = points.iter().copied().filter(|&point| position.at(point) == color);
                let is_small = points.iter().filter(|&&point| position.is_empty(point)).count() <= ground;
                if let Some(target) = stones
                    .max_by_key(|&stone| (position.stone_count(stone), std::cmp::Reverse(stone)))
                    .filter(|_| is_small)
                {
                    found.push((target, finder.region(target)));
                }
            }
        }
        found
    }

    #[inline]
    pub fn place(&self, point: Point) -> Place {
        self.places[point]
    }

    #[inline]
    pub fn contains(&self, point: Point) -> bool {
        self.places[point] == Place::Inside
    }

    pub fn points(&self) -> impl Iterator<Item = Point> {
        (0..self.places.len()).map(Point::from_index).filter(|&point| self.contains(point))
    }

    #[inline]
    pub(super) fn anchors(&self, point: Point) -> bool {
        self.anchors[point]
    }

    /// Whether the group has a way out, to open ground or to living friends.
    pub fn is_open(&self, position: &Position) -> bool {
        self.points().any(|point| position.grid.beside(point).into_iter().any(|other| self.place(other) == Place::Open))
    }

    pub fn empty_points(&self, position: &Position) -> usize {
        self.points().filter(|&point| position.is_empty(point)).count()
    }

    /// The points inside that anchor an attacking stone.
    pub(super) fn anchoring_points(&self) -> &[Point] {
        &self.anchoring_points
    }
}

/// Returns the steps from the nearest of the `sources` to each point, over points that `can_cross`.
fn steps(position: &Position, sources: impl Iterator<Item = Point>, can_cross: impl Fn(Point) -> bool) -> Vec<u8> {
    let (mut steps, mut queue) = (vec![FAR; position.grid.len()], VecDeque::from_iter(sources));
    queue.iter().for_each(|&point| steps[point] = 0);
    while let Some(point) = queue.pop_front() {
        for other in position.grid.beside(point) {
            if steps[other] == FAR && can_cross(other) {
                steps[other] = (steps[point] + 1).min(FAR - 1);
                queue.push_back(other);
            }
        }
    }
    steps
}

/// Returns the points that `start` reaches by the `links` of each, and marks them as `seen`.
fn flood<I: IntoIterator<Item = Point>>(start: Point, seen: &mut [bool], links: impl Fn(Point) -> I) -> Vec<Point> {
    let (mut points, mut done) = (Vec::from_iter((!std::mem::replace(&mut seen[start], true)).then_some(start)), 0);
    while let Some(&point) = points.get(done) {
        points.extend(links(point).into_iter().filter(|&other| !std::mem::replace(&mut seen[other], true)));
        done += 1;
    }
    points
}

/// Counts the separate parts of a group's `space` that are not false eyes.
fn eyes(position: &Position, owner: Color, space: Vec<Point>) -> usize {
    let (grid, mut seen) = (position.grid, vec![false; position.grid.len()]);
    let links = |point| grid.beside(point).into_iter().filter(|other| space.contains(other));
    let real = space.iter().filter(|&&point| position.has_eye_corners(point, owner));
    real.filter(|&&point| !flood(point, &mut seen, links).is_empty()).count()
}

struct Finder<'a> {
    position: &'a Position,
    defender: Color,
    is_wall: Vec<bool>,
    from_defender: Vec<u8>,
    from_wall: Vec<u8>,
    places: Vec<Place>,
}

impl Finder<'_> {
    /// A wall needs two eyes, or `least_space` empty points behind it.
    fn new(position: &Position, defender: Color, least_space: usize) -> Finder<'_> {
        let (grid, attacker) = (position.grid, defender.opposite());
        let stones = |color: Color| grid.points().filter(move |&point| position.at(point) == color);
        let from_defender = steps(position, stones(defender), |point| position.is_empty(point));
        let is_room = |point: Point| match position.at(point) {
            Stone::Empty => from_defender[point] > if grid.lines(point)[0] == 0 { 2 } else { 1 },
            stone => stone == attacker,
        };
        let links = |point: Point| {
            let (beside, is_stone) = (grid.beside(point), !position.is_empty(point));
            let is_linked = move |&(side, corner): &(usize, Point)| {
                is_stone
                    && position.at(corner) == attacker
                    && position.is_empty(beside[side])
                    && position.is_empty(beside[(side + 1) % 4])
            };
            let diagonal = grid.diagonal(point).into_iter().enumerate().filter(is_linked).map(|(_, corner)| corner);
            beside.into_iter().filter(|&other| is_room(other)).chain(diagonal)
        };
        let (mut is_wall, mut seen) = (vec![false; grid.len()], vec![false; grid.len()]);
        for stone in stones(attacker) {
            let room = flood(stone, &mut seen, links);
            let space = || room.iter().copied().filter(|&point| position.is_empty(point));
            let stands = room.len() > CRAMPED_ROOM
                && (space().take(least_space).count() == least_space
                    || eyes(position, attacker, space().collect()) >= 2);
            room.iter().for_each(|&point| is_wall[point] = stands && !position.is_empty(point));
        }
        let is_passable = |point: Point| position.is_empty(point) || position.at(point) == attacker && !is_wall[point];
        let from_defender = steps(position, stones(defender), is_passable);
        let from_wall =
            steps(position, grid.points().filter(|&point| is_wall[point]), |point| position.is_empty(point));
        Finder { position, defender, is_wall, from_defender, from_wall, places: vec![Place::Outside; grid.len()] }
    }

    fn region(&mut self, target: Point) -> Region {
        self.places.fill(Place::Outside);
        self.take_group(target);
        self.take_weak_wall();
        (0..LINK_RINGS).for_each(|_| self.reach_the_wall());
        self.mark_open_ground();
        Region::new(self.position, self.defender, self.places.clone())
    }

    fn ground(&self, start: Point, seen: &mut [bool]) -> Vec<Point> {
        flood(start, seen, |point| self.position.grid.beside(point).into_iter().filter(|&it| self.is_ground(it)))
    }

    /// Whether a point is a defending stone, or lies behind such stones.
    fn is_ground(&self, point: Point) -> bool {
        match self.position.at(point) {
            Stone::Rim => false,
            Stone::Empty => self.from_defender[point] < self.from_wall[point] || self.from_wall[point] == FAR,
            _ => !self.is_wall[point],
        }
    }

    /// Takes the ground of the target, its margin, and the weak friends in that margin.
    fn take_group(&mut self, target: Point) {
        let (position, grid) = (self.position, self.position.grid);
        let (mut seen, mut waiting) = (vec![false; grid.len()], vec![target]);
        while let Some(stone) = waiting.pop() {
            let mut ground = self.ground(stone, &mut seen);
            let size = ground.iter().filter(|&&point| position.is_empty(point)).count();
            if ground.is_empty() {
                continue;
            } else if stone != target && size >= HAVEN_GROUND {
                let from_gap = steps(position, [stone].into_iter(), |point| position.is_empty(point));
                for point in ground {
                    let is_near =
                        position.is_empty(point) && (from_gap[point] <= 1 || self.places[point] == Place::Inside);
                    self.places[point] = if is_near { Place::Inside } else { Place::Open };
                }
                continue;
            } else if size > MAX_GROUND {
                ground.iter().for_each(|&point| self.places[point] = Place::Open);
                let from_target = steps(position, position.stones(target), |point| self.places[point] == Place::Open);
                ground.retain(|&point| self.from_defender[point] <= OPEN_REACH && from_target[point] <= 3 * OPEN_REACH);
            }
            let is_margin = |point: Point| position.is_empty(point) && self.places[point] != Place::Open;
            let is_disputed = |point: Point| {
                is_margin(point) && self.from_defender[point] <= self.from_wall[point].min(DISPUTED_REACH)
            };
            let from_ground = steps(position, ground.iter().copied(), is_disputed);
            let claimed = grid.points().filter(|&point| from_ground[point] <= DISPUTED_REACH);
            let from_claimed = steps(position, claimed, is_margin);
            for point in grid.points().filter(|&point| from_claimed[point] <= 1) {
                self.places[point] = Place::Inside;
                let is_friend = |&other: &Point| {
                    self.is_ground(other)
                        && self.from_defender[other] <= 1
                        && position.at(other) != self.defender.opposite()
                };
                waiting.extend(
                    grid.beside(point).into_iter().filter(|it| is_friend(it) && self.from_defender[point] <= 2),
                );
            }
        }
    }

    /// Takes the strings of the wall that are short of liberties, so that they have to be defended.
    fn take_weak_wall(&mut self) {
        let (position, grid, before) = (self.position, self.position.grid, self.places.clone());
        let is_inside = |point: Point| before[point] == Place::Inside;
        for string in position.strings().filter(|&string| self.is_wall[string] && position.liberty_count(string) <= 3) {
            let liberties = position.liberties::<3>(string);
            let touches_group = position
                .stones(string)
                .flat_map(|stone| grid.beside(stone))
                .any(|it| is_inside(it) && !position.is_empty(it));
            if touches_group
                && (liberties.len() < 3 || liberties.iter().filter(|&&point| !is_inside(point)).count() < 2)
            {
                position.stones(string).chain(liberties).for_each(|point| self.places[point] = Place::Inside);
            }
        }
    }

    /// Takes the points by which an attacking stone at the border would have to connect to the wall.
    fn reach_the_wall(&mut self) {
        let (position, grid, before) = (self.position, self.position.grid, self.places.clone());
        for point in grid.points().filter(|&point| before[point] == Place::Inside && position.is_empty(point)) {
            if self.from_wall[point] > 1 && self.from_defender[point] <= LINK_REACH {
                let is_link = |&other: &Point| {
                    before[other] == Place::Outside
                        && position.is_empty(other)
                        && (self.from_wall[other] == 1
                            || grid.lines(other)[0] == 0 && self.from_defender[other] <= LINK_REACH)
                };
                grid.beside(point).into_iter().filter(is_link).for_each(|other| self.places[other] = Place::Inside);
            }
        }
    }

    fn mark_open_ground(&mut self) {
        for point in self.position.grid.points().filter(|&point| self.position.is_empty(point)) {
            if self.places[point] == Place::Outside
                && self.from_wall[point] >= OPEN_STEPS
                && self.position.grid.lines(point)[0] > 0
            {
                self.places[point] = Place::Open;
            }
        }
    }
}
