//! Fits the rollout policy to the moves of game records.

use rayon::prelude::*;

use crate::go::classic::labels::Labels;
use crate::go::classic::playout::policy::{FEATURES, StoredRolloutPolicy, features};
use crate::go::classic::playout::replies::Replies;
use crate::go::classic::ratings::{Contests, Ratings};
use crate::go::rules::{Assumed, PASS, Point, Replay};
use crate::go::work::Work;
use crate::random::Random;
use crate::record::GameRecord;

/// The name is part of the random seed, so changing it would change the fitted values.
const STAGE: &str = "reflexes";
const GAMES: usize = 6000;
const GAMES_PER_ROUND: usize = 64;
const LEARNING_RATE: f32 = 0.25;
/// This many random moves represent all those that are not local replies.
const FAR_SAMPLES: usize = 12;
/// Earlier moves of a 19x19 game are skipped, because playouts matter only from the middle game on.
const FIRST_MOVE: usize = 40;

pub fn fit(records: &[GameRecord], work: &Work) -> StoredRolloutPolicy {
    let games = work.pick(STAGE, records, GAMES, |record| record.outcome().is_some());
    let mut ratings = Ratings::new(FEATURES, LEARNING_RATE);
    work.reporter.begin(STAGE, games.len().div_ceil(GAMES_PER_ROUND));
    for (round, games) in games.chunks(GAMES_PER_ROUND).enumerate() {
        let contests_of_game = |(index, record): (usize, &&GameRecord)| {
            contests(record, &mut work.random(STAGE, GAMES_PER_ROUND * round + index))
        };
        ratings.learn(&games.par_iter().enumerate().map(contests_of_game).collect::<Vec<_>>());
        work.reporter.tick();
    }
    StoredRolloutPolicy::from_ratings(&ratings.all)
}

fn contests(record: &GameRecord, random: &mut Random) -> Contests {
    let (mut contests, mut replay) = (Contests::default(), Replay::new(record, Assumed::default()));
    replay.go_to(FIRST_MOVE * record.size.points() / 361);
    while let Some((color, played)) = replay.next_move() {
        let position = &replay.game.position;
        if played != PASS && position.is_legal(played, color) {
            let replies = Replies::find(position, color, replay.game.recent());
            let mut enter = |point: Point, sample_weight: f32| {
                let reasons = replies.reasons(point).unwrap_or(0);
                features(position, point, color, reasons).for_each(|feature| contests.add_feature(feature));
                contests.end_team(sample_weight);
            };
            enter(played, 1.0);
            let rivals = position.grid.points().filter(|&point| point != played && position.is_legal(point, color));
            let (near, far): (Vec<Point>, Vec<Point>) = rivals.partition(|&point| replies.reasons(point).is_some());
            near.into_iter().for_each(|point| enter(point, 1.0));
            (0..FAR_SAMPLES.min(FAR_SAMPLES * far.len()))
                .for_each(|_| enter(far[random.below(far.len())], far.len() as f32 / FAR_SAMPLES as f32));
            contests.end_contest();
        }
        replay.advance();
    }
    contests
}
