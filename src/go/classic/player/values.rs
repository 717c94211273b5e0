//! Computes the values of a move, by comparing the position after it with the position after a pass.

use super::target::{Class, Target, stake};
use crate::board::Color;
use crate::go::classic::analyst::{Analysis, Analyst};
use crate::go::classic::judgment::groups::GroupMap;
use crate::go::classic::judgment::tactics::Tactics;
use crate::go::classic::judgment::{Judgment, PlayoutEvidence};
use crate::go::classic::library::{WEIGHTS, Weights};
use crate::go::classic::maths::{ln, log_odds};
use crate::go::classic::playout::is_sensible;
use crate::go::classic::playout::replies::Replies;
use crate::go::classic::reading::{ReadingLimits, Status};
use crate::go::rules::{Game, PASS, Point, Position, sign};

/// Gains count about linearly up to this many points, and logarithmically beyond.
const DAMPING_POINTS: f32 = 8.0;
/// Converts a difference in control into log odds. It is their slope at an even point.
const CONTROL_TO_LOG_ODDS: f32 = 2.0;
/// A group's log odds of life are clamped to this before they are compared.
const MAX_LOG_ODDS: f32 = 6.0;

#[derive(Clone, Copy, Debug)]
pub struct Values {
    /// The control gained over empty points.
    pub territory: f32,
    /// The points gained by making own groups safer and enemy groups weaker.
    pub strategic: f32,
    /// The logarithm of the move's probability by the pattern library.
    pub shape: f32,
    /// The points that a second move nearby would gain.
    pub follow_up: f32,
    /// The part of the strategic value that comes from the target group.
    pub on_target: f32,
    pub class: Class,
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
    reading: ReadingLimits,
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
        reading: ReadingLimits,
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

    fn after(&mut self, before: Option<&JudgedPosition>, point: Point) -> JudgedPosition {
        let before = before.unwrap_or(&self.after_pass);
        let mut position = before.position.clone();
        position.play(point, self.color);
        let tactics = before.tactics.after(&position, point, &mut self.analyst.reader, self.reading);
        JudgedPosition { control: self.control_of(&position, &tactics), position, tactics }
    }

    pub fn values(&mut self, point: Point, shape: f32, with_follow_up: bool) -> Values {
        let after = self.after(None, point);
        let (after_pass, group_map) = (&self.after_pass, &self.analysis.group_map);
        let gain = |point: Point| after.control[point] - after_pass.control[point];
        // The part of a gain that is taken from the opponent counts as attack, and the rest as defence.
        let (mut territory, mut attack, mut on_target) = (0.0, 0.0, 0.0);
        for other in group_map.grid.points().filter(|&other| after_pass.position.is_empty(other)) {
            territory += gain(other);
            attack += after.control[other].min(0.0) - after_pass.control[other].min(0.0);
        }
        let mut strategic = 0.0;
        for (index, group) in group_map.groups.iter().enumerate() {
            let stones = group.stones.len();
            let group_gain =
                stake(stones) * group.stones.iter().map(|&stone| gain(stone)).sum::<f32>() / (2 * stones) as f32;
            strategic += group_gain;
            attack += if group.color == self.color { 0.0 } else { group_gain };
            on_target +=
                if matches!(self.target, Target::Fight(_, target) if target == index) { group_gain } else { 0.0 };
        }
        let class = if 2.0 * attack > territory + strategic { Class::Attack } else { Class::Defence };
        let follow_up = if with_follow_up { self.follow_up(&after, point) } else { 0.0 };
        Values { territory, strategic, shape, follow_up, on_target, class }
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
        let second = self.after(Some(after), next);
        second.control.iter().zip(&after.control).map(|(second, first)| second - first).sum::<f32>().max(0.0)
    }
}
