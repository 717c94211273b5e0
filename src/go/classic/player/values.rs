//! Computes the values of a move, by comparing the position after it with that after the opponent's move there.

use super::target::{Class, Target, stake};
use crate::board::Color;
use crate::go::classic::analyst::{Analysis, Analyst};
use crate::go::classic::judgment::groups::GroupMap;
use crate::go::classic::judgment::tactics::Tactics;
use crate::go::classic::judgment::{Judgment, PlayoutEvidence};
use crate::go::classic::library::{WEIGHTS, Weights};
use crate::go::classic::playout::is_sensible;
use crate::go::classic::playout::replies::Replies;
use crate::go::maths::{ln, log_odds};
use crate::go::rules::{Game, PASS, Point, Position, sign};
use crate::go::solver::{Limits, Status};

/// Gains count about linearly up to this many points, and logarithmically beyond.
const DAMPING_POINTS: f32 = 8.0;
/// Converts a difference in control into log odds. It is their slope at an even point.
const CONTROL_TO_LOG_ODDS: f32 = 2.0;
/// A group's log odds of life are clamped to this before they are compared.
const MAX_LOG_ODDS: f32 = 6.0;

#[derive(Clone, Copy, Debug)]
pub struct Values {
    /// The control over empty points that depends on who plays there, halved as in miai counting.
    pub territory: f32,
    /// The same for the points that depend on the safety of groups.
    pub strategic: f32,
    /// The logarithm of the move's probability by the pattern library.
    pub shape: f32,
    /// The points that a second move nearby would gain.
    pub follow_up: f32,
    /// The part of the strategic value that comes from the target group.
    pub on_target: f32,
    /// What the move gains in territory and safety over a pass.
    pub own_gain: f32,
    pub class: Class,
}

/// The points by which one position is better for the mover than another.
#[derive(Default)]
struct Gains {
    territory: f32,
    strategic: f32,
    on_target: f32,
    /// The part of the territory and the strategic value that is taken from the opponent.
    attack: f32,
}

impl Values {
    /// Returns the terms that [`Weights`] multiply. Large gains are damped, since they are the least reliable.
    pub fn terms(&self, class_weight: f32) -> [f32; WEIGHTS] {
        let damped =
            |points: f32| class_weight * points.signum() * DAMPING_POINTS * ln(1.0 + points.abs() / DAMPING_POINTS);
        [self.shape, damped(self.territory), damped(self.strategic), damped(self.follow_up), damped(self.on_target)]
    }

    pub fn total(&self, class_weight: f32, weights: &Weights) -> f32 {
        self.terms(class_weight).iter().zip(weights).map(|(term, weight)| term * weight).sum()
    }
}

/// A judged position with the opponent to move.
struct JudgedPosition {
    position: Position,
    tactics: Tactics,
    /// The control of each point, positive for the mover.
    control: Vec<f32>,
}

pub struct MoveEvaluator<'a> {
    analyst: &'a mut Analyst,
    analysis: &'a Analysis,
    color: Color,
    target: Target,
    reading: Limits,
    playout_correction: Vec<f32>,
    /// The position if the mover passed.
    after_pass: JudgedPosition,
}

/// Returns what the playouts have added to the static judgment, so that it can be applied to the positions after each
/// candidate without new playouts.
fn playout_correction(analysis: &Analysis, analyst: &Analyst) -> Vec<f32> {
    let without_playouts = Judgment::new(&analysis.group_map, PlayoutEvidence::None, &analyst.params.fitted.model);
    let mut playout_correction: Vec<f32> = analysis
        .ownership
        .iter()
        .zip(&without_playouts.control)
        .map(|(owner, control)| CONTROL_TO_LOG_ODDS * (owner - control))
        .collect();
    for (index, group) in analysis.group_map.groups.iter().enumerate() {
        let [blended_log_odds, static_log_odds] = [&analysis.judgment, &without_playouts]
            .map(|judgment| log_odds(judgment.safety[index]).clamp(-MAX_LOG_ODDS, MAX_LOG_ODDS));
        group
            .stones
            .iter()
            .for_each(|&stone| playout_correction[stone] = sign(group.color) * (blended_log_odds - static_log_odds));
    }
    playout_correction
}

impl<'a> MoveEvaluator<'a> {
    pub fn new(
        analyst: &'a mut Analyst,
        game: &Game,
        analysis: &'a Analysis,
        target: Target,
        reading: Limits,
    ) -> MoveEvaluator<'a> {
        let after_pass =
            JudgedPosition { position: game.position.clone(), tactics: analysis.tactics.clone(), control: Vec::new() };
        let mut evaluator = MoveEvaluator {
            playout_correction: playout_correction(analysis, analyst),
            analyst,
            analysis,
            color: game.to_move,
            target,
            reading,
            after_pass,
        };
        evaluator.after_pass.control = evaluator.control_of(&game.position, &analysis.tactics);
        evaluator
    }

    fn control_of(&self, position: &Position, tactics: &Tactics) -> Vec<f32> {
        let group_map = GroupMap::new(position, tactics, self.color.opposite());
        let mut control = Judgment::new(
            &group_map,
            PlayoutEvidence::EarlierCorrection(&self.playout_correction),
            &self.analyst.params.fitted.model,
        )
        .control;
        control.iter_mut().for_each(|control| *control *= sign(self.color));
        control
    }

    fn after(&mut self, before: Option<&JudgedPosition>, point: Point, color: Color) -> JudgedPosition {
        let before = before.unwrap_or(&self.after_pass);
        let mut position = before.position.clone();
        position.play(point, color);
        let tactics = before.tactics.after(&position, point, &mut self.analyst.solver, self.reading);
        JudgedPosition { control: self.control_of(&position, &tactics), position, tactics }
    }

    fn gains(&self, better: &JudgedPosition, worse: &JudgedPosition) -> Gains {
        let (group_map, mut gains) = (&self.analysis.group_map, Gains::default());
        let gain = |point: Point| better.control[point] - worse.control[point];
        for point in group_map.grid.points().filter(|&point| self.after_pass.position.is_empty(point)) {
            gains.territory += gain(point);
            gains.attack += better.control[point].min(0.0) - worse.control[point].min(0.0);
        }
        for (index, group) in group_map.groups.iter().enumerate() {
            let stones = group.stones.len();
            let group_gain =
                stake(stones) * group.stones.iter().map(|&stone| gain(stone)).sum::<f32>() / (2 * stones) as f32;
            gains.strategic += group_gain;
            gains.attack += if group.color == self.color { 0.0 } else { group_gain };
            gains.on_target +=
                if matches!(self.target, Target::Fight(_, target) if target == index) { group_gain } else { 0.0 };
        }
        gains
    }

    pub fn values(&mut self, point: Point, shape: f32, with_follow_up: bool) -> Values {
        let (after, opponent) = (self.after(None, point, self.color), self.color.opposite());
        let after_opponent =
            self.after_pass.position.is_legal(point, opponent).then(|| self.after(None, point, opponent));
        let own = self.gains(&after, &self.after_pass);
        let swing = self.gains(&after, after_opponent.as_ref().unwrap_or(&self.after_pass));
        let own_gain = own.territory + own.strategic;
        Values {
            territory: swing.territory / 2.0,
            strategic: swing.strategic / 2.0,
            shape,
            follow_up: if with_follow_up { self.follow_up(&after, point) } else { 0.0 },
            on_target: swing.on_target / 2.0,
            own_gain,
            class: if 2.0 * own.attack > own_gain { Class::Attack } else { Class::Defence },
        }
    }

    /// Returns what a second move in a row would gain. That move captures the most stones that the first has put at
    /// risk, or else it is the rollout policy's likeliest local move.
    fn follow_up(&mut self, after: &JudgedPosition, point: Point) -> f32 {
        let (position, color) = (&after.position, self.color);
        let new_attack = |string: Point| match (after.tactics.of(string), self.after_pass.tactics.of(string)) {
            (Status::Critical { attack, .. }, Status::Safe | Status::Unknown) if position.at(string) != color => {
                Some((position.stone_count(string), attack))
            }
            _ => None,
        };
        let is_playable =
            |&next: &Point| next != PASS && position.is_legal(next, color) && is_sensible(position, next, color);
        let likeliest_reply = || {
            // The points where the opponent would answer are those that matter.
            let answers = Replies::find(position, color.opposite(), [Some(point), None]);
            let strength = |&(next, reasons): &(Point, u32)| {
                self.analyst.params.rollout_policy.strength(position, next, color.opposite(), reasons)
            };
            let playable = answers.0.iter().filter(|answer| is_playable(&answer.0));
            playable.max_by(|a, b| strength(a).total_cmp(&strength(b))).map(|answer| answer.0)
        };
        let Some(next) = position
            .strings()
            .filter_map(new_attack)
            .max()
            .map(|(_, attack)| attack)
            .filter(is_playable)
            .or_else(likeliest_reply)
        else {
            return 0.0;
        };
        let second = self.after(Some(after), next, color);
        second.control.iter().zip(&after.control).map(|(second, first)| second - first).sum::<f32>().max(0.0)
    }
}
