//! A full search for the capture of an enclosed group.
//!
//! As in the Japanese rules for a finished game, there are no ko threats: a ko may be retaken only after a pass.

use std::collections::HashMap;

use super::enclosure::Enclosure;
use crate::board::Color;
use crate::go::rules::{PASS, Point, Position, Stone, scramble};

/// A longer variation ends the search without a result.
const MAX_PLY: usize = 400;
/// A capture of this many stones gives a group room for two eyes.
const LIVING_CAPTURE: usize = 7;
/// A group with this many liberties beyond its wall has broken out.
const ESCAPE_LIBERTIES: usize = 3;

struct Search<'a> {
    start: &'a Position,
    enclosure: &'a Enclosure,
    /// The points of the fight. The first `inside` are the group's own, and the rest those of the weak wall.
    zone: Vec<Point>,
    inside: usize,
    in_zone: Vec<bool>,
    /// Whether the target is captured from each position. One that is being searched counts as survived.
    known: HashMap<u64, bool>,
    /// How often a move on each point has won, for each colour.
    history: Vec<[u32; 2]>,
    nodes_left: usize,
}

/// Returns whether the group is captured if `mover` begins, or `None` past the limit of `nodes`.
pub fn is_captured(start: &Position, enclosure: &Enclosure, mover: Color, nodes: usize) -> Option<bool> {
    let mut zone = [&enclosure.points[..], &enclosure.inner_stones].concat();
    let (inside, mut in_zone) = (zone.len(), vec![false; start.grid.len()]);
    zone.extend(&enclosure.weak_wall);
    zone.retain(|&point| !std::mem::replace(&mut in_zone[point], true));
    let (known, history) = (HashMap::new(), vec![[0; 2]; start.grid.len()]);
    Search { start, enclosure, zone, inside, in_zone, known, history, nodes_left: nodes }.is_captured(start, mover, 0)
}

impl Search<'_> {
    /// The points outside the zone that touch those stones on the weak wall for which `counts` holds.
    fn frontier(&self, position: &Position, counts: impl Fn(Point) -> bool) -> impl Iterator<Item = Point> {
        let stones = self.enclosure.weak_wall.iter().filter(move |&&point| counts(point));
        stones.flat_map(|&stone| position.grid.beside(stone)).filter(|&point| !self.in_zone[point])
    }

    /// Whether the target has two eyes of one point, or has reached stones or room outside the zone.
    fn has_lived(&self, position: &Position) -> bool {
        let target = position.string(self.enclosure.target);
        let is_border = |&it: &Point| !position.is_empty(it) && position.string_at(it).is_none_or(|it| it == target);
        let is_eye = |&&point: &&Point| position.is_empty(point) && position.grid.beside(point).iter().all(is_border);
        let frontier = || self.frontier(position, |point| position.string_at(point) == Some(target));
        self.zone.iter().filter(is_eye).nth(1).is_some()
            || frontier().any(|point| position.at(point) == self.enclosure.color)
            || frontier().filter(|&point| position.is_empty(point)).count() >= ESCAPE_LIBERTIES
    }

    fn moves(&self, position: &Position, mover: Color) -> Vec<Point> {
        let defends = mover == self.enclosure.color;
        // Outside its space a defender only captures, since any other stone there would be lost.
        let is_allowed = |&(index, point): &(usize, Point)| {
            position.is_empty(point)
                && position.is_legal(point, mover)
                && (!defends
                    || index < self.inside
                    || self.start.at(point) != Stone::Empty
                    || position.captures(point, mover))
        };
        let frontier = self.frontier(position, |point| position.at(point) == self.enclosure.color);
        let points = self.zone.iter().copied().chain(frontier);
        let mut moves: Vec<Point> = points.enumerate().filter(is_allowed).map(|(_, point)| point).collect();
        moves.sort_by_cached_key(|&point| {
            let room = position.grid.beside(point).iter().filter(|&&it| position.is_empty(it)).count();
            let takes_ko = position.liberties_after::<2>(point, mover) == 1;
            let is_blunder =
                defends && (position.liberties_after::<2>(point, mover) == 1 || position.is_eye(point, mover));
            std::cmp::Reverse((
                position.captures(point, mover) && !takes_ko,
                !is_blunder,
                room,
                self.history[point][mover as usize],
            ))
        });
        // An attacker who passes has given up, unless that frees a ko.
        moves.extend((defends || position.ko_ban(mover).is_some()).then_some(PASS));
        moves
    }

    fn is_captured(&mut self, position: &Position, mover: Color, ply: usize) -> Option<bool> {
        let (target, attacks) = (self.enclosure.target, mover != self.enclosure.color);
        if position.at(target) != self.enclosure.color
            || attacks && position.liberty_count(target) == 1 && position.stone_count(target) > 1
        {
            return Some(true);
        } else if self.has_lived(position) {
            return Some(false);
        } else if ply == MAX_PLY {
            return None;
        }
        let key = position.hash()
            ^ scramble(2 * position.ko_ban(mover).map_or(0, Point::index) + mover as usize + 1).rotate_left(7);
        if let Some(&result) = self.known.get(&key) {
            return Some(result);
        }
        self.known.insert(key, false);
        let mut result = !attacks;
        for point in self.moves(position, mover) {
            self.nodes_left = self.nodes_left.checked_sub(1)?;
            let (mut after, mut taken) = (position.clone(), 0);
            after.play_and_report(point, mover, |_| taken += 1);
            let makes_room = !attacks && taken >= LIVING_CAPTURE;
            if attacks == (!makes_room && self.is_captured(&after, mover.opposite(), ply + 1)?) {
                point.placed().into_iter().for_each(|point| self.history[point][mover as usize] += 1);
                result = attacks;
                break;
            }
        }
        self.known.insert(key, result);
        Some(result)
    }
}
