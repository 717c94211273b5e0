//! The course of a game, and where it turned.

pub mod views;

use rayon::prelude::*;

use crate::board::Color;
use crate::go::classic::Care;
use crate::go::classic::player::{Advice, Player};
use crate::go::classic::work::Watcher;
use crate::go::rules::{Assumed, Game, Point, Replay, game_after, sign};
use crate::record::GameRecord;

/// More continuations than usual, since their noise would pass for turning points.
const CARE: Care = Care { continuations: 96, ..Care::USUAL };
/// A turn must last: the chances are compared over so many positions before and after it.
const WINDOW: usize = 4;
const LEAST_SWING: f32 = 0.05;
/// A smaller change in the lead is within the error of the estimate, however much it sways a close game.
const LEAST_POINTS: f32 = 4.0;

/// How the game stands after a move. The first is the start.
#[derive(Clone, Copy)]
pub struct Standing {
    pub played: Option<(Color, Point)>,
    pub lead: f32,
    pub black_wins: f32,
}

pub struct TurningPoint {
    /// The number of the move by which a side lost ground.
    pub number: usize,
    /// The mean standings before and after.
    pub change: [Standing; 2],
    /// The game before that move, and what the player would do there.
    pub game: Game,
    pub advice: Advice,
}

pub struct Review {
    pub course: Vec<Standing>,
    pub turning_points: Vec<TurningPoint>,
}

fn mean(standings: &[Standing]) -> Standing {
    let mean = |field: fn(&Standing) -> f32| standings.iter().map(field).sum::<f32>() / standings.len() as f32;
    Standing { played: None, lead: mean(|standing| standing.lead), black_wins: mean(|standing| standing.black_wins) }
}

fn change(course: &[Standing], number: usize) -> [Standing; 2] {
    [mean(&course[number.saturating_sub(WINDOW)..number]), mean(&course[number..(number + WINDOW).min(course.len())])]
}

/// The moves that cost their player most, up to `count`, in the order of play.
fn turns(course: &[Standing], count: usize) -> Vec<usize> {
    let loss = |number: usize| {
        let [before, after] = change(course, number);
        let played = course[number].played.filter(|_| (before.lead - after.lead).abs() >= LEAST_POINTS);
        played.map_or(0.0, |(color, _)| sign(color) * (before.black_wins - after.black_wins))
    };
    let mut numbers: Vec<usize> = (1..course.len()).filter(|&number| loss(number) >= LEAST_SWING).collect();
    numbers.sort_by(|&a, &b| loss(b).total_cmp(&loss(a)));
    let mut chosen: Vec<usize> = Vec::new();
    for number in numbers {
        if chosen.len() < count && chosen.iter().all(|other| other.abs_diff(number) > WINDOW) {
            chosen.push(number);
        }
    }
    chosen.sort_unstable();
    chosen
}

impl Review {
    pub fn new(
        record: &GameRecord,
        assumed: Assumed,
        player: &Player,
        turning_points: usize,
        watcher: &dyn Watcher,
    ) -> Review {
        const STRETCH: usize = 32;
        let positions = record.move_count() + 1;
        watcher.begin("positions", positions);
        let stretch = |first: usize| {
            let (mut analyst, mut replay) = (player.analyst.twin(), Replay::new(record, assumed));
            (first..positions.min(first + STRETCH)).map(move |number| {
                replay.go_to(number.saturating_sub(1));
                let played = replay.next_move().filter(|_| number > 0);
                replay.go_to(number);
                let analysis = analyst.verdict(&replay.game, CARE);
                watcher.tick();
                Standing { played, lead: analysis.lead, black_wins: analysis.black_wins }
            })
        };
        let course: Vec<Standing> = (0..positions).into_par_iter().step_by(STRETCH).flat_map_iter(stretch).collect();
        let explain = |number: usize| {
            let game = game_after(record, number - 1, assumed);
            TurningPoint { number, change: change(&course, number), advice: player.twin().advise(&game, None), game }
        };
        Review { turning_points: turns(&course, turning_points).into_par_iter().map(explain).collect(), course }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_lasting_swing_is_a_turning_point_and_a_blip_is_none() {
        let standing = |number: usize| Standing {
            played: Some((if number % 2 == 1 { Color::Black } else { Color::White }, crate::go::rules::PASS)),
            lead: if number >= 31 {
                -9.0
            } else if number == 11 {
                -5.0
            } else {
                0.0
            },
            black_wins: if number >= 31 {
                0.2
            } else if number == 11 {
                0.35
            } else {
                0.5
            },
        };
        assert_eq!(turns(&(0..60).map(standing).collect::<Vec<_>>(), 5), [31]);
    }
}
