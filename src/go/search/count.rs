//! Finds dead stones and counts a game from a network's ownership.

use crate::board::Color;
use crate::go::engine::FinalCount;
use crate::go::rules::{Game, Point, Position, owners, sign, taxed_area};

/// A string is dead if its stones belong to the opponent by more than this on average.
const DEAD_OWNERSHIP: f32 = 0.1;

pub fn dead_stones(position: &Position, ownership: &[f32]) -> Vec<Point> {
    let is_dead = |&string: &Point| {
        let mean =
            position.stones(string).map(|stone| ownership[stone]).sum::<f32>() / position.stone_count(string) as f32;
        position.at(string).color().is_some_and(|color| sign(color) * mean < -DEAD_OWNERSHIP)
    };
    let mut dead: Vec<_> = position.strings().filter(is_dead).flat_map(|string| position.stones(string)).collect();
    dead.sort_unstable();
    dead
}

/// Counts exactly if the borders are closed. Otherwise it rounds the `estimated_lead` to a possible result.
pub fn count(game: &Game, ownership: &[f32], estimated_lead: f32) -> FinalCount {
    let (position, grid, dead) = (&game.position, game.grid(), dead_stones(&game.position, ownership));
    let mut is_dead = vec![false; grid.len()];
    dead.iter().for_each(|&stone| is_dead[stone] = true);
    let mut owners = owners(position, &is_dead);
    let lives = |point: Point| position.at(point).color().is_some() && !is_dead[point];

    // In a seki, neither side can fill a shared liberty without an atari on itself.
    let is_shared = |point: Point| {
        let is_unsafe_for = |color| position.liberties_after::<2>(point, color) < 2;
        position.is_empty(point) && owners[point] == 0.0 && is_unsafe_for(Color::Black) && is_unsafe_for(Color::White)
    };
    let in_seki =
        |&string: &Point| lives(string) && position.stones(string).flat_map(|it| grid.beside(it)).any(is_shared);
    let seki: Vec<Point> = position.strings().filter(in_seki).flat_map(|string| position.stones(string)).collect();

    let is_dame = |point: Point| grid.beside(point).into_iter().any(lives);
    let has_living = |color| grid.points().any(|point| lives(point) && position.at(point) == color);
    let is_closed = grid.points().filter(|&point| owners[point] == 0.0).all(is_dame)
        && (game.passes() >= 2 || has_living(Color::Black) && has_living(Color::White));
    let (area, tie) = (taxed_area(position, &mut owners, &seki, game.rules.tax), game.area_to_tie());
    let lead = if is_closed { area } else { (estimated_lead + tie).round() } - tie;
    if !is_closed {
        grid.points()
            .filter(|&point| position.is_empty(point))
            .for_each(|point| owners[point] = ownership[point].round() + 0.0);
    }
    FinalCount { lead, dead, seki, owners }
}
