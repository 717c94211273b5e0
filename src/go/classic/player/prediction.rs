//! Measures how often the player predicts the moves of game records.

use std::fmt::Write;

use super::advice::{ValueTerm, weigh};
use super::choice::Player;
use super::lessons::draw_positions;
use crate::board::Size;
use crate::error::plural;
use crate::go::classic::library::phase;
use crate::go::maths::mean;
use crate::go::rules::{Game, Point};
use crate::go::work::Work;
use crate::record::GameRecord;

/// Returns a table of how often the library and the player predict the move played. It takes one position from moves 30
/// to 150 of each 19x19 game.
pub fn prediction_rates(records: &[GameRecord], games: usize, player: &Player, work: &Work) -> String {
    const STAGE: &str = "moves";
    let picked = work.pick(STAGE, records, games, |record| record.size == Size::STANDARD && record.move_count() >= 150);
    let hits = work.gather(
        STAGE,
        &picked,
        || player.copy_for_thread(),
        |player, record, random| {
            let hits = |(game, played): (Game, Point)| {
                let ranked =
                    player.library.rank(&game.position, game.to_move, game.recent(), &mut player.analyst.solver);
                let is_among = |count: usize| ranked.iter().take(count).any(|&(point, _)| point == played);
                let mut advice = player.advise(&game, None);
                let mut hits = vec![is_among(1), is_among(20), advice.best() == played];
                for without in [None].into_iter().chain(ValueTerm::NAMED.map(|(part, _)| Some(part))) {
                    weigh(
                        &mut advice.suggestions,
                        advice.analysis.wins(game.to_move),
                        player.library.weights(phase(&game.position)),
                        without,
                    );
                    hits.push(advice.best() == played);
                }
                hits
            };
            draw_positions(record, [30, 150], 1, random).into_iter().map(hits).collect()
        },
    );
    let rows =
        ["the library's first", "among its first 20", "the player's move", "the first by its values"].map(String::from);
    let mut text =
        format!("the move that was played, in {} from moves 30 to 150\n", plural(hits.len() as u64, "position"));
    for (row, name) in rows.into_iter().chain(ValueTerm::NAMED.map(|(_, name)| format!("  without {name}"))).enumerate()
    {
        let _ = writeln!(text, "{name:28}{:6.1}%", 100.0 * mean(hits.iter().map(|hits| f64::from(hits[row]))));
    }
    text
}
