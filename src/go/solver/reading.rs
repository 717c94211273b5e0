//! Finds the result of a fight: each side in turn searches for a proof, until their bounds meet.

use std::time::Instant;

use super::fight::Fight;
use super::policy::Policy;
use super::search::{Attempt, COMPLETE, NEVER, Node, Search, Stopped, THREATS, Workspace};

use crate::board::Color;
use crate::go::rules::{PASS, Point, Position};

/// The balances of ko threats at which a side is asked to win, from the easiest. Its rank is how many it wins at.
pub(super) const BALANCES: [i8; 3] = [THREATS, 0, -THREATS];

/// Each search of a side has at least this much more budget than its last.
const BUDGET_STEP: u16 = 2;
/// A proof against the likely moves is given up once a wider search has passed its budget by this much.
const STUCK: u16 = 20;
const COMPARED_DEFENCES: usize = 5;

#[derive(Clone, Copy, Debug)]
pub struct Limits {
    /// The steps of work. Unlike a deadline, they give the same answer on every machine.
    pub steps: u64,
    pub deadline: Option<Instant>,
    /// The breadths that are searched in turn.
    pub breadths: &'static [u8],
    /// If this is set, only the attacker searches, and only up to this budget.
    pub attack_only: Option<u16>,
    /// Without ko threats a ko is retaken only after a pass, as the Japanese rules have it for a finished game.
    pub has_ko_threats: bool,
}

impl Limits {
    pub const fn complete(steps: u64) -> Limits {
        Limits { steps, deadline: None, breadths: &[COMPLETE], attack_only: None, has_ko_threats: true }
    }
}

/// How far a result can be trusted.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Certainty {
    /// It holds against every move in the region.
    Proved,
    /// It holds against the likely moves, or it is the least that has been proved.
    Likely,
    /// No proof was found, and the defender has the benefit of the doubt.
    Unknown,
}

/// The result of an attack or a defence for the side that moves first. The numbers are those that GTP reports.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FightResult {
    Fails = 0,
    Works = 1,
    /// It works by a ko that this side takes first.
    GoodKo = 2,
    /// It works by a ko for which this side needs the first threat.
    BadKo = 3,
}

pub(super) const BY_RANK: [FightResult; 4] =
    [FightResult::Fails, FightResult::BadKo, FightResult::GoodKo, FightResult::Works];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Reading {
    pub result: FightResult,
    pub certainty: Certainty,
    /// The move that achieves it, or else the one that has withstood the opponent's search.
    pub point: Point,
}

/// Reads fights, and reuses its memory. An answer does not depend on what it was asked before.
#[derive(Default)]
pub struct Solver(pub(super) Workspace);

/// How far one side has got at one breadth.
#[derive(Clone, Copy, Default)]
struct Progress {
    rank: usize,
    budget: u16,
    steps: u64,
    is_selective: bool,
}

impl Solver {
    pub(super) fn with_policy(policy: Policy) -> Solver {
        let mut solver = Solver::default();
        solver.0.policy = policy;
        solver
    }

    /// A solver that tries every move of the loser, to compare with.
    pub fn without_zones() -> Solver {
        let mut solver = Solver::default();
        solver.0.without_zones = true;
        solver
    }

    /// The steps that the last reading took.
    pub fn steps(&self) -> u64 {
        self.0.steps
    }

    pub(super) fn begin<'a>(&'a mut self, position: &Position, fight: Fight<'a>, limits: Limits) -> Search<'a> {
        let memory = &mut self.0;
        match memory.stack.first_mut() {
            Some(root) => root.clone_from(position),
            None => memory.stack.push(position.clone()),
        }
        memory.table.clear();
        memory.steps = 0;
        // A ladder leaves the defender no choice, so it needs no zones.
        let tracks_zones = !memory.without_zones && limits.attack_only != Some(0);
        Search { memory, fight, prover: fight.defender, breadth: COMPLETE, limits, checkpoint: 0, tracks_zones }
    }

    pub fn read(&mut self, position: &Position, fight: Fight, mover: Color, limits: Limits) -> Reading {
        self.begin(position, fight, limits).read(mover, None)
    }
}

impl Search<'_> {
    /// Reads the first position of the stack. With `first`, the mover has to begin there.
    pub(super) fn read(&mut self, mover: Color, first: Option<Point>) -> Reading {
        let defends = mover == self.fight.defender;
        let doubted = if defends { BALANCES.len() } else { 0 };
        let (mut rank, mut point, mut certainty, mut earlier) =
            (doubted, first, Certainty::Unknown, [Progress::default(); 2]);
        for &breadth in self.limits.breadths {
            self.breadth = breadth;
            let mut sides = [Progress::default(); 2];
            let is_finished = self.close_in(mover, first, &mut sides, &mut point).is_ok();
            let (least, most) = (sides[0].rank, BALANCES.len() - sides[1].rank);
            // A side that needs far more budget against more moves has met an answer that the narrower search left out.
            let is_stuck = |(now, then): (&Progress, &Progress)| {
                now.rank < then.rank && now.budget > then.budget.saturating_add(STUCK)
            };
            if sides.iter().zip(&earlier).any(is_stuck) {
                (rank, certainty) = (doubted, Certainty::Unknown);
                point = first.or(point.filter(|_| least > 0));
            }
            (rank, earlier) = (rank.min(most).max(least), sides);
            if least >= most && sides.iter().all(|side| !side.is_selective) {
                certainty = Certainty::Proved;
            } else if least > 0 || most == 0 {
                certainty = Certainty::Likely;
            }
            if certainty == Certainty::Proved || !is_finished {
                break;
            }
        }
        let root = self.entry(Node::root(mover, 0));
        let (table, entry) = (&self.memory.table, &self.memory.table.entries[root]);
        let likeliest = || (!entry.moves.is_empty()).then(|| table.moves[entry.moves.start as usize].point);
        Reading {
            result: BY_RANK[rank],
            certainty,
            point: point.or(entry.refutation).or_else(likeliest).unwrap_or(PASS),
        }
    }

    /// Shares `steps` among the likeliest defences, and returns the one whose refutation needs the largest budget.
    pub(super) fn toughest_defence(&mut self, unrefuted: Point, steps: u64) -> Point {
        let root = Node::root(self.fight.defender, THREATS);
        let entry = self.entry(root);
        let ranked = self.ranked_moves(entry, root).unwrap_or_default();
        let others = ranked.iter().map(|it| it.point).filter(|&point| point != unrefuted && point != PASS);
        (self.prover, self.breadth) = (self.fight.attacker(), COMPLETE);
        let toughness = |point: Point| {
            (self.limits.steps, self.checkpoint) = (self.memory.steps + steps / COMPARED_DEFENCES as u64, 0);
            let mut budget = 0;
            loop {
                match self.try_move(root, point, budget) {
                    Ok(Some(Attempt::Needs(more))) if more < NEVER - BUDGET_STEP => budget = more + BUDGET_STEP,
                    Ok(Some(Attempt::Needs(_))) => return NEVER,
                    Ok(_) => return 0,
                    Err(Stopped) => return budget,
                }
            }
        };
        let candidates: Vec<Point> = [unrefuted].into_iter().chain(others).take(COMPARED_DEFENCES).collect();
        let toughness: Vec<u16> = candidates.iter().copied().map(toughness).collect();
        candidates
            .into_iter()
            .zip(toughness)
            .rev()
            .max_by_key(|&(_, budget)| budget)
            .map_or(unrefuted, |(point, _)| point)
    }

    /// As in MTD(f), each search asks whether a side wins at one balance, and its answer narrows the bounds. The side
    /// that has worked less goes next.
    fn close_in(
        &mut self,
        mover: Color,
        first: Option<Point>,
        sides: &mut [Progress; 2],
        point: &mut Option<Point>,
    ) -> Result<(), Stopped> {
        let (balances, provers) =
            (if self.limits.has_ko_threats { BALANCES } else { [0; 3] }, [mover, mover.opposite()]);
        let may_search = |index: usize, budget: u16, Search { limits, fight, .. }: &Search| {
            budget != NEVER && limits.attack_only.is_none_or(|most| budget <= most && provers[index] != fight.defender)
        };
        while sides[0].rank + sides[1].rank < BALANCES.len() {
            let searching = sides.iter_mut().enumerate().filter(|(index, side)| may_search(*index, side.budget, self));
            let Some((index, side)) = searching.min_by_key(|(_, side)| side.steps) else { break };
            self.prover = provers[index];
            let (root, start) = (Node::root(mover, balances[side.rank]), self.memory.steps);
            let attempt = match first {
                Some(PASS) => self.prove(Node { mover: mover.opposite(), ..root }, side.budget)?,
                Some(first) => self.try_move(root, first, side.budget)?.unwrap_or(Attempt::Needs(NEVER)),
                None => self.prove(root, side.budget)?,
            };
            side.steps += 1 + self.memory.steps - start;
            match attempt {
                Attempt::Proved(proof) => {
                    side.rank = balances.iter().filter(|&&balance| balance >= proof.threats).count();
                    side.is_selective = proof.breadth != COMPLETE;
                    if index == 0 && first.is_none() {
                        *point = Some(proof.point);
                    }
                }
                Attempt::Needs(budget) => side.budget = budget.max(side.budget.saturating_add(BUDGET_STEP)),
            }
        }
        Ok(())
    }
}
