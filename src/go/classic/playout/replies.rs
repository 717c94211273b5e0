//! The points that the last moves draw attention to, and why.

use arrayvec::ArrayVec;
use smallvec::SmallVec;

use super::surroundings::ring;
use crate::board::Color;
use crate::go::rules::{Point, Position, SmallSet};

// The bit of each reason. Those of a string come in threes, by its size.
const BESIDE: usize = 0;
const DIAGONAL: usize = 1;
const VITAL_POINT: usize = 2;
const CAPTURE: usize = 3;
const CAPTURE_THE_UNDEFENDED: usize = 6;
const RESCUE_BY_CAPTURE: usize = 9;
const RUN_TO_TWO_LIBERTIES: usize = 12;
const RUN_TO_MORE_LIBERTIES: usize = 15;
const ATARI: usize = 18;
const DEADLY_ATARI: usize = 21;
const GAIN_LIBERTIES: usize = 24;
const RACE: usize = 27;
pub const REASONS: usize = 30;

/// Empty points, each with a bit for each reason.
pub struct Replies(pub SmallVec<[(Point, u32); 24]>);

impl Replies {
    /// For `color`, after the opponent's `last` move and its own `before` that.
    #[inline]
    pub fn find(position: &Position, color: Color, [last, before]: [Option<Point>; 2]) -> Replies {
        let mut replies = Replies(SmallVec::new());
        let Some(last) = last.filter(|&last| position.at(last) == color.opposite()) else { return replies };
        for (index, point) in position.grid.around(last).into_iter().enumerate() {
            if position.is_empty(point) {
                replies.0.push((point, 1 << if index < 4 { BESIDE } else { DIAGONAL }));
            }
        }
        replies.attack(position, last, color);
        let mut seen = ArrayVec::<Point, 4>::new();
        for other in position.grid.beside(last) {
            if position.at(other) == color
                && position.liberty_count(other) <= 3
                && seen.push_new(position.string(other))
            {
                replies.defend(position, other, color);
            } else if position.is_empty(other)
                && let Some(point) = vital_point(position, other, color.opposite())
            {
                replies.add(point, VITAL_POINT);
            }
        }
        for other in position.grid.beside(before.unwrap_or(last)) {
            if position.liberty_count(other) == 1 && position.at(other) != color {
                replies.add(position.last_liberty(other), CAPTURE_THE_UNDEFENDED + size_class(position, other));
            }
        }
        replies
    }

    pub fn reasons(&self, point: Point) -> Option<u32> {
        self.0.iter().find(|reply| reply.0 == point).map(|reply| reply.1)
    }

    #[inline]
    fn add(&mut self, point: Point, reason: usize) {
        match self.0.iter_mut().find(|reply| reply.0 == point) {
            Some(reply) => reply.1 |= 1 << reason,
            None => self.0.push((point, 1 << reason)),
        }
    }

    #[inline]
    fn attack(&mut self, position: &Position, string: Point, color: Color) {
        let size = size_class(position, string);
        match position.liberty_count(string) {
            1 => self.add(position.last_liberty(string), CAPTURE + size),
            2 => {
                let liberties = position.liberties::<2>(string);
                for (&point, &other) in liberties.iter().zip(liberties.iter().rev()) {
                    if position.liberties_after::<2>(point, color) == 2 {
                        let can_run = position.liberties_after::<3>(other, color.opposite()) == 3;
                        self.add(point, size + if can_run { ATARI } else { DEADLY_ATARI });
                    }
                }
            }
            _ => {}
        }
    }

    fn defend(&mut self, position: &Position, string: Point, color: Color) {
        let (size, count) = (size_class(position, string), position.liberty_count(string));
        // A long string is slow to walk round, and seldom in a race with three liberties.
        if count == 3 && !(4..=10).contains(&position.stone_count(string)) {
            return;
        }
        let liberties = position.liberties::<3>(string);
        if count > 1 && liberties.iter().filter(|&&point| position.is_eye(point, color)).count() > 1 {
            return;
        }
        for &point in liberties.iter() {
            match (count, position.liberties_after::<4>(point, color)) {
                (1, 2) => self.add(point, RUN_TO_TWO_LIBERTIES + size),
                (1, 3..) => self.add(point, RUN_TO_MORE_LIBERTIES + size),
                (_, after) if after > count => self.add(point, GAIN_LIBERTIES + size),
                _ => {}
            }
        }
        for &enemy in position.weak_neighbours(string, count).iter() {
            match position.liberty_count(enemy) {
                1 => self.add(position.last_liberty(enemy), size + if count == 1 { RESCUE_BY_CAPTURE } else { RACE }),
                _ => {
                    for &point in position.liberties::<3>(enemy).iter() {
                        if position.liberties_after::<2>(point, color) == 2 {
                            self.add(point, RACE + size);
                        }
                    }
                }
            }
        }
    }
}

#[inline]
fn size_class(position: &Position, string: Point) -> usize {
    [0, 0, 1, 1, 2][position.stone_count(string).min(4)]
}

/// The point that decides whether a small space of `owner`'s, which `start` is part of, makes two eyes.
#[inline]
pub fn vital_point(position: &Position, start: Point, owner: Color) -> Option<Point> {
    // Most points fail at a glance: an enemy stone is beside them, or they lie in the open.
    let beside = ring(position, start, owner) & 0xFF;
    if beside >> 1 & !beside & 0x55 != 0 || position.ring(start).count_ones() < 2 {
        return None;
    }
    let mut space = ArrayVec::<Point, 7>::new();
    space.push(start);
    let mut done = 0;
    while let Some(&point) = space.get(done) {
        for other in position.grid.beside(point) {
            if position.at(other) == owner.opposite()
                || position.is_empty(other) && space.push_new(other) && space.len() == 7
            {
                return None;
            }
        }
        done += 1;
    }
    centre(position, &space).filter(|_| space.len() > 2)
}

/// The point of a shape that cannot make two eyes if the opponent has it.
pub fn centre(position: &Position, shape: &[Point]) -> Option<Point> {
    let degree = |point: Point| position.grid.beside(point).iter().filter(|other| shape.contains(other)).count();
    let has_square = shape.iter().map(|&point| degree(point)).sum::<usize>() >= 2 * shape.len();
    shape.iter().copied().find(|&point| degree(point) + 1 + usize::from(has_square) >= shape.len())
}
