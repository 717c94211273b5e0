//! Collects shapes from game records and rates them, in one pass.
//!
//! A shape is admitted once it has been played a few times, and is rated only on later games. Rating it on the moves
//! that got it admitted would overrate every rare shape.

use rayon::prelude::*;

use super::features::{Context, FEATURES};
use super::patterns::{Library, PHASES, Weights};
use crate::error::Result;
use crate::go::classic::ratings::{Contests, Ratings};
use crate::go::features::HashesMap;
use crate::go::rules::{Assumed, PASS, Point, Replay};
use crate::go::solver::Solver;
use crate::go::work::Work;
use crate::random::Random;
use crate::record::GameRecord;

const STAGE: &str = "shapes";
const GAMES_PER_ROUND: usize = 32;
const OCCURRENCES_TO_ADMIT: u16 = 3;
/// For each move, this many of its shapes that are not admitted yet are counted, from the smallest up.
const SHAPES_COUNTED_PER_MOVE: usize = 5;
const MAX_SHAPES: usize = 900_000;
/// All moves within this distance of the last one compete with the move that was played.
const NEAR_DISTANCE: usize = 5;
/// This many random moves represent all the others.
const FAR_SAMPLES: usize = 14;
const LEARNING_RATE: f32 = 0.16;
/// A shape with less evidence than this is left out of the library.
const MIN_EVIDENCE: f32 = 0.01;
/// The size of the table that counts shapes, for each move of the records and at most.
const COUNTER_SLOTS_PER_MOVE: usize = 8;
const MAX_COUNTER_SLOTS: usize = 1 << 27;

/// The index of each admitted shape among the ratings.
type Admitted = HashesMap<u32, u32>;

/// Counts shapes in fixed memory. A slot has a tag and two bits of count, and a shape seen once may be forgotten.
struct ShapeCounter(Vec<u16>);

impl ShapeCounter {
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

/// Learns a library from `records`. The `weights` are stored as given, and the caller fits them afterwards.
pub fn learn(records: &[&GameRecord], weights: Weights, work: &Work) -> Result<Library> {
    let moves: usize = records.iter().map(|record| record.move_count()).sum();
    let (mut counter, mut admitted) =
        (ShapeCounter(vec![0; (COUNTER_SLOTS_PER_MOVE * moves).clamp(1, MAX_COUNTER_SLOTS)]), Admitted::default());
    let mut ratings = Ratings::new(FEATURES, LEARNING_RATE);
    work.reporter.begin(STAGE, records.len().div_ceil(GAMES_PER_ROUND));
    for (round, games) in records.chunks(GAMES_PER_ROUND).enumerate() {
        let contests_of_game = |solver: &mut Solver, (index, record): (usize, &&GameRecord)| {
            contests_of_game(record, &admitted, solver, &mut work.random(STAGE, GAMES_PER_ROUND * round + index))
        };
        let (contests, unknown): (Vec<_>, Vec<_>) =
            games.par_iter().enumerate().map_init(Solver::default, contests_of_game).unzip();
        ratings.learn(&contests);
        for key in unknown.into_iter().flatten().filter(|&key| counter.count(key) >= OCCURRENCES_TO_ADMIT) {
            admitted.entry(key).or_insert_with(|| {
                ratings.all.push(Default::default());
                ratings.all.len() as u32 - 1
            });
        }
        work.reporter.tick();
    }
    // Lookup stops at the first unknown size. A shape has at least the evidence of any larger one that contains it, so
    // every shape that is kept can still be reached.
    let mut shapes: Vec<_> = admitted
        .into_iter()
        .map(|(key, index)| (key, ratings.all[index as usize]))
        .filter(|(_, rating)| rating.evidence > MIN_EVIDENCE)
        .collect();
    shapes.sort_unstable_by(|a, b| b.1.evidence.total_cmp(&a.1.evidence).then(a.0.cmp(&b.0)));
    let features: Vec<f32> = ratings.all[..FEATURES].iter().map(|rating| rating.value).collect();
    Library::assemble(
        [weights; PHASES],
        &features,
        shapes.into_iter().take(MAX_SHAPES).map(|(key, rating)| (key, rating.value)).collect(),
    )
}

/// Returns a contest for each move of a game, and the keys of the played shapes that are not admitted yet.
fn contests_of_game(
    record: &GameRecord,
    admitted: &Admitted,
    solver: &mut Solver,
    random: &mut Random,
) -> (Contests, Vec<u32>) {
    let (mut contests, mut unknown, mut replay) =
        (Contests::default(), Vec::new(), Replay::new(record, Assumed::default()));
    let mut empty: Vec<Point> = Vec::new();
    while let Some((color, played)) = replay.next_move() {
        let (position, recent) = (&replay.game.position, replay.game.recent());
        if played != PASS && position.is_legal(played, color) {
            let mut context = Context::new(position, color, recent, solver);
            let keys = context.view.keys(played).flat_map(|keys| [Some(keys.plain), keys.reply]).flatten();
            unknown.extend(keys.filter(|key| !admitted.contains_key(key)).take(SHAPES_COUNTED_PER_MOVE));
            empty.clear();
            empty.extend(position.grid.points().filter(|&point| position.is_empty(point) && point != played));
            let is_near = |point: &mut Point| {
                recent[0].is_some_and(|last| {
                    point.index().abs_diff(last.index()) < 3 * position.grid.stride
                        && position.grid.distance(*point, last) <= NEAR_DISTANCE
                })
            };
            let mut teams = vec![(played, 1.0)];
            teams.extend(empty.extract_if(.., is_near).map(|point| (point, 1.0)));
            let draws = FAR_SAMPLES.min(empty.len());
            let sample_weight = empty.len() as f32 / draws as f32;
            teams.extend((0..draws).map(|_| (empty.swap_remove(random.below(empty.len())), sample_weight)));
            for (point, sample_weight) in teams.into_iter().filter(|&(point, _)| position.is_legal(point, color)) {
                context.features(point, |feature| contests.add_feature(feature));
                context.view.look_up(point, |key| {
                    admitted.get(&key).map(|&index| contests.add_feature(index as usize)).is_some()
                });
                contests.end_team(sample_weight);
            }
            contests.end_contest();
        }
        replay.advance();
    }
    (contests, unknown)
}
