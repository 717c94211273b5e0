//! Searches for a proof that one side, the prover, wins a fight.
//!
//! The prover's moves use up a budget by how unlikely they are. The opponent's are free, and all that lie in the zone
//! of the proof are tried.

use std::time::Instant;

use smallvec::SmallVec;

use super::capture;
use super::eyes::{self, Eyes};

use super::fight::{Decided, Fight, Survey};
use super::grades::ESCAPE;
use super::policy::{Policy, RankedMove};
use super::reading::Limits;
use super::samples::Sampler;
use super::table::{Failure, Proof, Table};
use super::zone::Zone;
use crate::board::Color;
use crate::go::rules::{PASS, Point, Position, scramble};

/// The ko threats of a side that is given every ko.
pub const THREATS: i8 = 3;
/// The breadth of a search that leaves no move out.
pub const COMPLETE: u8 = u8::MAX;
/// The budget that no proof is found with.
pub const NEVER: u16 = u16::MAX;
/// The most moves in a variation, which is more than a ladder across the largest board takes.
const MAX_PLY: u16 = 250;
/// This bounds the memory of a search to about 400 MB.
pub const MAX_POSITIONS: usize = 2_000_000;

// A win by a standoff has the whole board for its zone, and one by a ko holds at fewer balances, so both come late.
const PASS_COST: u8 = 8;
const SECOND_PASS_COST: u8 = 16;
const RETAKE_COST: u16 = 8;
/// The most promising move is searched until it needs this much more than the next, so that the two do not alternate.
const SLACK: u16 = 4;
/// The clock is read once in this many steps.
const STEPS_PER_CLOCK: u64 = 4096;

/// A limit of work, time or memory was reached.
pub struct Stopped;

pub enum Attempt {
    Proved(Proof),
    /// No proof is found until the budget is at least this.
    Needs(u16),
}

#[derive(Clone, Copy)]
pub struct Node {
    pub ply: u16,
    pub mover: Color,
    pub last: Point,
    /// Whether the opponent has just passed, with no ko to wait for.
    pub passed: bool,
    /// The ko threats that the prover has left, or if negative the opponent.
    pub threats: i8,
}

impl Node {
    pub fn root(mover: Color, threats: i8) -> Node {
        Node { ply: 0, mover, last: PASS, passed: false, threats }
    }
}

/// The memory that searches reuse.
#[derive(Default)]
pub struct Workspace {
    pub policy: Policy,
    pub table: Table,
    /// The position at each ply.
    pub stack: Vec<Position>,
    pub steps: u64,
    pub sampler: Option<Sampler>,
    /// Makes every zone the whole board, as a plain search to compare with.
    pub without_zones: bool,
    pub survey: Survey,
    pub eyes: Eyes,
}

pub struct Search<'a> {
    pub memory: &'a mut Workspace,
    pub fight: Fight<'a>,
    pub prover: Color,
    /// The opponent's moves that cost this much more than its best one are left out.
    pub breadth: u8,
    pub limits: Limits,
    /// The step at which the limits are next checked.
    pub checkpoint: u64,
    pub tracks_zones: bool,
}

impl Search<'_> {
    pub fn position(&self, node: Node) -> &Position {
        &self.memory.stack[usize::from(node.ply)]
    }

    pub fn entry(&mut self, node: Node) -> usize {
        let position = self.position(node);
        let ko = position.ko_ban(node.mover).map_or(0, Point::index);
        let state = scramble(4 * ko + 2 * usize::from(node.passed) + node.mover as usize).rotate_left(7);
        let key = position.hash() ^ state;
        self.memory.table.find(key)
    }

    pub fn decided(&self, Decided { winner, zone }: Decided, point: Point) -> Attempt {
        let zone = if self.tracks_zones { zone } else { Zone::EVERYWHERE };
        if winner == self.prover { Attempt::Proved(Proof::at_once(zone, point)) } else { Attempt::Needs(NEVER) }
    }

    pub fn standoff(&self) -> Attempt {
        self.decided(Decided { winner: self.fight.standoff_winner(), zone: Zone::EVERYWHERE }, PASS)
    }

    pub fn prove(&mut self, node: Node, budget: u16) -> Result<Attempt, Stopped> {
        let (position, target) = (self.position(node), self.fight.target);
        if node.mover != self.fight.defender && position.liberty_count(target) == 1 && position.stone_count(target) > 1
        {
            let mut zone = Zone::default();
            zone.add_with_border(position, target);
            return Ok(self.decided(Decided { winner: node.mover, zone }, position.last_liberty(target)));
        } else if let Some(escaped) =
            self.fight.region().map_or_else(|| capture::escaped(position, &self.fight), |_| None)
        {
            return Ok(self.decided(escaped, PASS));
        } else if node.ply >= MAX_PLY {
            return Ok(Attempt::Needs(NEVER));
        }
        let entry = self.entry(node);
        if let Some(known) = self.recall(entry, node, budget) {
            return Ok(known);
        }
        let outer = self.memory.table.entries[entry].on_path.replace((node.ply, node.threats));
        let attempt = if node.mover == self.prover {
            self.find_move(entry, node, budget)
        } else {
            self.answer_all(entry, node, budget)
        };
        let table = &mut self.memory.table;
        table.entries[entry].on_path = outer;
        let mut attempt = attempt?;
        match &mut attempt {
            // A win by repeating an earlier position holds only on this path.
            Attempt::Proved(proof) if proof.repeats < node.ply => {}
            Attempt::Proved(proof) => {
                proof.repeats = u16::MAX;
                table.store(entry, self.prover, *proof);
                self.sample(entry, node, proof);
            }
            &mut Attempt::Needs(budget) => {
                table.entries[entry].failures[self.prover as usize] = Failure { threats: node.threats, budget };
            }
        }
        Ok(attempt)
    }

    fn recall(&self, entry: usize, node: Node, budget: u16) -> Option<Attempt> {
        let table = &self.memory.table;
        let proof = |winner, threats| {
            table.proof(entry, winner).filter(|it| it.threats <= threats && it.breadth >= self.breadth)
        };
        let failure = table.entries[entry].failures[self.prover as usize];
        if let Some(proof) = proof(self.prover, node.threats) {
            Some(Attempt::Proved(*proof))
        } else if proof(self.prover.opposite(), -node.threats).is_some() {
            Some(Attempt::Needs(NEVER))
        } else if let Some((repeats, threats)) = table.entries[entry].on_path.filter(|it| it.1 == node.threats) {
            Some(match self.standoff() {
                Attempt::Proved(proof) => Attempt::Proved(Proof { repeats, threats, ..proof }),
                failed => failed,
            })
        } else {
            (node.threats <= failure.threats && budget < failure.budget).then_some(Attempt::Needs(failure.budget))
        }
    }

    /// Looks for one move of the prover that wins.
    fn find_move(&mut self, entry: usize, node: Node, budget: u16) -> Result<Attempt, Stopped> {
        if let Some(moves) = self.forced_moves(node) {
            return self.first_win(node, &moves, budget);
        }
        let ataris = self.ataris(node);
        if self.memory.table.entries[entry].moves.is_empty() && (budget == 0 || !ataris.is_empty()) {
            match self.first_win(node, &ataris, 0)? {
                Attempt::Needs(_) if budget == 0 => return Ok(Attempt::Needs(1)),
                Attempt::Needs(_) => {}
                proved => return Ok(proved),
            }
        }
        let mut moves = match self.ranked_moves(entry, node) {
            Ok(moves) => moves,
            Err(decided) => return Ok(decided),
        };
        let table = &self.memory.table;
        let earlier = table.proof(entry, self.prover).map(|proof| proof.point);
        let has_use_for_pass =
            self.prover == self.fight.standoff_winner() || self.position(node).ko_ban(node.mover).is_some();
        moves.retain(|it| it.point != PASS || has_use_for_pass);
        for it in &mut moves {
            if Some(it.point) == earlier {
                it.cost = 0;
            } else if it.point == PASS {
                it.cost = if node.passed { SECOND_PASS_COST } else { it.cost + PASS_COST };
            } else if ataris.iter().any(|atari| atari.point == it.point) {
                it.cost = 0;
            }
        }
        self.first_win(node, &moves, budget)
    }

    /// Searches best first: always the move whose proof needs the least budget, as far as is known.
    fn first_win(&mut self, node: Node, moves: &[RankedMove], budget: u16) -> Result<Attempt, Stopped> {
        let ban = self.position(node).ko_ban(node.mover);
        let cost = |it: &RankedMove| u16::from(it.cost) + if ban == Some(it.point) { RETAKE_COST } else { 0 };
        let mut needs: SmallVec<[u16; 32]> = moves.iter().map(cost).collect();
        loop {
            let (mut best, mut least, mut second) = (0, NEVER, NEVER);
            for (index, &need) in needs.iter().enumerate() {
                if need < least {
                    (best, least, second) = (index, need, least);
                } else {
                    second = second.min(need);
                }
            }
            if least > budget {
                return Ok(Attempt::Needs(least));
            }
            let (point, cost) = (moves[best].point, cost(&moves[best]));
            match self.try_move(node, point, budget.min(second.saturating_add(SLACK)) - cost)? {
                Some(Attempt::Proved(mut proof)) => {
                    let position = self.position(node);
                    if point != PASS {
                        proof.zone.add(point);
                        for other in position.grid.beside(point) {
                            if position.at(other) == node.mover.opposite() && position.liberty_count(other) == 1 {
                                proof.zone.add_with_border(position, other);
                            }
                        }
                    }
                    return Ok(Attempt::Proved(Proof { point, size: proof.size.saturating_add(1), ..proof }));
                }
                Some(Attempt::Needs(more)) => needs[best] = more.saturating_add(cost),
                None => needs[best] = NEVER,
            }
        }
    }

    /// Proves a win against each move of the opponent that matters.
    fn answer_all(&mut self, entry: usize, node: Node, budget: u16) -> Result<Attempt, Stopped> {
        let mut proof = Proof::at_once(if self.tracks_zones { Zone::default() } else { Zone::EVERYWHERE }, PASS);
        let forced = self.forced_moves(node);
        let is_forced = forced.is_some();
        let mut moves = match forced.map_or_else(|| self.ranked_moves(entry, node), Ok) {
            Ok(moves) => moves,
            Err(decided) => return Ok(decided),
        };
        if is_forced {
            proof.zone.add_with_border(self.position(node), self.fight.target);
        }
        let least_cost = moves.first().map_or(0, |it| it.cost);
        let refutation = self.memory.table.entries[entry].refutation;
        moves
            .iter()
            .position(|it| Some(it.point) == refutation)
            .into_iter()
            .for_each(|at| moves[..=at].rotate_right(1));
        // The likeliest refutation comes before the pass, which would only show the zone.
        if let Some(first) = moves.first().filter(|_| !is_forced)
            && let Some(failed @ Attempt::Needs(_)) = self.try_move(node, first.point, budget)?
        {
            return Ok(failed);
        }
        let (mut checked, mut longest) = (Zone::default(), 0);
        while let Some(at) = moves
            .iter()
            .position(|it| it.point == PASS)
            .or_else(|| moves.iter().position(|it| is_forced || proof.zone.contains(it.point)))
        {
            let RankedMove { point, cost } = moves.remove(at);
            if point != PASS && Some(point) != refutation && cost - least_cost >= self.breadth {
                proof.breadth = proof.breadth.min(cost - least_cost);
                break;
            }

            match self.try_move(node, point, budget)? {
                Some(Attempt::Proved(answer)) => {
                    proof.include(&answer);
                    if answer.size > longest && (point != PASS || longest == 0) || proof.point == PASS {
                        (longest, proof.point) = (answer.size, point);
                    }
                    self.close_zone(node, &mut proof.zone, &mut checked);
                }
                Some(Attempt::Needs(more)) => {
                    self.memory.table.entries[entry].refutation = Some(point);
                    return Ok(Attempt::Needs(more));
                }
                None => proof.threats = proof.threats.max(0),
            }
        }
        self.close_zone(node, &mut proof.zone, &mut checked);
        Ok(Attempt::Proved(proof))
    }

    fn close_zone(&self, node: Node, zone: &mut Zone, checked: &mut Zone) {
        let position = self.position(node);
        zone.close(checked, position, self.prover, |stone| match self.fight.region() {
            Some(region) => self.prover != self.fight.defender && eyes::is_wall(position, region, stone),
            None => position.liberty_count(stone) >= ESCAPE,
        });
    }

    pub fn count_step(&mut self) -> Result<(), Stopped> {
        self.memory.steps += 1;
        if self.memory.steps > self.checkpoint {
            let is_late = self.limits.deadline.is_some_and(|deadline| Instant::now() >= deadline);
            if is_late || self.memory.steps > self.limits.steps || self.memory.table.entries.len() > MAX_POSITIONS {
                return Err(Stopped);
            }
            self.checkpoint = self.limits.steps.min(self.memory.steps + STEPS_PER_CLOCK);
        }
        Ok(())
    }
}
