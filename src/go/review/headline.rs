//! Says in one line who is ahead.

use crate::go::engine::Standing;
use crate::go::rules::{Game, color_name, result_text};

pub fn summary(standing: Standing) -> String {
    format!("{}, Black's chance {:.0}%", result_text(standing.lead), 100.0 * standing.black_wins)
}

/// Without `knows_mover`, the standing is the mean of both sides' turns.
pub fn headline(game: &Game, knows_mover: bool, standing: Standing) -> String {
    let mover = if knows_mover { color_name(game.to_move) } else { "Either side" };
    format!("{mover} to move, komi {}: {}", game.komi, summary(standing))
}
