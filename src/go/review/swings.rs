//! The turning points by an engine whose lead is too noisy for single moves: the swings that last.

use super::advice;
use super::course::{Moment, drop_in_lead};
use super::mistakes::{LESSON_SPAN, Scope, TurningPoint};
use crate::error::Result;
use crate::go::engine::{Engine, MoveRequest, Standing};
use crate::go::rules::{Game, sign};

/// A rough engine's standings are averaged over this many positions before a move, and as many after it.
const ROUGH_WINDOW: usize = 4;
/// A smaller change in those means is within such an engine's error.
const LEAST_ROUGH_POINTS: f32 = 4.0;
const LEAST_ROUGH_PROBABILITY: f32 = 0.05;

/// Returns the moves after which the game stayed worse for their player, unless the engine would play them too.
pub fn lasting_swings(
    course: &[Moment],
    scope: Scope,
    engine: &dyn Engine,
    before: &dyn Fn(usize) -> Game,
) -> Result<Vec<TurningPoint>> {
    let (mut engine, mut chosen) = (engine.fork(), Vec::<TurningPoint>::new());
    for (number, change) in ranked_swings(course).into_iter().filter(|&(number, _)| scope.covers(&course[number])) {
        // Moves within one window see the same swing.
        if chosen.len() == scope.count || chosen.iter().any(|turn| turn.number.abs_diff(number) <= ROUGH_WINDOW) {
            continue;
        }
        let game = before(number);
        let advice = engine.advise(&game, MoveRequest::default())?;
        if course[number].played.is_some_and(|(_, point)| point == advice.best()) {
            continue;
        }
        let is_near = |turn: &TurningPoint| turn.moves.iter().any(|other| other.abs_diff(number) <= LESSON_SPAN);
        if let Some(lesson) = chosen.iter_mut().find(|turn| turn.line[0] == advice.best() && is_near(turn)) {
            lesson.moves.push(number);
            lesson.moves.sort_unstable();
        } else {
            let (suggestion, line) = (advice::reason(&game, &advice), vec![advice.best()]);
            chosen.push(TurningPoint { number, moves: vec![number], change, game, line, suggestion });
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
    use crate::board::Color;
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
            ..Moment::blank()
        };
        let mut course: Vec<_> = (0..60).map(moment).collect();
        let numbers = |course: &[Moment]| ranked_swings(course).iter().map(|swing| swing.0).collect::<Vec<_>>();
        // The two neighbours lose equally much.
        assert!(matches!(numbers(&course)[..], [31, 29, 33] | [31, 33, 29]));
        course[31].before_setup = Some(even);
        assert_eq!(numbers(&course), [0usize; 0]);
    }
}
