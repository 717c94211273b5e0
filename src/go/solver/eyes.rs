//! Surveys the fight over a group: whether it has escaped, lives unconditionally, or has no room for two eyes.

use smallvec::SmallVec;

use super::fight::{Decided, Fight, Role, Survey};
use super::region::{Place, Region};
use super::zone::Zone;
use crate::go::rules::{Point, Position, SmallSet, Stone};

/// The target has escaped with this many liberties in the open.
const OPEN_LIBERTIES: usize = 2;
/// A string of this many stones inside an eye can make a seki, even on points that are false eyes.
const SEKI_STONES: usize = 3;

/// The capture of this many defending stones can leave room for an eye under them.
const UNDER_THE_STONES: usize = 3;

// The flags of a point.
const WALL: u8 = 1;
const REACHED: u8 = 2;
const EYE: u8 = 4;
const SEEN: u8 = 8;

/// The ways in which a point is part of the fight.
enum Way {
    Inside,
    Outside,
    Liberty,
    AtTheBorder,
    Exit,
    /// The eight from here on are the sizes of the eye space that it lies in.
    InEyeSpace,
}

type Points = SmallVec<[Point; 16]>;

/// An area that the defender's stones enclose, and whose empty points all touch them.
struct Chamber {
    points: Points,
    /// The strings around it, and those of them for which each of its empty points is a liberty.
    border: Points,
    vital_to: Points,
}

/// The working memory of surveys.
#[derive(Default)]
pub struct Eyes {
    flags: Vec<u8>,
    /// The points that the target can reach without crossing the wall.
    area: Vec<Point>,
}

/// Whether the attacking string on `stone` reaches beyond the region, where the defender cannot follow.
pub fn is_wall(position: &Position, region: &Region, stone: Point) -> bool {
    position.stones(stone).any(|stone| region.anchors(stone))
}

impl Eyes {
    pub fn survey(
        &mut self,
        position: &Position,
        fight: &Fight,
        region: &Region,
        survey: &mut Survey,
    ) -> Option<Decided> {
        let (grid, target) = (position.grid, position.string(fight.target));
        let mut open = Points::new();
        let is_haven = |stone: Point| region.place(stone) == Place::Open;
        if position.liberty_count(target) > 2 && position.stones(target).any(is_haven) {
            let points = position.stones(target).chain(position.liberties::<3>(target));
            return Some(Decided { winner: fight.defender, zone: Zone::default().with(points) });
        }
        for liberty in position.stones(target).flat_map(|stone| grid.beside(stone)) {
            if region.place(liberty) == Place::Open
                && position.is_empty(liberty)
                && open.push_new(liberty)
                && open.len() == OPEN_LIBERTIES
            {
                return Some(Decided {
                    winner: fight.defender,
                    zone: Zone::default().with(position.stones(target).chain(open)),
                });
            }
        }
        let wall = self.mark_wall(position, fight, region);
        let exits = self.reach(position, fight, region, survey);
        let eye_points = self.mark_eye_points(position, fight, region);
        let nakade = nakade(position, fight, &eye_points);
        let has_room = nakade.is_none()
            && (eye_points.len() > 2 || matches!(eye_points[..], [one, other] if !grid.beside(one).contains(&other)));
        if !has_room && exits == 0 {
            return Some(Decided {
                winner: fight.attacker(),
                zone: wall.with(nakade.into_iter().flat_map(|string| position.stones(string))),
            });
        }
        let chambers = self.chambers(position, fight, region, &eye_points);
        let closed = chambers.len();
        if let Some(zone) = unconditional_life(position, target, chambers) {
            return Some(Decided { winner: fight.defender, zone });
        }

        let spaces = self.measure_eye_spaces(position, &eye_points, survey);
        survey.assign_roles(position, |point| match position.at(point) {
            Stone::Rim => Role::Rim,
            Stone::Empty if self.flags[point] & EYE != 0 => Role::Vital,
            Stone::Empty => Role::Empty,
            stone if stone != fight.defender => {
                if self.flags[point] & REACHED != 0 {
                    Role::Prey
                } else {
                    Role::Wall
                }
            }
            _ if position.string(point) == target => Role::Target,
            _ if position.liberty_count(point) <= 2 => Role::WeakFriend,
            _ => Role::Friend,
        });
        let empty = eye_points.iter().filter(|&&point| position.is_empty(point)).count();
        let prey = self.area.iter().filter(|&&point| position.at(point) == fight.attacker());
        let weakest = prey.clone().map(|&stone| position.liberty_count(stone)).min().unwrap_or(0);
        survey.measures.extend([empty, spaces, closed, exits, prey.count(), weakest]);
        None
    }

    /// Returns the wall's stones in the region.
    fn mark_wall(&mut self, position: &Position, fight: &Fight, region: &Region) -> Zone {
        self.flags.clear();
        self.flags.resize(position.grid.len(), 0);
        let mut wall = Zone::default();
        for &point in region.anchoring_points() {
            if position.at(point) == fight.attacker() && self.flags[point] == 0 {
                for stone in position.stones(point) {
                    self.flags[stone] = WALL;
                    wall.add(stone);
                }
            }
        }
        wall
    }

    /// Finds the target's area, lists its empty points, and returns the number of its ways out.
    fn reach(&mut self, position: &Position, fight: &Fight, region: &Region, survey: &mut Survey) -> usize {
        let (target, mut exits, mut done) = (position.string(fight.target), 0, 0);
        self.area.clear();
        self.area.push(fight.target);
        self.flags[fight.target] |= REACHED;
        while let Some(&point) = self.area.get(done) {
            done += 1;
            let is_empty = position.is_empty(point);
            if is_empty {
                survey.add(point, if region.anchors(point) { Way::AtTheBorder } else { Way::Inside } as usize);
            }
            for other in position.grid.beside(point) {
                let (stone, place) = (position.at(other), region.place(other));
                if stone == Stone::Empty && position.string_at(point) == Some(target) {
                    survey.add(other, Way::Liberty as usize);
                }
                exits += usize::from(place == Place::Open && stone != fight.attacker());
                if place == Place::Inside
                    || stone == fight.defender && (place == Place::Outside || position.string(other) == target)
                {
                    if self.flags[other] & (WALL | REACHED) == 0 {
                        self.flags[other] |= REACHED;
                        self.area.push(other);
                    }
                } else if stone == Stone::Empty {
                    if position.at(point) == fight.defender {
                        survey.add(other, Way::Outside as usize);
                    } else if is_empty && place == Place::Open {
                        survey.add(point, Way::Exit as usize);
                    }
                }
            }
        }
        exits
    }

    /// Returns the points where the defender could still have an eye. No move of the defender adds to them.
    fn mark_eye_points(&mut self, position: &Position, fight: &Fight, region: &Region) -> SmallVec<[Point; 32]> {
        let (grid, target) = (position.grid, position.string(fight.target));
        let is_wall = |point: Point| position.at(point) == fight.attacker() && self.flags[point] & REACHED == 0;
        let can_be_eye = |&point: &Point| {
            let is_false = || {
                let corners = grid.diagonal(point);
                let at_the_edge = corners.iter().any(|&corner| position.at(corner) == Stone::Rim);
                corners.into_iter().filter(|&corner| is_wall(corner)).count() + usize::from(at_the_edge) >= 2
            };
            let may_be_retaken = || {
                position.string(point) != target
                    && position.stone_count(point) >= UNDER_THE_STONES
                    && position.liberty_count(point) <= 2
            };
            (position.at(point) != fight.defender || may_be_retaken())
                && !region.anchors(point)
                && !grid.beside(point).into_iter().any(is_wall)
                && (!is_false() || position.at(point) == fight.attacker() && position.stone_count(point) >= SEKI_STONES)
        };
        let points: SmallVec<_> = self.area.iter().copied().filter(can_be_eye).collect();
        points.iter().for_each(|&point| self.flags[point] |= EYE);
        points
    }

    /// Returns the chambers that hold one of the `eye_points`.
    fn chambers(&mut self, position: &Position, fight: &Fight, region: &Region, eye_points: &[Point]) -> Vec<Chamber> {
        let (grid, mut found) = (position.grid, Vec::new());
        let strings_beside = |point| {
            grid.beside(point).into_iter().filter(|&it| position.at(it) == fight.defender).map(|it| position.string(it))
        };
        'starts: for &start in eye_points {
            if position.at(start) == fight.defender || self.flags[start] & SEEN != 0 {
                continue;
            }
            let (mut points, mut done) = (Points::from_slice(&[start]), 0);
            while let Some(&point) = points.get(done) {
                let leaks = self.flags[point] & (SEEN | WALL) != 0 || region.anchors(point);
                if leaks || position.is_empty(point) && strings_beside(point).next().is_none() {
                    points.iter().for_each(|&point| self.flags[point] |= SEEN);
                    continue 'starts;
                }
                let is_part = |&it: &Point| position.at(it) != fight.defender && position.at(it) != Stone::Rim;
                grid.beside(point).into_iter().filter(is_part).for_each(|other| _ = points.push_new(other));
                done += 1;
            }
            points.iter().for_each(|&point| self.flags[point] |= SEEN);
            let mut border = Points::new();
            points.iter().flat_map(|&point| strings_beside(point)).for_each(|string| _ = border.push_new(string));
            let is_vital = |&string: &Point| {
                points.iter().all(|&point| !position.is_empty(point) || strings_beside(point).any(|it| it == string))
            };
            let vital_to = border.iter().copied().filter(is_vital).collect();
            found.push(Chamber { points, border, vital_to });
        }
        found
    }

    /// Notes the size of the eye space of each empty point, and returns the number of spaces.
    fn measure_eye_spaces(&mut self, position: &Position, eye_points: &[Point], survey: &mut Survey) -> usize {
        let is_space = |point: Point| self.flags[point] & EYE != 0;
        let mut rest = SmallVec::<[Point; 32]>::from_slice(eye_points);
        let (mut spaces, mut space) = (0, Points::new());
        while let Some(start) = rest.pop() {
            space.clear();
            space.push(start);
            let mut done = 0;
            while let Some(&point) = space.get(done) {
                for other in position.grid.beside(point).into_iter().filter(|&other| is_space(other)) {
                    if let Some(at) = rest.iter().position(|&it| it == other) {
                        space.push(rest.swap_remove(at));
                    }
                }
                done += 1;
            }
            spaces += 1;
            for &point in space.iter().filter(|&&point| position.is_empty(point)) {
                survey.add(point, Way::InEyeSpace as usize + (space.len() - 1).min(7));
            }
        }
        spaces
    }
}

/// Returns an attacking string of one or two stones that is or touches all `eye_points`. Its capture gives one eye,
/// and it can always grow into a killing shape.
fn nakade(position: &Position, fight: &Fight, eye_points: &[Point]) -> Option<Point> {
    let covers = |&string: &Point| {
        let is_part = |point: Point| position.string_at(point) == Some(string);
        let is_covered = |&point: &Point| {
            is_part(point) || position.is_empty(point) && position.grid.beside(point).into_iter().any(is_part)
        };
        position.stone_count(string) <= 2 && eye_points.iter().all(is_covered)
    };
    let stones = eye_points.iter().filter(|&&point| eye_points.len() <= 5 && position.at(point) == fight.attacker());
    stones.map(|&stone| position.string(stone)).find(covers)
}

/// Benson's test: returns the strings and chambers that keep the `target` alive however often the defender passes.
fn unconditional_life(position: &Position, target: Point, mut chambers: Vec<Chamber>) -> Option<Zone> {
    loop {
        let lives = |string: &Point| chambers.iter().filter(|it| it.vital_to.contains(string)).count() >= 2;
        if !lives(&target) {
            return None;
        }
        match chambers.iter().position(|chamber| !chamber.border.iter().all(lives)) {
            Some(broken) => drop(chambers.swap_remove(broken)),
            None => break,
        }
    }
    let stones = chambers.iter().flat_map(|chamber| &chamber.border).flat_map(|&string| position.stones(string));
    Some(Zone::default().with(stones).with(chambers.iter().flat_map(|chamber| chamber.points.iter().copied())))
}
