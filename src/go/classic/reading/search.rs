//! Alpha-beta search for the capture of one string. The attacker is the maximizing side.

use super::grades::graded;
use super::moves::{Candidate, Candidates, Fight, depth_needed};
use super::transposition::TranspositionTable;
use super::tuning::{Breadth, attack, defence, ordering};
use crate::board::Color;
use crate::go::rules::{PASS, Point, Position, scramble};

// Values run from `SAFE` to `CAPTURED`, and those in between are kos. A value of 1, 2, ... means that the defender
// needs that many ko threats. A value of 0, -1, ... means that the attacker needs one, two, ... A side that needs five
// has lost.
pub const SAFE: i8 = -4;
pub const CAPTURED: i8 = 5;

/// The most moves in a variation, which is more than a ladder across the largest board takes.
const MAX_PLY: usize = 400;

/// The parts of the search that a benchmark turns off.
#[derive(Clone, Copy, Debug)]
pub struct Method {
    /// Try moves in the order of their grades, and not in that of the board.
    pub graded: bool,
    /// Order moves by the killer and history heuristics.
    pub killers: bool,
    /// Use the transposition table.
    pub table: bool,
    /// Use MTD(f)'s null windows, and not one wide window.
    pub mtdf: bool,
}

impl Method {
    /// The search with every part turned on.
    pub const FULL: Method = Method { graded: true, killers: true, table: true, mtdf: true };
}

/// The node limit was reached.
pub struct NodeLimitReached;

#[derive(Clone, Copy)]
pub struct Node {
    pub ply: usize,
    pub mover: Color,
    pub depth: u8,
    pub last: Option<Point>,
    /// The number of unforced moves that the defender has made, capped to be an index into [`defence::MIN_RANK`].
    pub unforced_moves: usize,
}

pub struct Search {
    pub method: Method,
    pub nodes: u64,
    pub node_limit: u64,
    breadth: Breadth,
    /// The position at each ply.
    stack: Vec<Position>,
    table: TranspositionTable,
    /// This is mixed into the keys and changes with each search, so that no answer depends on earlier ones.
    search_id: u64,
    killers: Vec<Option<Point>>,
    history: Vec<[u16; 2]>,
    target: Point,
    defender: Color,
}

impl Search {
    pub fn new(table_bits: u32) -> Search {
        let (stack, killers, history) = Default::default();
        let (method, table) = (Method::FULL, TranspositionTable::new(table_bits));
        Search {
            method,
            nodes: 0,
            node_limit: 0,
            breadth: Breadth::NARROW,
            stack,
            table,
            search_id: 0,
            killers,
            history,
            target: PASS,
            defender: Color::Black,
        }
    }

    pub fn begin(&mut self, position: &Position, target: Point, defender: Color, node_limit: u64, breadth: Breadth) {
        match self.stack.first_mut() {
            Some(root) => root.clone_from(position),
            None => self.stack.push(position.clone()),
        }
        (self.target, self.defender, self.nodes, self.node_limit) = (target, defender, 0, node_limit);
        self.breadth = breadth;
        // The low bits of a key choose its slot, and must not depend on earlier searches.
        self.search_id = self.search_id.wrapping_add(1 << 24);
        self.killers.clear();
        self.history.clear();
        self.history.resize(position.grid.len(), [0; 2]);
    }

    /// Returns the moves of a node, best first, or as `Err` the node's value if it needs no search.
    pub fn moves(&self, node: Node) -> Result<Candidates, i8> {
        let position = &self.stack[node.ply];
        let liberties = graded::<4>(position, self.target);
        let fight = Fight { position, target: self.target, defender: self.defender, liberties: &liberties };
        let mut moves = if node.mover != self.defender {
            let extra_cost = attack::LOCAL_EXTRA_COST[usize::from(node.ply > 0)];
            fight.attacks(node.depth, node.last, (node.ply < self.breadth.local_attack_plies).then_some(extra_cost))
        } else if node.ply > 0
            && liberties.iter().any(|liberty| {
                depth_needed(liberty.extended_liberties) > node.depth
                    && position.ko_ban(node.mover) != Some(liberty.point)
            })
        {
            return Err(SAFE);
        } else {
            self.defences(&fight, node.unforced_moves)
        };
        moves.sort_unstable_by_key(|candidate| (if self.method.graded { -candidate.rank } else { 0 }, candidate.point));
        Ok(moves)
    }

    fn defences(&self, fight: &Fight, unforced_moves: usize) -> Candidates {
        let Breadth { local_defences, min_rank, refund, .. } = self.breadth;
        let mut moves = fight.defences(min_rank[unforced_moves], unforced_moves < local_defences);
        // Only a move that is counted gives depth back, which keeps the search finite.
        let is_counted = fight.liberties.len() > 1 && unforced_moves + 1 < min_rank.len();
        let likely_rank = defence::MIN_RANK[unforced_moves].max(0);
        for candidate in &mut moves {
            candidate.cost = if is_counted && candidate.rank < likely_rank { refund } else { 0 };
        }
        moves
    }

    fn value(&mut self, node: Node, (mut alpha, mut beta): (i8, i8)) -> Result<i8, NodeLimitReached> {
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
        self.order_moves(node, &mut moves, entry.best);
        // In a seki the only defence is to pass. An attacker passes only while it waits to retake a ko.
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
                self.record_cutoff(node, candidate.point);
                break;
            }
        }
        if self.method.table {
            self.table.put(key, node.depth, best.0, window, best.1);
        }
        Ok(best.0)
    }

    /// Returns the node's key: the Zobrist hash of the stones, mixed with all else that its value depends on.
    fn key(&self, node: Node) -> u64 {
        let position = &self.stack[node.ply];
        // The last move matters only where it gives the attacker a cheap answer.
        let in_atari = |point: Point| position.liberty_count(point) == 1;
        let forcing = node.last.filter(|&last| {
            node.mover != self.defender && (in_atari(last) || position.grid.beside(last).into_iter().any(in_atari))
        });
        let [ko, forcing] = [position.ko_ban(node.mover), forcing].map(|point| point.map_or(0, Point::index));
        let state = [1, node.unforced_moves, ko, forcing, node.mover as usize];
        position.hash() ^ scramble(state.iter().fold(0, |packed, field| packed << 12 | field)) ^ self.search_id
    }

    /// Reorders the moves by the transposition table's best move and the killer and history heuristics.
    fn order_moves(&self, node: Node, moves: &mut Candidates, best: Option<Point>) {
        let killer = self.killers.get(node.ply).copied().flatten();
        for candidate in moves.iter_mut() {
            let history = self.history[candidate.point][node.mover as usize];
            let heuristic_bonus = ordering::PER_HISTORY_DOUBLING * (history + 1).ilog2() as i16
                + if Some(candidate.point) == killer { ordering::KILLER_MOVE } else { 0 };
            candidate.rank = if self.method.graded { candidate.rank } else { 0 }
                + if self.method.killers { heuristic_bonus } else { 0 }
                + if Some(candidate.point) == best { ordering::TABLE_MOVE } else { 0 };
        }
        moves.sort_by_key(|candidate| -candidate.rank);
    }

    /// Updates the killer move and the history score after `point` has caused a cutoff.
    fn record_cutoff(&mut self, node: Node, point: Point) {
        self.killers.resize(self.killers.len().max(node.ply + 1), None);
        self.killers[node.ply] = point.placed();
        if point == PASS {
            return;
        }
        let history = &mut self.history[point][node.mover as usize];
        *history = (*history + 1 + u16::from(node.depth)).min(ordering::MAX_HISTORY);
    }

    /// Returns the value of a move, or `None` if it may not be played.
    pub fn try_move(
        &mut self,
        node: Node,
        candidate: Candidate,
        (alpha, beta): (i8, i8),
    ) -> Result<Option<i8>, NodeLimitReached> {
        let (point, attacks) = (candidate.point, node.mover != self.defender);
        let position = &self.stack[node.ply];
        let needs_threat = position.ko_ban(node.mover) == Some(point);
        // Retaking a ko uses up one threat, which shifts the window by one. It also caps the result, because the side
        // that retakes needs at least that threat.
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
            return Err(NodeLimitReached);
        }
        let unforced_moves = (node.unforced_moves
            + usize::from(!attacks && point != PASS && position.liberty_count(self.target) > 1))
        .min(defence::MIN_RANK.len() - 1);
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
            depth: if attacks { node.depth - candidate.cost } else { node.depth + candidate.cost },
            last: point.placed(),
            unforced_moves,
        };
        let value = if after.at(self.target) == self.defender {
            self.value(next, window)?
        } else if after.ko_ban(mover) == Some(self.target) {
            let retake = Candidate { point: self.target, ..Candidate::PASS };
            self.try_move(next, retake, window)?.unwrap_or(CAPTURED)
        } else if lone_target && after.liberty_count(point) == 1 && after.liberties_after::<2>(self.target, mover) > 1 {
            // The captured stone was a throw-in, and the defender recaptures in a snapback.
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
