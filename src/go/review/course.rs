//! Judges every position of a game, and finds its turning points.

use rayon::prelude::*;

use crate::board::Color;
use crate::error::Result;
use crate::go::engine::{Advice, Engine, MoveRequest, Precision, Purpose, Standing};
use crate::go::rules::{Assumed, Game, Point, Replay, game_after, sign};
use crate::record::GameRecord;

/// The positions that one thread judges in a row.
const POSITIONS_PER_TASK: usize = 16;
/// A move that loses less win probability than this is no turning point.
const LEAST_LOSS: f32 = 0.05;

/// What makes a move a turning point.
struct Criteria {
    /// The standings are averaged over this many positions before the move, and as many after it.
    window: usize,
    /// A smaller change in the lead is within the error of the estimate, however much it sways a close game.
    least_points: f32,
    /// The win probability that a lost point counts as, so that blunders in a decided game are found too.
    point_weight: f32,
}

impl Criteria {
    fn of(precision: Precision) -> Criteria {
        match precision {
            Precision::Rough => Criteria { window: 4, least_points: 4.0, point_weight: 0.0 },
            Precision::Fine => Criteria { window: 1, least_points: 1.0, point_weight: 0.03 },
        }
    }

    /// The mean standings before and after move `number`.
    fn change(&self, course: &[Moment], number: usize) -> [Standing; 2] {
        let (before, after) = course.split_at(number);
        [&before[number.saturating_sub(self.window)..], &after[..self.window.min(after.len())]].map(|moments| {
            let mean = |field: fn(&Moment) -> f32| moments.iter().map(field).sum::<f32>() / moments.len() as f32;
            Standing { lead: mean(|it| it.standing.lead), black_wins: mean(|it| it.standing.black_wins) }
        })
    }

    /// The numbers of the moves that cost their player most, up to `count`, in the order of play.
    fn worst_moves(&self, course: &[Moment], count: usize) -> Vec<usize> {
        let loss = |number: usize| {
            let [before, after] = self.change(course, number);
            let (points, chance) = (before.lead - after.lead, before.black_wins - after.black_wins);
            let played = course[number].played.filter(|_| points.abs() >= self.least_points);
            played.map_or(0.0, |(color, _)| sign(color) * (chance + self.point_weight * points))
        };
        let mut numbers: Vec<usize> = (1..course.len()).filter(|&number| loss(number) >= LEAST_LOSS).collect();
        numbers.sort_by(|&a, &b| loss(b).total_cmp(&loss(a)));
        // Moves within one window see the same swing, unless the window is that one move.
        let is_apart = |a: usize, b: usize| self.window == 1 || a.abs_diff(b) > self.window;
        let mut chosen: Vec<usize> = Vec::new();
        for number in numbers {
            if chosen.len() < count && chosen.iter().all(|&other| is_apart(other, number)) {
                chosen.push(number);
            }
        }
        chosen.sort_unstable();
        chosen
    }
}

/// A move and the standing after it. The first moment of a game has no move.
#[derive(Clone, Copy)]
pub struct Moment {
    pub played: Option<(Color, Point)>,
    pub standing: Standing,
}

pub struct TurningPoint {
    /// The number of the move by which a side lost ground.
    pub number: usize,
    /// The standings before and after.
    pub change: [Standing; 2],
    /// The game before that move, and what the engine would play there.
    pub game: Game,
    pub advice: Advice,
}

pub struct Review {
    pub course: Vec<Moment>,
    pub turning_points: Vec<TurningPoint>,
}

impl Review {
    /// Reviews a game on rayon's threads, and calls `tick` after each position.
    pub fn new(
        record: &GameRecord,
        assumed: Assumed,
        engine: &dyn Engine,
        turning_points: usize,
        tick: &(dyn Fn() + Sync),
    ) -> Result<Review> {
        let positions = record.move_count() + 1;
        let judge_from = |first: usize| {
            let (mut engine, mut replay) = (engine.fork(), Replay::new(record, assumed));
            (first..positions.min(first + POSITIONS_PER_TASK)).map(move |number| {
                replay.go_to(number.saturating_sub(1));
                let played = replay.next_move().filter(|_| number > 0);
                replay.go_to(number);
                let standing = engine.assess(&replay.game, Purpose::Review)?.standing;
                tick();
                Ok(Moment { played, standing })
            })
        };
        let tasks = (0..positions).into_par_iter().step_by(POSITIONS_PER_TASK);
        let course: Vec<Moment> = tasks.flat_map_iter(judge_from).collect::<Result<_>>()?;
        let criteria = Criteria::of(engine.precision());
        let explain = |number: usize| {
            let game = game_after(record, number - 1, assumed);
            let advice = engine.fork().advise(&game, MoveRequest::default())?;
            Ok(TurningPoint { number, change: criteria.change(&course, number), advice, game })
        };
        let worst = criteria.worst_moves(&course, turning_points);
        Ok(Review { turning_points: worst.into_par_iter().map(explain).collect::<Result<_>>()?, course })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::go::rules::PASS;

    #[test]
    fn a_short_swing_is_a_turning_point_only_for_a_precise_engine() {
        let moment = |number: usize| Moment {
            played: Some((if number % 2 == 1 { Color::Black } else { Color::White }, PASS)),
            standing: match number {
                31.. => Standing { lead: -9.0, black_wins: 0.2 },
                11 => Standing { lead: -5.0, black_wins: 0.35 },
                _ => Standing { lead: 0.0, black_wins: 0.5 },
            },
        };
        let course: Vec<_> = (0..60).map(moment).collect();
        assert_eq!(Criteria::of(Precision::Rough).worst_moves(&course, 5), [31]);
        assert_eq!(Criteria::of(Precision::Fine).worst_moves(&course, 5), [11, 12, 31]);
    }
}
