//! The classic engine behind the common engine interface.

mod explain;

use explain::Groups;

use super::analyst::{Analysis, AnalysisBudget};
use super::judgment::black_win_probability;
use super::player::{self, Class, Player, Values};
use crate::board::{Color, Size};
use crate::error::Result;
use crate::go::engine::{
    Accuracy, Advice, Assessment, Engine, FinalCount, MoveRequest, MoveValues, Purpose, Standing, Suggestion,
};
use crate::go::rules::{Game, Point};

/// A review gets more playouts than usual, since their noise would pass for turning points.
const REVIEW_BUDGET: AnalysisBudget = AnalysisBudget { playouts: 96, ..AnalysisBudget::DEFAULT };
/// The points that White expects to win back for each handicap stone, over the whole game.
const POINTS_PER_HANDICAP_STONE: f32 = 14.0;

impl Engine for Player {
    fn fork(&self) -> Box<dyn Engine> {
        Box::new(self.copy_for_thread())
    }

    fn accuracy(&self, _: Size) -> Accuracy {
        Accuracy::Rough
    }

    fn assess(&mut self, game: &Game, purpose: Purpose) -> Result<Assessment> {
        let budget = if purpose == Purpose::Review { REVIEW_BUDGET } else { AnalysisBudget::DEFAULT };
        let analysis = self.analyst.analyze_corrected(game, budget);
        let is_over = purpose == Purpose::Explain && (analysis.count.was_closed || game.passes() >= 2);
        let count = is_over.then(|| self.count(game)).transpose()?;
        let groups = Groups { game, analysis, analyst: &self.analyst };
        let verdict = match count {
            Some(count) => groups.estimate().counted(count),
            None => groups.estimate(),
        };
        Ok(if purpose == Purpose::Explain { groups.explain(verdict) } else { verdict })
    }

    fn advise(&mut self, game: &Game, request: MoveRequest) -> Result<Advice> {
        let advice = match request.options.avoid {
            [] => Player::advise(self, game, request.deadline),
            avoid => {
                self.value_moves(game, &game.grid().points().filter(|point| !avoid.contains(point)).collect::<Vec<_>>())
            }
        };
        let target = advice.target.describe(&advice.analysis);
        let mut suggestions: Vec<_> = advice
            .suggestions
            .iter()
            .map(|it| Suggestion { point: it.point, share: it.share, search: None, values: Some(values(it)) })
            .collect();
        if request.cleanup && suggestions.is_empty() {
            let suggest = |point| Suggestion { point, share: 1.0, search: None, values: None };
            suggestions.extend(self.cleanup_move(game).map(suggest));
        }
        Ok(Advice {
            standing: standing(&advice.analysis),
            practical_chance: self.practical_chance(game, &advice.analysis),
            target: Some(target),
            suggestions,
        })
    }

    fn count(&mut self, game: &Game) -> Result<FinalCount> {
        Ok(self.analyst.count(game).into())
    }
}

fn values(&player::Suggestion { values, weight, total, .. }: &player::Suggestion) -> MoveValues {
    let Values { territory, strategic, shape, follow_up, class, .. } = values;
    MoveValues { territory, strategic, shape, follow_up, attacks: class == Class::Attack, weight, total }
}

fn standing(analysis: &Analysis) -> Standing {
    Standing { lead: analysis.lead, black_wins: analysis.black_wins }
}

impl Player {
    /// Reads the groups beside another engine, which settles the doubts about dead stones.
    pub(crate) fn groups<'a>(&'a mut self, game: &'a Game) -> Groups<'a> {
        let budget = AnalysisBudget { settles_doubts: false, ..AnalysisBudget::DEFAULT };
        Groups { game, analysis: self.analyst.analyze_corrected(game, budget), analyst: &self.analyst }
    }

    /// Adds the target, and each move's values, to the advice of another engine.
    pub(crate) fn explain(&mut self, game: &Game, advice: &mut Advice) {
        let points: Vec<Point> = advice.suggestions.iter().map(|suggestion| suggestion.point).collect();
        let own = self.value_moves(game, &points);
        let target = own.target.describe(&own.analysis);
        for valued in &own.suggestions {
            let Some(suggestion) = advice.suggestions.iter_mut().find(|it| it.point == valued.point) else { continue };
            suggestion.values = Some(values(valued));
        }
        advice.target = Some(target);
    }

    fn practical_chance(&self, game: &Game, analysis: &Analysis) -> f32 {
        let stones = if game.to_move == Color::White { game.handicap_across_passes() } else { 0 };
        let game_left = (2.0 * analysis.lead_terms.undecided_share).min(1.0);
        let lead = analysis.lead - POINTS_PER_HANDICAP_STONE * stones as f32 * game_left;
        let black_wins =
            black_win_probability(lead, analysis.lead_terms.undecided, &self.analyst.params.fitted.win_model);
        Standing { lead, black_wins }.wins(game.to_move)
    }

    /// Returns a move on a liberty of the opponent's dead stones. Captures come first, and self-ataris last.
    fn cleanup_move(&mut self, game: &Game) -> Option<Point> {
        let (position, color, dead) = (&game.position, game.to_move, self.analyst.count(game).dead);
        let touches_dead = |point| {
            position.grid.beside(point).iter().any(|other| position.at(*other) != color && dead.contains(other))
        };
        let ranked = self.library.rank(position, color, game.recent(), &mut self.analyst.solver);
        let useful = ranked.into_iter().map(|(point, _)| point).filter(|&point| touches_dead(point));
        useful
            .filter(|&point| game.objection(point, color).is_none())
            .min_by_key(|&point| (!position.captures(point, color), position.liberties_after::<2>(point, color) < 2))
    }
}
