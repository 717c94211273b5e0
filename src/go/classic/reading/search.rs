//! Alpha-beta over the moves of one fight. The attacker maximises.

use super::grades::graded;
use super::moves::{Candidate, Candidates, Fight, depth_needed};
use super::table::Table;
use crate::board::Color;
use crate::go::rules::{PASS, Point, Position, scramble};

// A value above 0 is the number of ko threats that the defender needs. From 0 down the attacker needs one, two,
// and so on. A side that needs five has lost.
pub const SAFE: i8 = -4;
pub const CAPTURED: i8 = 5;

/// The rank that a defence needs, by the free moves that the defender has had. Late in a line only the
/// best are tried, as people do.
const LEAST_RANK: [i16; 4] = [i16::MIN, 10, 20, 42];
/// Longer than a ladder across the largest board.
const MAX_PLY: usize = 400;

/// The parts of the search that a benchmark turns off.
#[derive(Clone, Copy, Debug)]
pub struct Method {
    /// Try moves in the order of their grades, and not in that of the board.
    pub graded: bool,
    /// Try first the moves that have refuted others.
    pub killers: bool,
    /// Remember the bounds and best moves of positions.
    pub table: bool,
    /// Close in by null windows, and not with one wide window.
    pub mtdf: bool,
}

impl Method {
    /// All of them.
    pub const FULL: Method = Method { graded: true, killers: true, table: true, mtdf: true };
}

/// The node limit was reached.
pub struct Exhausted;

#[derive(Clone, Copy)]
pub struct Node {
    pub ply: usize,
    pub mover: Color,
    pub depth: u8,
    pub last: Option<Point>,
    /// The defender's moves so far that were not forced, as an index into [`LEAST_RANK`].
    pub stage: usize,
}

pub struct Search {
    pub method: Method,
    pub nodes: u64,
    pub node_limit: u64,
    /// The position at each ply.
    stack: Vec<Position>,
    table: Table,
    /// Sets each search's entries apart, so that no answer depends on earlier questions.
    serial: u64,
    killers: Vec<Option<Point>>,
    history: Vec<[u16; 2]>,
    target: Point,
    defender: Color,
}

impl Search {
    pub fn new(table_bits: u32) -> Search {
        let (stack, killers, history) = Default::default();
        let (method, table) = (Method::FULL, Table::new(table_bits));
        Search {
            method,
            nodes: 0,
            node_limit: 0,
            stack,
            table,
            serial: 0,
            killers,
            history,
            target: PASS,
            defender: Color::Black,
        }
    }

    pub fn begin(&mut self, position: &Position, target: Point, defender: Color, node_limit: u64) {
        match self.stack.first_mut() {
            Some(root) => root.clone_from(position),
            None => self.stack.push(position.clone()),
        }
        (self.target, self.defender, self.nodes, self.node_limit) = (target, defender, 0, node_limit);
        // The low bits choose the slot, and must not vary with the searches before.
        self.serial = self.serial.wrapping_add(1 << 24);
        self.killers.clear();
        self.history.clear();
        self.history.resize(position.grid.len(), [0; 2]);
    }

    /// The moves of a node, best first. `Err` is a value that needs no search.
    pub fn moves(&self, node: Node) -> Result<Candidates, i8> {
        let position = &self.stack[node.ply];
        let liberties = graded::<4>(position, self.target);
        let fight = Fight { position, target: self.target, defender: self.defender, liberties: &liberties };
        let mut moves = if node.mover != self.defender {
            fight.attacks(node.depth, node.last)
        } else if node.ply > 0
            && liberties.iter().any(|liberty| {
                depth_needed(liberty.extended) > node.depth && position.ko_ban(node.mover) != Some(liberty.point)
            })
        {
            return Err(SAFE);
        } else {
            fight.defences(LEAST_RANK[node.stage])
        };
        moves.sort_unstable_by_key(|candidate| (if self.method.graded { -candidate.rank } else { 0 }, candidate.point));
        Ok(moves)
    }

    fn value(&mut self, node: Node, (mut alpha, mut beta): (i8, i8)) -> Result<i8, Exhausted> {
        let position = &self.stack[node.ply];
        let liberties = position.liberty_count(self.target);
        if depth_needed(liberties) > node.depth || node.ply >= MAX_PLY {
            return Ok(SAFE);
        }
        let attacks = node.mover != self.defender;
        if attacks && liberties == 1 && position.stone_count(self.target) > 1 {
            return Ok(CAPTURED);
        }
        let key = self.key(node);
        let entry = self.table.get(key);
        let (lower, upper) = entry.bounds(node.depth);
        if lower >= beta || lower == upper {
            return Ok(lower);
        } else if upper <= alpha {
            return Ok(upper);
        }
        let mut moves = match self.moves(node) {
            Ok(moves) => moves,
            Err(value) => return Ok(value),
        };
        self.promote(node, &mut moves, entry.best);
        // In a seki the one defence is not to move. An attacker waits only to take a ko back.
        let pass = (!attacks || self.stack[node.ply].ko_ban(node.mover).is_some()).then_some(Candidate::PASS);
        let (window, mut best) = ((alpha, beta), (if attacks { SAFE } else { CAPTURED }, None));
        for candidate in moves.iter().copied().chain(pass) {
            let Some(value) = self.try_move(node, candidate, (alpha, beta))? else { continue };
            if if attacks { value > best.0 } else { value < best.0 } {
                best.0 = value;
                if value > alpha && attacks || value < beta && !attacks {
                    best.1 = Some(candidate.point);
                }
            }
            (alpha, beta) = if attacks { (alpha.max(value), beta) } else { (alpha, beta.min(value)) };
            if alpha >= beta {
                self.reward(node, candidate.point);
                break;
            }
        }
        if self.method.table {
            self.table.put(key, node.depth, best.0, window, best.1);
        }
        Ok(best.0)
    }

    fn key(&self, node: Node) -> u64 {
        let position = &self.stack[node.ply];
        // The last move matters only where it gives the attacker a cheap answer.
        let in_atari = |point: Point| position.liberty_count(point) == 1;
        let forcing = node.last.filter(|&last| {
            node.mover != self.defender && (in_atari(last) || position.grid.beside(last).into_iter().any(in_atari))
        });
        let [ko, forcing] = [position.ko_ban(node.mover), forcing].map(|point| point.map_or(0, Point::index));
        let state = [1, node.stage, ko, forcing, node.mover as usize];
        position.hash() ^ scramble(state.iter().fold(0, |packed, field| packed << 12 | field)) ^ self.serial
    }

    fn promote(&self, node: Node, moves: &mut Candidates, best: Option<Point>) {
        let killer = self.killers.get(node.ply).copied().flatten();
        for candidate in moves.iter_mut() {
            let history = self.history[candidate.point][node.mover as usize];
            let learnt = 4 * (history + 1).ilog2() as i16 + if Some(candidate.point) == killer { 15 } else { 0 };
            candidate.rank = if self.method.graded { candidate.rank } else { 0 }
                + if self.method.killers { learnt } else { 0 }
                + if Some(candidate.point) == best { 1000 } else { 0 };
        }
        moves.sort_by_key(|candidate| -candidate.rank);
    }

    fn reward(&mut self, node: Node, point: Point) {
        self.killers.resize(self.killers.len().max(node.ply + 1), None);
        self.killers[node.ply] = point.placed();
        if point == PASS {
            return;
        }
        let history = &mut self.history[point][node.mover as usize];
        *history = (*history + 1 + u16::from(node.depth)).min(4096);
    }

    /// The value of a move, or `None` if it may not be played.
    pub fn try_move(
        &mut self,
        node: Node,
        candidate: Candidate,
        (alpha, beta): (i8, i8),
    ) -> Result<Option<i8>, Exhausted> {
        let (point, attacks) = (candidate.point, node.mover != self.defender);
        let position = &self.stack[node.ply];
        let needs_threat = position.ko_ban(node.mover) == Some(point);
        // A threat spent leaves one less, and a side that needs threats gains nothing from the other's lack of them.
        let (window, bound) = match (needs_threat, attacks) {
            (false, _) => ((alpha, beta), None),
            (true, true) => ((alpha + 1, (beta + 1).min(1)), Some(0)),
            (true, false) => (((alpha - 1).max(0), beta - 1), Some(1)),
        };
        if window.0 >= window.1 {
            return Ok(bound);
        }
        self.nodes += 1;
        if self.nodes > self.node_limit {
            return Err(Exhausted);
        }
        let stage = (node.stage + usize::from(!attacks && point != PASS && position.liberty_count(self.target) > 1))
            .min(LEAST_RANK.len() - 1);
        let lone_target = position.stone_count(self.target) == 1;
        if self.stack.len() == node.ply + 1 {
            self.stack.push(position.clone());
        }
        let (done, to_come) = self.stack.split_at_mut(node.ply + 1);
        let after = &mut to_come[0];
        after.clone_from(&done[node.ply]);
        after.play(point, node.mover);
        let mover = node.mover.opposite();
        let next = Node {
            ply: node.ply + 1,
            mover,
            depth: node.depth - if attacks { candidate.cost } else { 0 },
            last: point.placed(),
            stage,
        };
        let value = if after.at(self.target) == self.defender {
            self.value(next, window)?
        } else if after.ko_ban(mover) == Some(self.target) {
            let retake = Candidate { point: self.target, ..Candidate::PASS };
            self.try_move(next, retake, window)?.unwrap_or(CAPTURED)
        } else if lone_target && after.liberty_count(point) == 1 && after.liberties_after::<2>(self.target, mover) > 1 {
            // The stone was bait for a snapback.
            SAFE
        } else {
            CAPTURED
        };
        Ok(Some(match (needs_threat, attacks) {
            (false, _) => value,
            (true, true) => (value.min(1) - 1).max(SAFE),
            (true, false) => (value.max(0) + 1).min(CAPTURED),
        }))
    }
}

/// Whether a stone on the empty `point` would take one stone and be in atari itself.
pub fn is_ko(position: &Position, point: Point, color: Color) -> bool {
    position.grid.beside(point).iter().all(|&other| !position.is_empty(other) && position.at(other) != color)
        && position.stones_beside(point, color.opposite(), Some(1)) == 1
}
