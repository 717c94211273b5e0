//! Says in one line who is ahead.

use crate::go::engine::Standing;
use crate::go::rules::{Game, color_name, result_text};

pub fn summary(standing: Standing) -> String {
    format!("{}, Black wins {:.0}%", result_text(standing.lead), 100.0 * standing.black_wins)
}

pub fn headline(game: &Game, standing: Standing) -> String {
    format!("{} to move, komi {}: {}", color_name(game.to_move), game.komi, summary(standing))
}
