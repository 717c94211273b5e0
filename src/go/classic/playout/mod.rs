//! Quick continuations to the end of a game, played by reflex. They show which groups can be killed.

pub mod reflexes;
pub mod replies;
mod surroundings;

use arrayvec::ArrayVec;
use smallvec::SmallVec;

use reflexes::Reflexes;
use replies::{Replies, centre};

use crate::board::Color;
use crate::contest::Random;
use crate::go::rules::{PASS, Point, Position, SmallSet, Stone};

/// The points drawn from the whole board for each move, to stand for all of it against the replies.
const DRAWS: usize = 4;

#[derive(Debug)]
pub struct Playout {
    pub position: Position,
    pub to_move: Color,
    /// The last move and the one before.
    pub recent: [Option<Point>; 2],
    empty: Vec<Point>,
    /// Where each empty point is in `empty`.
    slots: Vec<u16>,
}

impl Clone for Playout {
    fn clone(&self) -> Playout {
        Playout::new(&self.position, self.to_move, self.recent)
    }

    fn clone_from(&mut self, source: &Playout) {
        self.position.clone_from(&source.position);
        self.empty.clone_from(&source.empty);
        self.slots.clone_from(&source.slots);
        (self.to_move, self.recent) = (source.to_move, source.recent);
    }
}

impl Playout {
    pub fn new(position: &Position, to_move: Color, recent: [Option<Point>; 2]) -> Playout {
        let empty: Vec<Point> = position.grid.points().filter(|&point| position.is_empty(point)).collect();
        let mut slots = vec![0; position.grid.len()];
        (0..).zip(&empty).for_each(|(slot, &point)| slots[point] = slot);
        Playout { position: position.clone(), to_move, recent, empty, slots }
    }

    #[inline]
    pub fn play(&mut self, point: Point) {
        if point != PASS {
            let slot = self.slots[point];
            self.empty.swap_remove(slot.into());
            self.empty.get(usize::from(slot)).into_iter().for_each(|&moved| self.slots[moved] = slot);
        }
        self.position.play_and_report(point, self.to_move, |taken| {
            self.slots[taken] = self.empty.len() as u16;
            self.empty.push(taken);
        });
        (self.to_move, self.recent) = (self.to_move.opposite(), [point.placed(), self.recent[0]]);
    }

    /// Plays until both sides pass, and tells `played` of each move.
    #[inline]
    pub fn finish(&mut self, reflexes: &Reflexes, random: &mut Random, mut played: impl FnMut(Point, Color)) {
        let mut passes = 0;
        // Only a triple ko lasts so long.
        for _ in 0..2 * self.position.grid.size.points() + 20 {
            let point = self.choose(reflexes, random);
            played(point, self.to_move);
            self.play(point);
            passes = if point == PASS { passes + 1 } else { 0 };
            if passes == 2 {
                break;
            }
        }
    }

    /// At the end: 1 for Black's stones and eyes, -1 for White's.
    #[inline]
    pub fn owner(&self, point: Point) -> i32 {
        match self.position.at(point) {
            Stone::Black => 1,
            Stone::White => -1,
            Stone::Rim => 0,
            Stone::Empty => {
                let (low, high) = (self.position.ring(point) & 0x55, self.position.ring(point) >> 1 & 0x55);
                i32::from(low & !high != 0) - i32::from(high & !low != 0)
            }
        }
    }

    #[inline]
    fn choose(&self, reflexes: &Reflexes, random: &mut Random) -> Point {
        let (position, color, count) = (&self.position, self.to_move, self.empty.len());
        if count == 0 {
            return PASS;
        }
        let (mut offers, mut total) = (SmallVec::<[(Point, f32); 32]>::new(), 0.0);
        let mut offer = |point: Point, reasons: u32, stands_for: f32| {
            let allowed = f32::from(!position.is_eye(point, color));
            let strength = allowed * stands_for * reflexes.strength(position, point, color, reasons);
            offers.push((point, strength));
            total += strength;
        };
        Replies::find(position, color, self.recent).0.iter().for_each(|&(point, reasons)| offer(point, reasons, 1.0));
        let draws = random.word();
        for draw in 0..DRAWS {
            offer(self.empty[((draws >> (16 * draw) & 0xFFFF) as usize * count) >> 16], 0, count as f32 / DRAWS as f32);
        }
        while total > 0.0 {
            let mut left = total * random.unit() as f32;
            let mut passed = |strength: f32| {
                left -= strength;
                left < 0.0
            };
            let Some(chosen) = offers.iter_mut().find(|offer| passed(offer.1)) else { break };
            if is_sensible(position, chosen.0, color) {
                return chosen.0;
            }
            chosen.1 = 0.0;
            total = offers.iter().map(|offer| offer.1).sum();
        }
        let (before, after) = self.empty.split_at(random.below(count));
        after.iter().chain(before).copied().find(|&point| is_sensible(position, point, color)).unwrap_or(PASS)
    }
}

/// Whether a move on the empty `point` is legal, fills no eye, and gives up no stones except to kill.
#[inline]
pub fn is_sensible(position: &Position, point: Point, color: Color) -> bool {
    let ring = position.ring(point);
    let free_sides = !(ring | ring >> 1) & 0x55;
    if free_sides & free_sides.wrapping_sub(1) != 0 {
        return true;
    } else if position.is_eye(point, color) || position.ko_ban(color) == Some(point) {
        return false;
    }
    match position.liberties_after::<2>(point, color) {
        0 => false,
        1 => is_sacrifice(position, point, color),
        _ => true,
    }
}

/// Whether a self-atari may be meant: a throw-in, a capture, or a shape that leaves its captor one eye.
fn is_sacrifice(position: &Position, point: Point, color: Color) -> bool {
    let friends = position.stones_beside(point, color, None);
    if friends == 0 || position.captures(point, color) {
        return true;
    }
    let mut shape = ArrayVec::<Point, 6>::new();
    shape.push(point);
    friends < 6 && {
        let joined = position.grid.beside(point).into_iter().filter(|&other| position.at(other) == color);
        joined.flat_map(|other| position.stones(other)).for_each(|stone| _ = shape.push_new(stone));
        // Inside an eye space no other stones of the mover are near.
        let near = shape.iter().flat_map(|&stone| position.grid.diagonal(stone));
        centre(position, &shape).is_some()
            && (friends == 1 || near.filter(|other| position.at(*other) == color && !shape.contains(other)).count() < 2)
    }
}

/// For each point, how much more often Black than White has it after `count` continuations.
pub fn ownership(start: &Playout, reflexes: &Reflexes, count: usize) -> Vec<f32> {
    // The position is its own seed, so that an estimate is always the same.
    let mut random = Random::stream(start.position.hash(), start.to_move as u64);
    let (mut sums, mut playout) = (vec![0; start.position.grid.len()], start.clone());
    for _ in 0..count {
        playout.clone_from(start);
        playout.finish(reflexes, &mut random, |_, _| {});
        start.position.grid.points_with_rim().zip(&mut sums).for_each(|(point, sum)| *sum += playout.owner(point));
    }
    sums.into_iter().map(|sum| sum as f32 / count.max(1) as f32).collect()
}
