//! The rules of Go: points, positions, legal moves, and a game with its history.

mod game;
mod grid;
pub mod handicap;
mod notation;
mod point;
mod position;
mod recording;
mod replay;
mod scoring;
mod small_set;
#[cfg(test)]
pub mod tests;
mod usual_komi;

pub use game::{Game, Move};
pub use grid::{Grid, round_distance};
pub use notation::{color_letter, color_name, color_named, parse_color, parse_komi, result_text, rounded};
pub use point::{PASS, Point};
pub use position::{Position, Stone, scramble, sign};
pub use recording::coordinates;
pub use replay::{Assumed, MAX_STEPS, Replay, game_after, refuse_long_record};
pub use scoring::{Tally, is_seki_liberty, owners, ownership_of, taxed_area};
pub use small_set::SmallSet;
pub use usual_komi::{USUAL_KOMI, usual_komi};
