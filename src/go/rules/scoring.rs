//! Counts a board once its dead stones are known.

use super::game::Game;
use super::point::Point;
use super::position::{Position, Stone, sign};
use crate::board::Color;
use crate::record::Tax;

/// The points that each living group costs under stone scoring.
const GROUP_TAX: f32 = 2.0;

/// The count of a board as it stands, without its dead stones.
pub struct Tally {
    /// Black's lead, komi included.
    pub lead: f32,
    /// For each point, 1 if it is Black's, -1 if White's, and 0 if it is neutral.
    pub owners: Vec<f32>,
}

impl Tally {
    pub fn new(game: &Game, dead: &[Point]) -> Tally {
        let (position, grid) = (&game.position, game.grid());
        let mut is_dead = vec![false; grid.len()];
        dead.iter().for_each(|&stone| is_dead[stone] = true);
        let mut owners = owners(position, &is_dead);
        let lives = |point: Point| position.at(point).color().is_some() && !is_dead[point];
        let is_shared = |point: Point| owners[point] == 0.0 && is_seki_liberty(position, point);
        let in_seki =
            |&string: &Point| lives(string) && position.stones(string).flat_map(|it| grid.beside(it)).any(is_shared);
        let seki: Vec<Point> = position.strings().filter(in_seki).flat_map(|string| position.stones(string)).collect();
        let lead = taxed_area(position, &mut owners, &seki, game.rules.tax) - game.area_to_tie();
        Tally { lead, owners }
    }
}

/// How far the `stones` belong to `color` on average, from -1 to 1, by a map that runs from White to Black.
pub fn ownership_of(color: Color, stones: impl IntoIterator<Item = Point>, ownership: &[f32]) -> f32 {
    let (sum, count) = stones.into_iter().fold((0.0, 0.0), |(sum, count), stone| (sum + ownership[stone], count + 1.0));
    sign(color) * sum / count
}

/// Whether neither side can fill `point` without an atari on itself, as with the shared liberties of a seki.
pub fn is_seki_liberty(position: &Position, point: Point) -> bool {
    let is_unsafe_for = |color| position.liberties_after::<2>(point, color) < 2;
    position.is_empty(point) && is_unsafe_for(Color::Black) && is_unsafe_for(Color::White)
}

/// For each point, 1 if it is Black's once the `dead` stones are off, -1 if White's, and 0 if both reach it.
pub fn owners(position: &Position, dead: &[bool]) -> Vec<f32> {
    let grid = position.grid;
    let stones: Vec<Stone> =
        grid.points_with_rim().map(|point| if dead[point] { Stone::Empty } else { position.at(point) }).collect();
    let mut owners = vec![0.0; grid.len()];
    for color in [Color::Black, Color::White] {
        let mut reached = vec![false; grid.len()];
        let mut queue: Vec<Point> = grid.points().filter(|&point| stones[point] == color).collect();
        while let Some(point) = queue.pop() {
            owners[point] += sign(color);
            let is_new =
                |&other: &Point| stones[other] == Stone::Empty && !std::mem::replace(&mut reached[other], true);
            queue.extend(grid.beside(point).into_iter().filter(is_new));
        }
    }
    owners
}

/// Returns Black's area minus White's after the `tax`, which also takes the eyes of `seki` stones out of `owners`.
pub fn taxed_area(position: &Position, owners: &mut [f32], seki: &[Point], tax: Tax) -> f32 {
    let grid = position.grid;
    let groups = if tax == Tax::All { living_groups(position, owners, seki) } else { 0.0 };
    if tax != Tax::None {
        let is_eye = |&point: &Point| position.is_empty(point) && grid.beside(point).iter().any(|it| seki.contains(it));
        grid.points().filter(is_eye).for_each(|point| owners[point] = 0.0);
    }
    owners.iter().sum::<f32>() - GROUP_TAX * groups
}

/// Counts Black's connected areas minus White's, except those in seki.
fn living_groups(position: &Position, owners: &[f32], seki: &[Point]) -> f32 {
    let (grid, mut unseen, mut balance) = (position.grid, owners.to_vec(), 0.0);
    for start in grid.points().filter(|point| !position.is_empty(*point) && !seki.contains(point)) {
        let (owner, mut queue) = (std::mem::take(&mut unseen[start]), vec![start]);
        balance += owner;
        while let Some(point) = queue.pop().filter(|_| owner != 0.0) {
            for other in grid.beside(point) {
                if unseen[other] == owner {
                    unseen[other] = 0.0;
                    queue.push(other);
                }
            }
        }
    }
    balance
}
