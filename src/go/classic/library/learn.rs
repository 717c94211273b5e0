//! Mines shapes from records and rates them, in one pass.
//!
//! A shape is admitted once it has been played a few times, and is rated only by the games after that. Rating it
//! by the very moves that got it in would flatter every rare shape.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use rayon::prelude::*;

use super::features::{Context, FEATURES};
use super::{Library, Weights};
use crate::contest::Random;
use crate::error::Result;
use crate::go::classic::ratings::{Contests, Ratings};
use crate::go::classic::reading::Reader;
use crate::go::classic::work::Work;
use crate::go::rules::{Assumed, PASS, Point, Replay};
use crate::record::GameRecord;

const STAGE: &str = "shapes";
const GAMES_A_ROUND: usize = 32;
const SIGHTINGS_TO_ADMIT: u16 = 3;
/// The unknown shapes of a move that are counted, from the smallest up.
const COUNTED_A_MOVE: usize = 5;
const MAX_SHAPES: usize = 900_000;
/// The moves within this distance of the last are all rivals. A few drawn at random stand for the others.
const NEAR: usize = 5;
const DRAWS: usize = 14;

/// Keys are hashes already.
#[derive(Default)]
struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        bytes.iter().for_each(|&byte| self.0 = self.0 << 8 | u64::from(byte));
    }

    fn write_u32(&mut self, key: u32) {
        self.0 = u64::from(key) << 32 | u64::from(key);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// The index of each admitted shape among the ratings.
type Admitted = HashMap<u32, u32, BuildHasherDefault<KeyHasher>>;

/// Counts shapes in fixed memory. A slot has a tag and two bits of count, and a shape seen once may be forgotten.
struct Sightings(Vec<u16>);

impl Sightings {
    fn count(&mut self, key: u32) -> u16 {
        let (index, tag) = (((u64::from(key) * self.0.len() as u64) >> 32) as usize, (key as u16) << 2);
        let slot = &mut self.0[index];
        match *slot & 3 {
            count if *slot & !3 == tag => *slot = tag | (count + 1).min(3),
            2 => return 0,
            _ => *slot = tag | 1,
        }
        *slot & 3
    }
}

/// The library that `records` give. Its weights are for its caller to fit.
pub fn learn(records: &[&GameRecord], weights: Weights, work: &Work) -> Result<Library> {
    let moves: usize = records.iter().map(|record| record.move_count()).sum();
    let (mut sightings, mut admitted) = (Sightings(vec![0; (8 * moves).clamp(1, 1 << 27)]), Admitted::default());
    let mut ratings = Ratings::new(FEATURES, 0.16);
    work.watcher.begin(STAGE, records.len().div_ceil(GAMES_A_ROUND));
    for (round, games) in records.chunks(GAMES_A_ROUND).enumerate() {
        let study = |reader: &mut Reader, (index, record): (usize, &&GameRecord)| {
            study(record, &admitted, reader, &mut work.random(STAGE, GAMES_A_ROUND * round + index))
        };
        let (contests, unknown): (Vec<_>, Vec<_>) = games.par_iter().enumerate().map_init(Reader::new, study).unzip();
        ratings.learn(&contests);
        for key in unknown.into_iter().flatten().filter(|&key| sightings.count(key) >= SIGHTINGS_TO_ADMIT) {
            admitted.entry(key).or_insert_with(|| {
                ratings.all.push(Default::default());
                ratings.all.len() as u32 - 1
            });
        }
        work.watcher.tick();
    }
    // A shape has no less evidence than a larger one that holds it, so the way to each that is kept stays open.
    let mut shapes: Vec<_> = admitted
        .into_iter()
        .map(|(key, index)| (key, ratings.all[index as usize]))
        .filter(|(_, rating)| rating.evidence > 0.01)
        .collect();
    shapes.sort_unstable_by(|a, b| b.1.evidence.total_cmp(&a.1.evidence).then(a.0.cmp(&b.0)));
    let features: Vec<f32> = ratings.all[..FEATURES].iter().map(|rating| rating.value).collect();
    Library::assemble(
        weights,
        &features,
        shapes.into_iter().take(MAX_SHAPES).map(|(key, rating)| (key, rating.value)).collect(),
    )
}

/// A contest for each move of a game, and the keys of the shapes played that are not admitted yet.
fn study(record: &GameRecord, admitted: &Admitted, reader: &mut Reader, random: &mut Random) -> (Contests, Vec<u32>) {
    let (mut contests, mut unknown, mut replay) =
        (Contests::default(), Vec::new(), Replay::new(record, Assumed::default()));
    let mut empty: Vec<Point> = Vec::new();
    while let Some((color, played)) = replay.next_move() {
        let (position, recent) = (&replay.game.position, replay.game.recent());
        if played != PASS && position.is_legal(played, color) {
            let mut context = Context::new(position, color, recent, reader);
            let keys = context.view.keys(played).flat_map(|keys| [Some(keys.plain), keys.reply]).flatten();
            unknown.extend(keys.filter(|key| !admitted.contains_key(key)).take(COUNTED_A_MOVE));
            empty.clear();
            empty.extend(position.grid.points().filter(|&point| position.is_empty(point) && point != played));
            let is_near = |point: &mut Point| {
                recent[0].is_some_and(|last| {
                    point.index().abs_diff(last.index()) < 3 * position.grid.stride
                        && position.grid.distance(*point, last) <= NEAR
                })
            };
            let mut teams = vec![(played, 1.0)];
            teams.extend(empty.extract_if(.., is_near).map(|point| (point, 1.0)));
            let draws = DRAWS.min(empty.len());
            let stands_for = empty.len() as f32 / draws as f32;
            teams.extend((0..draws).map(|_| (empty.swap_remove(random.below(empty.len())), stands_for)));
            for (point, stands_for) in teams.into_iter().filter(|&(point, _)| position.is_legal(point, color)) {
                context.features(point, |feature| contests.add_feature(feature));
                context.view.look_up(point, |key| {
                    admitted.get(&key).map(|&index| contests.add_feature(index as usize)).is_some()
                });
                contests.end_team(stands_for);
            }
            contests.end_contest();
        }
        replay.advance();
    }
    (contests, unknown)
}
