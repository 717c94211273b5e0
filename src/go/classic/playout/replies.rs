//! Finds the local replies to the last moves, each with the tactical reasons for it.

use arrayvec::ArrayVec;
use smallvec::SmallVec;

use super::eye_shape::vital_point;
use crate::board::Color;
use crate::go::rules::{Point, Position, SmallSet};

// The bit of each reason. A reason that concerns a string has three bits, for its three size classes.
const BESIDE: usize = 0;
const DIAGONAL: usize = 1;
const VITAL_POINT: usize = 2;
const CAPTURE: usize = 3;
const CAPTURE_AFTER_IGNORED_ATARI: usize = 6;
const RESCUE_BY_CAPTURE: usize = 9;
const RUN_TO_TWO_LIBERTIES: usize = 12;
const RUN_TO_MORE_LIBERTIES: usize = 15;
const ATARI: usize = 18;
const ATARI_WITHOUT_ESCAPE: usize = 21;
const GAIN_LIBERTIES: usize = 24;
const CAPTURING_RACE: usize = 27;
pub const REASONS: usize = 30;

/// A string with three liberties is defended only at these sizes. A longer one is slow to scan, and seldom in a race.
const RACING_STRING_STONES: std::ops::RangeInclusive<usize> = 4..=10;

/// Empty points, each with a bit for each reason.
pub struct Replies(pub SmallVec<[(Point, u32); 24]>);

impl Replies {
    /// Finds the replies of `color` to the opponent's `last` move and to its own move `before` that.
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
                replies.add(position.last_liberty(other), CAPTURE_AFTER_IGNORED_ATARI + size_class(position, other));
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
                        self.add(point, size + if can_run { ATARI } else { ATARI_WITHOUT_ESCAPE });
                    }
                }
            }
            _ => {}
        }
    }

    fn defend(&mut self, position: &Position, string: Point, color: Color) {
        let (size, count) = (size_class(position, string), position.liberty_count(string));
        if count == 3 && !RACING_STRING_STONES.contains(&position.stone_count(string)) {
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
                1 => self.add(
                    position.last_liberty(enemy),
                    size + if count == 1 { RESCUE_BY_CAPTURE } else { CAPTURING_RACE },
                ),
                _ => {
                    for &point in position.liberties::<3>(enemy).iter() {
                        if position.liberties_after::<2>(point, color) == 2 {
                            self.add(point, CAPTURING_RACE + size);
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
