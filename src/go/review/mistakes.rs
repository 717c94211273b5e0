//! Finds the turning points of a game: the moves that lost most, each with a better one.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::advice;
use super::course::{Moment, after_move, drop_in_lead, judge};
use crate::error::Result;
use crate::go::engine::{Accuracy, Engine, MoveRequest, Purpose, Standing};
use crate::go::rules::{Assumed, Game, Point, game_after, sign};
use crate::record::GameRecord;

/// At least this many of the largest losses get a second, longer search.
const MIN_RECHECKED: usize = 20;
/// A move that loses fewer points than this is no mistake.
const LEAST_POINTS: f32 = 0.1;

/// A rough engine's standings are averaged over this many positions before a move, and as many after it.
const ROUGH_WINDOW: usize = 4;
/// A smaller change in those means is within such an engine's error.
const LEAST_ROUGH_POINTS: f32 = 4.0;
const LEAST_ROUGH_PROBABILITY: f32 = 0.05;

pub struct TurningPoint {
    /// The number of the move by which a side lost ground.
    pub number: usize,
    /// The standings before and after.
    pub change: [Standing; 2],
    /// The game before that move.
    pub game: Game,
    /// A better move, and the play that the engine expects after it. It is never empty.
    pub line: Vec<Point>,
    /// That move or line as a phrase.
    pub suggestion: String,
}

impl TurningPoint {
    pub fn points_lost(&self) -> f32 {
        drop_in_lead(self.game.to_move, self.change).max(0.0)
    }
}

pub struct Review {
    pub course: Vec<Moment>,
    /// In the order of play.
    pub turning_points: Vec<TurningPoint>,
}

impl Review {
    /// Reviews a game on rayon's threads, and calls `tick` after each position.
    pub fn new(
        record: &GameRecord,
        assumed: Assumed,
        engine: &dyn Engine,
        count: usize,
        tick: &(dyn Fn() + Sync),
    ) -> Result<Review> {
        let mut course = judge(record, assumed, engine, tick)?;
        let before = |number: usize| game_after(record, number - 1, assumed);
        let mut turning_points = match engine.accuracy(record.size) {
            Accuracy::Fine => largest_losses(&mut course, count, engine, &before)?,
            Accuracy::Rough => lasting_swings(&course, count, engine, &before)?,
        };
        turning_points.sort_by_key(|turn| turn.number);
        Ok(Review { course, turning_points })
    }

    pub fn turning_point(&self, number: usize) -> Option<&TurningPoint> {
        let found = self.turning_points.binary_search_by_key(&number, |turn| turn.number);
        found.ok().map(|index| &self.turning_points[index])
    }
}

/// Sets each move's `points_lost`. The largest are measured again until none of them rests on the first search.
fn largest_losses(
    course: &mut [Moment],
    count: usize,
    engine: &dyn Engine,
    before: &(dyn Fn(usize) -> Game + Sync),
) -> Result<Vec<TurningPoint>> {
    let mut losses = vec![0.0; course.len()];
    for (number, (color, _)) in (0..).zip(&*course).filter_map(|(number, it)| Some((number, it.played?))) {
        losses[number] = drop_in_lead(color, [course[number - 1].standing, course[number].after_move()]).max(0.0);
    }
    let largest = |losses: &[f32], count: usize| {
        let mut numbers: Vec<usize> = (1..losses.len()).filter(|&number| losses[number] >= LEAST_POINTS).collect();
        numbers.sort_by(|&a, &b| losses[b].total_cmp(&losses[a]));
        numbers.truncate(count);
        numbers
    };
    let (mut rechecked, mut doubtful) = (BTreeMap::new(), largest(&losses, MIN_RECHECKED.max(count)));
    while !doubtful.is_empty() {
        let recheck = |number: usize| recheck(&mut *engine.fork(), before(number), number, &course[number]);
        for turn in doubtful.into_par_iter().with_max_len(1).map(recheck).collect::<Result<Vec<_>>>()? {
            let is_other_move = course[turn.number].played.is_some_and(|(_, point)| point != turn.line[0]);
            losses[turn.number] = if is_other_move { turn.points_lost() } else { 0.0 };
            rechecked.insert(turn.number, turn);
        }
        doubtful = largest(&losses, count);
        doubtful.retain(|number| !rechecked.contains_key(number));
    }
    for number in 1..course.len() {
        let is_best = course[number].played.map(|(_, point)| point) == course[number - 1].best;
        let is_noise = is_best && !rechecked.contains_key(&number);
        course[number].points_lost = Some(if is_noise { 0.0 } else { losses[number] });
    }
    for turn in rechecked.values() {
        let moment = &mut course[turn.number];
        *moment.before_setup.as_mut().unwrap_or(&mut moment.standing) = turn.change[1];
    }
    Ok(largest(&losses, count).iter().filter_map(|number| rechecked.remove(number)).collect())
}

/// Compares the move that was played with the best other move, by a longer search of each.
fn recheck(engine: &mut dyn Engine, game: Game, number: usize, moment: &Moment) -> Result<TurningPoint> {
    let played = moment.played.unwrap_or((game.to_move, crate::go::rules::PASS));
    let other = engine.assess(&game, Purpose::Recheck { avoid: Some(played.1) })?;
    let after = engine.assess(&after_move(&game, played), Purpose::Recheck { avoid: None })?;
    let suggestion = game.grid().names(other.line.iter().copied());
    Ok(TurningPoint { number, change: [other.standing, after.standing], game, line: other.line, suggestion })
}

/// Returns the moves after which the game stayed worse for their player, unless the engine would play them too.
fn lasting_swings(
    course: &[Moment],
    count: usize,
    engine: &dyn Engine,
    before: &dyn Fn(usize) -> Game,
) -> Result<Vec<TurningPoint>> {
    let (mut engine, mut chosen) = (engine.fork(), Vec::<TurningPoint>::new());
    for (number, change) in ranked_swings(course) {
        // Moves within one window see the same swing.
        if chosen.len() < count && chosen.iter().all(|turn| turn.number.abs_diff(number) > ROUGH_WINDOW) {
            let game = before(number);
            let advice = engine.advise(&game, MoveRequest::default())?;
            if course[number].played.is_some_and(|(_, point)| point != advice.best()) {
                let suggestion = advice::reason(&game, &advice);
                chosen.push(TurningPoint { number, change, game, line: vec![advice.best()], suggestion });
            }
        }
    }
    Ok(chosen)
}

/// Returns moves with the mean standings before and after, by the win probability that they lost.
fn ranked_swings(course: &[Moment]) -> Vec<(usize, [Standing; 2])> {
    let mean = |standings: Vec<Standing>| {
        let mean = |field: fn(&Standing) -> f32| standings.iter().map(field).sum::<f32>() / standings.len() as f32;
        Standing { lead: mean(|it| it.lead), black_wins: mean(|it| it.black_wins) }
    };
    let swing = |number: usize| {
        let ((color, _), (earlier, later)) = (course[number].played?, course.split_at(number));
        // A setup is nobody's mistake, so no window reaches across one.
        let is_setup = |moment: &Moment| moment.before_setup.is_some();
        let before = earlier.rchunks(ROUGH_WINDOW).next()?.chunk_by(|_, next| !is_setup(next)).next_back()?;
        let after = later.chunks(ROUGH_WINDOW).next()?.split_inclusive(is_setup).next()?;
        let change =
            [mean(before.iter().map(|it| it.standing).collect()), mean(after.iter().map(Moment::after_move).collect())];
        let lost = sign(color) * (change[0].black_wins - change[1].black_wins);
        let is_large = lost >= LEAST_ROUGH_PROBABILITY && drop_in_lead(color, change) >= LEAST_ROUGH_POINTS;
        is_large.then_some((lost, number, change))
    };
    let mut swings: Vec<_> = (1..course.len()).filter_map(swing).collect();
    swings.sort_by(|a, b| b.0.total_cmp(&a.0));
    swings.into_iter().map(|(_, number, change)| (number, change)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::{Board, Color, Size};
    use crate::go::rules::PASS;

    #[test]
    fn a_rough_engine_blames_neither_a_short_swing_nor_a_setup() {
        let even = Standing { lead: 0.0, black_wins: 0.5 };
        let moment = |number: usize| Moment {
            played: Some((if number % 2 == 1 { Color::Black } else { Color::White }, PASS)),
            standing: match number {
                31.. => Standing { lead: -9.0, black_wins: 0.2 },
                11 => Standing { lead: -5.0, black_wins: 0.35 },
                _ => even,
            },
            before_setup: None,
            best: None,
            points_lost: None,
            board: Board::new(Size::STANDARD),
            ownership: Vec::new(),
        };
        let mut course: Vec<_> = (0..60).map(moment).collect();
        let numbers = |course: &[Moment]| ranked_swings(course).iter().map(|swing| swing.0).collect::<Vec<_>>();
        // The two neighbours lose equally much.
        assert!(matches!(numbers(&course)[..], [31, 29, 33] | [31, 33, 29]));
        course[31].before_setup = Some(even);
        assert_eq!(numbers(&course), [0usize; 0]);
    }
}
