//! The count of a finished game.

use super::dame::{DameFiller, FIRM_CONTROL};
use super::groups::GroupMap;
use super::positional::Judgment;
use crate::go::classic::reading::Reader;
use crate::go::rules::{Game, Point, owners, taxed_area};
use crate::record::Scoring;

/// A string in seki has at most this many liberties.
const MAX_SEKI_LIBERTIES: usize = 3;

/// The stones that are more likely to die than to live.
fn dead_stones(group_map: &GroupMap, judgment: &Judgment) -> Vec<Point> {
    let dead = group_map.groups.iter().zip(&judgment.safety).filter(|(_, safety)| **safety < 0.5);
    let mut stones: Vec<Point> = dead.flat_map(|(group, _)| group.stones.iter().copied()).collect();
    stones.sort_unstable();
    stones
}

pub struct Count {
    pub dead: Vec<Point>,
    /// The stones that live without two eyes.
    pub seki: Vec<Point>,
    /// For each point, 1 if it is Black's, -1 if White's, and 0 if it is neutral.
    pub owners: Vec<f32>,
    /// Black's lead, komi included.
    pub lead: f32,
    /// Whether both sides have living stones, and only neutral points lay between them.
    pub was_closed: bool,
}

impl Count {
    pub fn new(game: &Game, group_map: &GroupMap, judgment: &Judgment, reader: &mut Reader) -> Count {
        let (grid, dead) = (game.grid(), dead_stones(group_map, judgment));
        let mut is_dead = vec![false; grid.len()];
        dead.iter().for_each(|&stone| is_dead[stone] = true);
        let mut filler = DameFiller {
            position: game.position.clone(),
            dead: is_dead,
            control: &judgment.control,
            reader,
            surplus: 0.0,
        };
        let was_closed = filler.fill(game.to_move);
        let position = &filler.position;
        let mut owners = owners(position, &filler.dead);
        let is_shared = |point: Point| {
            position.is_empty(point) && owners[point] == 0.0 && judgment.control[point].abs() < FIRM_CONTROL
        };
        let shares = |stone: Point| grid.beside(stone).into_iter().any(is_shared);
        let in_seki = |&string: &Point| {
            !filler.dead[string]
                && position.liberty_count(string) <= MAX_SEKI_LIBERTIES
                && position.stones(string).any(shares)
        };
        let seki: Vec<Point> = position.strings().filter(in_seki).flat_map(|string| position.stones(string)).collect();
        for point in grid.points() {
            if owners[point] == 0.0 && judgment.control[point].abs() >= FIRM_CONTROL {
                // The border is still open here, so the point goes to the side that controls it.
                owners[point] = judgment.control[point].signum();
            }
        }
        let mut tie = game.area_to_tie();
        if game.rules.scoring == Scoring::Territory {
            tie += filler.surplus;
        }
        let lead = taxed_area(position, &mut owners, &seki, game.rules.tax) - tie;
        for point in grid.points().filter(|&point| game.position.is_empty(point) && !position.is_empty(point)) {
            owners[point] = 0.0;
        }
        Count { dead, seki, owners, lead, was_closed }
    }
}
