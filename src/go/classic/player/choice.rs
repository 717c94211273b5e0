//! Chooses a move. The pattern library and the capture search propose candidates, their values rank them, and at the
//! higher levels a tree search decides.

use std::time::Instant;

use super::advice::{Advice, Suggestion, ValueTerm, weigh};
use super::levels::MoveBudget;
use super::target::Target;
use super::tree_search::TreeSearch;
use super::values::MoveEvaluator;
use crate::go::classic::analyst::{Analysis, Analyst};
use crate::go::classic::library::{Library, phase};
use crate::go::classic::playout::{is_sensible, vital_point};
use crate::go::rules::{Game, Move, Point};
use crate::go::solver::Status;
use crate::random::Random;

/// The life of a group is undecided while its safety is in this range, and its vital points are then candidates.
const UNDECIDED_SAFETY: std::ops::Range<f32> = 0.03..0.97;
/// A move inside territory must gain more than this, to repay the point that it costs.
const MIN_GAIN_IN_TERRITORY: f32 = 2.0;
/// No point counts as settled until less than this share of the board is undecided.
const ENDGAME_UNDECIDED_SHARE: f32 = 0.35;
/// A settled point's control and its ownership in playouts, each 1 at most, add up to more than this.
const SETTLED_CERTAINTY: f32 = 1.6;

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
    pub(crate) without: Option<ValueTerm>,
}

impl Default for Player {
    fn default() -> Player {
        Player::new(Analyst::default(), Library::default(), 1)
    }
}

impl Player {
    /// Makes a player that searches as much as the analyst's level says.
    pub fn new(analyst: Analyst, library: Library, seed: u64) -> Player {
        Player { analyst, library, seed, without: None }
    }

    /// Returns a legal move for the side to move, or a pass when nothing is left to gain.
    pub fn choose(&mut self, game: &Game) -> Move {
        game.move_at(self.advise(game, None).best())
    }

    /// Returns a copy with its own transposition table, for another thread.
    pub(crate) fn copy_for_thread(&self) -> Player {
        Player { analyst: self.analyst.copy_for_thread(), library: self.library.clone(), ..*self }
    }

    /// Ranks the moves worth playing. The tree search stops at the `deadline`.
    pub(crate) fn advise(&mut self, game: &Game, deadline: Option<Instant>) -> Advice {
        let budget = MoveBudget::of(self.analyst.level);
        let mut advice = self.rank_by_values(game, budget);
        if budget.simulations > 0 && advice.suggestions.len() > 1 {
            let logits: Vec<_> =
                advice.suggestions.iter().map(|suggestion| (suggestion.point, suggestion.total)).collect();
            let tree_search = TreeSearch::new(
                &mut self.analyst,
                &self.library,
                game,
                &logits,
                advice.analysis.ownership.iter().sum(),
            );
            let shares =
                tree_search.run(budget.simulations, deadline, &mut Random::stream(self.seed, game.position.hash()));
            advice.suggestions.iter_mut().zip(shares).for_each(|(suggestion, share)| suggestion.share = share);
            advice.suggestions.sort_by(|a, b| b.share.total_cmp(&a.share));
        }
        self.analyst.correct_lead(game, &mut advice.analysis);
        advice
    }

    /// Ranks the candidates by their values alone, without the tree search.
    pub(super) fn rank_by_values(&mut self, game: &Game, budget: MoveBudget) -> Advice {
        let analysis = self.analyst.analyze(game, budget.analysis);
        let target = Target::choose(game, &analysis);
        let candidates = self.candidates(game, &analysis, budget.candidates);
        let mut evaluator = MoveEvaluator::new(&mut self.analyst, game, &analysis, target, budget.analysis.reading);
        let rank_by_values = |(point, shape)| {
            let values = evaluator.values(point, shape, self.without != Some(ValueTerm::FollowUp));
            let is_worthwhile = !is_settled(&analysis, point) || values.own_gain > MIN_GAIN_IN_TERRITORY;
            is_worthwhile.then_some(Suggestion { point, values, weight: 1.0, total: 0.0, share: 0.0 })
        };
        let mut suggestions: Vec<_> = candidates.into_iter().filter_map(rank_by_values).collect();
        weigh(&mut suggestions, analysis.wins(game.to_move), self.library.weights(phase(&game.position)), self.without);
        Advice { analysis, target, suggestions }
    }

    /// Values the moves that another engine proposes. A pass has no values.
    pub(crate) fn value_moves(&mut self, game: &Game, points: &[Point]) -> Advice {
        let budget = MoveBudget::of(self.analyst.level).analysis;
        let analysis = self.analyst.analyze(game, budget);
        let target = Target::choose(game, &analysis);
        let ranked = self.library.rank(&game.position, game.to_move, game.recent(), &mut self.analyst.solver);
        let mut evaluator = MoveEvaluator::new(&mut self.analyst, game, &analysis, target, budget.reading);
        let value = |(point, shape)| Suggestion {
            point,
            values: evaluator.values(point, shape, true),
            weight: 1.0,
            total: 0.0,
            share: 0.0,
        };
        let mut suggestions: Vec<_> = ranked.into_iter().filter(|it| points.contains(&it.0)).map(value).collect();
        weigh(&mut suggestions, analysis.wins(game.to_move), self.library.weights(phase(&game.position)), None);
        Advice { analysis, target, suggestions }
    }

    /// Returns the library's `count` best moves outside settled territory, and up to as many urgent moves for weak
    /// groups. Each comes with its log probability by the library.
    fn candidates(&mut self, game: &Game, analysis: &Analysis, count: usize) -> Vec<(Point, f32)> {
        let (position, color) = (&game.position, game.to_move);
        let mut urgent: Vec<(usize, Point)> = Vec::new();
        for (index, group) in analysis.group_map.groups.iter().enumerate() {
            let (stones, is_own) = (group.stones.len(), group.color == color);
            if let Status::Critical { attack, defence } = group.status {
                urgent.push((stones, if is_own { defence } else { attack }));
            } else if UNDECIDED_SAFETY.contains(&analysis.judgment.safety[index]) {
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
        let (mut remaining, mut candidates) =
            (count, self.library.rank(position, color, game.recent(), &mut self.analyst.solver));
        candidates.retain(|&(point, _)| {
            let is_urgent = urgent.iter().any(|&(_, other)| other == point);
            let is_wanted =
                is_urgent || remaining > 0 && !is_settled(analysis, point) && is_sensible(position, point, color);
            let is_kept = is_wanted && !position.is_eye(point, color) && game.objection(point, color).is_none();
            remaining -= usize::from(is_kept && remaining > 0);
            is_kept
        });
        candidates
    }
}

/// Whether both the judgment and the playouts give the point firmly to one side.
fn is_settled(analysis: &Analysis, point: Point) -> bool {
    let (control, owner) = (analysis.judgment.control[point], analysis.ownership[point]);
    let side = usize::from(control < 0.0);
    let touches_other_side = analysis.group_map.steps[1 - side][point] == 1
        && analysis.judgment.safety[usize::from(analysis.group_map.nearest[1 - side][point])] >= 0.5;
    analysis.lead_terms.undecided_share < ENDGAME_UNDECIDED_SHARE
        && !touches_other_side
        && control * owner > 0.0
        && control.abs() + owner.abs() > SETTLED_CERTAINTY
}
