//! The four values of a move, from judging the position with it and without.

use super::target::{Class, Target, stake};
use crate::board::Color;
use crate::go::classic::analyst::{Analysis, Analyst};
use crate::go::classic::judgment::survey::Survey;
use crate::go::classic::judgment::tactics::Tactics;
use crate::go::classic::judgment::{Evidence, Judgment};
use crate::go::classic::library::{WEIGHTS, Weights};
use crate::go::classic::maths::{ln, log_odds};
use crate::go::classic::playout::is_sensible;
use crate::go::classic::playout::replies::Replies;
use crate::go::classic::reading::{Effort, Status};
use crate::go::rules::{Game, PASS, Point, Position, sign};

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
    /// What [`Weights`] multiply. Large gains are damped, since they are the least reliable.
    pub fn terms(&self, class_weight: f32) -> [f32; WEIGHTS] {
        let damped = |points: f32| class_weight * points.signum() * 8.0 * ln(1.0 + points.abs() / 8.0);
        [self.shape, damped(self.territory), damped(self.strategic), damped(self.follow_up), damped(self.on_target)]
    }

    pub fn total(&self, class_weight: f32, weights: &Weights) -> f32 {
        self.terms(class_weight).iter().zip(weights).map(|(term, weight)| term * weight).sum()
    }
}

/// A position with the opponent to move.
struct Outlook {
    position: Position,
    tactics: Tactics,
    /// In the mover's favour.
    control: Vec<f32>,
}

pub struct Appraiser<'a> {
    analyst: &'a mut Analyst,
    analysis: &'a Analysis,
    color: Color,
    target: Target,
    reading: Effort,
    lean: Vec<f32>,
    /// If the mover passed.
    idle: Outlook,
}

/// What the continuations have added to the judgment, so that it carries over to nearby positions without new ones.
fn lean(analysis: &Analysis, analyst: &Analyst) -> Vec<f32> {
    let alone = Judgment::new(&analysis.survey, Evidence::None, &analyst.params.fitted.model);
    let mut lean: Vec<f32> =
        analysis.ownership.iter().zip(&alone.control).map(|(owner, control)| 2.0 * (owner - control)).collect();
    for (index, group) in analysis.survey.groups.iter().enumerate() {
        let [blended, judged] =
            [&analysis.judgment, &alone].map(|judgment| log_odds(judgment.safety[index]).clamp(-6.0, 6.0));
        group.stones.iter().for_each(|&stone| lean[stone] = sign(group.color) * (blended - judged));
    }
    lean
}

impl<'a> Appraiser<'a> {
    pub fn new(
        analyst: &'a mut Analyst,
        game: &Game,
        analysis: &'a Analysis,
        target: Target,
        reading: Effort,
    ) -> Appraiser<'a> {
        let idle = Outlook { position: game.position.clone(), tactics: analysis.tactics.clone(), control: Vec::new() };
        let mut appraiser =
            Appraiser { lean: lean(analysis, analyst), analyst, analysis, color: game.to_move, target, reading, idle };
        appraiser.idle.control = appraiser.judge(&game.position, &analysis.tactics);
        appraiser
    }

    fn judge(&self, position: &Position, tactics: &Tactics) -> Vec<f32> {
        let survey = Survey::new(position, tactics, self.color.opposite());
        let mut control = Judgment::new(&survey, Evidence::Lean(&self.lean), &self.analyst.params.fitted.model).control;
        control.iter_mut().for_each(|control| *control *= sign(self.color));
        control
    }

    fn after(&mut self, before: Option<&Outlook>, point: Point) -> Outlook {
        let before = before.unwrap_or(&self.idle);
        let mut position = before.position.clone();
        position.play(point, self.color);
        let tactics = before.tactics.after(&position, point, &mut self.analyst.reader, self.reading);
        Outlook { control: self.judge(&position, &tactics), position, tactics }
    }

    pub fn values(&mut self, point: Point, shape: f32, with_follow_up: bool) -> Values {
        let after = self.after(None, point);
        let (idle, survey) = (&self.idle, &self.analysis.survey);
        let gain = |point: Point| after.control[point] - idle.control[point];
        // Of each gain, the part that is taken from the opponent attacks and the rest defends.
        let (mut territory, mut attack, mut on_target) = (0.0, 0.0, 0.0);
        for other in survey.grid.points().filter(|&other| idle.position.is_empty(other)) {
            territory += gain(other);
            attack += after.control[other].min(0.0) - idle.control[other].min(0.0);
        }
        let mut strategic = 0.0;
        for (index, group) in survey.groups.iter().enumerate() {
            let stones = group.stones.len();
            let swing =
                stake(stones) * group.stones.iter().map(|&stone| gain(stone)).sum::<f32>() / (2 * stones) as f32;
            strategic += swing;
            attack += if group.color == self.color { 0.0 } else { swing };
            on_target += if matches!(self.target, Target::Fight(_, target) if target == index) { swing } else { 0.0 };
        }
        let class = if 2.0 * attack > territory + strategic { Class::Attack } else { Class::Defence };
        let follow_up = if with_follow_up { self.follow_up(&after, point) } else { 0.0 };
        Values { territory, strategic, shape, follow_up, on_target, class }
    }

    /// The next move is the capture of the most stones that the move has put at risk, or else the likeliest reflex.
    fn follow_up(&mut self, after: &Outlook, point: Point) -> f32 {
        let (position, color) = (&after.position, self.color);
        let new_attack = |string: Point| match (after.tactics.of(string), self.idle.tactics.of(string)) {
            (Status::Critical { attack, .. }, Status::Safe | Status::Unknown) if position.at(string) != color => {
                Some((position.stone_count(string), attack))
            }
            _ => None,
        };
        let is_playable =
            |&next: &Point| next != PASS && position.is_legal(next, color) && is_sensible(position, next, color);
        let reflex = || {
            // The points where the opponent would answer are those that matter.
            let answers = Replies::find(position, color.opposite(), [Some(point), None]);
            let strength = |&(next, reasons): &(Point, u32)| {
                self.analyst.params.reflexes.strength(position, next, color.opposite(), reasons)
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
            .or_else(reflex)
        else {
            return 0.0;
        };
        let second = self.after(Some(after), next);
        second.control.iter().zip(&after.control).map(|(second, first)| second - first).sum::<f32>().max(0.0)
    }
}
