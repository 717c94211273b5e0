//! Candidate moves with their values, and their ranking.

use super::target::Target;
use super::values::Values;
use crate::go::classic::analyst::Analysis;
use crate::go::classic::library::Weights;
use crate::go::maths::exp;
use crate::go::rules::{PASS, Point};

/// A term of a move's value that can be left out, to measure what it adds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueTerm {
    Shape,
    Territory,
    Strategic,
    FollowUp,
    Target,
    /// The weights of attack and defence.
    Weights,
}

impl ValueTerm {
    /// Each term with the word for it in settings.
    pub const WORDS: [(&str, ValueTerm); 6] = [
        ("shape", ValueTerm::Shape),
        ("territory", ValueTerm::Territory),
        ("strategic", ValueTerm::Strategic),
        ("follow-up", ValueTerm::FollowUp),
        ("target", ValueTerm::Target),
        ("weights", ValueTerm::Weights),
    ];

    /// Each term with its name in reports.
    pub(super) const NAMED: [(ValueTerm, &str); 6] = [
        (ValueTerm::Territory, "territory"),
        (ValueTerm::Strategic, "strategic value"),
        (ValueTerm::Shape, "shape"),
        (ValueTerm::FollowUp, "follow-up"),
        (ValueTerm::Weights, "class weights"),
        (ValueTerm::Target, "the target"),
    ];
}

#[derive(Clone, Copy, Debug)]
pub struct Suggestion {
    pub point: Point,
    pub values: Values,
    /// The weight of its class, attack or defence.
    pub weight: f32,
    /// The weighted sum of the values.
    pub total: f32,
    /// The player's final preference for the move, from 0 to 1: its share of the tree search's visits, or without a
    /// search the softmax of the totals.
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

/// Computes each suggestion's total and share, and sorts the best first.
pub(super) fn weigh(
    suggestions: &mut [Suggestion],
    win_probability: f32,
    mut weights: Weights,
    without: Option<ValueTerm>,
) {
    let [shape, territory, strategic, follow_up, target] = &mut weights;
    match without {
        Some(ValueTerm::Shape) => *shape = 0.0,
        Some(ValueTerm::Territory) => *territory = 0.0,
        Some(ValueTerm::Strategic) => (*strategic, *target) = (0.0, 0.0),
        Some(ValueTerm::FollowUp) => *follow_up = 0.0,
        Some(ValueTerm::Target) => *target = 0.0,
        Some(ValueTerm::Weights) | None => {}
    }
    for suggestion in suggestions.iter_mut() {
        suggestion.weight =
            if without == Some(ValueTerm::Weights) { 1.0 } else { suggestion.values.class.weight(win_probability) };
        suggestion.total = suggestion.values.total(suggestion.weight, &weights);
    }
    suggestions.sort_by(|a, b| b.total.total_cmp(&a.total).then(a.point.cmp(&b.point)));
    let best = suggestions.first().map_or(0.0, |best| best.total);
    let sum: f32 = suggestions.iter().map(|suggestion| exp(suggestion.total - best)).sum();
    suggestions.iter_mut().for_each(|suggestion| suggestion.share = exp(suggestion.total - best) / sum);
}
