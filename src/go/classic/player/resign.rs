//! When to give up.

use crate::board::Color;
use crate::go::classic::analyst::{Analysis, Analyst};
use crate::go::classic::judgment::win_chance;
use crate::go::rules::Game;

/// The moves in a row that must look lost, since one misjudged fight can make a few look so.
const PATIENCE: usize = 10;
/// The share of the points that hold a stone when the opening is surely over.
const OPENING: f32 = 0.35;
/// The points that White expects to win back for each handicap stone, over the whole game.
const HANDICAP_POINTS: f32 = 14.0;

pub struct Resignation {
    threshold: f32,
    /// For each side, the moves of the game at which it has looked lost since it last did not.
    lost_at: [Vec<usize>; 2],
}

impl Resignation {
    pub fn new(threshold: f32) -> Resignation {
        Resignation { threshold, lost_at: Default::default() }
    }

    pub fn forget(&mut self) {
        self.lost_at = Default::default();
    }

    /// Notes how the side to move stands, and says whether it should resign.
    pub fn is_due(&mut self, game: &Game, analysis: &Analysis, analyst: &Analyst) -> bool {
        let (color, balance) = (game.to_move, &analysis.balance);
        let allowance = if color == Color::White {
            HANDICAP_POINTS * game.handicap_across_passes() as f32 * (2.0 * balance.open_share).min(1.0)
        } else {
            0.0
        };
        let black_wins = win_chance(analysis.lead - allowance, balance.open, &analyst.params.fitted.chance);
        let wins = if color == Color::Black { black_wins } else { 1.0 - black_wins };
        let (lost_at, now) = (&mut self.lost_at[color as usize], game.moves.len());
        // Moves may have been taken back.
        lost_at.retain(|&at| at < now && wins < self.threshold);
        lost_at.extend((wins < self.threshold && analysis.survey.filled > OPENING).then_some(now));
        lost_at.len() >= PATIENCE
    }
}
