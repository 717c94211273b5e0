//! Reads every first move of a problem, and sorts them by what they achieve.

use std::time::{Duration, Instant};

use super::finding::{Aim, Hints, Problem};
use crate::board::Color;
use crate::error::Result;
use crate::go::rules::{PASS, Point, Position};
use crate::go::solver::{Attempted, Certainty, Fight, FightResult, Goal, Limits, Solver};

/// A wrong move is plausible if it is among this many of the likeliest wrong ones.
const PLAUSIBLE_MOVES: usize = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Unconditional,
    Ko,
    Seki,
    Fails,
    Unknown,
}

impl Outcome {
    pub fn word(self) -> &'static str {
        ["unconditional", "ko", "seki", "fails", "unknown"][self as usize]
    }

    /// Lower is better. A seki lives, so it is better than a ko only for the defender.
    fn order(self, aim: Aim) -> usize {
        if aim == Aim::Live { [0, 2, 1, 3, 4][self as usize] } else { self as usize }
    }
}

#[derive(Clone, Debug)]
pub struct Variation {
    pub outcome: Outcome,
    /// Whether it is a ko for which the mover needs the first threat.
    pub needs_threat: bool,
    pub line: Vec<Point>,
}

pub struct Solution {
    pub problem: Problem,
    pub outcome: Outcome,
    /// Whether a pass achieves it too.
    pub is_settled: bool,
    /// The first moves that achieve it, the main line first.
    pub right: Vec<Variation>,
    /// The plausible ones that do worse.
    pub wrong: Vec<Variation>,
    /// The first moves that were not read out in time.
    pub unread: Vec<Point>,
}

impl Solution {
    pub fn moves(&self) -> impl Iterator<Item = Point> {
        self.right.iter().map(|variation| variation.line[0])
    }

    pub fn main_line(&self) -> &[Point] {
        self.right.first().map_or(&[], |variation| &variation.line)
    }
}

/// Returns `None` if the position holds no problem.
pub fn solve(
    position: &Position,
    mover: Option<Color>,
    hints: &Hints,
    time: Duration,
    solver: &mut Solver,
) -> Result<Option<Solution>> {
    let start = Instant::now();
    let until =
        |share: f32| Limits { deadline: start.checked_add(time.mul_f32(share)), ..Limits::complete(u64::MAX / 8) };
    let problem = hints.find(position, mover, solver, until(0.2))?;
    Ok(problem.map(|problem| problem.solve(position, solver, [until(0.6), until(0.85), until(1.0)])))
}

impl Problem {
    /// The `limits` are for the best move, for all moves, and for telling seki from two eyes.
    pub(super) fn solve(self, position: &Position, solver: &mut Solver, limits: [Limits; 3]) -> Solution {
        let defender = if self.aim == Aim::Live { self.mover } else { self.mover.opposite() };
        let goal = if self.aim == Aim::Capture { Goal::Capture } else { Goal::Kill(&self.region) };
        let fight = Fight { target: self.target, defender, goal };
        let best = solver.read(position, fight, self.mover, limits[0]);
        let mut moves = solver.first_moves(position, fight, self.mover);
        if best.result != FightResult::Fails && best.point != PASS && position.is_legal(best.point, self.mover) {
            moves.retain(|&point| point != best.point);
            moves.insert(0, best.point);
        }
        moves.push(PASS);
        let mut attempts = solver.attempt_each(position, fight, self.mover, &moves, limits[1]);
        if best.certainty == Certainty::Proved && best.point == moves[0] && attempts[0].is_none() {
            attempts[0] = Some(Attempted { result: best.result, line: vec![best.point] });
        }

        let survives = if self.aim == Aim::Live { FightResult::Works } else { FightResult::Fails };
        let is_alive = |attempt: &Option<Attempted>| {
            self.aim != Aim::Capture && attempt.as_ref().is_some_and(|it| it.result == survives)
        };
        let living: Vec<Point> =
            moves.iter().zip(&attempts).filter(|(_, it)| is_alive(it)).map(|(&point, _)| point).collect();
        let for_eyes = Fight { goal: Goal::DenyEyes(&self.region), ..fight };
        let mut eyes = solver.attempt_each(position, for_eyes, self.mover, &living, limits[2]).into_iter();
        let variation = |(&first, attempt): (&Point, Option<Attempted>)| {
            let eyes = is_alive(&attempt).then(|| eyes.next()).flatten().flatten();
            let Some(Attempted { result, line }) = attempt else {
                return Variation { outcome: Outcome::Unknown, needs_threat: false, line: vec![first] };
            };
            // The defender is sure of a seki, or the attacker can force one.
            let seki_results: &[_] = if self.aim == Aim::Live {
                &[FightResult::Fails, FightResult::GoodKo, FightResult::BadKo]
            } else {
                &[FightResult::Works]
            };
            let outcome = match result {
                _ if eyes.as_ref().is_some_and(|it| seki_results.contains(&it.result)) => Outcome::Seki,
                FightResult::Works => Outcome::Unconditional,
                FightResult::GoodKo | FightResult::BadKo => Outcome::Ko,
                FightResult::Fails => Outcome::Fails,
            };
            Variation { outcome, needs_threat: result == FightResult::BadKo, line: eyes.map_or(line, |it| it.line) }
        };
        let variations = moves.iter().zip(attempts).map(variation).collect();
        Solution::new(self, variations, best.certainty == Certainty::Proved)
    }
}

impl Solution {
    /// The last of the `variations` is a pass. Unless `best_is_proved`, an unread move may be better than all others.
    fn new(problem: Problem, mut variations: Vec<Variation>, best_is_proved: bool) -> Solution {
        let aim = problem.aim;
        let best = variations.iter().map(|it| it.outcome).min_by_key(|it| it.order(aim)).unwrap_or(Outcome::Unknown);
        let is_sure = best_is_proved
            || best == Outcome::Unconditional
            || variations.iter().all(|it| it.outcome != Outcome::Unknown);
        let outcome = if is_sure { best } else { Outcome::Unknown };
        let is_settled = variations.pop().is_some_and(|pass| pass.outcome == outcome)
            && ![Outcome::Fails, Outcome::Unknown].contains(&outcome);
        let unread = variations.extract_if(.., |it| it.outcome == Outcome::Unknown).map(|it| it.line[0]).collect();
        let mut right: Vec<_> =
            variations.extract_if(.., |it| it.outcome == outcome && outcome != Outcome::Fails).collect();
        right.sort_by_key(|it| it.needs_threat);
        variations.truncate(PLAUSIBLE_MOVES);
        Solution { problem, outcome, is_settled, right, wrong: variations, unread }
    }
}
