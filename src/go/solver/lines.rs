//! Reads each first move of a fight, and the line of play that follows it.

use super::fight::Fight;
use super::reading::{BALANCES, BY_RANK, Certainty, FightResult, Limits, Solver};
use super::search::{Attempt, MAX_POSITIONS, NEVER, Node, Search};
use super::table::Proof;
use crate::board::Color;
use crate::go::rules::{PASS, Point, Position};

const MAX_LINE: usize = 21;
/// The loser of a line takes the longest resistance among this many of its likeliest moves.
const NATURAL_MOVES: usize = 3;
/// The steps that each move gets in the first round. Each further round has four times as many.
const FIRST_ROUND_STEPS: u64 = 20_000;

/// What a first move is proved to achieve.
#[derive(Clone, Debug)]
pub struct Attempted {
    pub result: FightResult,
    /// It begins with that move.
    pub line: Vec<Point>,
}

impl Solver {
    /// The moves of a fight, likeliest first. There are none if it is over.
    pub fn first_moves(&mut self, position: &Position, fight: Fight, mover: Color) -> Vec<Point> {
        let mut search = self.begin(position, fight, Limits::complete(0));
        let root = Node::root(mover, 0);
        let entry = search.entry(root);
        let moves = search.ranked_moves(entry, root).unwrap_or_default();
        moves.iter().map(|it| it.point).filter(|&point| point != PASS && position.is_legal(point, mover)).collect()
    }

    /// Reads each of `moves` until the limits are reached. Hard ones do not keep the others waiting.
    pub fn attempt_each(
        &mut self,
        position: &Position,
        fight: Fight,
        mover: Color,
        moves: &[Point],
        limits: Limits,
    ) -> Vec<Option<Attempted>> {
        let (mut found, mut share) = (vec![None; moves.len()], FIRST_ROUND_STEPS);
        let mut search = self.begin(position, fight, limits);
        while found.iter().any(Option::is_none) && share / 4 <= limits.steps.min(u64::from(u32::MAX)) {
            for (index, (&first, found)) in
                moves.iter().zip(&mut found).enumerate().filter(|(_, (_, found))| found.is_none())
            {
                if search.memory.table.entries.len() > MAX_POSITIONS / 2 {
                    search.memory.table.clear();
                }
                // The first moves are the likeliest to be the answer.
                let share = if index < NATURAL_MOVES { 4 * share } else { share };
                (search.limits.steps, search.checkpoint) = (limits.steps.min(search.memory.steps + share), 0);
                let reading = search.read(mover, Some(first));
                if reading.certainty == Certainty::Proved {
                    (search.limits, search.checkpoint) = (Limits::complete(search.memory.steps + FIRST_ROUND_STEPS), 0);
                    *found =
                        Some(Attempted { result: reading.result, line: search.line(mover, first, reading.result) });
                    search.limits = limits;
                }
            }
            share *= 4;
        }
        found
    }
}

impl Search<'_> {
    fn proof_after(&mut self, node: Node, point: Point) -> Option<Proof> {
        match self.try_move(node, point, NEVER - 1) {
            Ok(Some(Attempt::Proved(proof))) => Some(proof),
            _ => None,
        }
    }

    /// Whether the defender is to move beside stones that it cannot afford to take. More moves would only show that.
    fn looks_like_seki(&self, node: Node) -> bool {
        let position = self.position(node);
        let is_poison = |&string: &Point| position.stone_count(string) >= 3 && position.liberty_count(string) == 2;
        self.prover == self.fight.standoff_winner()
            && [self.prover, node.mover] == [self.fight.attacker(), self.fight.defender]
            && position.weak_neighbours(self.fight.target, 2).iter().any(is_poison)
    }

    /// Follows the proof of a `result` until the fight is plainly over, or a ko begins.
    fn line(&mut self, mover: Color, first: Point, result: FightResult) -> Vec<Point> {
        let rank = BY_RANK.iter().position(|&it| it == result).filter(|&rank| rank > 0);
        self.prover = if rank.is_some() { mover } else { mover.opposite() };
        let (mut node, mut line) = (Node::root(mover, BALANCES[rank.unwrap_or(BALANCES.len()) - 1]), Vec::new());
        let mut next = first.placed().and_then(|_| self.proof_after(node, first)).map(|proof| (first, proof));
        while let Some((point, proof)) = next.take() {
            let Some(after) = self.make_move(node, point) else { break };
            (node, _) = (after, line.push(point));
            let position = self.position(node);
            let is_ko = position.ko_ban(node.mover).is_some() && proof.threats > BALANCES[2];
            if is_ko
                || self.looks_like_seki(node)
                || line.len() == MAX_LINE
                || position.at(self.fight.target) != self.fight.defender
            {
                break;
            }
            let entry = self.entry(node);
            let moves: Vec<Point> = match self.ranked_moves(entry, node) {
                Err(_) => break,
                Ok(_) if node.mover == self.prover => vec![proof.point],
                Ok(moves) => {
                    moves.iter().map(|it| it.point).filter(|&point| point != PASS).take(NATURAL_MOVES).collect()
                }
            };
            let answers = moves
                .into_iter()
                .rev()
                .filter(|&point| point != PASS)
                .filter_map(|point| Some((point, self.proof_after(node, point)?)));
            next = answers.max_by_key(|(_, proof)| proof.size);
        }
        // A line ends with a move of its winner.
        if node.mover == self.prover && line.len() > 1 && self.position(node).ko_ban(node.mover).is_none() {
            line.pop();
        }
        if line.is_empty() { vec![first] } else { line }
    }
}
