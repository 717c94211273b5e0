//! The engine's findings as text, JSON and pictures.

pub mod advice;
pub mod analysis;

use super::analyst::Analysis;
use crate::go::rules::{Game, color_name, result_text};

/// One line on how the game stands.
fn standing(game: &Game, analysis: &Analysis) -> String {
    let (side, lead) = (color_name(game.to_move), result_text(analysis.lead));
    format!("{side} to move, komi {}: {lead}, Black wins {:.0}%", game.komi, 100.0 * analysis.black_wins)
}
