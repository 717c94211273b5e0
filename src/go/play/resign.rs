//! Decides when an engine resigns.

use crate::go::engine::Accuracy;
use crate::go::rules::Game;

/// Where a term is missing, one that suits the engine holds.
#[derive(Clone, Copy, Default)]
pub struct ResignTerms {
    /// A game looks lost while the win probability is under this.
    pub threshold: Option<f32>,
    pub moves_in_a_row: Option<usize>,
}

impl ResignTerms {
    /// The terms for an engine whose judgment is fine.
    pub const FINE: (f32, usize) = (0.02, 3);
}

pub struct Resignation {
    pub terms: ResignTerms,
    /// For each side, the move numbers at which it has looked lost since it last did not.
    lost_at: [Vec<usize>; 2],
}

impl Resignation {
    pub fn new(threshold: Option<f32>) -> Resignation {
        Resignation { terms: ResignTerms { threshold, moves_in_a_row: None }, lost_at: Default::default() }
    }

    pub fn start_new_game(&mut self) {
        self.lost_at = Default::default();
    }

    /// Notes the win probability of the side to move, and returns whether it should resign.
    pub fn is_due(&mut self, game: &Game, chance: f32, accuracy: Accuracy) -> bool {
        // One misjudged fight can make a few moves look lost. The opening ends when that share of the points is filled.
        let ((usual_threshold, moves_in_a_row), opening_share) = match accuracy {
            Accuracy::Rough => ((0.2, 10), 0.35),
            Accuracy::Fine => (ResignTerms::FINE, 0.2),
        };
        let points = game.grid().size.points();
        let is_past_opening = (points - game.position.empty_count()) as f32 / points as f32 > opening_share;
        let (lost_at, now, looks_lost) = (
            &mut self.lost_at[game.to_move as usize],
            game.moves.len(),
            chance < self.terms.threshold.unwrap_or(usual_threshold),
        );
        // Moves may have been taken back.
        lost_at.retain(|&at| at < now && looks_lost);
        lost_at.extend((looks_lost && is_past_opening).then_some(now));
        lost_at.len() >= self.terms.moves_in_a_row.unwrap_or(moves_in_a_row)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Color, Size};
    use crate::go::rules::PASS;
    use crate::go::rules::tests::game;

    #[test]
    fn only_a_game_that_stays_lost_after_the_opening_is_resigned() {
        let turns_until_due = |mut game: Game, threshold, accuracy| {
            let mut resignation = Resignation::new(threshold);
            (1..=12).find(|_| {
                game.force(PASS, Color::White);
                resignation.is_due(&game, 0.01, accuracy)
            })
        };
        let late = game(".X.XO.O... XXXXOOOO.. .X.XO.O...", Color::Black);
        assert_eq!(turns_until_due(late.clone(), None, Accuracy::Rough), Some(10));
        assert_eq!(turns_until_due(late.clone(), None, Accuracy::Fine), Some(3));
        assert_eq!(turns_until_due(late, Some(0.0), Accuracy::Rough), None);
        assert_eq!(turns_until_due(Game::new(Size::square(9).unwrap(), 60.0), None, Accuracy::Rough), None);
    }
}
