//! Rates the reflexes by the moves of the records.

use rayon::prelude::*;

use crate::contest::Random;
use crate::go::classic::labels::Labels;
use crate::go::classic::playout::reflexes::{FEATURES, StoredReflexes, features};
use crate::go::classic::playout::replies::Replies;
use crate::go::classic::ratings::{Contests, Ratings};
use crate::go::classic::work::Work;
use crate::go::rules::{Assumed, PASS, Point, Replay};
use crate::record::GameRecord;

const STAGE: &str = "reflexes";
const GAMES: usize = 6000;
const DRAWS: usize = 12;
/// Continuations start from the middle game or later.
const FIRST_MOVE: usize = 40;

pub fn fit(records: &[GameRecord], work: &Work) -> StoredReflexes {
    let games = work.pick(STAGE, records, GAMES, |record| record.outcome().is_some());
    let mut ratings = Ratings::new(FEATURES, 0.25);
    work.watcher.begin(STAGE, games.len().div_ceil(64));
    for (round, games) in games.chunks(64).enumerate() {
        let study =
            |(index, record): (usize, &&GameRecord)| contests(record, &mut work.random(STAGE, 64 * round + index));
        ratings.learn(&games.par_iter().enumerate().map(study).collect::<Vec<_>>());
        work.watcher.tick();
    }
    StoredReflexes::from_ratings(&ratings.all)
}

fn contests(record: &GameRecord, random: &mut Random) -> Contests {
    let (mut contests, mut replay) = (Contests::default(), Replay::new(record, Assumed::default()));
    replay.go_to(FIRST_MOVE * record.size.points() / 361);
    while let Some((color, played)) = replay.next_move() {
        let position = &replay.game.position;
        if played != PASS && position.is_legal(played, color) {
            let replies = Replies::find(position, color, replay.game.recent());
            let mut enter = |point: Point, stands_for: f32| {
                let reasons = replies.reasons(point).unwrap_or(0);
                features(position, point, color, reasons).for_each(|feature| contests.add_feature(feature));
                contests.end_team(stands_for);
            };
            enter(played, 1.0);
            let rivals = position.grid.points().filter(|&point| point != played && position.is_legal(point, color));
            let (near, far): (Vec<Point>, Vec<Point>) = rivals.partition(|&point| replies.reasons(point).is_some());
            near.into_iter().for_each(|point| enter(point, 1.0));
            (0..DRAWS.min(DRAWS * far.len()))
                .for_each(|_| enter(far[random.below(far.len())], far.len() as f32 / DRAWS as f32));
            contests.end_contest();
        }
        replay.advance();
    }
    contests
}
