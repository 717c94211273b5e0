//! Generates and ranks the moves that attack or defend a string. The ranks are in `tuning.rs`.

use arrayvec::ArrayVec;
use smallvec::SmallVec;

use super::grades::{ESCAPE, Liberty};
use super::tuning::{COST, attack, common, defence};
use crate::board::Color;
use crate::go::rules::{PASS, Point, Position, SmallSet};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Candidate {
    pub point: Point,
    /// The move's priority. Higher ranks are tried first.
    pub rank: i16,
    /// The depth that an attacker's move uses up, or that a defender's gives back.
    pub cost: u8,
}

impl Candidate {
    pub const PASS: Candidate = Candidate { point: PASS, rank: 0, cost: 0 };
}

pub type Candidates = SmallVec<[Candidate; 32]>;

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

/// Collects the candidate moves of one side.
struct MoveList<'a> {
    position: &'a Position,
    target: Point,
    mover: Color,
    moves: Candidates,
}

impl MoveList<'_> {
    /// Adds a candidate. If the point is one already, the two ranks add up, the lower at a discount.
    fn add(&mut self, point: Point, rank: i16, cost: u8) {
        match self.moves.iter_mut().find(|known| known.point == point) {
            Some(known) => {
                known.rank = known.rank.max(rank) + known.rank.min(rank).max(0) / common::SECOND_REASON_DIVISOR;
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

    /// Adds the moves that give one of the mover's strings more liberties: extending, and attacking its neighbours.
    fn add_help(&mut self, string: Point, rank: i16, cost: u8) {
        let liberties = self.position.liberty_count(string);
        self.add_liberties(string, rank, cost);
        for &enemy in self.position.weak_neighbours(string, liberties.min(2)).iter() {
            let captures = self.position.liberty_count(enemy) == 1;
            self.add_liberties(
                enemy,
                rank + if captures { common::HELP_BY_CAPTURE } else { common::HELP_BY_ATARI },
                cost,
            );
        }
    }

    /// Adds the approach moves that would make it safe to play on `point`.
    fn add_approaches(&mut self, point: Point, rank: i16, cost: u8) {
        self.add_beside(point, rank, cost);
        for other in self.position.grid.beside(point) {
            match self.position.liberty_count(other) {
                1 | 2 if self.position.at(other) == self.mover => self.add_help(other, rank, cost),
                2 if self.position.string(other) != self.target => {
                    self.add_liberties(other, rank + common::APPROACH_BY_ATARI, cost)
                }
                _ => {}
            }
        }
    }

    fn add_local(&mut self, points: impl IntoIterator<Item = Point>, cost: u8) {
        points.into_iter().zip(0..).for_each(|(point, index)| self.add(point, common::LOCAL - index, cost));
    }

    /// Adjusts each rank for the move's own safety. Drops suicides, moves that cost more than `depth`, and those below
    /// `min_rank`.
    fn finish(self, depth: u8, min_rank: i16) -> Candidates {
        let (position, mut kept) = (self.position, Candidates::new());
        for &(mut candidate) in self.moves.iter().filter(|candidate| candidate.cost <= depth) {
            let point = candidate.point;
            let liberties = position.liberties_after::<4>(point, self.mover);
            let captures = position.captures(point, self.mover);
            if liberties == 0
                || liberties == 1
                    && !captures
                    && position.stones_beside(point, self.mover, None) > common::MAX_SACRIFICE
            {
                continue;
            }
            candidate.rank += if captures { common::CAPTURE_BONUS } else { common::OWN_LIBERTIES[liberties] };
            // A capture always costs depth. Every cycle has one, so this keeps the search finite.
            candidate.cost = candidate.cost.max(u8::from(captures));
            if candidate.cost <= depth
                && candidate.rank + common::THROW_IN_ALLOWANCE * i16::from(liberties == 1) >= min_rank
            {
                kept.push(candidate);
            }
        }
        kept
    }
}

impl Fight<'_> {
    fn move_list(&self, mover: Color) -> MoveList<'_> {
        MoveList { position: self.position, target: self.position.string(self.target), mover, moves: Candidates::new() }
    }

    /// The strings of `color` that share a liberty with the target and have at most `liberties`.
    fn strings_sharing_a_liberty(&self, color: Color, liberties: usize) -> ArrayVec<Point, { 4 * (ESCAPE - 1) }> {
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
    fn is_ko_stone(&self) -> bool {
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

    /// Returns the attacker's moves that cost at most `depth`. `last` is the defender's previous move. With
    /// `local_extra_cost`, every local move is among them.
    pub fn attacks(&self, depth: u8, last: Option<Point>, local_extra_cost: Option<u8>) -> Candidates {
        let (position, count, attacker) = (self.position, self.liberties.len(), self.defender.opposite());
        let mut moves = self.move_list(attacker);
        let fill_cost = COST[count - 1];
        for (index, liberty) in self.liberties.iter().enumerate() {
            // An atari is skipped if the string then runs to more liberties than the remaining depth can take away.
            let runs_free =
                count == 2 && depth_needed(self.liberties[1 - index].extended_liberties.saturating_sub(1)) > depth;
            if runs_free && !position.captures(liberty.point, attacker) {
                continue;
            }
            moves.add(
                liberty.point,
                attack::FILL_LIBERTY + attack::FILL_PER_EXTENDED_LIBERTY * liberty.extended_liberties as i16,
                fill_cost + u8::from(liberty.filler_liberties == 1 && count > 2),
            );
        }
        // Answering a forcing move is cheap, or the defender could push any loss past the horizon.
        if let Some(last) = last {
            for other in position.grid.beside(last) {
                if position.at(other) == attacker && position.liberty_count(other) == 1 {
                    moves.add_help(other, attack::ANSWER_ATARI, 0);
                }
            }
            if position.liberty_count(last) == 1 {
                moves.add(position.last_liberty(last), attack::CAPTURE_LAST_MOVE, 1);
            }
        }
        // A quiet move, which takes no liberty, is tried only if it leaves enough depth to take them all.
        let Some(spare_depth) = depth.checked_sub(depth_needed(count)).filter(|&spare_depth| spare_depth >= COST[2])
        else {
            return moves.finish(depth, i16::MIN);
        };
        let quiet_cost = COST[count.max(2)];
        for &string in position.weak_neighbours(self.target, count.clamp(2, 3)).iter() {
            let liberties = position.liberty_count(string);
            moves.add_help(
                string,
                attack::HELP_NEIGHBOUR[liberties],
                [0, COST[2], quiet_cost, quiet_cost + 1][liberties],
            );
        }
        for &string in self.strings_sharing_a_liberty(self.defender, if count <= 2 { 3 } else { 2 }).iter() {
            let liberties = position.liberty_count(string);
            moves.add_liberties(
                string,
                attack::ATTACK_CONNECTION[liberties],
                if liberties == 3 { quiet_cost + 2 } else { COST[2] },
            );
        }
        for liberty in self.liberties {
            if liberty.filler_liberties <= 1 {
                moves.add_approaches(liberty.point, attack::APPROACH, quiet_cost);
            } else if count <= 3 {
                moves.add_beside(
                    liberty.point,
                    attack::NET + attack::NET_PER_EXTENDED_LIBERTY * liberty.extended_liberties as i16,
                    quiet_cost + u8::from(count == 3),
                );
                if liberty.filler_liberties == 2 {
                    moves.add_approaches(liberty.point, attack::APPROACH_TWO_LIBERTIES, quiet_cost + 1);
                }
            }
            if count == 2 && spare_depth > quiet_cost + 1 {
                let corners =
                    position.grid.diagonal(liberty.point).into_iter().filter(|&point| position.is_empty(point));
                corners.for_each(|point| moves.add(point, attack::LOOSE_NET, quiet_cost + 2));
            }
        }
        for &string in self.strings_sharing_a_liberty(attacker, 1).iter() {
            moves.add_help(string, attack::SAVE_NEARBY_STRING, quiet_cost);
        }
        if let Some(cost) = local_extra_cost.map(|extra| quiet_cost + extra).filter(|&cost| cost <= spare_depth + 1) {
            moves.add_local(self.local_points(), cost);
        }
        moves.finish(depth, i16::MIN)
    }

    /// Returns the defender's moves that rank at least `min_rank`, or all of them if the string is in atari. With
    /// `local`, every other local move follows them.
    pub fn defences(&self, min_rank: i16, local: bool) -> Candidates {
        let (position, count) = (self.position, self.liberties.len());
        let mut moves = self.move_list(self.defender);
        for liberty in self.liberties {
            let rank = defence::EXTEND
                + defence::EXTEND_PER_LIBERTY_GAINED * (liberty.extended_liberties as i16 - count as i16)
                + defence::EXTEND_PER_ATTACKER_LIBERTY * liberty.filler_liberties as i16;
            moves.add(liberty.point, rank, 0);
        }
        for &string in position.weak_neighbours(self.target, if count == 1 { 1 } else { (count + 1).min(4) }).iter() {
            let liberties = position.liberty_count(string);
            let size = position.stone_count(string).min(defence::MAX_COUNTED_STONES) as i16;
            moves.add_liberties(string, defence::COUNTERATTACK[liberties] + defence::COUNTERATTACK_PER_STONE * size, 0);
            if count == 1 || liberties > count.min(3) {
                continue;
            }
            for &point in position.liberties::<3>(string).iter() {
                if position.liberties_after::<2>(point, self.defender) < 2 {
                    moves.add_approaches(point, defence::COUNTERATTACK_APPROACH, 0);
                } else if liberties == 2 && count > 2 {
                    moves.add_beside(point, defence::COUNTERATTACK_NET, 0);
                }
            }
            for &friend in position.weak_neighbours(string, liberties.min(2)).iter() {
                if friend != position.string(self.target) {
                    let in_atari = position.liberty_count(friend) == 1;
                    let rank = if in_atari { defence::SAVE_RACING_STRING } else { defence::HELP_RACING_STRING };
                    moves.add_help(friend, rank, 0);
                }
            }
        }
        // A string in atari has no time for these moves, unless it is a stone in a ko.
        if count > 1 || self.is_ko_stone() {
            self.liberties.iter().for_each(|liberty| moves.add_beside(liberty.point, defence::JUMP, 0));
            for &string in self.strings_sharing_a_liberty(self.defender, 3).iter() {
                moves.add_help(string, defence::HELP_CONNECTION[position.liberty_count(string)], 0);
            }
            for &string in self.strings_sharing_a_liberty(self.defender.opposite(), 2).iter() {
                let in_atari = position.liberty_count(string) == 1;
                let rank = if in_atari { defence::CAPTURE_NEARBY_STRING } else { defence::ATARI_NEARBY_STRING };
                moves.add_liberties(string, rank, 0);
            }
            if local {
                moves.add_local(self.local_points(), 0);
            }
        }
        moves.finish(u8::MAX, if count == 1 || local { i16::MIN } else { min_rank })
    }
}
