//! Playouts: fast games to the end by the rollout policy. They show which groups can be killed.

mod eye_shape;
mod move_filter;
pub mod policy;
pub mod replies;
mod surroundings;

use smallvec::SmallVec;

pub use eye_shape::{eyes_of_shape, vital_point};
pub use move_filter::is_sensible;
use policy::RolloutPolicy;
use replies::Replies;

use crate::board::Color;
use crate::go::rules::{PASS, Point, Position, Stone};
use crate::random::Random;

/// For each move, this many random points represent the whole board in the draw against the local replies.
const GLOBAL_SAMPLES: usize = 4;
/// A playout stops after two moves for each point and this many more, which only a triple ko reaches.
const EXTRA_MOVES: usize = 20;

#[derive(Debug)]
pub struct Playout {
    pub position: Position,
    pub to_move: Color,
    /// The last move and the one before.
    pub recent: [Option<Point>; 2],
    /// The vital point of the space that the last move has emptied, if that is a killing shape.
    nakade: Option<Point>,
    empty: Vec<Point>,
    /// Where each empty point is in `empty`.
    slots: Vec<u16>,
}

impl Clone for Playout {
    fn clone(&self) -> Playout {
        Playout { nakade: self.nakade, ..Playout::new(&self.position, self.to_move, self.recent) }
    }

    fn clone_from(&mut self, source: &Playout) {
        self.position.clone_from(&source.position);
        self.empty.clone_from(&source.empty);
        self.slots.clone_from(&source.slots);
        (self.to_move, self.recent, self.nakade) = (source.to_move, source.recent, source.nakade);
    }
}

impl Playout {
    pub fn new(position: &Position, to_move: Color, recent: [Option<Point>; 2]) -> Playout {
        let empty: Vec<Point> = position.grid.points().filter(|&point| position.is_empty(point)).collect();
        let mut slots = vec![0; position.grid.len()];
        (0..).zip(&empty).for_each(|(slot, &point)| slots[point] = slot);
        Playout { position: position.clone(), to_move, recent, nakade: None, empty, slots }
    }

    #[inline]
    pub fn play(&mut self, point: Point) {
        if point != PASS {
            let slot = self.slots[point];
            self.empty.swap_remove(slot.into());
            self.empty.get(usize::from(slot)).into_iter().for_each(|&moved| self.slots[moved] = slot);
        }
        let empty_before = self.empty.len();
        self.position.play_and_report(point, self.to_move, |taken| {
            self.slots[taken] = self.empty.len() as u16;
            self.empty.push(taken);
        });
        self.nakade = match self.empty[empty_before..] {
            [first, _, _, ..] => vital_point(&self.position, first, self.to_move),
            _ => None,
        };
        (self.to_move, self.recent) = (self.to_move.opposite(), [point.placed(), self.recent[0]]);
    }

    /// Plays until both sides pass, and calls `on_move` with each move.
    #[inline]
    pub fn finish(
        &mut self,
        rollout_policy: &RolloutPolicy,
        random: &mut Random,
        mut on_move: impl FnMut(Point, Color),
    ) {
        let mut passes = 0;
        for _ in 0..2 * self.position.grid.size.points() + EXTRA_MOVES {
            let point = self.choose(rollout_policy, random);
            on_move(point, self.to_move);
            self.play(point);
            passes = if point == PASS { passes + 1 } else { 0 };
            if passes == 2 {
                break;
            }
        }
    }

    /// Returns the owner of a point at the end of a playout: 1 for Black's stones and eyes, and -1 for White's.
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
    fn choose(&self, rollout_policy: &RolloutPolicy, random: &mut Random) -> Point {
        let (position, color, count) = (&self.position, self.to_move, self.empty.len());
        if count == 0 {
            return PASS;
        } else if let Some(vital_point) = self.nakade {
            // A kill by nakade takes several such moves in a row, so a draw would miss one in most playouts.
            return vital_point;
        }
        let (mut candidates, mut total) = (SmallVec::<[(Point, f32); 32]>::new(), 0.0);
        let mut add_candidate = |point: Point, reasons: u32, sample_weight: f32| {
            let allowed = f32::from(!position.is_eye(point, color));
            let strength = allowed * sample_weight * rollout_policy.strength(position, point, color, reasons);
            candidates.push((point, strength));
            total += strength;
        };
        Replies::find(position, color, self.recent)
            .0
            .iter()
            .for_each(|&(point, reasons)| add_candidate(point, reasons, 1.0));
        let draws = random.word();
        for draw in 0..GLOBAL_SAMPLES {
            add_candidate(
                self.empty[((draws >> (16 * draw) & 0xFFFF) as usize * count) >> 16],
                0,
                count as f32 / GLOBAL_SAMPLES as f32,
            );
        }
        while total > 0.0 {
            let mut remaining = total * random.unit() as f32;
            let mut passed = |strength: f32| {
                remaining -= strength;
                remaining < 0.0
            };
            let Some(chosen) = candidates.iter_mut().find(|candidate| passed(candidate.1)) else { break };
            if is_sensible(position, chosen.0, color) {
                return chosen.0;
            }
            chosen.1 = 0.0;
            total = candidates.iter().map(|candidate| candidate.1).sum();
        }
        let (before, after) = self.empty.split_at(random.below(count));
        after.iter().chain(before).copied().find(|&point| is_sensible(position, point, color)).unwrap_or(PASS)
    }
}

/// Returns each point's mean owner over `count` playouts, from -1 for White to 1 for Black.
pub fn ownership(start: &Playout, rollout_policy: &RolloutPolicy, count: usize) -> Vec<f32> {
    // The Zobrist hash of the position is the seed, so that an estimate is always the same.
    let mut random = Random::stream(start.position.hash(), start.to_move as u64);
    let (mut sums, mut playout) = (vec![0; start.position.grid.len()], start.clone());
    for _ in 0..count {
        playout.clone_from(start);
        playout.finish(rollout_policy, &mut random, |_, _| {});
        start.position.grid.points_with_rim().zip(&mut sums).for_each(|(point, sum)| *sum += playout.owner(point));
    }
    sums.into_iter().map(|sum| sum as f32 / count.max(1) as f32).collect()
}
