//! The moves worth trying for and against a string, found and ranked from its graded liberties.

use arrayvec::ArrayVec;
use smallvec::SmallVec;

use super::grades::{ESCAPE, Liberty};
use crate::board::Color;
use crate::go::rules::{PASS, Point, Position, SmallSet};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    pub point: Point,
    pub rank: i16,
    /// The depth that an attacker's move uses up.
    pub cost: u8,
}

impl Candidate {
    pub const PASS: Candidate = Candidate { point: PASS, rank: 0, cost: 0 };
}

pub type Candidates = SmallVec<[Candidate; 32]>;

/// The depth that a move uses up, by the liberties that it leaves. Ataris are free, so ladders need no depth.
const COST: [u8; ESCAPE] = [0, 0, 2, 3, 4];

/// The least depth at which a string with this many liberties can be taken.
#[inline]
pub fn depth_needed(liberties: usize) -> u8 {
    [0, 0, 0, COST[2], COST[2] + COST[3], u8::MAX][liberties.min(ESCAPE)]
}

/// A string under attack.
pub struct Fight<'a> {
    pub position: &'a Position,
    pub target: Point,
    pub defender: Color,
    pub liberties: &'a [Liberty],
}

struct Gathered<'a> {
    position: &'a Position,
    target: Point,
    mover: Color,
    moves: Candidates,
}

impl Gathered<'_> {
    /// Reasons for one point add up, the lesser at a discount.
    fn add(&mut self, point: Point, rank: i16, cost: u8) {
        match self.moves.iter_mut().find(|known| known.point == point) {
            Some(known) => {
                known.rank = known.rank.max(rank) + known.rank.min(rank).max(0) / 4;
                known.cost = known.cost.min(cost);
            }
            None => self.moves.push(Candidate { point, rank, cost }),
        }
    }

    fn add_liberties(&mut self, string: Point, rank: i16, cost: u8) {
        self.position.liberties::<4>(string).iter().for_each(|&point| self.add(point, rank, cost));
    }

    fn add_beside(&mut self, point: Point, rank: i16, cost: u8) {
        let position = self.position;
        position
            .grid
            .beside(point)
            .into_iter()
            .filter(|&other| position.is_empty(other))
            .for_each(|other| self.add(other, rank, cost));
    }

    /// The moves that give a string of the mover's more liberties: extending, and attacking its neighbours.
    fn add_help(&mut self, string: Point, rank: i16, cost: u8) {
        let liberties = self.position.liberty_count(string);
        self.add_liberties(string, rank, cost);
        for &enemy in self.position.weak_neighbours(string, liberties.min(2)).iter() {
            let captures = self.position.liberty_count(enemy) == 1;
            self.add_liberties(enemy, if captures { rank + 10 } else { rank - 8 }, cost);
        }
    }

    /// The moves that make it safe to play on `point`.
    fn add_approaches(&mut self, point: Point, rank: i16, cost: u8) {
        self.add_beside(point, rank, cost);
        for other in self.position.grid.beside(point) {
            match self.position.liberty_count(other) {
                1 | 2 if self.position.at(other) == self.mover => self.add_help(other, rank, cost),
                2 if self.position.string(other) != self.target => self.add_liberties(other, rank - 4, cost),
                _ => {}
            }
        }
    }

    /// Ranks the moves by their own safety too, and drops suicides and those past either limit.
    fn finish(self, depth: u8, least_rank: i16) -> Candidates {
        let (position, mut kept) = (self.position, Candidates::new());
        for &(mut candidate) in self.moves.iter().filter(|candidate| candidate.cost <= depth) {
            let point = candidate.point;
            let liberties = position.liberties_after::<4>(point, self.mover);
            let captures = position.captures(point, self.mover);
            if liberties == 0 || liberties == 1 && !captures && position.stones_beside(point, self.mover, None) > 5 {
                continue;
            }
            candidate.rank += if captures { 8 } else { [0, -35, -4, 2, 4][liberties] };
            // Every cycle has a capture, so this keeps the search finite.
            candidate.cost = candidate.cost.max(u8::from(captures));
            // A throw-in is tried late, but it is tried.
            if candidate.cost <= depth && candidate.rank + 25 * i16::from(liberties == 1) >= least_rank {
                kept.push(candidate);
            }
        }
        kept
    }
}

impl Fight<'_> {
    fn gather(&self, mover: Color) -> Gathered<'_> {
        Gathered { position: self.position, target: self.position.string(self.target), mover, moves: Candidates::new() }
    }

    /// The strings of `color` that share a liberty with the target and have at most `liberties`.
    fn bystanders(&self, color: Color, liberties: usize) -> ArrayVec<Point, { 4 * (ESCAPE - 1) }> {
        let (position, mut found) = (self.position, ArrayVec::new());
        for other in self.liberties.iter().flat_map(|liberty| position.grid.beside(liberty.point)) {
            if let Some(string) = position.string_at(other)
                && position.at(other) == color
                && string != position.string(self.target)
                && position.liberty_count(string) <= liberties
            {
                found.push_new(string);
            }
        }
        found
    }

    /// Whether the target is one stone whose captor would be in atari.
    fn hangs_on_ko(&self) -> bool {
        let (position, attacker) = (self.position, self.defender.opposite());
        let is_enclosed = |liberty: &Liberty| {
            position
                .grid
                .beside(liberty.point)
                .iter()
                .all(|&other| !position.is_empty(other) && position.at(other) != attacker)
        };
        position.stone_count(self.target) == 1 && matches!(self.liberties, [only] if is_enclosed(only))
    }

    /// `last` is the defender's move before.
    pub fn attacks(&self, depth: u8, last: Option<Point>) -> Candidates {
        let (position, count, attacker) = (self.position, self.liberties.len(), self.defender.opposite());
        let mut moves = self.gather(attacker);
        let fill_cost = COST[count - 1];
        for (index, liberty) in self.liberties.iter().enumerate() {
            // Without depth to spare, an atari from which the string runs free is not worth playing out.
            let runs_free = count == 2 && depth_needed(self.liberties[1 - index].extended.saturating_sub(1)) > depth;
            if runs_free && !position.captures(liberty.point, attacker) {
                continue;
            }
            moves.add(
                liberty.point,
                30 + 5 * liberty.extended as i16,
                fill_cost + u8::from(liberty.filler == 1 && count > 2),
            );
        }
        // Answering a forcing move is cheap, or the defender could push any loss past the horizon.
        if let Some(last) = last {
            for other in position.grid.beside(last) {
                if position.at(other) == attacker && position.liberty_count(other) == 1 {
                    moves.add_help(other, 45, 0);
                }
            }
            if position.liberty_count(last) == 1 {
                moves.add(position.last_liberty(last), 40, 1);
            }
        }
        // A move that takes no liberty must leave depth for all of them.
        let Some(spare) = depth.checked_sub(depth_needed(count)).filter(|&spare| spare >= COST[2]) else {
            return moves.finish(depth, i16::MIN);
        };
        let quiet = COST[count.max(2)];
        for &string in position.weak_neighbours(self.target, count.clamp(2, 3)).iter() {
            let liberties = position.liberty_count(string);
            moves.add_help(string, [0, 62, 28, 12][liberties], [0, COST[2], quiet, quiet + 1][liberties]);
        }
        for &string in self.bystanders(self.defender, if count <= 2 { 3 } else { 2 }).iter() {
            let liberties = position.liberty_count(string);
            moves.add_liberties(string, [0, 45, 26, 10][liberties], if liberties == 3 { quiet + 2 } else { COST[2] });
        }
        for liberty in self.liberties {
            if liberty.filler <= 1 {
                moves.add_approaches(liberty.point, 26, quiet);
            } else if count <= 3 {
                moves.add_beside(liberty.point, 8 + 3 * liberty.extended as i16, quiet + u8::from(count == 3));
                if liberty.filler == 2 {
                    moves.add_approaches(liberty.point, 10, quiet + 1);
                }
            }
            if count == 2 && spare > quiet + 1 {
                let corners =
                    position.grid.diagonal(liberty.point).into_iter().filter(|&point| position.is_empty(point));
                corners.for_each(|point| moves.add(point, 4, quiet + 2));
            }
        }
        for &string in self.bystanders(attacker, 1).iter() {
            moves.add_help(string, 30, quiet);
        }
        moves.finish(depth, i16::MIN)
    }

    pub fn defences(&self, least_rank: i16) -> Candidates {
        let (position, count) = (self.position, self.liberties.len());
        let mut moves = self.gather(self.defender);
        for liberty in self.liberties {
            moves.add(liberty.point, 34 + 9 * (liberty.extended as i16 - count as i16) + 2 * liberty.filler as i16, 0);
        }
        for &string in position.weak_neighbours(self.target, if count == 1 { 1 } else { (count + 1).min(4) }).iter() {
            let liberties = position.liberty_count(string);
            let size = position.stone_count(string).min(4) as i16;
            moves.add_liberties(string, [0, 60, 36, 22, 12][liberties] + 2 * size, 0);
            if count == 1 || liberties > count.min(3) {
                continue;
            }
            for &point in position.liberties::<3>(string).iter() {
                if position.liberties_after::<2>(point, self.defender) < 2 {
                    moves.add_approaches(point, 18, 0);
                } else if liberties == 2 && count > 2 {
                    moves.add_beside(point, 6, 0);
                }
            }
            for &friend in position.weak_neighbours(string, liberties.min(2)).iter() {
                if friend != position.string(self.target) {
                    moves.add_help(friend, if position.liberty_count(friend) == 1 { 24 } else { 10 }, 0);
                }
            }
        }
        // A stone in a ko outlives an atari.
        if count > 1 || self.hangs_on_ko() {
            self.liberties.iter().for_each(|liberty| moves.add_beside(liberty.point, 20, 0));
            for &string in self.bystanders(self.defender, 3).iter() {
                moves.add_help(string, [0, 30, 18, 8][position.liberty_count(string)], 0);
            }
            for &string in self.bystanders(self.defender.opposite(), 2).iter() {
                moves.add_liberties(string, if position.liberty_count(string) == 1 { 40 } else { 18 }, 0);
            }
        }
        moves.finish(u8::MAX, if count == 1 { i16::MIN } else { least_rank })
    }
}
