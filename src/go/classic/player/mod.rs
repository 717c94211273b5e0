//! Chooses moves: the library and the capture search propose, the four values rank, and reading ahead confirms.

mod lookahead;

mod target;
pub mod training;
mod values;

use std::time::Instant;

use lookahead::Lookahead;
pub use target::Target;
use values::{Appraiser, Values};

use super::analyst::{Analysis, Analyst, Care};
use super::library::{Library, Weights};
use super::maths::exp;
use super::params::Level;
use super::playout::is_sensible;
use super::playout::replies::vital_point;
use super::reading::{Effort, Status};
use crate::contest::Random;
use crate::go::rules::{Game, Move, PASS, Point};

/// How much a level looks at.
#[derive(Clone, Copy)]
struct Depth {
    care: Care,
    /// From the library. The capture search may add as many again.
    candidates: usize,
    /// The lines that are read ahead.
    lines: usize,
}

impl Depth {
    fn of(level: Level) -> Depth {
        const THOROUGH: Effort = Effort { depth: 4, max_depth: 7, nodes: 600 };
        let reading = [Effort::LADDER, Effort::GLANCE, THOROUGH][[0, 0, 1, 1, 1, 1, 2, 2, 2][level.index()]];
        let continuations = [4, 12, 24, 32, 48, 48, 64, 64, 96][level.index()];
        let lines = [0, 0, 0, 0, 150, 300, 600, 1000, 1600][level.index()];
        Depth {
            care: Care { reading, continuations },
            candidates: [2, 4, 8, 12, 12, 14, 16, 18, 20][level.index()],
            lines,
        }
    }
}

/// A part of the choice that can be left out, to measure what it adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
pub enum Part {
    Shape,
    Territory,
    Strategic,
    FollowUp,
    Target,
    /// The weights of attack and defence.
    Weights,
}

#[derive(Clone, Copy, Debug)]
pub struct Suggestion {
    pub point: Point,
    pub values: Values,
    /// That of its class.
    pub weight: f32,
    /// The weighted sum of the values.
    pub total: f32,
    /// How much of the player's trust it has in the end, from 0 to 1.
    pub share: f32,
}

/// The moves worth playing, best first, and the judgment behind them. Without any, the player passes.
pub struct Advice {
    pub analysis: Analysis,
    pub target: Target,
    pub suggestions: Vec<Suggestion>,
}

impl Advice {
    pub fn best(&self) -> Point {
        self.suggestions.first().map_or(PASS, |best| best.point)
    }
}

/// Plays Go. The same seed and position always give the same move.
///
/// ```
/// use stonecount::Size;
/// use stonecount::go::{Game, Move, Player};
///
/// let (mut game, mut player) = (Game::new(Size::square(9).unwrap(), 6.5), Player::default());
/// let chosen = player.choose(&game);
/// assert_ne!(chosen, Move::Pass);
/// game.play(chosen)?;
/// # Ok::<(), stonecount::Error>(())
/// ```
pub struct Player {
    pub(crate) analyst: Analyst,
    pub(crate) library: Library,
    pub(crate) seed: u64,
    pub(crate) without: Option<Part>,
}

impl Default for Player {
    fn default() -> Player {
        Player::new(Analyst::default(), Library::default(), 1)
    }
}

impl Player {
    /// A player who reads as deep as the analyst's level says.
    pub fn new(analyst: Analyst, library: Library, seed: u64) -> Player {
        Player { analyst, library, seed, without: None }
    }

    /// A legal move for the side to move, or a pass when nothing is left to gain.
    pub fn choose(&mut self, game: &Game) -> Move {
        game.move_at(self.advise(game, None).best())
    }

    pub(crate) fn twin(&self) -> Player {
        Player { analyst: self.analyst.twin(), library: self.library.clone(), ..*self }
    }

    /// Reading ahead stops at the `deadline`.
    pub(crate) fn advise(&mut self, game: &Game, deadline: Option<Instant>) -> Advice {
        let depth = Depth::of(self.analyst.level);
        let mut advice = self.appraise(game, depth);
        if depth.lines > 0 && advice.suggestions.len() > 1 {
            let odds: Vec<_> =
                advice.suggestions.iter().map(|suggestion| (suggestion.point, suggestion.total)).collect();
            let lookahead =
                Lookahead::new(&mut self.analyst, &self.library, game, &odds, advice.analysis.ownership.iter().sum());
            let shares = lookahead.run(depth.lines, deadline, &mut Random::stream(self.seed, game.position.hash()));
            advice.suggestions.iter_mut().zip(shares).for_each(|(suggestion, share)| suggestion.share = share);
            advice.suggestions.sort_by(|a, b| b.share.total_cmp(&a.share));
        }
        self.analyst.correct_lead(game, &mut advice.analysis);
        advice
    }

    fn appraise(&mut self, game: &Game, depth: Depth) -> Advice {
        let analysis = self.analyst.analyze(game, depth.care);
        let target = Target::choose(game, &analysis);
        let candidates = self.candidates(game, &analysis, depth.candidates);
        let mut appraiser = Appraiser::new(&mut self.analyst, game, &analysis, target, depth.care.reading);
        let appraise = |(point, shape)| {
            let values = appraiser.values(point, shape, self.without != Some(Part::FollowUp));
            // A move inside territory must earn the point that it costs.
            let is_worthwhile = !is_settled(&analysis, point) || values.territory + values.strategic > 2.0;
            is_worthwhile.then_some(Suggestion { point, values, weight: 1.0, total: 0.0, share: 0.0 })
        };
        let mut suggestions: Vec<_> = candidates.into_iter().filter_map(appraise).collect();
        weigh(&mut suggestions, analysis.wins(game.to_move), self.library.weights(), self.without);
        Advice { analysis, target, suggestions }
    }

    /// The library's best moves where something is still open, and the urgent ones; each with its shape value.
    fn candidates(&mut self, game: &Game, analysis: &Analysis, count: usize) -> Vec<(Point, f32)> {
        let (position, color) = (&game.position, game.to_move);
        let mut urgent: Vec<(usize, Point)> = Vec::new();
        for (index, group) in analysis.survey.groups.iter().enumerate() {
            let (stones, is_own) = (group.stones.len(), group.color == color);
            if let Status::Critical { attack, defence } = group.status {
                urgent.push((stones, if is_own { defence } else { attack }));
            } else if (0.03..0.97).contains(&analysis.judgment.safety[index]) {
                let liberties = group
                    .stones
                    .iter()
                    .flat_map(|&stone| position.grid.beside(stone))
                    .filter(|&point| position.is_empty(point));
                urgent.extend(
                    liberties
                        .filter_map(|liberty| vital_point(position, liberty, group.color))
                        .map(|point| (stones, point)),
                );
            }
        }
        urgent.sort_unstable_by(|a, b| b.cmp(a));
        urgent.dedup();
        urgent.truncate(count);
        let (mut left, mut candidates) =
            (count, self.library.rank(position, color, game.recent(), &mut self.analyst.reader));
        candidates.retain(|&(point, _)| {
            let is_urgent = urgent.iter().any(|&(_, other)| other == point);
            let is_wanted =
                is_urgent || left > 0 && !is_settled(analysis, point) && is_sensible(position, point, color);
            let is_kept = is_wanted && !position.is_eye(point, color) && game.objection(point, color).is_none();
            left -= usize::from(is_kept && left > 0);
            is_kept
        });
        candidates
    }
}

/// Whether both the judgment and the continuations give the point to one side for good.
fn is_settled(analysis: &Analysis, point: Point) -> bool {
    let (control, owner) = (analysis.judgment.control[point], analysis.ownership[point]);
    let side = usize::from(control < 0.0);
    let touches_other_side = analysis.survey.steps[1 - side][point] == 1
        && analysis.judgment.safety[usize::from(analysis.survey.nearest[1 - side][point])] >= 0.5;
    analysis.balance.open_share < 0.35
        && !touches_other_side
        && control * owner > 0.0
        && control.abs() + owner.abs() > 1.6
}

/// Works out the totals and shares, and sorts by them.
fn weigh(suggestions: &mut [Suggestion], win_probability: f32, mut weights: Weights, without: Option<Part>) {
    let [shape, territory, strategic, follow_up, target] = &mut weights;
    match without {
        Some(Part::Shape) => *shape = 0.0,
        Some(Part::Territory) => *territory = 0.0,
        Some(Part::Strategic) => (*strategic, *target) = (0.0, 0.0),
        Some(Part::FollowUp) => *follow_up = 0.0,
        Some(Part::Target) => *target = 0.0,
        Some(Part::Weights) | None => {}
    }
    for suggestion in suggestions.iter_mut() {
        suggestion.weight =
            if without == Some(Part::Weights) { 1.0 } else { suggestion.values.class.weight(win_probability) };
        suggestion.total = suggestion.values.total(suggestion.weight, &weights);
    }
    suggestions.sort_by(|a, b| b.total.total_cmp(&a.total).then(a.point.cmp(&b.point)));
    let best = suggestions.first().map_or(0.0, |best| best.total);
    let sum: f32 = suggestions.iter().map(|suggestion| exp(suggestion.total - best)).sum();
    suggestions.iter_mut().for_each(|suggestion| suggestion.share = exp(suggestion.total - best) / sum);
}
