//! Makes a library whose weights suit its shapes, and measures how well a player foresees the moves of records.

use std::fmt::Write;

use super::{Depth, Part, Player, weigh};
use crate::board::Size;
use crate::contest::Random;
use crate::error::{Error, Result, plural};
use crate::go::classic::analyst::Analyst;
use crate::go::classic::library::{Library, WEIGHTS, Weights, learn};
use crate::go::classic::maths::{exp, mean};
use crate::go::classic::params::{Level, Params};
use crate::go::classic::work::Work;
use crate::go::rules::{Assumed, Game, Point, Replay, rounded};
use crate::record::GameRecord;

/// One game in so many is kept from the shapes, to fit the weights on moves that the library has not seen.
const KEPT_APART: usize = 10;
const MAX_KEPT_APART: usize = 1500;
const POSITIONS_A_GAME: usize = 6;
const START: Weights = [1.0, 0.1, 0.1, 0.03, 0.0];

/// Some positions from between two moves of a game, each with the move that was played there.
fn positions(record: &GameRecord, [first, last]: [usize; 2], count: usize, random: &mut Random) -> Vec<(Game, Point)> {
    let mut numbers: Vec<usize> = (first - 1..last.min(record.move_count())).collect();
    random.shuffle(&mut numbers);
    numbers.truncate(count);
    numbers.sort_unstable();
    let mut replay = Replay::new(record, Assumed::default());
    let position = |number| {
        replay.go_to(number);
        Some((replay.game.clone(), replay.next_move()?.1))
    };
    numbers.into_iter().filter_map(position).collect()
}

pub fn learn_library(records: &[GameRecord], games: usize, params: &Params, work: &Work) -> Result<Library> {
    const STAGE: &str = "weights";
    let all = work.pick(STAGE, records, games, |record| record.move_count() > 0);
    if all.is_empty() {
        return Err(Error::data("found no game with moves to learn from"));
    }
    let (apart, taught) = all.split_at((all.len() / KEPT_APART).min(MAX_KEPT_APART));
    let library = learn::learn(taught, START, work)?;
    let player = || Player::new(Analyst::new(params.clone(), Level::default()), library.clone(), work.seed);
    let choices = work.gather(STAGE, apart, player, |player, record, random| {
        let choice = |(game, played): (Game, Point)| {
            let mut suggestions = player.appraise(&game, Depth::of(Level::default())).suggestions;
            let chosen = suggestions.iter().position(|suggestion| suggestion.point == played)?;
            suggestions.swap(0, chosen);
            Some(suggestions.iter().map(|suggestion| suggestion.values.terms(suggestion.weight)).collect())
        };
        positions(record, [1, usize::MAX], POSITIONS_A_GAME, random).into_iter().filter_map(choice).collect()
    });
    library.with_weights(fit_weights(&choices))
}

/// The weights under which the first move of each choice is likeliest, by Newton steps on each weight.
fn fit_weights(choices: &[Vec<[f32; WEIGHTS]>]) -> Weights {
    // Holds the weights near their start where there are few choices.
    const CAUTION: f32 = 100.0;
    // Shape alone foresees a professional best, but it is blind where the library has seen nothing like the position.
    const LEAST: f32 = 0.02;
    let mut weights = START;
    for index in (0..WEIGHTS).cycle().take(30 * WEIGHTS) {
        let (mut slope, mut curvature) = (CAUTION * (START[index] - weights[index]), CAUTION);
        for moves in choices {
            let strength = |terms: &Weights| {
                exp((0..WEIGHTS).map(|at| weights[at] * (terms[at] - moves[0][at])).sum::<f32>().min(30.0))
            };
            let moments = moves
                .iter()
                .map(|terms| (strength(terms), terms[index]))
                .fold([0.0; 3], |[a, b, c], (strength, term)| {
                    [a + strength, b + strength * term, c + strength * term * term]
                });
            let expected = moments[1] / moments[0];
            slope += moves[0][index] - expected;
            curvature += (moments[2] / moments[0] - expected * expected).max(0.0);
        }
        weights[index] = (weights[index] + slope / curvature).clamp(LEAST, 4.0);
    }
    weights.map(|weight| rounded(weight, 4) as f32)
}

/// How often the library and the player foresee moves 30 to 150 of 19x19 games, one position of each.
pub fn foresight(records: &[GameRecord], games: usize, player: &Player, work: &Work) -> String {
    const STAGE: &str = "moves";
    const PARTS: [(Part, &str); 6] = [
        (Part::Territory, "territory"),
        (Part::Strategic, "strategic value"),
        (Part::Shape, "shape"),
        (Part::FollowUp, "follow-up"),
        (Part::Weights, "class weights"),
        (Part::Target, "the target"),
    ];
    let picked = work.pick(STAGE, records, games, |record| record.size == Size::STANDARD && record.move_count() >= 150);
    let hits = work.gather(
        STAGE,
        &picked,
        || player.twin(),
        |player, record, random| {
            let hits = |(game, played): (Game, Point)| {
                let ranked =
                    player.library.rank(&game.position, game.to_move, game.recent(), &mut player.analyst.reader);
                let is_among = |count: usize| ranked.iter().take(count).any(|&(point, _)| point == played);
                let mut advice = player.advise(&game, None);
                let mut hits = vec![is_among(1), is_among(20), advice.best() == played];
                for without in [None].into_iter().chain(PARTS.map(|(part, _)| Some(part))) {
                    weigh(
                        &mut advice.suggestions,
                        advice.analysis.wins(game.to_move),
                        player.library.weights(),
                        without,
                    );
                    hits.push(advice.best() == played);
                }
                hits
            };
            positions(record, [30, 150], 1, random).into_iter().map(hits).collect()
        },
    );
    let rows =
        ["the library's first", "among its first 20", "the player's move", "the first by its values"].map(String::from);
    let mut text =
        format!("the move that was played, in {} from moves 30 to 150\n", plural(hits.len() as u64, "position"));
    for (row, name) in rows.into_iter().chain(PARTS.map(|(_, name)| format!("  without {name}"))).enumerate() {
        let _ = writeln!(text, "{name:28}{:6.1}%", 100.0 * mean(hits.iter().map(|hits| f64::from(hits[row]))));
    }
    text
}
