//! A network plays against itself, and each move's search becomes a row.

use std::sync::Arc;

use super::point_number;
use super::row::{Row, Value};
use crate::error::Result;
use crate::go::engine::{AnalysisOptions, Analyzer, Budget, Limits, Snapshot};
use crate::go::network::{Area, Network};
use crate::go::rules::{Game, Point, Tally, sign};
use crate::go::search::{NetworkEngine, Search, has_ended};
use crate::random::Random;
use crate::record::Scoring;

/// A game that lasts this many moves for each point of the board is counted as it stands.
const MAX_MOVES_PER_POINT: usize = 3;
/// Moves are drawn by their visits. The temperature falls from the first value to the last, and is half way there
/// after as many moves as the board is wide.
const TEMPERATURES: [f32; 2] = [1.0, 0.15];
/// The moves that each average of later estimates looks ahead, for each point of the board. They are KataGo's.
const HORIZONS: [f32; 3] = [0.176, 0.056, 0.016];

pub struct SelfPlay {
    pub network: Arc<Network>,
    /// The empty board with its komi and rules.
    pub start: Game,
    pub visits: u32,
}

pub struct PlayedGame {
    pub game: Game,
    /// Black's final lead.
    pub lead: f32,
    pub rows: Vec<Row>,
}

impl SelfPlay {
    /// Plays one game on the calling thread. Nobody resigns, so every row has a final score and ownership.
    pub fn play(&self, random: &mut Random) -> Result<PlayedGame> {
        let (mut game, mut rows) = (self.start.clone(), Vec::new());
        let (mut search, points) = (Search::new(&self.network, 1, random.word()), game.grid().size.points());
        let hash = u128::from(random.word()) << 64 | u128::from(random.word());
        while !has_ended(&game) && rows.len() < MAX_MOVES_PER_POINT * points {
            let options = AnalysisOptions { root_noise: Some(random.word()), ..AnalysisOptions::default() };
            let snapshot = search.analyze(&game, Limits::visits(self.visits), options)?;
            rows.push(searched_row(&game, hash, &snapshot)?);
            game.force(draw_move(&game, &snapshot, random), game.to_move);
        }
        let (lead, owners) = count(&game, search)?;
        let win = if lead == 0.0 { 0.5 } else { f32::from(lead > 0.0) };
        let (mut later, mut later_lead, mut side) = ([Value { win, score: lead }; 4], lead, 1.0);
        for (row, &(mover, _)) in rows.iter_mut().zip(&game.moves).rev() {
            if side != sign(mover) {
                (later, later_lead, side) = (later.map(Value::for_opponent), -later_lead, -side);
            }
            let shares = HORIZONS.map(|horizon| 1.0 / (1.0 + horizon * points as f32));
            later[1..].iter_mut().zip(shares).for_each(|(value, share)| *value = value.towards(row.values[4], share));
            later_lead += shares[0] * (row.lead - later_lead);
            row.values[..4].copy_from_slice(&later);
            (row.lead, row.ownership) = (later_lead, owners.iter().map(|owner| side * owner).collect());
        }
        Ok(PlayedGame { game, lead, rows })
    }
}

fn searched_row(game: &Game, hash: u128, snapshot: &Snapshot) -> Result<Row> {
    let (mut row, root, side) = (Row::of(game, hash)?, snapshot.root, sign(game.to_move));
    for info in &snapshot.moves {
        let index = point_number(game.grid(), info.point).unwrap_or(game.grid().size.points());
        row.policy[index] = info.outlook.visits.try_into().unwrap_or(i16::MAX);
    }
    row.values[4] = Value { win: root.standing.wins(game.to_move), score: side * root.score_mean };
    Ok(Row { lead: side * root.standing.lead, visits: root.visits, ..row })
}

fn draw_move(game: &Game, snapshot: &Snapshot, random: &mut Random) -> Point {
    let ([first, last], side) = (TEMPERATURES, (game.grid().size.points() as f32).sqrt());
    let temperature = last + (first - last) * libm::exp2f(-(game.moves.len() as f32) / side);
    let shares = snapshot.moves.iter().map(|info| info.outlook.visits as f32 / snapshot.root.visits as f32);
    let weights: Vec<f32> = shares.map(|share| libm::powf(share, 1.0 / temperature)).collect();
    snapshot.moves[random.weighted(&weights)].point
}

/// Returns Black's lead, and Black's ownership of each point. Where players agree on dead stones, the network decides.
fn count(game: &Game, search: Search) -> Result<(f32, Vec<f32>)> {
    let points = game.grid().points();
    if game.rules.scoring == Scoring::Area && !game.rules.friendly_pass {
        let area = Area::of(&game.position, game.rules);
        let owners = points.map(|point| area.owner(point).map_or(0.0, sign)).collect();
        return Ok((area.black_lead() as f32 - game.area_to_tie(), owners));
    }
    let dead = NetworkEngine::new(search, Budget::default()).judge_final(game)?.dead;
    let count = Tally::new(game, &dead);
    Ok((count.lead, points.map(|point| count.owners[point]).collect()))
}
